/** Decides where a stopped run continues. The user may have changed the page, or finished some steps by hand. */

import { getActionTraits } from '../capability/action-traits.ts';
import { createStack } from '../capability/checkpoint.ts';
import type { Action, Step } from '../capability/schema.ts';
import { getActionTargets } from '../capability/walk.ts';
import { isEqualJson } from '../util/json.ts';
import { getUrlPath, isWrite, matchesPathPattern } from '../util/url-patterns.ts';
import { findChallengeError, isSigningIn } from './auth-challenges.ts';
import { evaluateCheck, readTarget } from './checks.ts';
import { needsOneTimeCode } from './commands.ts';
import { hasRecordedWrite, isConsequential, isUnsafeToRepeat, mayCommit } from './commits.ts';
import { RunStoppedError } from './errors.ts';
import { isConfirmed } from './evidence.ts';
import { redactPointedTarget } from './heals.ts';
import { describeRecordMismatch } from './record-identity.ts';
import { getPosition, type Run } from './run-state.ts';
import type { Resume } from './run-types.ts';
import type { ElementContent } from './tab.ts';
import { waitUntilSettled } from './wait.ts';
import { TIMER_FILTERS } from './wait-policy.ts';

/** One action in execution order. The functions below take and return indexes into a list of these. */
interface ProgramAction {
  step: Step;
  stepIndex: number;
  action: Action;
  actionIndex: number;
}

/** The content of the action's target, if that is visible. */
async function readVisibleTarget(run: Run, action: Action): Promise<ElementContent | undefined> {
  const [target] = getActionTargets(action);
  if (!target || !(await run.tab.switchToTab(action.tab ?? 0))) return;
  const content = await readTarget(run, target, {
    purpose: getActionTraits(action).purpose,
    heal: !run.options.strict,
  });
  return typeof content === 'object' && (content.visible || content.checked !== undefined) ? content : undefined;
}

/** True if the page shows the state that followed the action in the recording. */
async function showsResult(
  run: Run,
  { step, action, actionIndex }: ProgramAction,
  next?: ProgramAction,
): Promise<boolean> {
  const { effects = {} } = action;
  if (step.after?.length && actionIndex === step.actions.length - 1) {
    for (const check of step.after) if (!(await evaluateCheck(run, check, true)).passed) return false;
    return true;
  }
  if (effects.confirmation !== undefined) return isConfirmed(run, effects, await run.tab.getStatusMessages());
  const { navigation } = effects;
  if (navigation && !navigation.stays) return matchesPathPattern(navigation.path, getUrlPath(run.tab.getUrl()));
  if (hasRecordedWrite(action) || !next) return false;
  return !(await readVisibleTarget(run, action)) && Boolean(await readVisibleTarget(run, next.action));
}

/** True if the result in the page is this run's, and not an old receipt or the message of an earlier action. */
async function isOwnResult(run: Run, { action }: ProgramAction, actions: ProgramAction[]): Promise<boolean> {
  const { requests = [], signature, confirmation } = action.effects ?? {};
  const shows = signature?.shows?.filter(({ area }) => area !== 'list') ?? [];
  if (shows.length && describeRecordMismatch(run, { ...action, shows }, await run.tab.takeSnapshot())) return false;
  const writes = requests.filter(isWrite);
  if (!writes.length) {
    const earlier = actions.slice(
      0,
      actions.findIndex((entry) => entry.action === action),
    );
    return (
      confirmation === undefined ||
      !earlier.some((entry) => isEqualJson(entry.action.effects?.confirmation, confirmation))
    );
  }
  // The user may sign in by any route.
  if (isSigningIn(run)) return true;
  const { paths, redirected } = await run.tab.getRecentRequests(run.checkpoint.actedAt ?? 0);
  return redirected || paths.some((path) => writes.some((write) => matchesPathPattern(write.path, path)));
}

/** True if delivery proves enough: the action has no effect that only an attached host sees, and `next` will verify it. */
function isDeliverySufficient(action: Action, next: ProgramAction | undefined): boolean {
  const { confirmation, dialogs, download, opensTab } = action.effects ?? {};
  return Boolean(next && getActionTraits(action).activates && !confirmation && !dialogs && !download && !opensTab);
}

const canRedo = (run: Run, action: Action): boolean =>
  !mayCommit(action, run) ||
  (action.effects?.navigation !== undefined &&
    !hasRecordedWrite(action) &&
    !run.formCommits.has(action) &&
    !isConsequential(action));

