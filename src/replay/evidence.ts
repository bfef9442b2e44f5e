/** Compares what followed an action in this run (`observed`) with what followed it in the recording (`effects`). */

import { getActionTraits } from '../capability/action-traits.ts';
import type { Action, Effects, Text } from '../capability/schema.ts';
import { getReferences, resolveReference, resolveText } from '../capability/text.ts';
import { type MessageContext, matchesMessage } from '../evidence/message-matching.ts';
import { hasBackgroundName } from '../lexicon/background-requests.ts';
import { IN_PROGRESS_MESSAGE } from '../lexicon/status-words.ts';
import { classifyMessage, isErrorText, maskNumbers, type StatusMessage } from '../match/status-messages.ts';
import { computeTextSimilarity } from '../util/text-matching.ts';
import { getUrlPath, isSimilarPath, isWrite, matchesPathPattern } from '../util/url-patterns.ts';
import { showsValue } from '../util/value-matching.ts';
import { findSecretInputs } from './policy.ts';
import type { Run } from './run-state.ts';
import type { ObservedEffects, ObservedRequest } from './tab.ts';

/** The word similarity from which an error message is one that the recording showed too. */
const MIN_WARNING_SIMILARITY = 0.6;
const MIN_DISTINCTIVE_LENGTH = 3;

const isSameWarning = (run: Run, expected: Text, { text }: StatusMessage): boolean =>
  computeTextSimilarity(maskNumbers(resolveText(expected, run.values)), maskNumbers(text)) >= MIN_WARNING_SIMILARITY;

/** How an action is verified. */
export interface Verification {
  /** Also wait for delayed effects and autosaves, and require the recorded URL. */
  complete: boolean;
  /** The page has shown the recorded confirmation. */
  confirmed: boolean;
}

export const describeFailedRequest = ({ method, path, error, status, refusal }: ObservedRequest): string =>
  `${method} ${path} ${refusal ?? (error ? `failed (${error})` : `was answered with ${status}`)}`;

export const hasFailed = ({ status = 0, error, refusal }: ObservedRequest): boolean =>
  status >= 400 || error !== undefined || refusal !== undefined;

const listInputValues = ({ values }: Run): string[] =>
  Object.values(values.inputs).filter((value) => value !== undefined);

/** True if `request` matches one of the `recorded` requests by method and path pattern. */
export const isRecordedRequest = (
  recorded: readonly { method: string; path: string }[],
  request: ObservedRequest,
): boolean => recorded.some(({ method, path }) => method === request.method && matchesPathPattern(path, request.path));

/** True if one of `messages` is the recorded confirmation, with this run's values where that had its own. */
export function isConfirmed(
  run: Run,
  { confirmation }: Effects,
  messages: StatusMessage[],
  context?: MessageContext,
): boolean {
  if (confirmation === undefined) return false;
  const template = resolveText(confirmation, run.values);
  const values = getReferences(confirmation)
    .map((reference) => resolveReference(reference, run.values))
    .filter((value) => value.length >= MIN_DISTINCTIVE_LENGTH);
  return messages.some(
    (message) =>
      classifyMessage(message, listInputValues(run)) !== 'bad' &&
      matchesMessage(template, message.text, context) &&
      values.every((value) => showsValue(message.text, value)),
  );
}

const isImported = (action: Action): boolean => 'target' in action && !action.target?.fingerprint;

/** A write that is named like analytics is taken for analytics only if the recorded task did without it. */
export const isUnrecordedAnalytics = (run: Run, action: Action, request: ObservedRequest): boolean =>
  hasBackgroundName(request.path) &&
  !request.document &&
  !isImported(action) &&
  !isRecordedRequest(run.recordedWrites, request);

/** A request that succeeded in the recording and has failed now, with no later retry. */
export function findFailedRequest(
  run: Run,
  action: Action,
  { requests }: ObservedEffects,
): ObservedRequest | undefined {
  const recorded = action.effects?.requests ?? [];
  const ownWrites = recorded.filter(isWrite);
  // Where the recorded write is unknown or absent, any write may be its replacement.
  const countsAnyWrite =
    isImported(action) || (ownWrites.length > 0 && !requests.some((request) => isRecordedRequest(ownWrites, request)));
  return requests.find((request, index) => {
    const isRetry = ({ method, path }: ObservedRequest): boolean => method === request.method && path === request.path;
    // A later request to the same path may be another operation. The tab withdraws a refusal that a retry made up for.
    if (request.blocked || (request.refusal && (request.status ?? 0) < 300)) return true;
    if (!hasFailed(request) || requests.slice(index + 1).some(isRetry)) return false;
    if (request.document) return true;
    if (isWrite(request)) return countsAnyWrite || isRecordedRequest(run.recordedWrites, request);
    const direct = recorded.filter(({ late }) => !late);
    if (!isRecordedRequest(direct, request)) return false;
    // A record may lack an optional part, such as a photo. If every read failed, the lookup itself did.
    const { status = 500 } = request;
    return (
      status >= 500 ||
      status === 429 ||
      requests.every((other) => !isRecordedRequest(direct, other) || hasFailed(other))
    );
  });
}

/** True if the recording navigated, and this run is at another path. */
export const isAtUnexpectedPath = ({ navigation }: Effects, { urls }: ObservedEffects): boolean =>
  navigation !== undefined && !urls.some(({ now }) => matchesPathPattern(navigation.path, getUrlPath(now)));

