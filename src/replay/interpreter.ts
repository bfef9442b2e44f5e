/** Walks the capability's nodes from the checkpoint's stack. It chooses the next action; it does not execute one. */

import { getActionTraits } from '../capability/action-traits.ts';
import { createStack, type StepResult } from '../capability/checkpoint.ts';
import type { ResolvedBy } from '../capability/heals.ts';
import type { Action, Step } from '../capability/schema.ts';
import { sleep, withTimeout } from '../util/async.ts';
import { requireApproval } from './approval.ts';
import { throwIfOutcome, waitForChecks } from './checks.ts';
import { waitForDeferredWrites } from './deferred-writes.ts';
import { OutcomeReachedError, RunStoppedError } from './errors.ts';
import { type ActionOptions, executeAction } from './execute-action.ts';
import { getPosition, type Position, type Run } from './run-state.ts';
import { clearSkippedInputs } from './skipped-inputs.ts';
import { waitUntilSettled } from './wait.ts';
import { TIMER_FILTERS } from './wait-policy.ts';

const isInteractive = (action: Action): boolean => getActionTraits(action).interactive;

/** True if an interactive action follows the one at `position`. Finding its target then verifies this one. */
function hasInteractiveSuccessor(steps: Step[], { step, stepIndex, frame }: Position): boolean {
  if (step.actions.some((action, index) => index > frame.actionIndex && isInteractive(action))) return true;
  for (let index = stepIndex + 1; index < steps.length; index++)
    if (steps[index]?.actions.some(isInteractive)) return true;
  return false;
}

/** The action that follows the one at `position` with no check, approval or delay between them. */
function findAdjacentAction({ capability, options }: Run, { step, stepIndex, frame }: Position): Action | undefined {
  const nextStep = capability.steps[stepIndex + 1];
  const isAdjacent = nextStep && !step.after && !nextStep.before && !nextStep.approval && !options.slowMs;
  return step.actions[frame.actionIndex + 1] ?? (isAdjacent ? nextStep.actions[0] : undefined);
}

/** Executes `action`, and advances the stack frame past it. Returns false if it was optional and its target is absent. */
async function runAction(run: Run, position: Position, action: Action): Promise<boolean> {
  const { step, frame } = position;
  const location = { nodeId: frame.nodeId, actionIndex: frame.actionIndex };
  const options: ActionOptions = {
    approval: step.approval,
    optional: step.optional && frame.actionIndex === 0,
    complete: isInteractive(action) && !hasInteractiveSuccessor(run.capability.steps, position),
    next: findAdjacentAction(run, position),
  };
  let resolvedBy: ResolvedBy | undefined;
  run.emit({ type: 'action-started', ...location, actionType: action.type });
  try {
    resolvedBy = await executeAction(run, action, options);
  } finally {
    const unverified = 'target' in action && action.target && !action.target.fingerprint;
    run.emit({ type: 'action-ended', ...location, resolvedBy, ...(unverified && { unverified }) });
  }
  if (!resolvedBy) return false;
  frame.actionIndex++;
  Object.assign(run.checkpoint, { sent: false, actedAt: Date.now(), tabs: run.tab.getTabIds() });
  return true;
}

async function runStepBody(run: Run, position: Position): Promise<'success' | 'skipped'> {
  const { step, frame } = position;
  run.deadline.restart();
  if (frame.actionIndex === 0) {
    await waitForChecks(run, step.before);
    if (step.approval) await requireApproval(run, 'the step is marked as needing it');
  }
  for (const action of step.actions.slice(frame.actionIndex))
    if (!(await runAction(run, position, action))) return 'skipped';
  await throwIfOutcome(run);
  await waitForChecks(run, step.after);
  return 'success';
}

/** The status of the step at `position` when `error` stops the run. */
function getStoppedStepStatus({ checkpoint }: Run, { frame }: Position, error: unknown): StepResult['status'] {
  if (error instanceof OutcomeReachedError) return checkpoint.sent || frame.actionIndex ? 'success' : 'pending';
  return error instanceof RunStoppedError && error.need === 'approval' ? 'pending' : 'failed';
}

async function runStep(run: Run, position: Position): Promise<void> {
  const { slowMs } = run.options;
  const nodeId = position.step.id;
  let startTime = performance.now();
  const endStep = (status: StepResult['status']): void =>
    run.emit({ type: 'step-ended', nodeId, status, durationMs: Math.round(performance.now() - startTime) });
  run.emit({ type: 'step-started', nodeId });
  try {
    if (slowMs) await withTimeout(sleep(slowMs), slowMs, () => {}, run.signal);
    startTime = performance.now();
    endStep(await runStepBody(run, position));
  } catch (error) {
    endStep(getStoppedStepStatus(run, position, error));
    throw error;
  }
  if (position.step.optional) clearSkippedInputs(run);
  if (run.approvedNodeId === nodeId) run.approvedNodeId = undefined;
}

async function runSuccessChecks(run: Run): Promise<void> {
  const { capability, deadline } = run;
  run.emit({ type: 'success-checks-started' });
  if (capability.outcomes.length && run.tab.hasPendingTimers(TIMER_FILTERS.long)) {
    await waitUntilSettled(run, 'outcome', { ...TIMER_FILTERS.long, maxMs: deadline.timeoutMs });
    await throwIfOutcome(run);
  }
  deadline.restart();
  await waitForChecks(run, capability.checks);
}

async function runProgram(run: Run): Promise<void> {
  clearSkippedInputs(run);
  let isFirstStep = true;
  for (let position = getPosition(run); position; position = getPosition(run)) {
    if (!isFirstStep && run.options.shouldPause?.(position.stepIndex))
      throw new RunStoppedError('PAUSED', 'paused before this step.');
    isFirstStep = false;
    await runStep(run, position);
    run.checkpoint.stack = createStack(run.capability.steps[position.stepIndex + 1]);
  }
  await runSuccessChecks(run);
}

/** True if `error` ends or pauses the run with nothing wrong in the steps so far. */
const isOrderlyStop = (error: unknown): boolean =>
  error instanceof OutcomeReachedError ||
  (error instanceof RunStoppedError && ['paused', 'approval', 'target'].includes(error.need));

/** Runs the remaining steps and the success checks, then waits for postponed writes. Throws whatever stops the run. */
export async function interpret(run: Run): Promise<void> {
  try {
    await runProgram(run);
  } catch (error) {
    if (isOrderlyStop(error)) await waitForDeferredWrites(run);
    throw error;
  }
  await waitForDeferredWrites(run);
}
