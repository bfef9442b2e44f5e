import { UsageError } from '../capability/errors.ts';

export const TABLE_LIMITS = {
  bytes: 20_000_000,
  unpackedBytes: 50_000_000,
  cells: 2_000_000,
  rows: 100_000,
  columns: 1000,
} as const;

export interface Cell {
  text: string;
  /** Only for typed workbook cells: the underlying number or ISO date. */
  exact?: string;
}

export interface TableRow {
  /** As a spreadsheet numbers it, from 1. */
  number: number;
  cells: Cell[];
  /** The reason why this row is invalid. */
  error?: string;
}

/** The non-empty rows of one sheet, or of a text split by one separator. */
export interface Table {
  sheet?: string;
  rows: TableRow[];
}

export const hasText = (cell: Cell | undefined): boolean => Boolean(cell?.text.trim());

/** Formats `value` with no exponent or grouping, to the 15 significant digits that a spreadsheet keeps. */
export const formatPlainNumber = (value: number): string =>
  value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 15 });

export function assertTableByteLimit(byteCount: number): void {
  if (byteCount > TABLE_LIMITS.bytes)
    throw new UsageError(`A batch file is at most ${TABLE_LIMITS.bytes / 1e6} MB. Split the file.`, 'INVALID_TABLE');
}

export function assertTableDimensions(rowCount: number, columnCount: number): void {
  if (rowCount > TABLE_LIMITS.rows)
    throw new UsageError(`A batch has at most ${TABLE_LIMITS.rows} rows. Split the file.`, 'INVALID_TABLE');
  if (columnCount > TABLE_LIMITS.columns)
    throw new UsageError(`A batch has at most ${TABLE_LIMITS.columns} columns.`, 'INVALID_TABLE');
}
