/** The state that the parts of one run share. */

import {
  CHECKPOINT_VERSION,
  type Checkpoint,
  createCheckpoint,
  createStack,
  createStepResult,
  getCurrentStepIndex,
  type StackFrame,
} from '../capability/checkpoint.ts';
import { UsageError } from '../capability/errors.ts';
import { isSecret, type ResolvedInputs, resolveInputs } from '../capability/inputs.ts';
import { getSecretVariants, SECRET_MASK } from '../capability/masks.ts';
import { migrateCheckpoint } from '../capability/migrate.ts';
import { getSecretParts } from '../capability/redaction.ts';
import type { Action, Capability, RecordedRequest, Step, ValueLocation } from '../capability/schema.ts';
import type { Values } from '../capability/text.ts';
import { validateReads } from '../capability/validate-reads.ts';
import { findImpliedKeys } from '../evidence/implied-keys.ts';
import { findCredentials } from '../lexicon/credentials.ts';
import { withTimeout } from '../util/async.ts';
import { mapJsonStrings } from '../util/json.ts';
import { isWrite } from '../util/url-patterns.ts';
import { Deadline } from './deadline.ts';
import { RunStoppedError } from './errors.ts';
import { createEmitter, type RunEvent, type RunEventData } from './events.ts';
import { findFormCommits } from './form-submissions.ts';
import { type Origins, resolveOrigins } from './policy.ts';
import { createResultReducer } from './results.ts';
import type { ApprovalRequest, RunOptions } from './run-types.ts';
import type { Command, Tab } from './tab.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
/** How much longer than the step timeout the browser may take to answer one call. */
const UNRESPONSIVE_MS = 10_000;

/** A recorded write that is due at about `dueAt`, and counts from `since`. Both are milliseconds since the epoch. */
export interface DueWrite {
  method: string;
  path: string;
  since: number;
  dueAt: number;
}

export interface Run {
  readonly tab: Tab;
  readonly capability: Capability;
  readonly options: RunOptions;
  /** Aborts when the caller stops the run or the tab is lost. */
  readonly signal: AbortSignal;
  readonly deadline: Deadline;
  readonly values: Values & { outputs: Record<string, string> };
  readonly files: ResolvedInputs['files'];
  readonly secrets: string[];
  readonly origins: Origins;
  /** Every write request that succeeded in the recording. */
  readonly recordedWrites: RecordedRequest[];
  /** The form submissions that are not known to be lookups. */
  readonly formCommits: ReadonlySet<Action>;
  /** Stands in for the value trace of a capability that has none. */
  readonly impliedKeys: ReadonlyMap<Action, ValueLocation[]>;
  readonly stepIndexById: ReadonlyMap<string, number>;
  /** Holds all state that decides correctness. The fields below only affect how long the run waits. */
  readonly checkpoint: Checkpoint;
  emit(event: RunEventData): void;
  /** The step that the user approved when resuming. Cleared when that step ends. */
  approvedNodeId?: string;
  /** The latest request for approval. */
  approval?: ApprovalRequest;
  /** The commit that has been sent and not verified. `wasSubmitted` is the checkpoint's flag before it. */
  openCommit?: { wasSubmitted: boolean; refused?: boolean };
  /** The recorded writes that the page has yet to send. Those before `claimedUntil` belong to earlier actions. */
  readonly deferredWrites: { expected: DueWrite[]; claimedUntil: number };
  /** The latest interactive action, and the command that it became. */
  previous?: { action: Action; command: Command };
}

/** A step, its index in the capability, and the stack frame that points into it. */
export interface Position {
  step: Step;
  stepIndex: number;
  frame: StackFrame;
}

/** Wraps `tab` so that each asynchronous call rejects when `signal` aborts, or after `timeoutMs`. */
function withCallTimeout(tab: Tab, signal: AbortSignal, timeoutMs: number): Tab {
  const throwUnresponsive = (): never => {
    throw new RunStoppedError('PAGE_UNRESPONSIVE', 'the page stopped responding.');
  };
  const entries = Object.entries(tab).map(([name, member]) => {
    if (typeof member !== 'function') return [name, member];
    const call = (...args: unknown[]): unknown => {
      if (member === tab.sendCommand) signal.throwIfAborted();
      const result = member.apply(tab, args);
      return result instanceof Promise ? withTimeout(result, timeoutMs, throwUnresponsive, signal) : result;
    };
    return [name, call];
  });
  return Object.fromEntries(entries);
}

/** Throws if a step has moved across the one in progress, or was inserted before it: a resume would execute it twice, or never. */
function assertStepOrder(stored: Checkpoint, restored: Checkpoint): void {
  const storedIndexById = new Map(stored.steps.map(({ id }, index) => [id, index]));
  const storedCurrentIndex = getCurrentStepIndex(stored);
  const currentIndex = getCurrentStepIndex(restored);
  for (const [index, { id }] of restored.steps.entries()) {
    const storedIndex = storedIndexById.get(id) ?? Number.POSITIVE_INFINITY;
    if (storedIndex < storedCurrentIndex === index < currentIndex) continue;
    const consequence = index < currentIndex ? 'skip' : 'repeat';
    throw new UsageError(
      `Step "${id}" has been put ${index < currentIndex ? 'before' : 'after'} the step at which the run stopped, so resuming would ${consequence} it. Undo that edit, or start a new run.`,
      'INVALID_CHECKPOINT',
    );
  }
}

