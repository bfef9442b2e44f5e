import { interruptRow, isRowActive } from '../../batch/row-state.ts';
import { type BatchRow, countRows } from '../../batch/rows.ts';
import { type RowOptions, runBatch } from '../../batch/run.ts';
import type { InputValue } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import type { Resume, RunResult } from '../../replay/run-types.ts';
import { formatError, setBackgroundError } from '../store/background-error.ts';
import { putBatch } from '../store/batches.ts';
import { putFiles } from '../store/files.ts';
import type { Batch, StoredRow, StoredRun } from '../store/records.ts';
import { getRun, putRun } from '../store/runs.ts';
import { setTabActivity, withKeepAlive } from './activity.ts';
import { type Execution, executeRun, executions } from './execute-run.ts';
import { createStoredRun, markRunAsRunning, saveRunResult } from './run-record.ts';
import { deleteSecrets } from './secrets.ts';
import { findBrowserTab } from './tabs.ts';
import { enqueueFailedWrite } from './write-retry-queue.ts';

export interface BatchJob {
  batch: Batch;
  rows: StoredRow[];
  tabId: number;
  capability: Capability;
  /** Input values shared by all rows. `rowSecrets` holds the per-row secrets. */
  sharedInputs: Record<string, InputValue>;
  rowSecrets?: Record<string, string>[];
  /** If set, resumes the paused row. */
  resume?: Pick<Resume, 'answer'>;
}

/** The batches that this worker is running, by id. Each value is the object that its loop mutates. */
export const runningBatches = new Map<string, Batch>();

async function runBatchLoop(
  { batch, rows, tabId, capability, sharedInputs, rowSecrets, resume }: BatchJob,
  execution: Execution,
): Promise<void> {
  const { signal } = execution.controller;
  const runIds = rows.map(({ runId }) => runId);
  let finishedRow: { run: StoredRun; result: RunResult } | undefined;
  /** The latest state of each row that has not been written yet, by row index. */
  const unsavedRows = new Map<number, StoredRow>();

  async function runRow(
    healedCapability: Capability,
    options: RowOptions,
    { index }: { index: number },
  ): Promise<RunResult> {
    const { id, secretNames, settings } = batch;
    const inputs = { ...batch.inputs, ...options.inputs };
    const resumedRun = options.resume && (await getRun(runIds[index] ?? ''));
    const run =
      resumedRun ||
      createStoredRun(healedCapability, { tabId, inputs, secretNames, settings, batch: { id, row: index } });
    execution.run = Object.assign(markRunAsRunning(run), { settings });
    batch.runId = runIds[index] = run.id;
    // Write the run last, so that no run is left as `running` if either write fails.
    await putBatch(batch, [[index, { ...(rows[index] as BatchRow), runId: run.id }]]);
    await putRun(run);
    const values = { ...sharedInputs, ...options.inputs, ...rowSecrets?.[index] };
    const result = await executeRun(run, tabId, healedCapability, { ...options, inputs: values });
    // If the tab was closed, the row cannot wait for the user and no later row can run.
    const isTabClosed = result.status === 'failed' && !(await findBrowserTab(tabId));
    finishedRow = { run, result: isTabClosed ? { ...result, need: 'interrupted', checkpoint: undefined } : result };
    return finishedRow.result;
  }

  async function saveRowResult(isPaused: boolean): Promise<void> {
    const finished = finishedRow;
    finishedRow = undefined;
    if (finished && isPaused) execution.isFinishing = true;
    if (finished)
      await saveRunResult(finished.run, finished.result, signal.aborted ? 'stopped' : isPaused ? 'paused' : 'finished');
  }

  async function saveRow(row: BatchRow, index: number): Promise<void> {
    const counts = { ...batch.counts };
    counts[(rows[index] as BatchRow).status]--;
    counts[row.status]++;
    unsavedRows.set(index, { ...row, runId: runIds[index] });
    await putBatch({ ...batch, counts }, unsavedRows);
    unsavedRows.clear();
    batch.counts = counts;
    await saveRowResult(row.status === 'paused');
  }

  try {
    const { status, message, need } = await runBatch({
      capability: batch.startUrl ? { ...capability, startUrl: undefined } : capability,
      rows,
      runRow,
      save: saveRow,
      resume,
      signal,
      canPauseForUser: true,
      startUrl: batch.startUrl,
      shouldPause: () => Boolean(batch.pausing),
      onProgress({ msLeft }): void {
        batch.msLeft = msLeft;
      },
    });
    Object.assign(batch, { status: status === 'done' ? status : 'paused', message, need });
  } catch (error) {
    Object.assign(batch, { status: 'paused', message: formatError(error), need: 'failure' });
    await saveRowResult(false);
    for (const [index, row] of unsavedRows) {
      rows[index] = isRowActive(row) ? { ...interruptRow(row), runId: row.runId } : row;
      unsavedRows.set(index, rows[index]);
    }
  }
  execution.isFinishing = true;
  Object.assign(batch, { counts: countRows(rows), pausing: false, msLeft: undefined });
  // Keep the secrets and files while there are `failed` or `review` rows, which may be run again.
  if (batch.status === 'done' && !batch.counts.failed && !batch.counts.review)
    await Promise.allSettled([deleteSecrets(batch.id), putFiles(batch.id, {})]);
  await putBatch(batch, unsavedRows).catch((error: unknown) => {
    enqueueFailedWrite(() => putBatch(batch, unsavedRows));
    return setBackgroundError(
      `The batch has ${batch.status === 'done' ? 'finished' : 'paused'}. ${formatError(error)}`,
    );
  });
}

/** Runs the rows in the background. The caller must have acquired the tab with `acquireTab`. */
export async function launchBatch(job: BatchJob, shouldWriteRows: boolean): Promise<void> {
  const { batch, rows, tabId } = job;
  const state = { status: 'running', message: '', need: undefined, pausing: false, secretsLost: false } as const;
  Object.assign(batch, state, { tabId, counts: countRows(rows) });
  await putBatch(batch, shouldWriteRows ? rows.entries() : []).catch((error: unknown) => {
    setTabActivity(tabId, job.resume ? 'paused' : undefined);
    throw error;
  });
  const execution: Execution = { controller: new AbortController() };
  executions.set(batch.id, execution);
  runningBatches.set(batch.id, batch);
  execution.done = withKeepAlive(runBatchLoop(job, execution)).finally(() => {
    executions.delete(batch.id);
    runningBatches.delete(batch.id);
    setTabActivity(tabId, execution.run?.status === 'paused' ? 'paused' : undefined);
  });
}
