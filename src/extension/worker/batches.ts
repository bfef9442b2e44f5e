import { createRow, interruptRow, resolveRow } from '../../batch/row-state.ts';
import { countRows, describeRowCounts } from '../../batch/rows.ts';
import { getErrorCode, UsageError } from '../../capability/errors.ts';
import { resolveInputs } from '../../capability/inputs.ts';
import { maskUrl } from '../../capability/url-secrets.ts';
import { validateReads } from '../../capability/validate-reads.ts';
import type { Resume } from '../../replay/run-types.ts';
import type { CommandReply, WorkerCommandOf } from '../messages/commands.ts';
import { formatError } from '../store/background-error.ts';
import { getBatch, listBatchRows, putBatch } from '../store/batches.ts';
import { putFiles } from '../store/files.ts';
import type { Batch, StoredRow } from '../store/records.ts';
import { getRun } from '../store/runs.ts';
import { acquireTab } from './acquire-tab.ts';
import { assertTabAvailable, getTabActivity, setTabActivity } from './activity.ts';
import { type BatchJob, launchBatch, runningBatches } from './batch-loop.ts';
import { hideRunNotice } from './notices.ts';
import { mergeInputs, requireCapability, restoreInputs, splitInputs } from './run-inputs.ts';
import { closeRun } from './run-record.ts';
import { getSecrets, saveSecrets } from './secrets.ts';
import { requireTab, requireWebPage } from './tabs.ts';

async function requireIdleBatch(id: string): Promise<Batch> {
  const batch = await getBatch(id);
  if (!batch) throw new UsageError('This batch has been deleted.', 'NOT_FOUND');
  if (runningBatches.has(id)) throw new UsageError('This batch is running.', 'CONFLICT');
  return batch;
}

/** Throws if any `pending` or `paused` row has invalid inputs, which rejects the whole batch. */
function validateRows({ rows, capability, sharedInputs, rowSecrets }: BatchJob): void {
  validateReads(capability);
  for (const [index, { number, inputs, status }] of rows.entries()) {
    try {
      if (status === 'pending' || status === 'paused')
        resolveInputs(capability, { ...sharedInputs, ...inputs, ...rowSecrets?.[index] });
    } catch (error) {
      throw new UsageError(`Row ${number}: ${formatError(error)}`, getErrorCode(error, 'INVALID_INPUT'));
    }
  }
}

export async function startBatch(command: WorkerCommandOf<'start-batch'>): Promise<CommandReply<'start-batch'>> {
  const { capabilityId, tabId, source, settings = {} } = command;
  const capability = await requireCapability(capabilityId);
  const providedInputs = splitInputs(capability, command.inputs ?? {});
  const rowInputs = command.rows.map(({ inputs, secrets }) => splitInputs(capability, { ...inputs, ...secrets }));
  const rows = command.rows.map(({ number }, index): StoredRow => createRow(number, rowInputs[index]?.inputs ?? {}));
  const secretsByRow = rowInputs.map(({ secrets }) => secrets);
  const rowSecrets = secretsByRow.some((secrets) => Object.keys(secrets).length) ? secretsByRow : undefined;
  const startsOnCurrentPage = capability.startUrl === undefined || settings.start === 'here';
  const { url = '' } = await (startsOnCurrentPage ? requireWebPage : requireTab)(tabId);
  if (startsOnCurrentPage && maskUrl(url) !== url)
    throw new UsageError(
      "This page's address holds a token, which a batch cannot keep. Start from another page.",
      'PAGE_UNAVAILABLE',
    );
  const batch: Batch = {
    id: crypto.randomUUID(),
    capabilityId,
    capabilityName: capability.name,
    outputs: capability.outputs,
    source,
    createdAt: Date.now(),
    updatedAt: Date.now(),
    status: 'running',
    message: '',
    total: rows.length,
    counts: countRows(rows),
    inputs: providedInputs.inputs,
    secretNames: Object.keys(providedInputs.secrets),
    rowSecrets: Boolean(rowSecrets),
    settings,
    startUrl: startsOnCurrentPage ? url : undefined,
  };
  const job = {
    batch,
    rows,
    tabId,
    capability,
    rowSecrets,
    sharedInputs: await mergeInputs(capability, providedInputs),
  };
  validateRows(job);
  assertTabAvailable(tabId, 'paused');
  await putFiles(batch.id, providedInputs.files);
  if (batch.secretNames.length || rowSecrets)
    await saveSecrets(batch.id, { shared: providedInputs.secrets, rows: rowSecrets });
  await acquireTab(tabId, 'running');
  await launchBatch(job, true);
  return { batchId: batch.id };
}