/** A current-format copy of `stored` with one result for each of `steps`, which may have been edited since. */
export function restoreCheckpoint(stored: Checkpoint, steps: Step[]): Checkpoint {
  if (!Array.isArray(stored?.steps))
    throw new UsageError('`resume.checkpoint` is not the checkpoint of a run.', 'INVALID_CHECKPOINT');
  const checkpoint = migrateCheckpoint(structuredClone(stored));
  if (checkpoint.version !== CHECKPOINT_VERSION)
    throw new UsageError(
      `\`resume.checkpoint\` has version ${checkpoint.version}. Update Rote to resume it.`,
      'UNSUPPORTED_VERSION',
    );
  if (!checkpoint.started) return { ...checkpoint, stack: createStack(steps[0]), steps: steps.map(createStepResult) };
  const missing = checkpoint.stack.find(({ nodeId }) => !steps.some(({ id }) => id === nodeId));
  if (missing)
    throw new UsageError(
      `The run stopped at step "${missing.nodeId}", which the capability no longer has.`,
      'INVALID_CHECKPOINT',
    );
  const results = new Map(checkpoint.steps.map((result) => [result.id, result]));
  for (const { nodeId, actionIndex } of checkpoint.stack) {
    const actionCount = steps.find(({ id }) => id === nodeId)?.actions.length;
    if ((actionIndex > 0 || checkpoint.sent) && (results.get(nodeId)?.actionCount ?? actionCount) !== actionCount)
      throw new UsageError(
        `Step "${nodeId}" was partly executed, and has since gained or lost an action. Undo that edit, or start a new run.`,
        'INVALID_CHECKPOINT',
      );
  }
  const restored = {
    ...checkpoint,
    steps: steps.map((step) => ({
      ...createStepResult(step),
      ...results.get(step.id),
      actionCount: step.actions.length,
    })),
  };
  assertStepOrder(checkpoint, restored);
  return restored;
}

/** Throws a `UsageError` for unusable inputs or options. Does not touch the page. */
export function createRun(tab: Tab, capability: Capability, options: RunOptions): Run {
  const { steps } = capability;
  const { resume, timeout = DEFAULT_TIMEOUT_MS, onProgress, onEvent } = options;
  validateReads(capability);
  const { values: inputs, files } = resolveInputs(capability, options.inputs);
  const signal = AbortSignal.any([tab.lost, ...(options.signal ? [options.signal] : [])]);
  const checkpoint = resume ? restoreCheckpoint(resume.checkpoint, steps) : createCheckpoint(steps);
  const outputs = Object.entries(checkpoint.outputs).flatMap(([name, value]) =>
    typeof value === 'object' ? [] : [[name, String(value)]],
  );
  const values = { inputs, outputs: Object.fromEntries(outputs) };
  const secretValues = capability.inputs.flatMap((input) => (isSecret(input) && inputs[input.name]) || []);
  const secrets = [...secretValues, ...secretValues.flatMap(getSecretParts)];

  function reportProgress({ type }: RunEvent): void {
    if (type === 'step-started' || type === 'success-checks-started') void onProgress?.(checkpoint, false);
  }

  function forwardEvent(event: RunEvent): void {
    try {
      onEvent?.({ ...mapJsonStrings(event, (text) => redactText({ secrets }, text)), type: event.type } as RunEvent);
    } catch {
      // A listener's error must not stop the run between an input and its verification.
    }
  }

  return {
    tab: withCallTimeout(tab, signal, timeout + UNRESPONSIVE_MS),
    capability,
    options,
    signal,
    deadline: new Deadline(timeout),
    values,
    files,
    secrets,
    origins: resolveOrigins(capability, options, values, checkpoint, tab.getUrl()),
    recordedWrites: steps.flatMap(({ actions }) =>
      actions.flatMap(({ effects }) => effects?.requests?.filter(isWrite) ?? []),
    ),
    formCommits: findFormCommits(capability),
    impliedKeys: findImpliedKeys(capability),
    deferredWrites: { expected: [], claimedUntil: 0 },
    stepIndexById: new Map(steps.map(({ id }, index) => [id, index])),
    checkpoint,
    emit: createEmitter([createResultReducer(checkpoint), reportProgress, forwardEvent]),
    approvedNodeId: resume?.answer?.kind === 'approve' ? checkpoint.stack.at(-1)?.nodeId : undefined,
  };
}

/** The step in progress. Undefined during the success checks. */
export function getPosition({ capability, checkpoint, stepIndexById }: Run): Position | undefined {
  const frame = checkpoint.stack.at(-1);
  const stepIndex = stepIndexById.get(frame?.nodeId ?? '') ?? -1;
  const step = capability.steps[stepIndex];
  return frame && step && { step, stepIndex, frame };
}

/** Masks the run's secrets in `text`. An output gets only this, because the user may want to read a generated key. */
export function redactSecrets({ secrets }: Pick<Run, 'secrets'>, text: string): string {
  const spellings = secrets.flatMap(getSecretVariants).sort((a, b) => b.length - a.length);
  return spellings.reduce((rest, secret) => (secret.length > 2 ? rest.replaceAll(secret, SECRET_MASK) : rest), text);
}

/** Masks the run's secrets and the page's own credentials in a message, an event or a model prompt. */
export const redactText = (run: Pick<Run, 'secrets'>, text: string): string =>
  findCredentials(text).reduce(
    (rest, { token, certain }) => (certain ? rest.replaceAll(token, SECRET_MASK) : rest),
    redactSecrets(run, text),
  );
