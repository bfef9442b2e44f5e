/** Compares two snapshots of a page's lists, to tell the rows that an action added from those that were there. */
import type { ListRow, ListSnapshot } from '../capability/list-snapshot.ts';

const [LIST, ELEMENT, TEXT, LEADING_TEXT] = [0, 1, 2, 3] as const;
/** In a shorter list, a row that is pushed out at the end looks like a row that has changed. */
const MIN_CAPPED_LIST_LENGTH = 3;

/** The rows of `snapshot` that are in the same list as `row`. */
export const getListRows = ({ rows }: ListSnapshot, row: ListRow): ListRow[] =>
  rows.filter((other) => other[LIST] === row[LIST]);

export const findRowByElement = ({ rows }: ListSnapshot, element: number | undefined): ListRow | undefined =>
  rows.find((row) => row[ELEMENT] === element);

/** Undefined if a row of `before` is missing in `after`, or if the added rows cannot be told from equal ones. */
function subtractRows(
  before: ListRow[],
  after: ListRow[],
  identity: typeof TEXT | typeof LEADING_TEXT,
): ListRow[] | undefined {
  const [oldGroups, newGroups] = [before, after].map((rows) => Map.groupBy(rows, (row) => row[identity]));
  if (before.some((row) => (newGroups?.get(row[identity])?.length ?? 0) < (oldGroups?.get(row[identity])?.length ?? 0)))
    return;
  const oldElements = new Set(before.map((row) => row[ELEMENT]));
  const added = after.filter((row) => {
    const oldCount = oldGroups?.get(row[identity])?.length ?? 0;
    // Among equal rows, the added one is the one whose element is new.
    return !oldCount || ((newGroups?.get(row[identity])?.length ?? 0) > oldCount && !oldElements.has(row[ELEMENT]));
  });
  return added.length === after.length - before.length ? added : undefined;
}

/** The rows that one list has gained, in page order. Undefined if it has changed in some other way. */
export function findAddedRows(before: ListRow[], after: ListRow[]): ListRow[] | undefined {
  const added = subtractRows(before, after, TEXT) ?? subtractRows(before, after, LEADING_TEXT);
  if (added || before.length !== after.length || after.length < MIN_CAPPED_LIST_LENGTH) return added;
  // A list of fixed length drops its last row for a new first one.
  const isShifted = after.slice(1).every((row, index) => row[LEADING_TEXT] === before[index]?.[LEADING_TEXT]);
  const isFirstRowNew = !before.some((row) => row[LEADING_TEXT] === after[0]?.[LEADING_TEXT]);
  return isShifted && isFirstRowNew ? after.slice(0, 1) : undefined;
}

/** True if `before` had a row with the text of `row`, and no other row of its list in `after` has that text. */
export const wasListed = (before: ListSnapshot, after: ListSnapshot, row: ListRow): boolean =>
  before.rows.some((other) => other[TEXT] === row[TEXT]) &&
  getListRows(after, row).every((other) => other === row || other[TEXT] !== row[TEXT]);

export const hasSameText = (a: ListRow, b: ListRow): boolean => a[TEXT] === b[TEXT];
