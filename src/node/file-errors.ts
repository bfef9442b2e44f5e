import { getErrorMessage } from '../capability/errors.ts';

const MESSAGES_BY_ERROR_CODE: Record<string, string> = {
  ENOENT: 'There is no such file or folder.',
  EISDIR: 'It is a folder.',
  ENOTDIR: 'A part of its path is not a folder.',
  EEXIST: 'A file with that name exists.',
  EACCES: 'Permission is denied.',
};

export const describeFileError = (error: unknown): string =>
  MESSAGES_BY_ERROR_CODE[(error as NodeJS.ErrnoException).code ?? ''] ?? getErrorMessage(error);