export async function pauseBatch({ batchId }: WorkerCommandOf<'pause-batch'>): Promise<void> {
  const batch = runningBatches.get(batchId);
  if (!batch) return interruptBatchRow(batchId, 'The batch was interrupted.', ['running']);
  batch.pausing = true;
  await putBatch(batch);
}

type ResumeBatchOptions = Pick<Resume, 'answer'> & Pick<WorkerCommandOf<'resume'>, 'secrets' | 'settings'>;

/** Resumes the batch. Its paused row is resumed if it belongs to `tabId`, and otherwise left for review. */
export async function resumeBatch(
  id: string,
  tabId: number,
  { answer, secrets, settings }: ResumeBatchOptions,
): Promise<void> {
  const batch = await requireIdleBatch(id);
  await requireTab(tabId);
  const capability = await requireCapability(batch.capabilityId);
  const rowSecrets = (await getSecrets(id))?.rows;
  if (batch.rowSecrets && !rowSecrets)
    throw new UsageError(
      "The rows' secrets are not kept after a restart. Start a new batch with the rows that are left.",
      'MISSING_SECRET',
    );
  // A one-time code applies only to the row that requested it, so it is not saved for later rows.
  const batchSecrets = Object.entries(secrets ?? {}).filter(([name]) => batch.secretNames.includes(name));
  const sharedInputs = await mergeInputs(capability, await restoreInputs(batch, Object.fromEntries(batchSecrets)));
  const job: BatchJob = { batch, rows: await listBatchRows(id), tabId, capability, sharedInputs, rowSecrets };
  validateRows(job);

  const run = batch.runId === undefined ? undefined : await getRun(batch.runId);
  if (run?.status === 'paused' && run.batch && run.tabId === tabId) {
    job.resume = { answer };
    job.rowSecrets = Object.assign([], rowSecrets, { [run.batch.row]: { ...rowSecrets?.[run.batch.row], ...secrets } });
    await hideRunNotice(run);
    setTabActivity(tabId, 'running');
  } else {
    await acquireTab(tabId, 'running');
    if (run?.status === 'paused') {
      if (run.tabId !== undefined && getTabActivity(run.tabId) === 'paused') setTabActivity(run.tabId, undefined);
      await closeRun(run, { status: 'stopped', message: 'The batch went on in another tab.' });
    }
  }
  Object.assign(batch.settings, settings);
  await launchBatch(job, false);
}

async function updateRows(batch: Batch, change: (row: StoredRow, index: number) => StoredRow): Promise<Batch> {
  const before = await listBatchRows(batch.id);
  const after = before.map(change);
  const counts = countRows(after);
  const status = counts.pending || counts.paused ? 'paused' : 'done';
  const updatedBatch: Batch = { ...batch, counts, status, pausing: false, msLeft: undefined };
  if (status === 'done') Object.assign(updatedBatch, { message: `${describeRowCounts(counts)}.`, need: undefined });
  await putBatch(
    updatedBatch,
    [...after.entries()].filter(([index, row]) => row !== before[index]),
  );
  return updatedBatch;
}

/** Interrupts the current row of a batch whose loop is not running. A possibly submitted row is marked `review`. */
export async function interruptBatchRow(
  id: string,
  reason: string,
  statuses: StoredRow['status'][] = ['running', 'paused'],
): Promise<void> {
  const batch = await getBatch(id);
  if (!batch || (batch.status !== 'running' && !statuses.some((status) => batch.counts[status]))) return;
  await updateRows(
    { ...batch, need: 'interrupted', message: `${reason} Resume to run the rows that are left.` },
    (row) => (statuses.includes(row.status) ? { ...interruptRow(row, reason), runId: row.runId } : row),
  );
}

export async function markRows({ batchId, indexes, as }: WorkerCommandOf<'mark-rows'>): Promise<void> {
  const batch = await requireIdleBatch(batchId);
  const selectedIndexes = new Set(indexes);
  const secretsLost = batch.secretNames.length > 0 && !(await getSecrets(batchId));
  const message = batch.status === 'done' ? 'Resume to run the marked rows again.' : batch.message;
  await updateRows({ ...batch, secretsLost, message }, (row, index) =>
    selectedIndexes.has(index) ? resolveRow(row, as) : row,
  );
}
