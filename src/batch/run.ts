import { getErrorMessage } from '../capability/errors.ts';
import { applyHeals } from '../capability/heals.ts';
import type { Capability } from '../capability/schema.ts';
import type { Need } from '../replay/errors.ts';
import type { Resume, RunOptions, RunResult } from '../replay/run-types.ts';
import {
  applyRunFailure,
  finishRow,
  interruptRow,
  isRowActive,
  markRowSubmitted,
  pauseRow,
  startRow,
} from './row-state.ts';
import { type BatchRow, countRows, describeRowCounts, type RowCounts } from './rows.ts';

export interface BatchProgress {
  total: number;
  counts: RowCounts;
  /** The row that just changed, and its index. */
  row: BatchRow;
  index: number;
  /** Estimated from the average duration of recent rows. Absent until one has finished. */
  msLeft?: number;
}

/** What the loop sets for each row. The host adds the rest: shared inputs, the resolver, the timeout. */
export type RowOptions = Pick<RunOptions, 'start' | 'resume' | 'signal'> &
  Required<Pick<RunOptions, 'onProgress'>> & { inputs: Record<string, string> };

export interface RunBatchOptions {
  capability: Capability;
  /** From `planBatch`, or as they were last saved. Entries are replaced as the rows run. */
  rows: BatchRow[];
  /** Runs one row. `workerIndex` is below `concurrency`, and no two rows share one at a time. */
  runRow(
    capability: Capability,
    options: RowOptions,
    position: { index: number; workerIndex: number },
  ): Promise<RunResult>;
  /** Persists one row. It must be on disk when the promise resolves: the run awaits it before submitting. */
  save(row: BatchRow, index: number): Promise<void>;
  /** A row succeeded with heals, which the later rows use. */
  onHeal?(result: RunResult): void | Promise<void>;
  onProgress?(progress: BatchProgress): void;
  /** For a capability with no start URL: the page's URL when the batch first started. */
  startUrl?: string;
  /** A user can take over the tab, so a row that needs one is saved as `paused`. */
  canPauseForUser?: boolean;
  /** Resumes the paused row, whose tab is unchanged. Without this, that row is marked for review. */
  resume?: Pick<Resume, 'answer'>;
  /** Called between rows. */
  shouldPause?(): boolean;
  /** Stops immediately, interrupting the running row. */
  signal?: AbortSignal;
  /** This many consecutive failures pause the batch. Default 3. */
  maxFailures?: number;
  /** How many rows run at once. Default 1. */
  concurrency?: number;
}

export interface BatchResult {
  /** `done`: no row is left to run, whatever the rows' statuses. */
  status: 'done' | 'paused' | 'stopped';
  message: string;
  /** What the paused batch needs from the user. */
  need?: Need;
  counts: RowCounts;
  rows: BatchRow[];
  /** With the heals of every successful row. */
  capability: Capability;
}

type BatchStop = Pick<BatchResult, 'status' | 'message' | 'need'>;

/** Needs that would also stop every later row. */
const BATCH_PAUSING_NEEDS: ReadonlySet<Need | undefined> = new Set<Need>([
  'paused',
  'approval',
  'code',
  'captcha',
  'login',
  'interrupted',
]);
/** `msLeft` uses a moving average over about this many rows. */
const AVERAGE_WINDOW_SIZE = 20;

