/**
 * What a stopped run needs from the user before it can resume.
 * `target`: point at the element. `unsure`: say whether the action happened. `interrupted`: the tab was taken away.
 */
export type Need =
  'paused' | 'approval' | 'code' | 'captcha' | 'login' | 'target' | 'unsure' | 'interrupted' | 'failure';

/** Each reason for which a run can fail, with the need that it implies. The codes are public and stable. */
const NEED_BY_CODE = {
  PAUSED: 'paused',
  APPROVAL_REQUIRED: 'approval',
  SIGN_IN_REQUIRED: 'login',
  ONE_TIME_CODE_REQUIRED: 'code',
  CAPTCHA_REQUIRED: 'captcha',
  TARGET_NOT_FOUND: 'target',
  TARGET_AMBIGUOUS: 'target',
  TARGET_NOT_ACTIONABLE: 'failure',
  RECORD_MISMATCH: 'failure',
  TAB_NOT_OPEN: 'failure',
  UNSAVED_CHANGES: 'failure',
  POLICY_DENIED: 'failure',
  INPUT_FAILED: 'failure',
  UNEXPECTED_DIALOG: 'failure',
  REQUEST_FAILED: 'failure',
  ERROR_MESSAGE_SHOWN: 'failure',
  EFFECT_MISSING: 'failure',
  DOWNLOAD_FAILED: 'failure',
  CHECK_FAILED: 'failure',
  OUTPUT_UNREADABLE: 'failure',
  PAGE_UNRESPONSIVE: 'failure',
  RESULT_UNKNOWN: 'unsure',
  TAB_LOST: 'interrupted',
  ABORTED: 'failure',
  UNEXPECTED_ERROR: 'failure',
} as const satisfies Record<string, Need>;

export type RunErrorCode = keyof typeof NEED_BY_CODE;

/** Stops a run. `message` continues the prefix `Step 4, click "Pay": `, so it begins in lower case. */
export class RunStoppedError extends Error {
  readonly code: RunErrorCode;
  readonly need: Need;

  constructor(code: RunErrorCode, message: string, need: Need = NEED_BY_CODE[code]) {
    super(message);
    this.code = code;
    this.need = need;
  }
}

/** Ends a run because the page shows one of the capability's outcomes. */
export class OutcomeReachedError extends Error {
  readonly outcome: string;

  constructor(outcome: string, message: string) {
    super(message);
    this.outcome = outcome;
  }
}

export const formatSeconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`;
