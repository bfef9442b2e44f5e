/** The worker can be terminated at any time. On startup it repairs the stored state that the previous one left. */
import browser from 'webextension-polyfill';
import { isRowActive, pauseRow } from '../../batch/row-state.ts';
import { countRows } from '../../batch/rows.ts';
import { formatError, isStorageFull, setBackgroundError } from '../store/background-error.ts';
import { getBatch, listBatches, listBatchRows, putBatch } from '../store/batches.ts';
import type { StoredRun } from '../store/records.ts';
import { listActiveRuns, listRuns, putRun } from '../store/runs.ts';
import { restoreUnseenResult, setTabActivity, syncActivityState } from './activity.ts';
import { interruptBatchRow } from './batches.ts';
import { detachStaleDebugger } from './debugger-host.ts';
import { getRunTabIds, showRunNotice } from './notices.ts';
import { callContentScript } from './page-call.ts';
import { endWaitingRun } from './paused-runs.ts';
import { recoverRecording } from './recording.ts';
import { closeRun, describeInterruption } from './run-record.ts';
import { findBrowserTab } from './tabs.ts';
import { enqueueFailedWrite } from './write-retry-queue.ts';

const RESTARTED_MESSAGE = 'The browser or Rote restarted.';
const INTERRUPTED_MESSAGE = 'The browser stopped Rote in the middle of this run.';

const recovery = Promise.withResolvers<void>();
/** On a full disk, resolves only once space is available. */
export const recoveryComplete: Promise<void> = recovery.promise;

/** Pauses the run's batch row, if any. Returns false if that row has already finished. */
async function pauseBatchRow({ batch: batchRef, id, checkpoint, need, message }: StoredRun): Promise<boolean> {
  if (!batchRef) return true;
  const [batch, rows] = await Promise.all([getBatch(batchRef.id), listBatchRows(batchRef.id)]);
  const row = rows[batchRef.row];
  if (!batch || row?.runId !== id || !isRowActive(row)) return false;
  const paused = pauseRow(row, { checkpoint, need, message });
  const counts = countRows(rows.with(batchRef.row, paused));
  await putBatch({ ...batch, status: 'paused', pausing: false, counts, need, message }, [[batchRef.row, paused]]);
  return true;
}

async function recoverRun(run: StoredRun, restarted: boolean): Promise<void> {
  // After a restart, `run.tabId` may refer to another tab.
  if (restarted) return endWaitingRun({ ...run, tabId: undefined }, 'failed', RESTARTED_MESSAGE);
  if (run.status === 'running') {
    await Promise.all(getRunTabIds(run).map(detachStaleDebugger));
    for (const tabId of getRunTabIds(run)) void callContentScript({ tabId, allFrames: true }, 'restoreForeignFrames');
  }
  if (run.tabId === undefined || !(await findBrowserTab(run.tabId)))
    return endWaitingRun(run, 'failed', 'The tab was closed.');
  if (!run.checkpoint) return endWaitingRun(run, 'failed', INTERRUPTED_MESSAGE);
  if (run.status === 'running') {
    const message = `${INTERRUPTED_MESSAGE} Resume to go on from where it was.`;
    const paused: StoredRun = { ...run, status: 'paused', need: 'interrupted', pausing: false, message };
    if (!(await pauseBatchRow(paused)))
      return closeRun(run, { status: 'stopped', message: `${INTERRUPTED_MESSAGE} ${describeInterruption(run)}` });
    await putRun(paused);
    void showRunNotice(paused);
  }
  setTabActivity(run.tabId, 'paused');
}

async function recoverRuns(restarted: boolean): Promise<void> {
  for (const run of await listActiveRuns()) await recoverRun(run, restarted);
  for (const { id, status } of await listBatches())
    if (status === 'running') await interruptBatchRow(id, restarted ? RESTARTED_MESSAGE : INTERRUPTED_MESSAGE);
  if (!restarted) return;
  for (const run of await listRuns()) if (run.checkpoint) await closeRun({ ...run, tabId: undefined });
  for (const batch of await listBatches()) {
    if (batch.tabId !== undefined)
      await putBatch({ ...batch, tabId: undefined, secretsLost: batch.secretNames.length > 0 });
  }
}

async function recoverAll(): Promise<void> {
  // `storage.session` has the same lifetime as tab ids and content scripts.
  const restarted = !(await browser.storage.session.get('started')).started;
  for (const task of [recoverRecording, recoverRuns]) {
    await task(restarted).catch((error: unknown) =>
      isStorageFull(error) ? Promise.reject(error) : setBackgroundError(formatError(error)),
    );
  }
  await browser.storage.session.set({ started: true }).finally(recovery.resolve);
}

export async function recoverState(): Promise<void> {
  await restoreUnseenResult();
  await recoverAll().catch((error: unknown) => {
    enqueueFailedWrite(recoverAll);
    return setBackgroundError(formatError(error));
  });
  syncActivityState();
}
