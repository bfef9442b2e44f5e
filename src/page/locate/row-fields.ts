/** Identifies a row by the values of its fields, where its text does not distinguish it from its siblings. */
import type { RowFields } from '../../capability/query.ts';
import { getStableCells } from '../../match/context-similarity.ts';
import { computeDigest } from '../../util/digest.ts';
import { MAX_ROW_FIELD_COUNT, ROW_FIELD_SELECTORS, ROW_SELECTOR } from '../../util/row-selectors.ts';
import { getAncestorRows, getRowText } from './context.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getCheckedState, getFieldSecrecy, isTextControl } from './fields.ts';
import { buildXPath } from './xpath.ts';

/** How many siblings on each side a row is compared with. */
const MAX_SIBLING_COUNT = 20;
/** Excludes quantities and prices, which do not identify a row that has no siblings. */
const NAME_PATTERN = /\p{L}|^\d{4,}$/u;

/** Each row's key and digests when it was first described. What the user then enters does not change which fields are its key. */
const initialStates = new WeakMap<Element, { indexes: number[]; digests: string[] }>();

const findRow = (element: Element): Element | undefined => element.closest(ROW_SELECTOR) ?? getAncestorRows(element)[0];

const listFields = memoizeDomRead((row: Element): Element[] =>
  ROW_FIELD_SELECTORS.flatMap((selector) => [...row.querySelectorAll(selector)]).slice(0, MAX_ROW_FIELD_COUNT),
);

/** The exported helper `findRow` reads the same value. */
function readValue(field: Element): string {
  const checked = getCheckedState(field);
  if (checked !== undefined) return checked ? '☑' : '☐';
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ label }) => label).join(', ');
  return isTextControl(field) ? field.value : (field.ariaValueNow ?? field.textContent);
}

const readDigests = memoizeDomRead((row: Element): string[] =>
  listFields(row).map((field) => (getFieldSecrecy(field) ? '' : computeDigest(readValue(field)))),
);

/** The digests of the fields in the row of `element`. A secret field has none. */
export function readRowFields(element: Element): RowFields | undefined {
  const row = findRow(element);
  return row && listFields(row).length ? { values: readDigests(row) } : undefined;
}

const getStableText = (row: Element): string => getStableCells(getRowText(row)).join();

function listSiblingsWithSameText(row: Element): Element[] {
  const text = getStableText(row);
  const siblings: Element[] = [];
  for (const side of ['previousElementSibling', 'nextElementSibling'] as const)
    for (let other = row[side], count = 0; other && count < MAX_SIBLING_COUNT; other = other[side], count++)
      if (other.localName === row.localName && listFields(other).length && getStableText(other) === text)
        siblings.push(other);
  return siblings;
}

/** The leading fields among `indexes` that distinguish `row` from `siblings`, and whether they exclude all of them. */
function selectKey(row: Element, siblings: Element[], indexes: number[]): { indexes: number[]; isUnique: boolean } {
  let remaining = siblings;
  const selected = indexes.filter((index) => {
    const count = remaining.length;
    remaining = remaining.filter((other) => readDigests(other)[index] === readDigests(row)[index]);
    return remaining.length < count;
  });
  return { indexes: selected, isUnique: !remaining.length };
}

function findKeyIndexes(row: Element, siblings: Element[], ownIndex: number): number[] {
  const fields = listFields(row);
  const indexes = readDigests(row).flatMap((digest, index) => (digest ? index : []));
  if (!siblings.length) return indexes[0] === 0 && NAME_PATTERN.test(readValue(fields[0] as Element)) ? [0] : [];
  const key = selectKey(row, siblings, indexes);
  // Repeated wrappers of one field each, such as an hour and a minute, are not a list of records.
  const isRecord = row.matches(ROW_SELECTOR) || fields.length > 1 || row.querySelector('button,a') !== null;
  if (key.isUnique && isRecord) return key.indexes;
  return selectKey(
    row,
    siblings,
    indexes.filter((index) => index !== ownIndex),
  ).indexes;
}

/** What a fingerprint stores about the fields in the row of `element`. Undefined if they do not identify the row. */
export function describeRowFields(element: Element): RowFields | undefined {
  const row = findRow(element);
  if (!row || !listFields(row).length) return;
  const siblings = listSiblingsWithSameText(row);
  if (!siblings.length && getStableText(row)) return;
  const [digests, ownIndex] = [readDigests(row), listFields(row).indexOf(element)];
  const initial = initialStates.get(row) ?? { indexes: findKeyIndexes(row, siblings, ownIndex), digests };
  initialStates.set(row, initial);
  // A checkbox's own state is what the action sets, whatever it is before.
  const ignoredIndex = getCheckedState(element) === undefined ? -1 : ownIndex;
  const isEdited = (index: number): boolean => digests[index] !== initial.digests[index];
  // The page computed such a value from what the user entered, so other inputs can put it in another row.
  const isComputed = (index: number): boolean =>
    isEdited(index) && Boolean(listFields(row)[index]?.matches('[readonly], :disabled'));
  const indexes = initial.indexes.filter((index) => index !== ignoredIndex && digests[index] && !isComputed(index));
  if (!indexes.length) return;
  const isIgnored = (index: number): boolean => !indexes.includes(index) && (index === ownIndex || isEdited(index));
  return {
    values: digests.map((digest, index) => (isIgnored(index) ? '' : digest)),
    key: {
      indexes,
      source: indexes.some(isEdited) ? 'user' : indexes.includes(ownIndex) ? 'target' : 'page',
      inList: siblings.length > 0,
      depth: buildXPath(row).split(/\/+/).length - 1,
    },
  };
}
