/** Waits until an action has had its recorded effects, and stops the run if it has others. */

import { getErrorMessage } from '../capability/errors.ts';
import type { Action } from '../capability/schema.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import { withTimeout } from '../util/async.ts';
import { getUrlPath, isSimilarPath, isWrite } from '../util/url-patterns.ts';
import { findChallengeError } from './auth-challenges.ts';
import { throwIfOutcome } from './checks.ts';
import { wasRefused } from './commit-result.ts';
import { hasRecordedWrite } from './commits.ts';
import { formatSeconds, type RunErrorCode, RunStoppedError } from './errors.ts';
import {
  describeFailedRequest,
  findErrorMessage,
  findFailedRequest,
  findMissingEffect,
  isAtUnexpectedPath,
  isRecordedRequest,
  isUnrecordedAnalytics,
  wasRejectedByAuth,
} from './evidence.ts';
import { comparePage, explainFailure, type PageComparison } from './page-comparison.ts';
import { describeRedirectedWrite, findRedirectedWrite } from './redirected-writes.ts';
import type { Run } from './run-state.ts';
import type { ObservedEffects, ObservedRequest } from './tab.ts';
import { waitForPageChange, waitUntilSettled } from './wait.ts';
import { getTimerFilterAfterAction, TIMEOUTS_MS, TIMER_FILTERS } from './wait-policy.ts';

/** A download that has begun may take this many step timeouts to finish. */
const DOWNLOAD_TIMEOUT_FACTOR = 30;
/** The effects are compared with the recording at least this often while the page is busy. */
const COMPARE_INTERVAL_MS = 500;

function emitEffects(run: Run, { requests, messages, unexpectedDialog }: ObservedEffects): void {
  const url = getUrlPath(run.tab.getUrl());
  run.emit({ type: 'effects-observed', url, requests, messages: messages.map(({ text }) => text), unexpectedDialog });
}

/** One comparison of the action's effects with the recording. */
interface Comparison extends PageComparison {
  action: Action;
  observed: ObservedEffects;
  complete: boolean;
}

/**
 * Stops the run, quoting the page's own reason after `cause`. An outcome or an authentication challenge in the page
 * takes precedence over `code`.
 */
async function failAction(run: Run, comparison: Comparison, code: RunErrorCode, cause?: string): Promise<never> {
  const { checkpoint, openCommit } = run;
  const { action, observed, pageReason, hasInvalidField } = comparison;
  emitEffects(run, observed);
  checkpoint.initialOutcomes = [];
  await throwIfOutcome(run, observed.unexpectedDialog?.message);
  const challengeError = await findChallengeError(run);
  const isUnauthorized = observed.requests.some(({ status }) => status === 401);
  const needsSignIn =
    (challengeError?.need === 'login' && (observed.loaded || code === 'SIGN_IN_REQUIRED')) || isUnauthorized;
  const isRefused =
    (needsSignIn && wasRejectedByAuth(observed)) ||
    (openCommit && wasRefused(action, observed, { hasInvalidField, hasReason: pageReason !== undefined }));
  if (isRefused) checkpoint.sent = false;
  if (isRefused && openCommit) {
    openCommit.refused = true;
    checkpoint.submitted = openCommit.wasSubmitted;
  }
  // Where the page refused and says why, the effect that it did not have is beside the point.
  const clauses = isRefused && pageReason && code === 'EFFECT_MISSING' ? [pageReason] : [cause, pageReason];
  const message = `${clauses.filter(Boolean).join(', and ')}.`;
  throw challengeError ?? new RunStoppedError(isUnauthorized ? 'SIGN_IN_REQUIRED' : code, message);
}

/** Stops the run at an unexpected dialog and, once `isSettled`, at a failed request or a sign of failure in the page. */
async function assertNoErrors(run: Run, comparison: Comparison, isSettled: boolean): Promise<void> {
  const { action, observed, failureSign, pageReason } = comparison;
  const dialog = observed.unexpectedDialog;
  if (dialog) {
    const text = dialog.message.slice(0, 200) || 'Leave this page?';
    const cause = `the page opened a dialog that the recording did not see, and it was dismissed: "${text}"`;
    await failAction(run, comparison, 'UNEXPECTED_DIALOG', cause);
  }
  if (!isSettled) return;
  const redirectedWrite = findRedirectedWrite(run, action, observed);
  if (redirectedWrite) {
    const cause = describeRedirectedWrite(redirectedWrite);
    await failAction(run, { ...comparison, pageReason: undefined }, 'SIGN_IN_REQUIRED', cause);
  }
  const errorMessage = findErrorMessage(run, action, observed, comparison);
  const failedRequest = findFailedRequest(run, action, observed);
  if (!failedRequest && !errorMessage && !failureSign) return;
  const reason = errorMessage && !comparison.hasInvalidField ? `the page says "${errorMessage.text}"` : pageReason;
  await failAction(
    run,
    { ...comparison, pageReason: reason },
    failedRequest ? 'REQUEST_FAILED' : 'ERROR_MESSAGE_SHOWN',
    failedRequest ? describeFailedRequest(failedRequest) : reason ? undefined : failureSign,
  );
}

