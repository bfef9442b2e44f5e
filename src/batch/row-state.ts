/**
 * Every transition of a batch row. Each function is pure, and no other module sets a row's `status`.
 *
 *   pending -> running -> success | outcome | failed | review
 *              running <-> paused
 *              running | paused -> pending | review      (interrupted)
 *              failed -> pending                         (retried)
 *              failed | review -> pending | success      (resolved by the user)
 */
import type { RunResult } from '../replay/run-types.ts';
import type { BatchRow } from './rows.ts';

const CHECK_ADVICE = 'check the result in the app.';

export const createRow = (number: number, inputs: BatchRow['inputs']): BatchRow => ({
  number,
  inputs,
  status: 'pending',
});

const resetRow = ({ number, inputs }: BatchRow): BatchRow => createRow(number, inputs);

/** A run's own message may already refer the user to the app. */
const markForReview = (row: BatchRow, reason: string): BatchRow => ({
  ...row,
  status: 'review',
  submitted: true,
  message: reason.endsWith(CHECK_ADVICE) ? reason : `${reason} It may have been submitted: ${CHECK_ADVICE}`,
});

/** True if the row has started and has no final status yet. */
export const isRowActive = ({ status }: BatchRow): boolean => status === 'running' || status === 'paused';

/** Starts a `pending` row, or resumes a `paused` one, which the user may have submitted manually in the meantime. */
export const startRow = (row: BatchRow): BatchRow => ({
  ...resetRow(row),
  status: 'running',
  submitted: row.submitted || row.status === 'paused',
});

/** The state to store before a commit is sent. It decides the row's status if the run never returns a result. */
export const markRowSubmitted = (row: BatchRow): BatchRow => ({ ...row, submitted: true });

export function pauseRow<Row extends BatchRow>(
  row: Row,
  { need, checkpoint, message }: Pick<BatchRow, 'need' | 'checkpoint' | 'message'>,
): Row {
  return { ...row, status: 'paused', submitted: row.submitted || checkpoint?.submitted, need, checkpoint, message };
}

/** Ends an active row that has no result: `review` if it may have been submitted, else `pending`. */
export function interruptRow(row: BatchRow, reason: string = 'The row was interrupted.'): BatchRow {
  // The user controls the tab while a row is paused, and may have completed it manually.
  if (!row.submitted && row.status !== 'paused') return resetRow(row);
  return markForReview({ ...resetRow(row), ...(row.code && { code: row.code }) }, reason);
}

/** The fields of a run's result that decide whether a failed row may have been submitted. */
type RunFailure = Pick<RunResult, 'checkpoint' | 'need' | 'commit' | 'code'>;

/**
 * Replaces `submitted`, which was set before the commit was sent, with what the failed run found out: a commit that the
 * site refused submitted nothing. `wasResumed`: the user had the tab during a pause, and may have
 * completed the row manually, unless the run then reached the commit itself.
 */
export function applyRunFailure(row: BatchRow, failure: RunFailure, wasResumed: boolean): BatchRow {
  const { checkpoint, need, commit, code } = failure;
  const isInDoubt = need === 'unsure' || commit === 'unknown' || (wasResumed && commit !== 'refused');
  return { ...row, submitted: isInDoubt || (checkpoint ? checkpoint.submitted : row.submitted), ...(code && { code }) };
}

/** Gives a `running` row its final status. For a failure, pass the row that `applyRunFailure` returned. */
export function finishRow(row: BatchRow, result: RunResult): BatchRow {
  const { status, message, code, outcome, outputs, proven } = result;
  const finishedRow = { ...resetRow(row), status, message, outputs, durationMs: Math.round(result.durationMs) };
  if (status !== 'failed') return { ...finishedRow, proven, ...(outcome && { outcome }) };
  const failedRow = { ...finishedRow, ...(code && { code }) };
  return row.submitted ? markForReview(failedRow, message) : failedRow;
}

/** Queues a `failed` row again. Any other row is returned unchanged: only the user may reset a `review` row. */
export const retryRow = (row: BatchRow): BatchRow => (row.status === 'failed' ? resetRow(row) : row);

/** Applies the user's decision on a `failed` or `review` row. Any other row is returned unchanged. */
export function resolveRow(row: BatchRow, status: 'pending' | 'success'): BatchRow {
  if (row.status !== 'failed' && row.status !== 'review') return row;
  if (status === 'pending') return resetRow(row);
  const { code: _, ...fields } = row;
  return { ...fields, status, message: 'Marked as done by a person.' };
}
