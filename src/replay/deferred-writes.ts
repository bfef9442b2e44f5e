/**
 * Waits for the writes that a page postpones, as it does during an undo period. Closing or leaving the page would
 * discard them, although the page already shows their result.
 */
import { hasTrait } from '../capability/action-traits.ts';
import type { Action } from '../capability/schema.ts';
import { hasBackgroundName } from '../lexicon/background-requests.ts';
import { hasRecordedWrite } from './commits.ts';
import { formatSeconds, type RunErrorCode, RunStoppedError } from './errors.ts';
import { describeFailedRequest, findErrorMessage, hasFailed, isRecordedRequest } from './evidence.ts';
import type { DueWrite, Run } from './run-state.ts';
import type { Handle, PendingWork, SentWrite } from './tab.ts';
import { waitForPageChange, waitUntilSettled } from './wait.ts';
import { type Deferral, getRecordedDelayMs, TIMEOUTS_MS, TIMER_FILTERS } from './wait-policy.ts';

/** A write may be reported this long before the time that was computed for its timer. */
const CLOCK_TOLERANCE_MS = 100;

/** The action that is about to leave the page. */
interface LeavingAction {
  action: Action;
  handle?: Handle;
}

export const mayLeavePage = (action: Action): boolean =>
  hasTrait(action, 'navigates') || action.effects?.navigation !== undefined;

async function inspectPage(run: Run, handle?: Handle): Promise<PendingWork> {
  const { deferrals, writes } = await run.tab.inspectPendingWork(handle);
  const isTaskWrite = (write: SentWrite): boolean =>
    !hasBackgroundName(write.path) || isRecordedRequest(run.recordedWrites, write);
  return { deferrals, writes: writes.filter(isTaskWrite) };
}

/** True if the action sent a write at once. Its message then reports a result, and offers no undo period. */
const hasDirectWrite = ({ startedAt, shownAt }: Deferral, writes: SentWrite[]): boolean =>
  writes.some((write) => write.startedAt >= startedAt && write.startedAt <= shownAt);

const followsTimer = ({ dueTimes }: Deferral, { startedAt }: SentWrite): boolean =>
  dueTimes.some((time) => startedAt > time - CLOCK_TOLERANCE_MS && startedAt < time + TIMEOUTS_MS.messageExit);

const isNear = (time: number, dueAt: number): boolean => Math.abs(time - dueAt) < TIMEOUTS_MS.commit;

/** An unrecorded write at the recorded time is the same write to a changed API. */
const isExpectedWrite = (run: Run, expected: DueWrite, write: SentWrite): boolean =>
  isRecordedRequest(run.recordedWrites, write)
    ? write.startedAt >= expected.since && isRecordedRequest([expected], write)
    : isNear(write.startedAt, expected.dueAt);

function isPending(deferral: Deferral, writes: SentWrite[], leaving?: LeavingAction): boolean {
  const { shownAt, dueTimes, hasGuard, hasMessage, visibleText, precedesTyping } = deferral;
  const isShowing = hasGuard || visibleText !== undefined;
  const hasTimer = dueTimes.some((time) => time + (isShowing ? TIMEOUTS_MS.messageExit : 0) > Date.now());
  const hasLaterWrite = writes.some(({ startedAt }) => startedAt > shownAt);
  const hasDeferredWrite = writes.some((write) => followsTimer(deferral, write));
  if (hasMessage && !hasDirectWrite(deferral, writes)) {
    if (hasTimer) return isShowing || !hasDeferredWrite;
    // "Unsaved changes" with a Save button looks the same, so only the end of the run waits for it.
    return hasGuard && visibleText !== undefined && !hasLaterWrite && !leaving;
  }
  // An editor that was opened, filled in and saved has a guard too.
  const isEditor = precedesTyping && (hasLaterWrite || (leaving !== undefined && hasRecordedWrite(leaving.action)));
  return hasGuard && hasTimer && !isEditor;
}