/** Runs every pending row once. Call it again with the saved rows to resume after a pause, a stop or a crash. */
export async function runBatch(options: RunBatchOptions): Promise<BatchResult> {
  const { rows, signal, maxFailures = 3, concurrency = 1 } = options;
  const counts = countRows(rows);
  let { capability } = options;
  let stop: BatchStop | undefined;
  let consecutiveFailures = 0;
  let timedRowCount = 0;
  let averageRowMs = 0;
  let nextIndex = 0;

  async function updateRow(index: number, row: BatchRow): Promise<BatchRow> {
    await options.save(row, index);
    counts[(rows[index] as BatchRow).status]--;
    counts[row.status]++;
    rows[index] = row;
    const msLeft = timedRowCount
      ? Math.round((averageRowMs * (counts.pending + counts.running)) / concurrency)
      : undefined;
    options.onProgress?.({ total: rows.length, counts: { ...counts }, row, index, msLeft });
    return row;
  }

  async function executeRow(index: number, workerIndex: number, saved: BatchRow): Promise<RunResult> {
    const { checkpoint, inputs } = saved;
    let row = await updateRow(index, startRow(saved));
    const startUrl = capability.startUrl ?? options.startUrl;
    return options.runRow(
      startUrl === capability.startUrl ? capability : { ...capability, startUrl },
      {
        inputs,
        signal,
        // The page may still hold the previous row's values or its confirmation.
        ...(checkpoint ? { resume: { checkpoint, answer: options.resume?.answer } } : { start: 'fresh' }),
        async onProgress(progress, durable) {
          if (durable && progress.submitted && !row.submitted) row = await updateRow(index, markRowSubmitted(row));
        },
      },
      { index, workerIndex },
    );
  }

  async function processRow(index: number, workerIndex: number, saved: BatchRow): Promise<void> {
    const startTime = Date.now();
    const result = await executeRow(index, workerIndex, saved).catch(
      (error: unknown) => new Error(getErrorMessage(error)),
    );
    const current = rows[index] as BatchRow;
    const formatRowMessage = (message: string): string => `Row ${saved.number}: ${message}`;
    if (result instanceof Error) {
      stop ??= { status: 'paused', need: 'failure', message: formatRowMessage(result.message) };
      await updateRow(index, interruptRow(current, result.message));
      return;
    }
    const { status, need, checkpoint, message } = result;
    const row = applyRunFailure(current, result, saved.status === 'paused');
    if (status === 'failed' && signal?.aborted) {
      await updateRow(index, interruptRow(row, 'The batch was stopped during this row.'));
    } else if (status === 'failed' && BATCH_PAUSING_NEEDS.has(need)) {
      stop ??= { status: 'paused', need, message: formatRowMessage(message) };
      const canResume = options.canPauseForUser && checkpoint;
      await updateRow(index, canResume ? pauseRow(row, result) : interruptRow(row, message));
    } else {
      averageRowMs += (Date.now() - startTime - averageRowMs) / Math.min(++timedRowCount, AVERAGE_WINDOW_SIZE);
      consecutiveFailures = status === 'failed' ? consecutiveFailures + 1 : 0;
      if (consecutiveFailures >= maxFailures && counts.pending)
        stop ??= {
          status: 'paused',
          need: 'failure',
          message: `${consecutiveFailures} in a row failed. ${formatRowMessage(message)}`,
        };
      await updateRow(index, finishRow(row, result));
      // A concurrent row may have healed the same targets already.
      const healed = applyHeals(capability, result.heals);
      if (healed === capability) return;
      capability = healed;
      await options.onHeal?.({ ...result, capability });
    }
  }

  async function runLane(workerIndex: number): Promise<void> {
    while (!stop && !signal?.aborted && nextIndex < rows.length) {
      const index = nextIndex++;
      const row = rows[index] as BatchRow;
      if (row.status !== 'pending') continue;
      if (options.shouldPause?.()) stop = { status: 'paused', need: 'paused', message: 'The batch is paused.' };
      else await processRow(index, workerIndex, row);
    }
  }

  // The paused row goes first, before another row takes its tab.
  const pausedIndex = options.resume ? rows.findIndex((row) => row.status === 'paused' && row.checkpoint) : -1;
  for (const [index, row] of rows.entries())
    if (index !== pausedIndex && isRowActive(row)) await updateRow(index, interruptRow(row));
  if (pausedIndex >= 0) await processRow(pausedIndex, 0, rows[pausedIndex] as BatchRow);

  const errors: unknown[] = [];
  await Promise.all(
    Array.from({ length: concurrency }, (_, workerIndex) =>
      runLane(workerIndex).catch((error: unknown) => {
        errors.push(error);
        nextIndex = rows.length;
      }),
    ),
  );
  if (errors.length) throw errors[0];
  if (signal?.aborted && counts.pending)
    stop = { status: 'stopped', message: `Stopped: ${describeRowCounts(counts)}.` };
  if (!stop || !(counts.pending || counts.paused)) stop = { status: 'done', message: `${describeRowCounts(counts)}.` };
  return { ...stop, counts, rows, capability };
}
