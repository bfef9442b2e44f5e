/** How a commit changed a page's lists: the row that it added, and the rows that it removed. */
import { containsWords, normalizeForMatching } from '../util/text-matching.ts';
import { showsValue } from '../util/value-matching.ts';
import { findAddedLines, type Line, type Snapshot } from './snapshot.ts';

const MAX_STATUS_LENGTH = 30;
const MAX_STATUS_COUNT = 3;
/** A shorter cell may be the start of a value by chance. */
const MIN_TRUNCATED_LENGTH = 8;

const isListed = ({ area }: Line): boolean => area === 'list';
const findAddedCells = (before: Snapshot, after: Snapshot): Line[] => findAddedLines(before, after).filter(isListed);

export const countRowsShowing = ({ lines }: Snapshot, value: string): number =>
  lines.filter((line) => isListed(line) && showsValue(line.text, value)).length;

export const hasRemovedRow = (before: Snapshot, after: Snapshot): boolean => findAddedCells(after, before).length > 0;

/** True if `after` shows the lists of `before` with fewer rows and no new ones. */
export const hasShortenedList = (before: Snapshot, after: Snapshot): boolean =>
  hasRemovedRow(before, after) && after.lines.some(isListed) && !findAddedCells(before, after).length;

/** True if a line outside the lists differs from its earlier text only in a number that has grown by 1. */
export function hasIncrementedCounter(before: Snapshot, after: Snapshot): boolean {
  const earlierTexts = new Set(before.lines.map(({ text }) => text));
  return findAddedLines(before, after).some(
    (line) =>
      !isListed(line) &&
      line.text
        .matchAll(/(?<![\d:.,/-])\d+(?![:.,/-]?\d)/g)
        .some(({ 0: digits, index }) =>
          earlierTexts.has(line.text.slice(0, index) + (Number(digits) - 1) + line.text.slice(index + digits.length)),
        ),
  );
}

/** The added cell that holds only the start of `value`, with no ellipsis. */
export function findTruncatedCell(before: Snapshot, after: Snapshot, value: string): string | undefined {
  if (countRowsShowing(after, value)) return;
  return findAddedCells(before, after).find(
    ({ text }) => text.length >= MIN_TRUNCATED_LENGTH && value.startsWith(text) && !containsWords(value, text),
  )?.text;
}

/** The cells of the one row that shows `value`, and of the other rows. Undefined unless that row was added. */
function splitAddedRow(
  before: Snapshot,
  after: Snapshot,
  value: string,
): { cells: string[]; otherRows: string[][] } | undefined {
  if (!before.rowCount || countRowsShowing(before, value) || hasRemovedRow(before, after)) return;
  const rows = [...Map.groupBy(after.lines.filter(isListed), ({ row }) => row).values()].map((lines) =>
    lines.map(({ text }) => text),
  );
  const [cells, duplicate] = rows.filter((row) => row.some((text) => showsValue(text, value)));
  if (!cells || duplicate) return;
  return { cells, otherRows: rows.filter((row) => row !== cells && row.length === cells.length) };
}

/** A few words that are neither an input, nor a number, an address or a full name. */
const isStatusLike = (text: string, inputValues: string[]): boolean =>
  text.length <= MAX_STATUS_LENGTH &&
  /\p{L}/u.test(text) &&
  !/[\d@]|^\p{Lu}\p{Ll}+ \p{Lu}/u.test(text) &&
  !inputValues.some((value) => showsValue(text, value));

/** The normalized cells that the added row for `value` has in common with at least half of the other rows. */
export function findRowStatuses(before: Snapshot, after: Snapshot, value: string, inputValues: string[]): string[] {
  const { cells = [], otherRows = [] } = splitAddedRow(before, after, value) ?? {};
  const isCommon = (text: string, index: number): boolean =>
    2 * otherRows.filter((row) => row[index] === text).length >= Math.max(1, otherRows.length);
  return cells
    .filter((text, index) => isStatusLike(text, inputValues) && isCommon(text, index))
    .slice(0, MAX_STATUS_COUNT)
    .map((text) => normalizeForMatching(text));
}

/** The cell that the added row for `value` has in the column where other rows have the recorded `status`. */
export function findOtherStatus(
  { before, after }: { before: Snapshot; after: Snapshot },
  value: string,
  status: string,
  inputValues: string[],
): string | undefined {
  const { cells = [], otherRows = [] } = splitAddedRow(before, after, value) ?? {};
  const isRecorded = (text = ''): boolean => normalizeForMatching(text) === status;
  if (cells.some((text) => isRecorded(text))) return;
  return cells.find(
    (text, index) => isStatusLike(text, inputValues) && otherRows.some((row) => isRecorded(row[index])),
  );
}
