import type { Fingerprint } from '../../capability/fingerprint.ts';
import type { AddedRowQuery, ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { ElementMatcher } from '../../match/element-matcher.ts';
import { type RejectedCandidate, type Rejection, reportRejections } from '../../match/rejections.ts';
import { createRowFilters, findInAddedRow } from './added-row.ts';
import {
  type ElementCandidate,
  filterByKeyText,
  findCompatibleElements,
  isSameControl,
  readCandidates,
} from './candidates.ts';
import { withDomCache } from './dom-cache.ts';
import type { FindResult } from './find-result.ts';
import { findImportedElement } from './imported.ts';
import { pageFacts } from './page-facts.ts';
import { isSoleReceiptElement, omitPayloadKeys } from './payload-keys.ts';
import { addContextTraits, addLayoutTraits, readAllTraits, readOwnTraits } from './traits.ts';
import { isVisible } from './visible.ts';
import { queryIgnoringIndexes, resolveXPath } from './xpath.ts';

export { buildShortlist } from './shortlist.ts';

type FindOptions = { purpose: LocatePurpose; heal: boolean };
type ElementFilter = (element: Element) => boolean;

/** Finds a recorded element. Unless `heal` is set, only at its recorded path or, if it has keys, in the same list. */
export function findElement(query: ElementQuery, options: FindOptions): FindResult {
  const { fingerprint, keys, addedRow } = query;
  if (addedRow && fingerprint)
    return withDomCache(() => findAmongNewRows({ ...query, fingerprint }, addedRow, options));
  const result = findByAllKeys(query, options);
  if (result.status !== 'missing' || !fingerprint || keys.every(({ recordedPayload }) => recordedPayload === undefined))
    return result;
  const receiptResult = findByAllKeys(omitPayloadKeys({ ...query, fingerprint }), options);
  const isSole =
    receiptResult.status === 'found' &&
    withDomCache(() => isSoleReceiptElement(receiptResult.element, query, options.purpose));
  return isSole ? receiptResult : result;
}

function findAmongNewRows(
  query: ElementQuery & { fingerprint: Fingerprint },
  addedRow: AddedRowQuery,
  options: FindOptions,
): FindResult {
  const hasRowKey = query.keys.some(({ field, value }) => value && field !== 'section');
  if (!addedRow.before) return hasRowKey ? findByAllKeys(query, options) : { status: 'missing' };
  const filters = createRowFilters(addedRow);
  const match = hasRowKey ? undefined : findInAddedRow(query, filters, options.purpose);
  if (match?.status === 'found') return { status: 'found', element: match.candidate.element, by: 'cache' };
  const result: FindResult = match ? { status: match.status } : findByAllKeys(query, options, filters.isAdded);
  if (result.status !== 'missing' || (addedRow.written && !hasRowKey)) return result;
  // The list has changed in another way. The keys identify the row, or the action has revealed the recorded one.
  return findByAllKeys(query, options, hasRowKey ? filters.isUnlisted : filters.isRevealed);
}

function findByAllKeys(
  query: ElementQuery,
  { purpose, heal }: FindOptions,
  isEligible: ElementFilter = () => true,
): FindResult {
  return withDomCache(() => {
    const { fingerprint } = query;
    if (!fingerprint) return findImportedElement(query, purpose, heal);
    const matcher = new ElementMatcher({ ...query, fingerprint }, purpose, pageFacts);
    const cached = findAtCachedPath(query.xpath, matcher, purpose, isEligible);
    // Without an XPath the element cannot have moved, so no match counts as a heal.
    const by = query.xpath ? 'local' : 'cache';
    if ((!heal && query.xpath) || (cached.status === 'ambiguous' && matcher.hasKeys)) return cached;
    if (cached.status === 'found' && isVisible(cached.element)) return cached;
    const result = matcher.selectBestMatch(
      readCandidates(findCompatibleElements(fingerprint, purpose).filter(isEligible), matcher, purpose),
      isSameControl,
    );
    const match = result.status === 'found' ? result.candidate : undefined;
    if (cached.status === 'found' && !match?.visible) return cached;
    const rejected = listRejected(result.listRejections(), query.xpath, matcher, purpose, match?.element);
    return result.status === 'found'
      ? { status: 'found', element: result.candidate.element, by, rejected }
      : { status: result.status, rejected };
  });
}

/** Reports `rejections`, and the element at the recorded `xpath` even if a prefilter dropped it, unless it is `found`. */
function listRejected(
  rejections: Rejection<ElementCandidate>[],
  xpath: string,
  matcher: ElementMatcher,
  purpose: LocatePurpose,
  found?: Element,
): RejectedCandidate[] {
  const element = resolveXPath(xpath);
  if (!element || element === found) return reportRejections(rejections);
  const known = rejections.find(({ candidate }) => candidate.element === element);
  const traits = known?.candidate.traits ?? readAllTraits(element, purpose);
  const reason = known?.reason ?? matcher.getRejectionReason(traits, true) ?? 'changed';
  return reportRejections([
    { candidate: { traits, xpath }, reason, score: Number.POSITIVE_INFINITY },
    ...rejections.filter((rejection) => rejection !== known),
  ]);
}

function findAtCachedPath(
  xpath: string,
  matcher: ElementMatcher,
  purpose: LocatePurpose,
  isEligible: ElementFilter,
): FindResult {
  const element = resolveXPath(xpath);
  if (!matcher.hasKeys) {
    if (!element || !isEligible(element)) return { status: 'missing' };
    const traits = addContextTraits(element, readOwnTraits(element, purpose), purpose);
    if (matcher.isUnchanged(traits, () => addLayoutTraits(element, traits))) {
      return { status: 'found', element, by: 'cache' };
    }
    if (!matcher.isIntact(traits)) return { status: 'missing', rejected: listRejected([], xpath, matcher, purpose) };
  }
  // The element has changed, or an input selects it: it must outscore the same control in the other rows.
  const competitors = [...new Set([...(element ? [element] : []), ...queryIgnoringIndexes(xpath)])].filter(isEligible);
  const prefiltered = readCandidates(filterByKeyText(competitors, matcher.keys), matcher, purpose);
  const candidates =
    prefiltered.length || !matcher.hasKeys ? prefiltered : readCandidates(competitors, matcher, purpose);
  const result = matcher.selectBestMatch(candidates, isSameControl);
  if (result.status === 'found') {
    const { candidate } = result;
    const isCached = (matcher.allowsAnyPosition || candidate.element === element) && matcher.isIntact(candidate.traits);
    if (isCached) return { status: 'found', element: candidate.element, by: 'cache' };
  }
  const status = result.status === 'found' ? 'missing' : result.status;
  return { status, rejected: listRejected(result.listRejections(), xpath, matcher, purpose) };
}