/** Stops the run if the action loaded an authentication challenge in place of the recorded page. */
async function assertNoChallenge(run: Run, comparison: Comparison, isMissingEffect: boolean): Promise<void> {
  const { action, observed } = comparison;
  const { effects = {} } = action;
  if (!observed.loaded || observed.pending) return;
  const hasLeftPage = observed.urls.some(({ before, now }) => getUrlPath(before) !== getUrlPath(now));
  const isUnrecordedNavigation = !effects.navigation && hasRecordedWrite(action) && hasLeftPage;
  if (
    (isMissingEffect || isUnrecordedNavigation || isAtUnexpectedPath(effects, observed)) &&
    (await findChallengeError(run))
  )
    await failAction(run, comparison, 'EFFECT_MISSING', 'the page went elsewhere');
  // Some servers answer with their sign-in form at the URL that was requested.
  if (effects.navigation?.admitted && (await run.tab.detectAuthChallenge()) === 'login')
    await failAction(
      run,
      comparison,
      'EFFECT_MISSING',
      'the page asks for a password, which it did not in the recording',
    );
}

async function collectDownloads(run: Run, { downloads }: ObservedEffects): Promise<void> {
  const timeoutMs = DOWNLOAD_TIMEOUT_FACTOR * run.deadline.timeoutMs;
  const throwTimeout = (): never => {
    throw new Error('it did not end in time');
  };
  for (const pending of downloads.splice(0)) {
    try {
      const download = await run.deadline.exclude(() => withTimeout(pending, timeoutMs, throwTimeout, run.signal));
      run.emit({ type: 'download-saved', download });
    } catch (error) {
      run.signal.throwIfAborted();
      throw new RunStoppedError('DOWNLOAD_FAILED', `the download failed: ${getErrorMessage(error)}.`);
    }
  }
}

async function acceptEffects(run: Run, { effects }: Action, observed: ObservedEffects): Promise<void> {
  const { checkpoint } = run;
  const expectedPath = effects?.navigation?.path;
  emitEffects(run, observed);
  if (observed.loaded || observed.requests.length || observed.messages.length) checkpoint.initialOutcomes = [];
  checkpoint.loadedPage ||= observed.loaded;
  if (expectedPath !== undefined)
    checkpoint.offRoute = !observed.urls.some(({ now }) => isSimilarPath(expectedPath, getUrlPath(now)));
  await collectDownloads(run, observed);
}

/**
 * With `complete`, also waits for delayed effects and autosaves, and requires the recorded URL. `page` is the snapshot
 * from just before the action, for one that has a success signature.
 */
export async function verifyAction(
  run: Run,
  action: Action,
  { complete, page }: { complete: boolean; page?: Snapshot },
): Promise<void> {
  const { deadline } = run;
  const { effects = {} } = action;
  const startTime = performance.now();
  const recorded = effects.requests ?? [];
  const timerFilter = getTimerFilterAfterAction(effects, complete);
  const expected = (request: ObservedRequest): boolean =>
    isRecordedRequest(recorded, request) || (complete && isRecordedRequest(run.recordedWrites, request));
  const isIgnored = (request: ObservedRequest): boolean => isUnrecordedAnalytics(run, action, request);
  for (;;) {
    const maxMs = Math.min(COMPARE_INTERVAL_MS, deadline.remainingMs);
    const observed = await waitUntilSettled(run, 'effects', { ...timerFilter, expected, isIgnored, maxMs });
    const { pending } = observed;
    const { expired } = deadline;
    const elapsedMs = performance.now() - startTime;
    const isSettled = !pending || expired;
    const comparison = { action, observed, complete, ...(await comparePage(run, action, observed, page, isSettled)) };
    await assertNoErrors(run, comparison, isSettled);
    const missingEffect = findMissingEffect(run, action, observed, comparison) ?? comparison.missingChange;
    await assertNoChallenge(run, comparison, missingEffect !== undefined);
    if (missingEffect) {
      if (!pending) await throwIfOutcome(run);
      // On an idle page, a value that does not read back never will, and an invalid form will not be sent.
      const isFinal =
        (observed.valueMismatch || comparison.hasInvalidField) &&
        !pending &&
        !run.tab.hasPendingTimers(TIMER_FILTERS.long) &&
        elapsedMs > TIMEOUTS_MS.idlePage;
      if (expired || isFinal) {
        const elapsed = expired ? ` after ${formatSeconds(deadline.timeoutMs)}` : '';
        const explained = await explainFailure(run, comparison, observed);
        await failAction(run, { ...comparison, ...explained }, 'EFFECT_MISSING', missingEffect + elapsed);
      }
    } else {
      const awaitsAutosave =
        complete && recorded.some(isWrite) && !observed.requests.some(isWrite) && elapsedMs < TIMEOUTS_MS.autosave;
      if (expired || !(pending || awaitsAutosave)) return acceptEffects(run, action, observed);
    }
    if (!pending) await waitForPageChange(run, 'effects');
  }
}
