/** Handlers for the user's actions on a paused or failed run: resume, pick a target and stop. */

import { getActionTraits } from '../../capability/action-traits.ts';
import type { Checkpoint } from '../../capability/checkpoint.ts';
import { findCurrentAction } from '../../capability/checkpoint.ts';
import { bindTarget, getTargetKeyNames } from '../../capability/edit.ts';
import { UsageError } from '../../capability/errors.ts';
import { resolveInputs } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import { describeTarget } from '../../capability/titles.ts';
import { getActionTargets } from '../../capability/walk.ts';
import type { Resume } from '../../replay/run-types.ts';
import type { WorkerCommandOf } from '../messages/commands.ts';
import { formatError } from '../store/background-error.ts';
import type { StoredRun } from '../store/records.ts';
import { listRevisions } from '../store/revisions.ts';
import { putRun } from '../store/runs.ts';
import { assertTabAvailable, setTabActivity } from './activity.ts';
import { interruptBatchRow, resumeBatch } from './batches.ts';
import { cancelTabPicker, pickElementInTab } from './element-picker.ts';
import { hideRunNotice, showRunNotice } from './notices.ts';
import { runExclusive } from './queue.ts';
import { mergeInputs, requireCapability, restoreInputs } from './run-inputs.ts';
import { closeRun, describeInterruption, markRunAsRunning } from './run-record.ts';
import { findRunExecution, launchRun, requireRun } from './runs.ts';
import { requireTab } from './tabs.ts';

interface ResumableRun {
  run: StoredRun;
  tabId: number;
  checkpoint: Checkpoint;
  capability: Capability;
}

/** The checkpoint's step may have a new target. Any other edit to the steps invalidates the checkpoint. */
async function isCheckpointValid(run: StoredRun, { stack }: Checkpoint, capability: Capability): Promise<boolean> {
  const original = (await listRevisions(run.capabilityId)).findLast(({ at }) => at > run.startedAt)?.before;
  const serializeSteps = ({ steps }: Capability): string =>
    JSON.stringify(
      steps.map((item) => (item.id === stack.at(-1)?.nodeId ? item.actions.map(({ type }) => type) : item)),
    );
  return !original || serializeSteps(original) === serializeSteps(capability);
}

async function requireResumableRun(runId: string): Promise<ResumableRun> {
  const run = await requireRun(runId);
  const { tabId, checkpoint, status } = run;
  if (status === 'running') throw new UsageError('This run is already under way.', 'CONFLICT');
  if (!checkpoint || tabId === undefined) throw new UsageError('This run cannot be resumed.', 'CONFLICT');
  assertTabAvailable(tabId, ...(status === 'paused' ? (['paused'] as const) : []));
  await requireTab(tabId);
  const capability = await requireCapability(run.capabilityId);
  if (!(await isCheckpointValid(run, checkpoint, capability)))
    throw new UsageError(
      `The steps have changed since this run began, so it cannot be resumed. ${describeInterruption(run)}`,
      'CONFLICT',
    );
  return { run, tabId, checkpoint, capability };
}

type ResumeRunOptions = Pick<Resume, 'answer'> &
  Pick<WorkerCommandOf<'resume'>, 'secrets' | 'settings'> &
  Pick<StoredRun, 'fromPopup'>;

export async function resumeRun(
  runId: string,
  { answer, secrets, settings, fromPopup }: ResumeRunOptions = {},
): Promise<void> {
  const { run, tabId, checkpoint, capability } = await requireResumableRun(runId);
  cancelTabPicker(tabId);
  if (run.batch) return resumeBatch(run.batch.id, tabId, { answer, secrets, settings });
  const inputs = await mergeInputs(capability, await restoreInputs(run, secrets));
  resolveInputs(capability, inputs);
  await hideRunNotice(run);
  markRunAsRunning(run).secretsLost = false;
  Object.assign(run.settings, settings);
  run.fromPopup = fromPopup ?? run.fromPopup;
  await putRun(run);
  setTabActivity(tabId, 'running');
  launchRun(run, tabId, capability, { inputs, resume: { checkpoint, answer } });
}

/** The last healing fallback: the user picks the target. It is saved only if the run then succeeds. */
export async function pickTargetAndResume(runId: string): Promise<void> {
  const { run, tabId, checkpoint, capability } = await requireResumableRun(runId);
  const action = findCurrentAction(capability, checkpoint);
  const [recordedTarget] = action ? getActionTargets(action) : [];
  if (!action || !recordedTarget) throw new UsageError('This step has no element to point at.', 'INVALID_ARGUMENT');
  const { purpose } = getActionTraits(action);
  const keys = getTargetKeyNames(recordedTarget);
  const defaults = Object.fromEntries(capability.inputs.map((input) => [input.name, input.default]));
  const pickKeyValues = (values: Record<string, unknown>): Record<string, string> =>
    Object.fromEntries(keys.flatMap((key) => (values[key] === undefined ? [] : [[key, String(values[key])]])));
  const values = { inputs: pickKeyValues({ ...defaults, ...run.inputs }), outputs: pickKeyValues(run.outputs) };

  const promptForTarget = async (): Promise<void> => {
    const picked = await pickElementInTab(Number(checkpoint.tabs[action.tab ?? 0] ?? tabId), {
      purpose,
      prompt: `Point at ${describeTarget(recordedTarget)}`,
    });
    if (!picked) return restoreRunNotice(runId);
    const target = bindTarget(picked.target, values);
    if (keys.length && !getTargetKeyNames(target).length)
      throw new UsageError(
        `That element does not show the value of {${keys[0]}}. Point at the one that does.`,
        'INVALID_ARGUMENT',
      );
    await runExclusive(() => resumeRun(runId, { answer: { kind: 'target', target } }));
  };
  await hideRunNotice(run);
  promptForTarget().catch((error: unknown) => restoreRunNotice(runId, error));
}

/** Shows the notice again unless the run is running. `error`, if given, replaces the message. */
export async function restoreRunNotice(runId: string, error?: unknown): Promise<void> {
  const run = await requireRun(runId);
  if (run.status !== 'running') await showRunNotice({ ...run, message: error ? formatError(error) : run.message });
}

/** Ends a waiting run and releases its tab. */
export async function endWaitingRun(run: StoredRun, status: StoredRun['status'], reason: string): Promise<void> {
  const message = `${reason} ${describeInterruption(run)}`;
  if (run.batch) await interruptBatchRow(run.batch.id, reason);
  if (run.tabId !== undefined) setTabActivity(run.tabId, undefined);
  await closeRun(run, { status, message });
}

export async function stopRun(runId: string): Promise<void> {
  const execution = findRunExecution(runId);
  execution?.controller.abort();
  await execution?.done;
  const run = await requireRun(runId);
  if (run.tabId !== undefined) cancelTabPicker(run.tabId);
  if (run.status === 'paused' || run.status === 'running') await endWaitingRun(run, 'stopped', 'The run was stopped.');
  else if (run.checkpoint) await closeRun(run);
}
