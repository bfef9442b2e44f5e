import { UsageError } from '../capability/errors.ts';
import { isSecret } from '../capability/inputs.ts';
import type { Capability, Input } from '../capability/schema.ts';
import { TOTAL_LABEL_PATTERN } from '../lexicon/captions.ts';
import { type LocaleConventions, parseColumn } from './column.ts';
import {
  type ColumnChoices,
  findBestMatchingSheets,
  findTableLayout,
  normalizeHeading,
  type TableLayout,
} from './header.ts';
import { findStatusColumn, REPORT_COLUMNS } from './report.ts';
import { createRow } from './row-state.ts';
import type { BatchRow } from './rows.ts';
import { hasText, type Table, type TableRow } from './table.ts';

export interface PlanOptions extends LocaleConventions {
  /** Overrides matching by name. `null`: the input intentionally has no column. */
  columns?: ColumnChoices;
  /** The inputs that have one value for the whole batch. A column of the same name wins. */
  shared?: readonly string[];
  sheet?: string;
  /** Returns an error message if the file `name` from a cell cannot be used. */
  checkFile?(name: string): string | undefined;
}

export interface PlanProblem {
  /** The row's number in the spreadsheet. Absent for a problem of the whole table. */
  row?: number;
  input?: string;
  /** A complete sentence, including the location. */
  message: string;
}

export interface BatchPlan {
  sheet?: string;
  headings: string[];
  /** The index in `headings` of each input that has a column. */
  columns: Record<string, number>;
  /** Every row, for a preview. A cell with a problem keeps its text. */
  rows: BatchRow[];
  /** The secrets of each row, by its index. Never store these. */
  secrets: Record<string, string>[];
  /** The batch may run only if this is empty. */
  problems: PlanProblem[];
  /** What was left out or filled in. */
  notes: string[];
}

const MAX_REPORTED_PROBLEMS = 20;

const quoteList = (names: string[]): string => names.map((name) => `"${name}"`).join(', ');

function isTotalRow(row: TableRow, precedingRows: TableRow[]): boolean {
  const nonEmptyCells = row.cells.filter(hasText);
  if (!precedingRows.length || !TOTAL_LABEL_PATTERN.test(nonEmptyCells[0]?.text.trim() ?? '')) return false;
  return nonEmptyCells.slice(1).every((cell) => cell.exact || /^[^\p{L}]*$/u.test(cell.text));
}

/** Returns the body rows without repeated headers or a final total row. */
function getDataRows({ body, headings }: TableLayout, notes: string[]): TableRow[] {
  const keys = headings.map(normalizeHeading);
  const rows = body.filter((row) => {
    const repeatsHeader =
      keys.length > 1 && keys.every((key, index) => key === normalizeHeading(row.cells[index]?.text ?? ''));
    if (repeatsHeader) notes.push(`Row ${row.number} repeats the header and is left out.`);
    return !repeatsHeader;
  });
  const last = rows.at(-1);
  if (last && headings.length > 1 && isTotalRow(last, rows.slice(0, -1))) {
    notes.push(`Row ${last.number} is a total and is left out.`);
    rows.pop();
  }
  return rows;
}

function validateHeader(
  capability: Capability,
  layout: TableLayout,
  options: PlanOptions,
  notes: string[],
): PlanProblem[] {
  const { headings, matches } = layout;
  const { inputs, outputs } = capability;
  if (!inputs.length) return [{ message: 'This capability has no inputs, so every row would do the same.' }];
  if (!matches.size) {
    const names = quoteList(inputs.map((input) => input.name));
    return [{ message: `No column is named after an input. Add a header row with some of ${names}.` }];
  }
  const used = new Set([...matches.values()].flat());
  const unused = headings.filter((heading, index) => heading && !used.has(index));
  const reportHeadings = new Set([...REPORT_COLUMNS, ...outputs.map((output) => output.name)].map(normalizeHeading));
  const unknownHeadings = unused.filter((heading) => !reportHeadings.has(normalizeHeading(heading)));
  if (unused.length) notes.push(`Not used: ${quoteList(unused)}.`);

  function getInputError(input: Input): string | undefined {
    const { name } = input;
    const choice = options.columns && Object.hasOwn(options.columns, name) ? options.columns[name] : undefined;
    const columns = matches.get(name);
    if (columns)
      return columns.length > 1 ? `${columns.length} columns are named after "${name}". Keep one.` : undefined;
    if (choice !== undefined && choice !== null) return `There is no column "${choice}" for the input "${name}".`;
    if (options.shared?.includes(name) || input.oneTime || matches.has(input.prefixOf ?? '')) return undefined;
    if (input.default === undefined) return `The input "${name}" needs a column, or one value for all rows.`;
    // A misspelt heading must not send the recorded value in every row.
    if (unknownHeadings.length && choice !== null)
      return `The input "${name}" has no column, and no input takes ${quoteList(unknownHeadings)}. Match them, or give "${name}" one value for all rows.`;
    notes.push(`"${name}" has no column, so every row uses "${input.default}".`);
    return undefined;
  }

  return inputs.flatMap((input) => {
    const message = getInputError(input);
    return message ? { input: input.name, message } : [];
  });
}