/**
 * Call after each verified action. A write that followed it with a delay in the recording is required before the run
 * ends. A heartbeat is recorded in the same way, so the page must also show that it has postponed something, unless
 * the write is all that the last action did.
 */
export async function expectDeferredWrites(run: Run, action: Action, sentAt: number, complete: boolean): Promise<void> {
  const { deferredWrites: state } = run;
  const { requests = [], navigation, download, opensTab } = action.effects ?? {};
  const since = state.claimedUntil;
  // The autosave of typed text may have been recorded with a later action.
  if (hasRecordedWrite(action) && !hasTrait(action, 'entersText')) state.claimedUntil = Date.now();
  if (!getRecordedDelayMs(action.effects)) return;
  const { deferrals, writes } = await inspectPage(run);
  const isOnlyEffect = complete && !navigation && !download && !opensTab && requests.every(({ late }) => late);
  const hasSign = deferrals.some((deferral) => isPending(deferral, writes));
  for (const { method, path, delayMs } of requests) {
    if (!delayMs) continue;
    const dueAt = sentAt + delayMs;
    const hasTimer = deferrals.some(({ actionDueTimes }) => actionDueTimes.some((time) => isNear(time, dueAt)));
    if (!isOnlyEffect && !hasSign && !hasTimer) continue;
    // A direct write to the same path is not the deferred one.
    const hasTwin = requests.some((other) => !other.late && other.method === method && other.path === path);
    state.expected.push({
      method,
      path,
      since: hasTwin ? sentAt + TIMEOUTS_MS.commit : since,
      dueAt,
    });
  }
}

function stopAtUnverifiedWrite(run: Run, code: RunErrorCode, message: string): never {
  run.openCommit = { wasSubmitted: true };
  Object.assign(run.checkpoint, { submitted: true, hasUnverifiedWrite: true });
  throw new RunStoppedError(code, message, 'failure');
}

/** The writes that ended a deferral, were expected, or began while the run waited. */
function listDeferredWrites(run: Run, { deferrals, writes }: PendingWork, waitingSince: number): SentWrite[] {
  const causes = deferrals.filter((deferral) => deferral.hasGuard || !hasDirectWrite(deferral, writes));
  return writes.filter(
    (write) =>
      write.startedAt >= waitingSince ||
      causes.some((deferral) => write.startedAt > deferral.shownAt && followsTimer(deferral, write)) ||
      run.deferredWrites.expected.some((expected) => isExpectedWrite(run, expected, write)),
  );
}

/** Describes what the page has still to do. Undefined if nothing is pending. */
function describePendingWork(
  run: Run,
  work: PendingWork,
  sent: SentWrite[],
  leaving?: LeavingAction,
): string | undefined {
  const unanswered = sent.find(({ done }) => !done);
  if (unanswered) return `the server has not answered ${unanswered.method} ${unanswered.path}`;
  const deferral = work.deferrals.find((candidate) => isPending(candidate, work.writes, leaving));
  if (deferral?.visibleText) return `the page still shows "${deferral.visibleText}"`;
  if (deferral) return 'the page has not finished saving';
  const missing = run.deferredWrites.expected.find(
    (expected) => !sent.some((write) => isExpectedWrite(run, expected, write)),
  );
  return missing && `the page has not sent ${missing.method} ${missing.path} as it did in the recording`;
}

function assertWritesSucceeded(run: Run, sent: SentWrite[]): void {
  const wasRetried = (write: SentWrite, index: number): boolean =>
    !write.refusal && sent.slice(index + 1).some(({ method, path }) => method === write.method && path === write.path);
  const failed = sent.find((write, index) => hasFailed(write) && !wasRetried(write, index));
  if (failed)
    stopAtUnverifiedWrite(
      run,
      'REQUEST_FAILED',
      `the page postponed its save, and then ${describeFailedRequest(failed)}.`,
    );
}

