/** Creates, updates and closes a run's stored record. */

import type { Checkpoint } from '../../capability/checkpoint.ts';
import { createStepResult, getCurrentStepIndex } from '../../capability/checkpoint.ts';
import { applyHeals, type Heal } from '../../capability/heals.ts';
import type { Capability } from '../../capability/schema.ts';
import type { RunResult } from '../../replay/run-types.ts';
import { formatError, setBackgroundError } from '../store/background-error.ts';
import { updateCapability, updateRunStats } from '../store/capabilities.ts';
import { putFiles } from '../store/files.ts';
import type { StoredRun } from '../store/records.ts';
import { putRun } from '../store/runs.ts';
import { hideRunNotice, showRunNotice } from './notices.ts';
import { deleteSecrets } from './secrets.ts';
import { findBrowserTab } from './tabs.ts';
import { enqueueFailedWrite } from './write-retry-queue.ts';

type InitialRunFields = Pick<StoredRun, 'tabId' | 'inputs' | 'secretNames' | 'settings' | 'batch' | 'fromPopup'>;

export function createStoredRun(capability: Capability, initialFields: InitialRunFields): StoredRun {
  return {
    id: crypto.randomUUID(),
    capabilityId: capability.id,
    capabilityName: capability.name,
    status: 'running',
    startedAt: Date.now(),
    step: 0,
    steps: capability.steps.map(createStepResult),
    message: '',
    outputs: {},
    proven: false,
    downloads: [],
    heals: [],
    notes: [],
    modelCalls: 0,
    usage: { calls: 0, inputTokens: 0, outputTokens: 0 },
    durationMs: 0,
    ...initialFields,
  };
}

/** Marks `run` as running, and clears the fields that describe why it last stopped. */
export function markRunAsRunning(run: StoredRun): StoredRun {
  const cleared = { need: undefined, code: undefined, approval: undefined, commit: undefined };
  return Object.assign(run, cleared, { status: 'running', message: '' } satisfies Partial<StoredRun>);
}

export function applyCheckpointToRun(run: StoredRun, checkpoint: Checkpoint): void {
  const { steps, outputs, downloads, usage, durationMs } = checkpoint;
  const step = getCurrentStepIndex(checkpoint);
  Object.assign(run, { checkpoint, step, steps, outputs, downloads, usage, durationMs, modelCalls: usage.calls });
}

/** Writes `run`. On failure, queues the write for retry and reports a background error. */
async function saveFinalState(run: StoredRun, screenshot?: string): Promise<void> {
  try {
    await putRun(run, screenshot);
  } catch (error) {
    enqueueFailedWrite(() => putRun(run));
    await setBackgroundError(
      `"${run.capabilityName}": ${run.message} This is not in the history yet. ${formatError(error)}`,
    );
  }
}

async function deleteSecretsAndFiles({ id }: StoredRun): Promise<void> {
  await Promise.allSettled([deleteSecrets(id), putFiles(id, {})]);
}

/** Applies `heals` to the stored capability, as a revision. A target that was edited during the run keeps its edit. */
export async function saveRunHeals(run: StoredRun, heals: readonly Heal[]): Promise<void> {
  if (!heals.length) return;
  const appliedHeals: Heal[] = [];
  const healCapability = (current: Capability): Capability | undefined => {
    appliedHeals.push(...heals.filter((heal) => applyHeals(current, [heal]) !== current));
    return appliedHeals.length ? applyHeals(current, heals) : undefined;
  };
  const cause = { reason: 'heal', heals: appliedHeals, runId: run.id } as const;
  const saved = await updateCapability(run.capabilityId, healCapability, cause).catch(formatError);
  if (typeof saved === 'string') run.notes.push(`What was healed is not saved. ${saved}`);
  else if (appliedHeals.length < heals.length)
    run.notes.push('A healed target is not saved, because its step was edited during the run.');
}

/** Saves the run's final result or, if `endMode` is `paused`, its paused state. */
export async function saveRunResult(
  run: StoredRun,
  result: RunResult,
  endMode: 'paused' | 'finished' | 'stopped',
): Promise<void> {
  const { capability: _, screenshot, status, checkpoint, need, code, approval, ...fields } = result;
  const unfinished = status === 'failed' && endMode !== 'stopped';
  // A batch continues in the same tab, so a failed row cannot be resumed.
  const resumable = unfinished && (endMode === 'paused' || !run.batch) && Boolean(await findBrowserTab(run.tabId));
  Object.assign(run, fields, {
    status:
      status !== 'failed' ? status : !unfinished ? 'stopped' : resumable && endMode === 'paused' ? 'paused' : status,
    step: checkpoint ? getCurrentStepIndex(checkpoint) : status === 'success' ? result.steps.length : run.step,
    checkpoint: resumable ? checkpoint : undefined,
    need: resumable ? need : undefined,
    approval: resumable ? approval : undefined,
    code,
    pausing: false,
  } satisfies Partial<StoredRun>);
  // A missing target counts as a failure, even if the user then picks the element.
  const affectsStats = run.status === 'paused' ? need === 'target' : run.status !== 'stopped' && need !== 'interrupted';
  if (affectsStats) await updateRunStats(run.capabilityId, status !== 'failed').catch(() => {});
  if (!run.checkpoint) await deleteSecretsAndFiles(run);
  await saveFinalState(run, screenshot);
  await showRunNotice(run);
}

/** Makes a run that is not executing non-resumable. `finalState`, if given, sets its status and message. */
export async function closeRun(run: StoredRun, finalState?: Pick<StoredRun, 'status' | 'message'>): Promise<void> {
  await Promise.all([hideRunNotice(run), deleteSecretsAndFiles(run)]);
  const cleared = { checkpoint: undefined, need: undefined, approval: undefined, pausing: false };
  await saveFinalState(Object.assign(run, finalState, cleared));
}

/** Describes the step at which a run was interrupted, and whether it may have submitted anything. */
export function describeInterruption({ step, steps, checkpoint }: StoredRun): string {
  const position = step < steps.length ? `It was at step ${step + 1} of ${steps.length}.` : 'Its steps were all done.';
  return checkpoint?.submitted
    ? `${position} Something may have been submitted: check the result in the app.`
    : position;
}
