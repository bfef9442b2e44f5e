/** The kinds of `UsageError`. The codes are public and stable; the messages may change. */
export type UsageErrorCode =
  /** An option or an argument is invalid, or conflicts with another. */
  | 'INVALID_ARGUMENT'
  /** An input is unknown, has no value, or has a value that its type or pattern rejects. */
  | 'INVALID_INPUT'
  /** A secret that cannot be passed as an ordinary input is not set. */
  | 'MISSING_SECRET'
  /** The data is neither a valid capability nor a file that Rote can import. */
  | 'INVALID_CAPABILITY'
  /** The data has a format version that this Rote does not read. */
  | 'UNSUPPORTED_VERSION'
  /** The edit would make the capability invalid. */
  | 'INVALID_EDIT'
  /** A batch's table cannot be parsed, exceeds a limit, or does not fit the inputs. */
  | 'INVALID_TABLE'
  /** A checkpoint or a progress file is damaged, or belongs to other steps or rows. */
  | 'INVALID_CHECKPOINT'
  /** A file cannot be read, decoded or written. */
  | 'FILE_ERROR'
  /** The capability, run or batch does not exist. */
  | 'NOT_FOUND'
  /** The current state forbids the request, for example because a run or a recording is active. */
  | 'CONFLICT'
  | 'MODEL_NOT_CONFIGURED'
  /** The browser cannot be launched or connected to, or is too old. */
  | 'BROWSER_UNAVAILABLE'
  /** The page is closed, or is at a URL that Rote cannot work on. */
  | 'PAGE_UNAVAILABLE';

/** The caller's request is invalid. Thrown before any side effect. */
export class UsageError extends Error {
  override name = 'UsageError';
  readonly code: UsageErrorCode;

  constructor(message: string, code: UsageErrorCode = 'INVALID_ARGUMENT') {
    super(message);
    this.code = code;
  }
}

/** An error as the command's `--json`, the MCP server and the extension's worker report it. */
export interface ErrorReport {
  code: UsageErrorCode | 'UNEXPECTED_ERROR';
  message: string;
}

/** Returns the code of a `UsageError`, and `fallback` for any other value. */
export const getErrorCode = <Fallback extends string>(error: unknown, fallback: Fallback): UsageErrorCode | Fallback =>
  error instanceof UsageError ? error.code : fallback;

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const toErrorReport = (error: unknown): ErrorReport => ({
  code: getErrorCode(error, 'UNEXPECTED_ERROR'),
  message: getErrorMessage(error),
});