/** The timeout starts when the last timer ends or write is sent. A countdown or a restarted timer moves that time. */
function getDeadline(run: Run, { deferrals }: PendingWork, sent: SentWrite[], startTime: number): number {
  const dueTimes = [
    ...deferrals.flatMap((deferral) => deferral.dueTimes),
    ...run.deferredWrites.expected.map(({ dueAt }) => dueAt),
    ...sent.map(({ startedAt }) => startedAt),
  ];
  return Math.min(Math.max(startTime, ...dueTimes), startTime + TIMEOUTS_MS.deferral) + run.deadline.timeoutMs;
}

async function waitUntilSent(run: Run, leaving?: LeavingAction): Promise<void> {
  const startTime = Date.now();
  const settleOptions = { ...TIMER_FILTERS.short, maxMs: TIMEOUTS_MS.unknownRequest };
  const earlierTexts = new Set(
    (await run.tab.settle({ ...TIMER_FILTERS.none, maxMs: 0 })).messages.map(({ text }) => text),
  );
  let pendingAt = startTime;
  for (;;) {
    await waitForPageChange(run, 'deferred-write');
    const work = await inspectPage(run, leaving?.handle);
    const sent = listDeferredWrites(run, work, startTime);
    const pendingWork = describePendingWork(run, work, sent, leaving);
    if (pendingWork) pendingAt = Date.now();
    // The write may follow the message's removal by a moment, and a failed one may be retried.
    const isOver =
      !pendingWork && (Date.now() - pendingAt > TIMEOUTS_MS.idlePage || (sent.length && !sent.some(hasFailed)));
    const isExpired = pendingWork && Date.now() > getDeadline(run, work, sent, startTime);
    if (isOver || isExpired) assertWritesSucceeded(run, sent);
    if (isOver) break;
    if (!isExpired) continue;
    const elapsed = formatSeconds(Date.now() - startTime);
    stopAtUnverifiedWrite(
      run,
      'RESULT_UNKNOWN',
      `${pendingWork} after ${elapsed}, so it is unknown whether the change was saved.`,
    );
  }
  const observed = await waitUntilSettled(run, 'deferred-write', settleOptions);
  const messages = observed.messages.filter(({ text }) => !earlierTexts.has(text));
  const action = run.previous?.action;
  const error =
    action && findErrorMessage(run, action, { ...observed, messages }, { complete: true, confirmed: false });
  if (error)
    stopAtUnverifiedWrite(run, 'ERROR_MESSAGE_SHOWN', `the page postponed its save, and then said "${error.text}".`);
}

/**
 * Waits until the page has sent every write that it postponed, and stops the run if one fails or never comes. Call it
 * before the run lets go of the page, and before `leaving` is executed. Returns true if it waited.
 */
export async function waitForDeferredWrites(run: Run, leaving?: LeavingAction): Promise<boolean> {
  if (!run.previous) return false;
  const { checkpoint, deferredWrites: state } = run;
  const work = await inspectPage(run, leaving?.handle);
  const sent = listDeferredWrites(run, work, Infinity);
  const mustWait = describePendingWork(run, work, sent, leaving) !== undefined;
  if (mustWait) {
    // A run that is interrupted now has not seen the write's result, and neither will the run that resumes it.
    checkpoint.hasUnverifiedWrite = true;
    await run.deadline.exclude(async () => {
      await run.options.onProgress?.(checkpoint, true);
      await waitUntilSent(run, leaving);
    });
    delete checkpoint.hasUnverifiedWrite;
  } else assertWritesSucceeded(run, sent);
  state.expected = [];
  return mustWait;
}

/** Stops a resumed run whose postponed write failed or went unobserved, unless the user has chosen to skip ahead. */
export function assertNoUnverifiedWrite(run: Run): void {
  if (run.options.resume?.answer?.kind === 'skip') delete run.checkpoint.hasUnverifiedWrite;
  if (run.checkpoint.hasUnverifiedWrite)
    stopAtUnverifiedWrite(run, 'RESULT_UNKNOWN', 'the page postponed its save, and the run did not see it succeed.');
}