/** An error message that answers the action, and that the recording did not show. */
export function findErrorMessage(
  run: Run,
  action: Action,
  observed: ObservedEffects,
  { complete, confirmed }: Verification,
): StatusMessage | undefined {
  const { effects = {} } = action;
  const hasRecordedWrite = effects.requests?.some(isWrite);
  const hasNavigated =
    observed.urls.some(({ before, now }) => getUrlPath(before) !== getUrlPath(now)) &&
    !(hasRecordedWrite && isAtUnexpectedPath(effects, observed));
  const writes = observed.requests.some(isWrite) || hasRecordedWrite;
  const canBeRejected =
    effects.confirmation !== undefined ||
    (effects.navigation && !hasNavigated) ||
    ((writes || complete) && getActionTraits(action).activates);
  if (!canBeRejected) return;
  // With no signature to compare: any message after this write would have been recorded as its confirmation.
  const wasSilent =
    !effects.signature &&
    !effects.navigation &&
    effects.confirmation === undefined &&
    effects.requests?.some((request) => isWrite(request) && !request.late);
  return observed.messages.find((message) => {
    const tone = classifyMessage(message, listInputValues(run));
    const isUnrecorded =
      wasSilent &&
      tone === 'plain' &&
      message.live &&
      /\p{L}{2}/u.test(message.text) &&
      !IN_PROGRESS_MESSAGE.test(message.text);
    if (tone !== 'bad' && !isUnrecorded) return false;
    if (effects.warnings?.some((warning) => isSameWarning(run, warning, message))) return false;
    // The headings and badges of a new view describe its content, not the action.
    const isErrorAlert = message.live && isErrorText(message.text);
    if (effects.confirmation !== undefined) return !confirmed || (isErrorAlert && !hasNavigated);
    return !hasNavigated || (isErrorAlert && writes);
  });
}

/** True if the write succeeded, and so did every request that followed it in the recording. */
function hasCompletedRequests({ requests: recorded = [] }: Effects, { requests, loaded }: ObservedEffects): boolean {
  const direct = recorded.filter(({ late }) => !late);
  const succeeded = requests.filter((request) => request.done && !hasFailed(request));
  return (
    !loaded &&
    direct.some(isWrite) &&
    direct.some((request) => !isWrite(request)) &&
    direct.every((expected) => succeeded.some((request) => isRecordedRequest([expected], request)))
  );
}

/** Unless `complete`, any other page is accepted: the next action's target decides whether it is the right one. */
function hasNavigatedAsRecorded(effects: Effects, observed: ObservedEffects, complete: boolean): boolean {
  const { navigation } = effects;
  if (!navigation || navigation.stays || observed.closed) return true;
  // An app may update its URL only when it is idle.
  if (!complete && hasCompletedRequests(effects, observed)) return true;
  return observed.urls.some(({ before, now }) => {
    const path = getUrlPath(now);
    if (matchesPathPattern(navigation.path, path)) return true;
    // A form that redirected in the recording, and is now answered at its own URL, was rejected.
    const isFormReturned = observed.requests.some(
      (request) => request.document && isWrite(request) && request.path === path && request.status === 200,
    );
    if (path === getUrlPath(before) || isErrorText(path) || isFormReturned) return false;
    return !complete || isSimilarPath(navigation.path, path);
  });
}

function wasIgnored(run: Run, { answered }: Effects, observed: ObservedEffects, complete: boolean): boolean {
  // A page that was in use before the run may show the result already, and success checks are better evidence.
  if (complete && (!run.checkpoint.loadedPage || run.capability.checks.length)) return false;
  return Boolean(answered && observed.isDomUnchanged) && !observed.loaded && !observed.requests.length;
}

/** Describes the first recorded effect that has not happened yet. Undefined if the action has had all of them. */
export function findMissingEffect(
  run: Run,
  action: Action,
  observed: ObservedEffects,
  { complete, confirmed }: Verification,
): string | undefined {
  const { effects = {} } = action;
  // A secret that the field truncated would no longer be recognised and masked, so the actual value is not quoted.
  if (observed.valueMismatch)
    return findSecretInputs(run.capability, action).length
      ? 'the field did not keep the secret'
      : observed.valueMismatch;
  const writes = observed.requests.filter(isWrite);
  const pendingWrite = writes.find((request) => !request.done && isRecordedRequest(run.recordedWrites, request));
  if (pendingWrite && observed.pending)
    return `the server has not answered ${pendingWrite.method} ${pendingWrite.path}`;
  if (!confirmed && !hasNavigatedAsRecorded(effects, observed, complete))
    return `the page is at ${getUrlPath(observed.urls[0]?.now ?? '')}, and the recording went to ${effects.navigation?.path}`;
  const expectedWrite = effects.requests?.find((request) => isWrite(request) && !request.late);
  if (expectedWrite && !writes.length && !confirmed)
    return `the page has not sent ${expectedWrite.method} ${expectedWrite.path} as it did in the recording`;
  if (effects.confirmation !== undefined && !confirmed && !observed.closed) {
    return `the page has not confirmed with "${resolveText(effects.confirmation, run.values)}"`;
  }
  if (wasIgnored(run, effects, observed, complete))
    return 'the page changed when this was recorded, and has not changed';
  if (effects.opensTab && !observed.openedTab) return 'no new tab has opened';
  if (effects.download && !observed.downloads.length) return 'no download has begun';
}

/** True if every write returned 401, 403 or a redirect. The action is then safe to retry after sign-in. */
export function wasRejectedByAuth({ requests }: ObservedEffects): boolean {
  const isDocumentRedirectedOnce = requests.filter(({ document }) => document).length === 2;
  return requests
    .filter(isWrite)
    .every(
      ({ status = 0, redirectedOnce = isDocumentRedirectedOnce }) =>
        status === 401 || status === 403 || (redirectedOnce && status >= 300 && status < 400),
    );
}
