/** Finds a target in the row that this run added to a list. The recording's own row may still be listed. */
import type { Fingerprint } from '../../capability/fingerprint.ts';
import type { ListRow } from '../../capability/list-snapshot.ts';
import type { AddedRowQuery, ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { mapFingerprint } from '../../capability/walk.ts';
import { findAddedRows, getListRows, wasListed } from '../../match/added-rows.ts';
import { compareRows } from '../../match/context-similarity.ts';
import { ElementMatcher, type MatchResult } from '../../match/element-matcher.ts';
import { isCalendarWord } from '../../util/dates.ts';
import { isDigest } from '../../util/digest.ts';
import { type ElementCandidate, findCompatibleElements, isSameControl } from './candidates.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getAncestorIds, takeListSnapshot } from './list-snapshot.ts';
import { pageFacts } from './page-facts.ts';
import { readAllTraits } from './traits.ts';
import { isVisible } from './visible.ts';
import { buildXPath } from './xpath.ts';

/** With more candidates than this, the page has been replaced, and no row of it is known to be the added one. */
const MAX_CANDIDATE_COUNT = 200;

export interface RowFilters {
  /** The element's row was not listed before with the same text. */
  isUnlisted(element: Element): boolean;
  /** The element is in one of the rows that its list has gained, however many. */
  isRevealed(element: Element): boolean;
  /** The list has gained as many rows as in the recording, and the element is in the one at the recorded index. */
  isAdded(element: Element): boolean;
}

/** Call it inside `withDomCache`. */
export function createRowFilters({ before = { page: 0, rows: [] }, index, count }: AddedRowQuery): RowFilters {
  const now = takeListSnapshot() ?? before;
  const rowsByElement = new Map(now.rows.map((row) => [row[1], row]));
  const firstRows = new Map(now.rows.toReversed().map((row) => [row[0], row]));
  const getEnclosingRows = (element: Element): ListRow[] =>
    getAncestorIds(element).flatMap((id) => (rowsByElement.has(id) ? [rowsByElement.get(id) as ListRow] : []));
  const getAddedRows = memoizeDomRead((firstRow: ListRow) =>
    findAddedRows(getListRows(before, firstRow), getListRows(now, firstRow)),
  );
  const isListed = memoizeDomRead((row: ListRow) => wasListed(before, now, row));
  const isUnlisted = (element: Element): boolean => !getEnclosingRows(element).some(isListed);
  const isAmongAdded = (element: Element, select: (added: ListRow[]) => ListRow[]): boolean =>
    getEnclosingRows(element).some((row) => select(getAddedRows(firstRows.get(row[0]) ?? row) ?? []).includes(row)) &&
    isUnlisted(element);
  return {
    isUnlisted,
    isRevealed: (element) => isAmongAdded(element, (added) => added),
    isAdded: (element) =>
      isAmongAdded(element, (added) => (added.length === count ? added.slice(index, index + 1) : [])),
  };
}

/** Replaces what a site generates for each new row: numbers, codes and dates. */
const maskGeneratedText = (text: string): string =>
  text.replace(/[\p{L}\p{M}\p{N}]+/gu, (word) =>
    /\p{N}/u.test(word) || isCalendarWord(word.toLowerCase()) ? '0' : word,
  );

/** The traits that all rows made by one action share. The section stays, since it may hold a key. */
function generalizeTraits({ lookAlikes: _, box: __, ...traits }: Fingerprint, hasSectionKey: boolean): Fingerprint {
  const general = mapFingerprint(traits, (text, field, key) =>
    key === 'rowFields' || (field === 'section' && hasSectionKey) ? text : maskGeneratedText(text as string),
  ) as Fingerprint;
  const rowFields = general.derived?.rowFields;
  // A digest is of a value that the recorded row had. Only an input's value carries over to this run's row.
  if (rowFields?.key?.indexes.every((index) => isDigest(rowFields.values[index] ?? '')))
    delete general.derived?.rowFields;
  return general;
}

/** For a target that no input identifies: the one element in the added row that is as recorded, but for generated text. */
export function findInAddedRow(
  query: ElementQuery & { fingerprint: Fingerprint },
  { isAdded }: RowFilters,
  purpose: LocatePurpose,
): MatchResult<ElementCandidate> {
  const hasSectionKey = query.keys.length > 0;
  const fingerprint = generalizeTraits(query.fingerprint, hasSectionKey);
  const elements = findCompatibleElements(query.fingerprint, purpose).filter(isAdded);
  if (elements.length > MAX_CANDIDATE_COUNT) return { status: 'ambiguous', listRejections: () => [] };
  const candidates = elements
    .map(
      (element): ElementCandidate => ({
        element,
        traits: generalizeTraits(readAllTraits(element, purpose), hasSectionKey),
        visible: isVisible(element),
        xpath: buildXPath(element),
      }),
    )
    .filter(({ traits }) => !fingerprint.row || !traits.row || compareRows(fingerprint.row, traits.row) !== 'other');
  const matcher = new ElementMatcher({ ...query, xpath: '', fingerprint }, purpose, pageFacts);
  const eligible = candidates.filter(({ traits }) => !matcher.getRejectionReason(traits, true));
  const getPathInRow = (xpath: string): string =>
    xpath
      .split('/')
      .slice(-(query.addedRow?.depth ?? 0))
      .join('/');
  const atRecordedPath = eligible.filter(({ xpath }) => getPathInRow(xpath) === getPathInRow(query.xpath));
  if (atRecordedPath.length > 1) return { status: 'ambiguous', listRejections: () => [] };
  const [intact] = atRecordedPath.filter(({ traits }) => matcher.isIntact(traits));
  return intact
    ? { status: 'found', candidate: intact, listRejections: () => [] }
    : matcher.selectBestMatch(eligible, isSameControl);
}
