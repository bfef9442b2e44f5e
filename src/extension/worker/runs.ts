import { UsageError } from '../../capability/errors.ts';
import { resolveInputs } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import type { RunOptions } from '../../replay/run-types.ts';
import type { CommandReply, WorkerCommandOf } from '../messages/commands.ts';
import { putFiles } from '../store/files.ts';
import type { StoredRun } from '../store/records.ts';
import { getRun, putRun } from '../store/runs.ts';
import { acquireTab } from './acquire-tab.ts';
import { setTabActivity, setUnseenResult, withKeepAlive } from './activity.ts';
import { type Execution, executeRun, executions } from './execute-run.ts';
import { getRunTabIds } from './notices.ts';
import { mergeInputs, requireCapability, splitInputs } from './run-inputs.ts';
import { createStoredRun, saveRunResult } from './run-record.ts';
import { deleteSecrets, saveSecrets } from './secrets.ts';
import { findBrowserTab, requireTab, requireWebPage } from './tabs.ts';

export async function requireRun(id: string): Promise<StoredRun> {
  const run = await getRun(id);
  if (!run) throw new UsageError('This run is no longer in the history.', 'NOT_FOUND');
  return run;
}

/** Returns the execution of run `id`, standalone or in a batch, if this worker is executing it. */
export const findRunExecution = (id: string): Execution | undefined =>
  [...executions.values()].find(({ run }) => run?.id === id);

/** Chrome closes the popup on a run's first click. Reopens it to show the result, or else sets the badge. */
async function reopenPopup({ fromPopup, status, need }: StoredRun, tabIds: number[]): Promise<void> {
  const answeredInPage = status === 'paused' && need !== 'approval' && need !== 'unsure';
  if (!fromPopup || status === 'stopped' || answeredInPage) return;
  const tab = (await Promise.all(tabIds.map(findBrowserTab))).find((candidate) => candidate?.active);
  // `openPopup` rejects if the popup is already open or the window is not focused.
  if (tab) await chrome.action.openPopup({ windowId: tab.windowId }).catch(() => {});
  const openViews = await chrome.runtime.getContexts({ contextTypes: ['POPUP', 'SIDE_PANEL'] });
  if (!openViews.length && status !== 'paused') setUnseenResult(status === 'failed' ? 'failed' : 'passed');
}

/** Executes `run` in the background. The caller must have acquired the tab with `acquireTab`. */
export function launchRun(run: StoredRun, tabId: number, capability: Capability, options: RunOptions): void {
  const controller = new AbortController();
  const { signal } = controller;
  const executeAndSave = async (): Promise<void> => {
    const result = await executeRun(run, tabId, capability, { ...options, signal });
    const lastCheckpoint = result.checkpoint ?? run.checkpoint;
    execution.isFinishing = true;
    const needsUser = result.checkpoint && result.need && result.need !== 'failure';
    await saveRunResult(run, result, signal.aborted ? 'stopped' : needsUser ? 'paused' : 'finished');
    void reopenPopup(run, getRunTabIds({ ...run, checkpoint: lastCheckpoint }));
  };
  const execution: Execution = { controller, run };
  executions.set(run.id, execution);
  execution.done = withKeepAlive(executeAndSave()).finally(() => {
    executions.delete(run.id);
    setTabActivity(tabId, run.status === 'paused' ? 'paused' : undefined);
  });
}

export async function startRun(
  { capabilityId, tabId, inputs, settings = {} }: WorkerCommandOf<'run'>,
  fromPopup: boolean,
): Promise<CommandReply<'run'>> {
  const capability = await requireCapability(capabilityId);
  const providedInputs = splitInputs(capability, inputs);
  const values = await mergeInputs(capability, providedInputs);
  resolveInputs(capability, values);
  await (capability.startUrl === undefined || settings.start === 'here' ? requireWebPage : requireTab)(tabId);
  const run = createStoredRun(capability, {
    tabId,
    settings,
    fromPopup,
    inputs: providedInputs.inputs,
    secretNames: Object.keys(providedInputs.secrets),
  });
  await acquireTab(tabId, 'running');
  try {
    if (run.secretNames.length) await saveSecrets(run.id, { shared: providedInputs.secrets });
    if (Object.keys(providedInputs.files).length) await putFiles(run.id, providedInputs.files);
    await putRun(run);
  } catch (error) {
    setTabActivity(tabId, undefined);
    await deleteSecrets(run.id);
    throw error;
  }
  launchRun(run, tabId, capability, { inputs: values });
  return { runId: run.id };
}

export async function pauseRun({ runId }: WorkerCommandOf<'pause'>): Promise<void> {
  const run = findRunExecution(runId)?.run;
  if (run?.status !== 'running') return;
  run.pausing = true;
  await putRun(run);
}