/** The earliest action that must run again before `currentIndex`, because the page has lost its result. */
async function findRewindIndex(run: Run, actions: ProgramAction[], currentIndex: number): Promise<number> {
  /** The actions before `index` that are safe to redo, latest first. */
  function* listRedoable(index: number): Generator<[number, Action]> {
    for (let earlierIndex = index - 1; earlierIndex >= 0; earlierIndex--) {
      const { action } = actions[earlierIndex] as ProgramAction;
      if (!canRedo(run, action)) return;
      yield [earlierIndex, action];
    }
  }

  let startIndex = currentIndex;
  const current = actions[currentIndex]?.action;
  if (current && getActionTargets(current).length && !(await readVisibleTarget(run, current))) {
    // The user went back to an earlier page: repeat the navigation that leaves it.
    for (const [index, action] of listRedoable(currentIndex)) {
      if (!action.effects?.navigation || !(await readVisibleTarget(run, action))) continue;
      startIndex = index;
      break;
    }
  }
  for (const [index, action] of listRedoable(startIndex)) {
    if (action.effects?.navigation) break;
    const content = getActionTraits(action).setsValue ? await readVisibleTarget(run, action) : undefined;
    // Only a reload loses values. In the same document, a different value is the user's correction.
    if (content && (content.loadedAt > (run.checkpoint.actedAt ?? 0) || content.value === '')) startIndex = index;
  }
  return startIndex;
}

/** The one rule for "did the interrupted action happen?": skips it, repeats it, or stops with `RESULT_UNKNOWN`. */
async function findResumeIndex(
  run: Run,
  actions: ProgramAction[],
  currentIndex: number,
  { answer, delivered }: Resume,
): Promise<number> {
  const { sent } = run.checkpoint;
  const { action } = actions[currentIndex] as ProgramAction;
  if (answer?.kind === 'skip') return currentIndex + 1;
  if (answer?.kind === 'retry' || answer?.kind === 'target') return findRewindIndex(run, actions, currentIndex);
  const content = await readVisibleTarget(run, action);
  // If the target has gone, the user may have completed the form and submitted it.
  for (let index = currentIndex; index < actions.length; index++) {
    const candidate = actions[index] as ProgramAction;
    if (await showsResult(run, candidate, actions[index + 1])) {
      if (await isOwnResult(run, candidate, actions)) return index + 1;
      // With its target still there and nothing sent, the result belongs to an earlier action.
      if (content && !sent) break;
      if (delivered && index === currentIndex && isDeliverySufficient(action, actions[index + 1])) return index + 1;
      throw new RunStoppedError(
        'RESULT_UNKNOWN',
        "the page shows a result, but not that it is this run's. Check in the app whether the step happened, then skip it or go back to its page and do it.",
      );
    }
    if (content || !getActionTraits(candidate.action).idempotent) break;
  }
  if (needsOneTimeCode(run, action) && content?.filled) return currentIndex + 1;
  if (!sent || !isUnsafeToRepeat(action)) return findRewindIndex(run, actions, currentIndex);
  const challengeError = await findChallengeError(run);
  if (challengeError) throw challengeError;
  if (delivered && isDeliverySufficient(action, actions[currentIndex + 1])) return currentIndex + 1;
  throw new RunStoppedError(
    'RESULT_UNKNOWN',
    'it may already have happened, and the page does not show whether it did. Check the result in the app, then answer whether it happened.',
  );
}

/** Inspects the page, and moves the checkpoint's stack to the action at which the run continues. */
export async function repositionRun(run: Run, resume: Resume): Promise<void> {
  const { steps } = run.capability;
  const { answer } = resume;
  const { step, stepIndex = steps.length, frame } = getPosition(run) ?? {};
  const action = frame && step?.actions[frame.actionIndex];
  // The run stopped at a step's `after` checks, which are evaluated again.
  if (step && !action && answer?.kind !== 'skip') return;
  const actions = steps.flatMap((step, stepIndex) =>
    step.actions.map((action, actionIndex): ProgramAction => ({ step, stepIndex, action, actionIndex })),
  );
  const currentIndex =
    1 +
    actions.findLastIndex(
      (entry) => entry.stepIndex < stepIndex || (entry.step === step && entry.actionIndex < (frame?.actionIndex ?? 0)),
    );
  await run.tab.switchToTab(actions[currentIndex]?.action.tab ?? 0);
  await waitUntilSettled(run, 'resume', { ...TIMER_FILTERS.short, maxMs: run.deadline.timeoutMs });

  let resumeIndex = currentIndex;
  if (frame && action) {
    const [before] = getActionTargets(action);
    if (answer?.kind === 'target' && before) {
      run.emit({ type: 'heals-discarded', ...frame });
      run.emit({
        type: 'heal-proposed',
        heal: {
          ...frame,
          field: 'target',
          before,
          after: redactPointedTarget(run, before, answer.target),
          by: 'person',
        },
      });
    }
    resumeIndex = await findResumeIndex(run, actions, currentIndex, resume);
    if (resumeIndex > currentIndex) run.emit({ type: 'heals-discarded', ...frame });
  }
  const next = actions[resumeIndex];
  const nextStepIndex = next?.stepIndex ?? steps.length;
  run.emit({
    type: 'run-repositioned',
    skippedNodeIds: steps.slice(stepIndex, nextStepIndex).map(({ id }) => id),
    repeatedNodeIds: steps.slice(nextStepIndex, stepIndex + 1).map(({ id }) => id),
  });
  Object.assign(run.checkpoint, { stack: createStack(next?.step, next?.actionIndex), sent: false });
}
