import Papa from 'papaparse';
import { UsageError } from '../capability/errors.ts';
import { decodeUtf8 } from '../formats/decode.ts';
import { assertTableByteLimit, assertTableDimensions, TABLE_LIMITS, type Table } from './table.ts';

const ENCODING_ADVICE = 'Save it as "CSV UTF-8" or as an Excel workbook.';

const MAX_SHEET_ROW_COUNT = 2 ** 20;

const SEPARATORS = [',', '\t', ';', '|'];

/** The magic numbers of a zip (.xlsx, .ods) and a compound file (.xls). */
const WORKBOOK_SIGNATURES = [
  [0x50, 0x4b, 0x03, 0x04],
  [0xd0, 0xcf, 0x11, 0xe0],
];

/** Counts before parsing, so that a file far past the limits costs no memory. */
function assertDelimiterCounts(text: string): void {
  const exceedsLimit = (delimiter: string, limit: number): boolean => {
    let index = -1;
    for (let count = 0; count <= limit; count++) {
      index = text.indexOf(delimiter, index + 1);
      if (index < 0) return false;
    }
    return true;
  };
  // A sheet saved whole may end in a million empty rows.
  if (
    exceedsLimit('\n', MAX_SHEET_ROW_COUNT) ||
    SEPARATORS.some((separator) => exceedsLimit(separator, TABLE_LIMITS.cells))
  )
    throw new UsageError(
      `A batch has at most ${TABLE_LIMITS.rows} rows and ${TABLE_LIMITS.cells} cells. Split the file.`,
      'INVALID_TABLE',
    );
}

function parseDelimitedText(text: string, delimiter: string): Table {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const misquotedRows = new Set(errors.map((error) => error.row));
  const rows = data.flatMap((cells, index) =>
    cells.some((cell) => cell.trim())
      ? {
          number: index + 1,
          cells: cells.slice(0, TABLE_LIMITS.columns + 1).map((cell) => ({ text: cell })),
          ...(misquotedRows.has(index) && {
            error: 'a quotation mark is not closed, or text follows a closing one.',
          }),
        }
      : [],
  );
  assertTableDimensions(rows.length, 0);
  return { rows };
}

/**
 * Reads a file's bytes, or pasted cells. A workbook gives a table for each sheet, and text gives one for each
 * separator that it may use. `planBatch` takes the one whose header names the inputs.
 */
export async function readTables(source: Uint8Array | string): Promise<Table[]> {
  assertTableByteLimit(source.length);
  if (
    typeof source !== 'string' &&
    WORKBOOK_SIGNATURES.some((signature) => signature.every((byte, index) => source[index] === byte))
  ) {
    const { readWorkbook } = await import('./workbook.ts');
    return readWorkbook(source);
  }
  const text = (typeof source === 'string' ? source : decodeUtf8(source, ENCODING_ADVICE)).replace(/\r\n?/g, '\n');
  assertDelimiterCounts(text);
  // Splitting by a separator that the text lacks gives the single-column table.
  const absentSeparator = SEPARATORS.find((separator) => !text.includes(separator));
  return SEPARATORS.filter((separator) => separator === absentSeparator || text.includes(separator)).map((separator) =>
    parseDelimitedText(text, separator),
  );
}
