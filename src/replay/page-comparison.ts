/** Compares the page after an action with the action's confirmation and success signature. */
import type { Action } from '../capability/schema.ts';
import {
  createMessageContext,
  describePageReason,
  findFailureSign,
  findMissingChange,
  hasRecordedValues,
} from '../evidence/signature.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import { getUrlPath, isSimilarPath } from '../util/url-patterns.ts';
import { isConfirmed } from './evidence.ts';
import type { Run } from './run-state.ts';
import type { ObservedEffects } from './tab.ts';

export interface PageComparison {
  /** The page has shown the recorded confirmation. */
  confirmed: boolean;
  hasInvalidField: boolean;
  /** These three are clauses for the run's message. */
  failureSign?: string;
  missingChange?: string;
  pageReason?: string;
}

/** `before` is the snapshot from just before `action`. The page is read again only when it `isSettled`. */
export async function comparePage(
  run: Run,
  { effects = {} }: Action,
  observed: ObservedEffects,
  before: Snapshot | undefined,
  isSettled: boolean,
): Promise<PageComparison> {
  const { signature, navigation } = effects;
  if (!signature || !before || observed.closed)
    return { confirmed: isConfirmed(run, effects, observed.messages), hasInvalidField: false };
  const after = isSettled ? await run.tab.takeSnapshot() : undefined;
  const isExact = isConfirmed(run, effects, observed.messages, createMessageContext(signature, before, after));
  if (!after) return { confirmed: isExact, hasInvalidField: false, missingChange: 'the page is still loading' };
  const navigated = observed.urls.some(
    (url) =>
      navigation && url.before !== url.now && !navigation.stays && isSimilarPath(navigation.path, getUrlPath(url.now)),
  );
  const commit = {
    before,
    after,
    values: run.values,
    confirmed: isExact,
    confirmation: effects.confirmation,
    navigated,
  };
  // A reworded confirmation counts only if its markup says success and the page has changed as recorded.
  const isReworded =
    effects.confirmation !== undefined &&
    !isExact &&
    observed.messages.some(({ tone, text }) => tone === 'good' && !/\b0\b(?![.,]\d)/.test(text)) &&
    hasRecordedValues(signature, commit);
  const confirmed = isExact || isReworded;
  const result = { ...commit, confirmed };
  return {
    confirmed,
    hasInvalidField: !signature.marksInvalid && after.invalidFields.length > 0,
    failureSign: isReworded ? undefined : findFailureSign(signature, result),
    missingChange: findMissingChange(signature, result),
    pageReason: describePageReason(signature, result),
  };
}

/** For an action with no signature, such as an imported one: the page's reason as far as it shows without one. */
export async function explainFailure(
  run: Run,
  comparison: PageComparison,
  { messages }: ObservedEffects,
): Promise<Partial<PageComparison>> {
  if (comparison.pageReason) return {};
  const page = run.openCommit && (await run.tab.takeSnapshot());
  if (page?.invalidFields.some(({ text }) => text)) {
    const commit = { before: page, after: page, values: run.values, confirmed: false, navigated: false };
    return { hasInvalidField: true, pageReason: describePageReason({}, commit) };
  }
  const message = messages.find(({ live }) => live);
  return message && !comparison.confirmed ? { pageReason: `the page says "${message.text}"` } : {};
}