function getRowShapeError(row: TableRow, { headings, matches, sheet }: TableLayout): string | undefined {
  if (row.error) return row.error;
  if (row.cells.slice(headings.length).some(hasText))
    return 'it has more cells than the header. Name every column, and put a value that holds the separator in quotes.';
  // A workbook does not store the empty cells at the end of a row, but text does.
  if (!sheet && [...matches.values()].flat().some((column) => column >= row.cells.length))
    return `it has ${row.cells.length} of the header's ${headings.length} cells. Complete it, or delete it if it is a note.`;
  return undefined;
}

/** A report is a valid batch table, so this rejects its finished rows to prevent an accidental second run. */
function validateReportStatuses(body: TableRow[], { headings }: TableLayout): PlanProblem[] {
  const column = findStatusColumn(headings);
  return body.flatMap(({ number, cells }) => {
    const status = cells[column]?.text.trim();
    if (status !== 'success' && status !== 'review') return [];
    const advice =
      status === 'review'
        ? 'Check its result in the app, and delete the row if it is done.'
        : 'Delete the row, or clear its status to run it again.';
    return { row: number, message: `Row ${number}: its status is "${status}", so it has run before. ${advice}` };
  });
}

/** Matches columns to inputs and validates every row. Throws only if there is no table at all. */
export function planBatch(capability: Capability, tables: Table[], options: PlanOptions = {}): BatchPlan {
  const { columns: choices = {}, sheet } = options;
  const layout = findTableLayout(tables, capability.inputs, choices, sheet);
  const notes: string[] = [];
  const problems = validateHeader(capability, layout, options, notes);
  const matchingSheets = sheet === undefined ? findBestMatchingSheets(tables, capability.inputs, choices) : [];
  if (matchingSheets.length > 1)
    problems.push({ message: `The sheets ${quoteList(matchingSheets)} all have these columns. Choose one.` });
  const body = getDataRows(layout, notes);
  if (!body.length && layout.matches.size) problems.push({ message: 'There is no row below the header.' });

  for (const problem of validateReportStatuses(body, layout)) problems.push(problem);

  const rows = body.map(({ number }) => createRow(number, {}));
  const secrets = body.map((): Record<string, string> => ({}));
  const shapeErrors = body.map((row) => (layout.matches.size ? getRowShapeError(row, layout) : undefined));
  body.forEach(({ number }, index) => {
    if (shapeErrors[index]) problems.push({ row: number, message: `Row ${number}: ${shapeErrors[index]}` });
  });

  const columns: Record<string, number> = {};
  for (const input of capability.inputs) {
    const column = layout.matches.get(input.name)?.[0];
    if (column === undefined) continue;
    columns[input.name] = column;
    const cells = body.map((row) => row.cells[column]);
    const emptyCount = cells.filter((cell) => !hasText(cell)).length;
    if (emptyCount && input.default && input.type !== 'boolean')
      notes.push(`"${input.name}" is empty in ${emptyCount} of ${body.length} rows, which leave its field empty.`);
    parseColumn(input, cells, options).forEach((result, index) => {
      const { number, inputs } = rows[index] as BatchRow;
      const values = isSecret(input) ? (secrets[index] as Record<string, string>) : inputs;
      // A malformed row may hold a secret in any of its cells.
      if (shapeErrors[index]) return;
      const value = 'value' in result ? result.value : (cells[index]?.text ?? '');
      values[input.name] = value;
      const error = 'error' in result ? result.error : input.type === 'file' && options.checkFile?.(value);
      if (error)
        problems.push({
          row: number,
          input: input.name,
          message: `Row ${number}, "${layout.headings[column]}": ${error}.`,
        });
    });
  }
  problems.sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
  return { sheet: layout.sheet, headings: layout.headings, columns, rows, secrets, problems, notes };
}

/** A table that cannot be run. `problems` has every problem, also those that the message omits. */
export class BatchPlanError extends UsageError {
  readonly problems: PlanProblem[];

  constructor(message: string, problems: PlanProblem[]) {
    super(message, 'INVALID_TABLE');
    this.problems = problems;
  }
}

/** Throws one error that lists the plan's problems, if it has any. */
export function assertRunnable({ problems }: BatchPlan): void {
  if (!problems.length) return;
  const overflowLines =
    problems.length > MAX_REPORTED_PROBLEMS ? [`And ${problems.length - MAX_REPORTED_PROBLEMS} more.`] : [];
  const lines = problems.slice(0, MAX_REPORTED_PROBLEMS).map((problem) => problem.message);
  throw new BatchPlanError(['No row was run.', ...lines, ...overflowLines].join('\n'), problems);
}
