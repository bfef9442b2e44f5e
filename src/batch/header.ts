import { UsageError } from '../capability/errors.ts';
import type { Input } from '../capability/schema.ts';
import { assertTableDimensions, hasText, type Table, type TableRow } from './table.ts';

/** An input's column: its heading, its index from 0, or null for none. */
export type ColumnChoices = Record<string, string | number | null | undefined>;

export interface TableLayout {
  sheet?: string;
  headings: string[];
  /** Every column that is named after each input. */
  matches: Map<string, number[]>;
  body: TableRow[];
}

/** The number of leading rows searched for the header, which may follow titles and notes. */
const MAX_HEADER_SEARCH_ROWS = 50;

/** Normalizes `name`, so that `Member no.`, `member_no` and `MemberNo` compare equal. */
export const normalizeHeading = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');

const stripUnit = (heading: string): string => heading.trimEnd().replace(/[([][^()[\]]*[)\]]$/, '');

function matchColumns(inputs: Input[], headings: string[], choices: ColumnChoices): Map<string, number[]> {
  const keys = headings.map(normalizeHeading);
  const unitlessKeys = headings.map((heading) => normalizeHeading(stripUnit(heading)));
  const matches = new Map<string, number[]>();
  const assignedColumns = new Set<number>();
  const getChoice = (input: Input): ColumnChoices[string] =>
    Object.hasOwn(choices, input.name) ? choices[input.name] : undefined;
  const findFreeColumns = (headingKeys: string[], key: string): number[] =>
    headingKeys.flatMap((other, index) => (key && other === key && !assignedColumns.has(index) ? index : []));
  const assignColumns = (input: Input, columns: number[]): void => {
    if (columns.length) matches.set(input.name, columns);
  };
  const reserveMatchedColumns = (): void => {
    for (const columns of matches.values()) for (const column of columns) assignedColumns.add(column);
  };

  for (const input of inputs) {
    const choice = getChoice(input);
    if (typeof choice === 'string') assignColumns(input, findFreeColumns(keys, normalizeHeading(choice)));
    if (typeof choice === 'number' && choice >= 0 && choice < headings.length) assignColumns(input, [choice]);
  }
  const rules: ((input: Input) => number[])[] = [
    (input) => findFreeColumns(keys, normalizeHeading(input.name)),
    (input) => findFreeColumns(keys, normalizeHeading(input.label ?? '')),
    (input) => findFreeColumns(unitlessKeys, normalizeHeading(input.name)),
    (input) => findFreeColumns(unitlessKeys, normalizeHeading(stripUnit(input.label ?? ''))),
  ];
  for (const rule of rules) {
    reserveMatchedColumns();
    for (const input of inputs) {
      if (getChoice(input) !== undefined || matches.has(input.name)) continue;
      const columns = rule(input);
      assignColumns(input, columns);
      for (const column of columns) assignedColumns.add(column);
    }
  }
  return matches;
}

const getRowWidth = (row: TableRow): number => row.cells.findLastIndex(hasText) + 1;

/** Compares arrays of numbers lexicographically, in descending order. */
const compareRanks = (a: number[], b: number[]): number =>
  a.map((value, index) => (b[index] ?? 0) - value).find(Boolean) ?? 0;

function findBestHeader(
  table: Table,
  inputs: Input[],
  choices: ColumnChoices,
): { rowIndex: number; rank: number[] } | undefined {
  // A column chosen by its index says nothing about which row is the header.
  const headingChoices = Object.fromEntries(Object.entries(choices).filter(([, choice]) => typeof choice === 'string'));
  const [best] = table.rows
    .slice(0, MAX_HEADER_SEARCH_ROWS)
    .map((row, rowIndex) => {
      const headings = row.cells.map((cell) => cell.text);
      const matchCount = matchColumns(inputs, headings, headingChoices).size;
      return { at: rowIndex, rank: [matchCount, row.cells.filter(hasText).length], width: getRowWidth(row) };
    })
    .sort((a, b) => compareRanks(a.rank, b.rank));
  if (!best) return undefined;
  const malformedRowCount = table.rows
    .slice(best.at)
    .filter((row) => row.error || getRowWidth(row) > best.width).length;
  return { rowIndex: best.at, rank: [...best.rank, -malformedRowCount] };
}

/** Finds the table and the header row that name the most inputs. */
export function findTableLayout(tables: Table[], inputs: Input[], choices: ColumnChoices, sheet?: string): TableLayout {
  const candidates = sheet === undefined ? tables : tables.filter((table) => table.sheet === sheet);
  if (sheet !== undefined && !candidates.length)
    throw new UsageError(`The file has no sheet named "${sheet}".`, 'INVALID_TABLE');
  const [best] = candidates
    .flatMap((table) => {
      const header = findBestHeader(table, inputs, choices);
      return header ? { table, ...header } : [];
    })
    .sort((a, b) => compareRanks(a.rank, b.rank));
  const header = best?.table.rows[best.rowIndex];
  if (!best || !header)
    throw new UsageError('The file is empty. It needs a header row, then one row for each run.', 'INVALID_TABLE');
  assertTableDimensions(0, header.cells.length);
  const headings = header.cells.slice(0, getRowWidth(header)).map((cell) => cell.text.trim());
  return {
    sheet: best.table.sheet,
    headings,
    matches: matchColumns(inputs, headings, choices),
    body: best.table.rows.slice(best.rowIndex + 1),
  };
}

/** Returns the names of the sheets that tie for the most inputs matched by their header. */
export function findBestMatchingSheets(tables: Table[], inputs: Input[], choices: ColumnChoices): string[] {
  const scores = tables.map(
    (table) => (table.sheet && table.rows.length > 1 && findBestHeader(table, inputs, choices)?.rank[0]) || 0,
  );
  const topScore = Math.max(1, ...scores);
  return tables.flatMap((table, index) => (scores[index] === topScore ? (table.sheet ?? []) : []));
}
