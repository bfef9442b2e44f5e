import type { Checkpoint, OutputValue } from '../capability/checkpoint.ts';
import type { Need, RunErrorCode } from '../replay/errors.ts';

/**
 * - `paused`: waiting for the user, part-way through.
 * - `failed`: nothing was submitted, or the site refused it, so it is safe to run again.
 * - `review`: stopped after something may have been submitted. The user must verify the result.
 */
export const ROW_STATUSES = ['pending', 'running', 'paused', 'success', 'outcome', 'failed', 'review'] as const;
export type RowStatus = (typeof ROW_STATUSES)[number];

/** One row of a batch, as it is stored: plain JSON with no secret. */
export interface BatchRow {
  /** Its number in the spreadsheet. */
  number: number;
  inputs: Record<string, string>;
  /** Set only by `row-state.ts`. */
  readonly status: RowStatus;
  /** Something that could save, send or pay may have reached the page. */
  submitted?: boolean;
  message?: string;
  /** For `failed` and `review`: the cause of the run's failure. */
  code?: RunErrorCode;
  outcome?: string;
  outputs?: Record<string, OutputValue>;
  proven?: boolean;
  durationMs?: number;
  /** While `paused`. */
  need?: Need;
  checkpoint?: Checkpoint;
}

export type RowCounts = Record<RowStatus, number>;

export function countRows(rows: readonly BatchRow[]): RowCounts {
  const counts = Object.fromEntries(ROW_STATUSES.map((status) => [status, 0])) as RowCounts;
  for (const row of rows) counts[row.status]++;
  return counts;
}

/** Formats `counts`, as in "18 done, 1 with an outcome, 1 to review". */
export function describeRowCounts(counts: RowCounts): string {
  const parts: [number, string][] = [
    [counts.success, 'done'],
    [counts.outcome, 'with an outcome'],
    [counts.failed, 'failed'],
    [counts.review, 'to review'],
    [counts.pending + counts.running + counts.paused, 'left'],
  ];
  return parts.flatMap(([count, label]) => (count ? `${count} ${label}` : [])).join(', ') || 'No rows';
}
