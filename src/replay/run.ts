/** The entry point of a replay: starts or resumes a run, and turns its end into a result. */

import { getErrorMessage } from '../capability/errors.ts';
import { applyHeals } from '../capability/heals.ts';
import type { Capability } from '../capability/schema.ts';
import { describeAction, lowerCaseFirst } from '../capability/titles.ts';
import { withTimeout } from '../util/async.ts';
import { assertNoUnverifiedWrite } from './deferred-writes.ts';
import { OutcomeReachedError, type RunErrorCode, RunStoppedError } from './errors.ts';
import { interpret } from './interpreter.ts';
import { repositionRun } from './resume.ts';
import { createRun, getPosition, type Run, redactText } from './run-state.ts';
import type { RunOptions, RunResult } from './run-types.ts';
import { openStartPage } from './start-page.ts';
import { type Tab, TabLostError } from './tab.ts';

type RunEnding = Pick<RunResult, 'status' | 'message' | 'code' | 'outcome' | 'need' | 'commit' | 'approval'>;

const TAB_LOSS_MESSAGES = {
  closed: 'the tab was closed.',
  crashed: 'the tab crashed. Reload it, then resume.',
  dismissed: 'debugging was cancelled, so Rote let go of the tab. Resume when you are ready.',
  detached: 'Chrome took the tab away from Rote. Resume to go on.',
} as const;
/** A loading page cannot be captured, and a user who aborts a run should not wait for it. */
const SCREENSHOT_TIMEOUT_MS = { failed: 3000, aborted: 500 };

/** The prefix of a failure message, such as `Step 4, click "Pay"`. */
function describePosition(run: Run): string {
  if (!run.checkpoint.started) return 'Opening the start page';
  const position = getPosition(run);
  if (!position) return run.checkpoint.hasUnverifiedWrite ? 'After the last step' : 'Success check';
  const { step, stepIndex, frame } = position;
  const action = step.actions[frame.actionIndex];
  if (!action) return `Step ${stepIndex + 1}, its check`;
  const actionNumber = step.actions.length > 1 ? ` (action ${frame.actionIndex + 1} of ${step.actions.length})` : '';
  return `Step ${stepIndex + 1}${actionNumber}, ${lowerCaseFirst(action.description ?? describeAction(action))}`;
}

function buildSuccessEnding({ steps, checks }: Capability): RunEnding {
  const ran = `Ran ${steps.length} step${steps.length === 1 ? '' : 's'}`;
  const message = checks.length ? `${ran}, and the success check held.` : `${ran}. No success check proves the result.`;
  return { status: 'success', message };
}

/** Running again is advised only while nothing at all may have been submitted. */
function getAdvice({ checkpoint, options }: Run, code: RunErrorCode, commit: RunEnding['commit']): string {
  if (commit === 'unknown') return 'It may have taken effect: check the result in the app.';
  if (commit === 'refused')
    return checkpoint.submitted
      ? 'This step saved nothing, but an earlier one may have. Correct the page, then resume.'
      : 'Nothing was saved. Correct the cause, and run again.';
  if (code !== 'PAGE_UNRESPONSIVE') return '';
  // During a pause, the user may have submitted the form.
  return checkpoint.submitted || options.resume
    ? 'An earlier step may have taken effect: check the app.'
    : 'Reload it, and run again.';
}

function buildErrorEnding(run: Run, error: unknown): RunEnding {
  if (error instanceof OutcomeReachedError)
    return { status: 'outcome', outcome: error.outcome, message: `Ended with ${error.outcome}: ${error.message}.` };
  const position = describePosition(run);
  if (run.options.signal?.aborted) {
    const message = `${position}: stopped${run.checkpoint.sent ? ', and it may have happened' : ''}.`;
    return { status: 'failed', code: 'ABORTED', message, ...(run.openCommit && { commit: 'unknown' }) };
  }
  const cause = run.tab.lost.aborted ? run.tab.lost.reason : error;
  const { code, need, message } =
    cause instanceof TabLostError
      ? new RunStoppedError('TAB_LOST', TAB_LOSS_MESSAGES[cause.reason])
      : error instanceof RunStoppedError
        ? error
        : new RunStoppedError('UNEXPECTED_ERROR', getErrorMessage(error));
  const commit = run.openCommit?.refused
    ? 'refused'
    : run.openCommit || code === 'RESULT_UNKNOWN'
      ? 'unknown'
      : undefined;
  const advice = need === 'failure' ? getAdvice(run, code, commit) : '';
  return {
    status: 'failed',
    code,
    need,
    message: `${position}: ${message} ${advice}`.trim(),
    ...(commit && { commit }),
    ...(code === 'APPROVAL_REQUIRED' && { approval: run.approval }),
  };
}

async function runToEnd(run: Run): Promise<RunEnding> {
  const { checkpoint, options } = run;
  try {
    assertNoUnverifiedWrite(run);
    if (options.resume && checkpoint.started) await repositionRun(run, options.resume);
    else await openStartPage(run);
    checkpoint.started = true;
    await interpret(run);
    return buildSuccessEnding(run.capability);
  } catch (error) {
    return buildErrorEnding(run, error);
  }
}

/** Takes the unwrapped `tab`, because the run's own rejects every call once the run is aborted. */
async function captureFailure(tab: Tab, { options, secrets }: Run, ending: RunEnding): Promise<string | undefined> {
  if (!options.screenshot || ending.status !== 'failed' || ending.need === 'paused' || tab.lost.aborted) return;
  const screenshot = tab.takeScreenshot(secrets).catch(() => undefined);
  return withTimeout(
    screenshot,
    SCREENSHOT_TIMEOUT_MS[options.signal?.aborted ? 'aborted' : 'failed'],
    () => undefined,
  );
}

/** Replays `capability` in `tab`. Throws only a `UsageError`, and only before it touches the page. */
export async function runCapability(tab: Tab, capability: Capability, options: RunOptions = {}): Promise<RunResult> {
  const startTime = performance.now();
  const run = createRun(tab, capability, options);
  const { checkpoint } = run;
  checkpoint.tabs = tab.getTabIds();
  run.emit({ type: 'run-started', resumed: Boolean(options.resume) });
  const ending = await runToEnd(run);
  const screenshot = await captureFailure(tab, run, ending);
  checkpoint.tabs = tab.getTabIds();
  const { status, code } = ending;
  const nodeId = checkpoint.started ? checkpoint.stack.at(-1)?.nodeId : undefined;
  run.emit({ type: 'run-ended', status, code, nodeId, durationMs: Math.round(performance.now() - startTime) });

  const { outputs, steps, downloads, usage, durationMs } = checkpoint;
  const heals = status === 'success' ? checkpoint.heals : [];
  return {
    ...ending,
    message: redactText(run, ending.message),
    outputs,
    proven: status === 'success' && capability.checks.length > 0,
    steps,
    downloads,
    modelCalls: usage.calls,
    usage,
    durationMs,
    capability: applyHeals(capability, heals),
    heals,
    ...(status === 'failed' && { checkpoint }),
    ...(screenshot && { screenshot }),
  };
}
