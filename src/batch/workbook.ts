import { type CellObject, read, SSF, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { unzipSync } from 'fflate';
import { getErrorMessage, UsageError } from '../capability/errors.ts';
import {
  assertTableDimensions,
  type Cell,
  formatPlainNumber,
  hasText,
  TABLE_LIMITS,
  type Table,
  type TableRow,
} from './table.ts';

/** Excel displays these built-in formats in the user's locale, whose day and month order the file does not store. */
const LOCALE_DATE_FORMATS = new Set(['m/d/yy', 'm/d/yy h:mm']);

const padTwoDigits = (part: number): string => String(part).padStart(2, '0');

function parseDateCell(serial: number, displayText: string, format: string, date1904: boolean): Cell {
  const parts = SSF.parse_date_code(serial, { date1904 });
  const pattern = format.replace(/\[[^\]]*\]|"[^"]*"/g, '');
  if (!parts || !/[dy]/i.test(pattern)) return { text: displayText };
  const time = /h/i.test(pattern) && (parts.H || parts.M) ? `T${padTwoDigits(parts.H)}:${padTwoDigits(parts.M)}` : '';
  const exact = `${parts.y}-${padTwoDigits(parts.m)}-${padTwoDigits(parts.d)}${time}`;
  return { text: LOCALE_DATE_FORMATS.has(format) ? exact : displayText, exact };
}

function parseNumberCell(value: number, displayText: string): Cell {
  if (displayText.includes('%')) return { text: displayText };
  // A spreadsheet keeps 15 significant digits, so a longer id has already lost its last digits.
  if (Math.abs(value) >= 1e15) return { text: value.toExponential(5).toUpperCase() };
  const exact = formatPlainNumber(value);
  // Padding (01234, 25.00, 555-0100) is part of the text. Rounding, grouping and currency signs are not.
  const isPadded = /^-?\d+(\.\d+)?$/.test(displayText) && Number(displayText) === Number(exact);
  const isDigitPattern = /^[\d\s()+-]+$/.test(displayText) && Number(displayText.replace(/\D/g, '')) === value;
  return { text: isPadded || isDigitPattern ? displayText : exact, exact };
}

function parseCell(cell: CellObject | undefined, date1904: boolean): Cell {
  if (!cell) return { text: '' };
  const displayText = (cell.w ?? String(cell.v ?? '')).trim();
  if (cell.t === 's') return { text: String(cell.v ?? '').replace(/\r\n?/g, '\n') };
  if (cell.t !== 'n' || typeof cell.v !== 'number') return { text: displayText };
  const format = String(cell.z ?? '');
  return SSF.is_date(format)
    ? parseDateCell(cell.v, displayText, format, date1904)
    : parseNumberCell(cell.v, displayText);
}

function readSheetRows(sheet: WorkSheet, date1904: boolean): TableRow[] {
  const data: (CellObject | undefined)[][] = sheet['!data'] ?? [];
  const rows: TableRow[] = [];
  data.forEach((sourceCells, index) => {
    const width = sourceCells.findLastIndex((cell) => cell?.v !== undefined || cell?.f) + 1;
    assertTableDimensions(rows.length, width);
    const row: TableRow = {
      number: index + 1,
      cells: Array.from(sourceCells.slice(0, width), (cell) => parseCell(cell, date1904)),
    };
    if (sheet['!rows']?.[index]?.hidden)
      row.error = 'it is hidden or filtered out. Show it or delete it, or paste just the rows that you want.';
    if (sourceCells.some((cell) => cell?.f && (cell.t === 'z' || cell.v === undefined)))
      row.error = 'a formula has no saved result. Open the file in a spreadsheet and save it again.';
    if (row.cells.some(hasText)) rows.push(row);
  });
  // A cell merged down several rows shows its value beside each of them.
  const rowsByNumber = new Map(rows.map((row) => [row.number, row]));
  for (const { s: start, e: end } of sheet['!merges'] ?? []) {
    const cell = rowsByNumber.get(start.r + 1)?.cells[start.c];
    for (let index = start.r + 1; cell && index <= Math.min(end.r, data.length); index++) {
      const row = rowsByNumber.get(index + 1);
      if (!row) continue;
      while (row.cells.length < start.c) row.cells.push({ text: '' });
      row.cells[start.c] = cell;
    }
  }
  return rows;
}

/** Guards against zip bombs: sums the sizes in the zip's directory before anything is extracted. */
function assertUnpackedSize(bytes: Uint8Array): void {
  let size = 0;
  unzipSync(bytes, {
    filter({ originalSize }) {
      size += originalSize;
      return false;
    },
  });
  if (size > TABLE_LIMITS.unpackedBytes)
    throw new Error(`it unpacks to more than ${TABLE_LIMITS.unpackedBytes / 1e6} MB`);
}

/** Reads the visible sheets of an .xlsx, .xls or .ods file. */
export function readWorkbook(bytes: Uint8Array): Table[] {
  let workbook: WorkBook;
  try {
    if (bytes[0] === 0x50) assertUnpackedSize(bytes);
    workbook = read(bytes, { dense: true, cellNF: true, cellStyles: true, cellHTML: false });
  } catch (error) {
    throw new UsageError(
      `The workbook cannot be read (${getErrorMessage(error)}). Save it again, or as CSV.`,
      'INVALID_TABLE',
    );
  }
  const date1904 = Boolean(workbook.Workbook?.WBProps?.date1904);
  return workbook.SheetNames.flatMap((name, index) => {
    const sheet = workbook.Sheets[name];
    return sheet && !workbook.Workbook?.Sheets?.[index]?.Hidden
      ? { sheet: name, rows: readSheetRows(sheet, date1904) }
      : [];
  });
}
