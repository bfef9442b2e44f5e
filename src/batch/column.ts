import { isSecret, parseInputValue } from '../capability/inputs.ts';
import type { Input } from '../capability/schema.ts';
import type { ParseResult } from '../capability/values.ts';
import { unescapeFormula } from './report.ts';
import { type Cell, formatPlainNumber } from './table.ts';

/** How to parse ambiguous dates and numbers. If unset, it is inferred from the column, or the cell is rejected. */
export interface LocaleConventions {
  dateOrder?: 'day-first' | 'month-first';
  decimal?: 'point' | 'comma';
}

const NUMERIC_DATE = /^(\d{1,2})[-/. ](\d{1,2})[-/. ](\d{4})(?!\d)/;
/** One separator before exactly three digits: a thousands or a decimal separator, depending on the locale. */
const AMBIGUOUS_NUMBER = /^[^\d.,]*[1-9]\d{0,2}([.,])\d{3}[^\d.,]*$/;
const SPREADSHEET_ERROR = /^#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|#{3,})$/;
const EXPONENT = /^-?\d([.,]\d+)?E[+-]\d{2,3}$/i;
/** A spreadsheet rounds numbers from this size on when it writes them with an exponent. */
const MIN_ROUNDED_MAGNITUDE = 1e11;
const MAX_SCALAR_LENGTH = 100;
const CONTROL_CHARACTER = /(?![\t\n])\p{Cc}/u;

function detectDateOrder(text: string): LocaleConventions['dateOrder'] {
  const [, first = 0, second = 0] = NUMERIC_DATE.exec(text)?.map(Number) ?? [];
  if (first > 12 === second > 12) return undefined;
  return first > 12 ? 'day-first' : 'month-first';
}

function detectDecimalSeparator(text: string): LocaleConventions['decimal'] {
  const separators: string[] = text.match(/[.,](?=\d)/g) ?? [];
  const last = separators.at(-1);
  if (!last || AMBIGUOUS_NUMBER.test(text)) return undefined;
  const isRepeated = separators.indexOf(last) < separators.length - 1;
  return (last === ',') === isRepeated ? 'point' : 'comma';
}

/** Returns the convention that all unambiguous `texts` use, or undefined if they disagree. */
function inferConvention<Kind>(texts: string[], detect: (text: string) => Kind | undefined): Kind | undefined {
  const conventions = new Set(texts.map(detect).filter(Boolean));
  return conventions.size === 1 ? [...conventions][0] : undefined;
}

function disambiguateDate(text: string, order: LocaleConventions['dateOrder']): ParseResult {
  if (!order || detectDateOrder(text)) return { value: text };
  return { value: text.replace(NUMERIC_DATE, order === 'day-first' ? '$3-$2-$1' : '$3-$1-$2') };
}

function disambiguateNumber(text: string, decimal: LocaleConventions['decimal']): ParseResult {
  const separator = AMBIGUOUS_NUMBER.exec(text)?.[1];
  if (!separator) return { value: text };
  if (decimal) return { value: text.replace(separator, (separator === ',') === (decimal === 'comma') ? '.' : '') };
  const asInteger = text.replace(separator, '');
  const asDecimal = text.replace(separator, '.').replace(/\.\d{3}/, '$&0');
  return {
    error: `"${text}" could be ${asInteger} or ${asDecimal}, and the column does not settle it: write one of those`,
  };
}

/** Strips the `="…"` wrapper and the `'` prefix that exporters add to keep a cell as text. */
const unwrapCellText = (text: string): string => unescapeFormula(text.trim().replace(/^="([^"]*)"$/, '$1'));

/** Parses each of `cells` as a value of `input`. */
export function parseColumn(input: Input, cells: (Cell | undefined)[], conventions: LocaleConventions): ParseResult[] {
  if (isSecret(input)) return cells.map((cell) => parseInputValue({ ...input, required: true }, cell?.text ?? ''));
  const isScalar = ['number', 'date', 'boolean'].includes(input.type);
  const texts = cells.map((cell) => unwrapCellText(cell?.text ?? '').normalize(isScalar ? 'NFKC' : 'NFC'));
  const untypedTexts = texts.filter((text, index) => !cells[index]?.exact && text.length <= MAX_SCALAR_LENGTH);
  const order =
    input.type === 'date' ? (conventions.dateOrder ?? inferConvention(untypedTexts, detectDateOrder)) : undefined;
  const decimal =
    input.type === 'number'
      ? (conventions.decimal ?? inferConvention(untypedTexts, detectDecimalSeparator))
      : undefined;
  const validatedInput = input.type === 'file' ? { ...input, type: 'text' as const, required: true } : input;

  function normalizeCell(text: string, exact: string | undefined): ParseResult {
    if (isScalar && text.length > MAX_SCALAR_LENGTH) return { error: `it is too long for a ${input.type}` };
    if (SPREADSHEET_ERROR.test(text)) return { error: `the cell holds the spreadsheet error ${text}` };
    if (CONTROL_CHARACTER.test(text)) return { error: 'the cell holds an invisible control character: type it again' };
    const number = EXPONENT.test(text) ? Number(text.replace(',', '.')) : undefined;
    if (Math.abs(number ?? 0) >= MIN_ROUNDED_MAGNITUDE)
      return {
        error: `a spreadsheet shortened "${text}" and lost digits: format the column as text and enter it again`,
      };
    if (input.type === 'date') return exact ? { value: exact } : disambiguateDate(text, order);
    if (input.type !== 'number') return { value: text };
    if (exact || number !== undefined) return { value: exact ?? formatPlainNumber(number ?? 0) };
    return disambiguateNumber(text, decimal);
  }

  return texts.map((text, index) => {
    const normalized = normalizeCell(text, cells[index]?.exact);
    return 'error' in normalized ? normalized : parseInputValue(validatedInput, normalized.value);
  });
}
