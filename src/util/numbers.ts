/** Recognises numbers in a page's text. They are compared as digit strings, so long identifiers stay exact. */
import { foldText, getUnanimous, type Notation, type Span } from './notation.ts';

/** An unsigned number in running text, with its group and decimal separators. */
export const NUMBER = /\d{1,3}(?: \d{3})+(?!\d)(?:[.,]\d+)*|\d+(?:[.,'’]\d+)*/g;

export interface NumberToken extends Span {
  digits: string;
  /** `unknown`: in parentheses, which mean a negative amount in a ledger and nothing in a sentence. */
  sign: 'positive' | 'negative' | 'unknown';
}

type DecimalNotation = Extract<Notation, 'decimalPoint' | 'decimalComma'>;

const DECIMAL_NOTATIONS: DecimalNotation[] = ['decimalPoint', 'decimalComma'];
/** Groups have three digits, or two in India. */
const NUMBER_FORMATS: Record<DecimalNotation, RegExp> = {
  decimalPoint: /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  decimalComma: /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/,
};
/** A hyphen after a letter or a digit joins two words, and one before a space is a dash. */
const MINUS_BEFORE =
  /(?:(?<![\p{L}\d-])[-–]\p{Cf}*(?:(?:[a-z]{0,2}\p{Sc}|[a-z]{3} ) ?)?|(?:\p{Sc}|\b(?:chf|eur|usd|gbp)) ?-)$/u;
const NUMERIC_VALUE = /^([-+]?) ?\p{Sc}? ?(-?)(\d(?:[\d.,' ]*\d)?) ?\p{Sc}?$/u;

/** `digits` with no groups and no trailing zeros, and a point. Undefined if `notation` does not allow `digits`. */
function toCanonicalNumber(digits: string, notation: DecimalNotation): string | undefined {
  const [, whole, fraction = ''] = NUMBER_FORMATS[notation].exec(digits) ?? [];
  return whole && `${whole.replace(/\D/g, '')}.${fraction}`.replace(/\.?0*$/, '');
}

function getSign(text: string, { start, end }: Span): NumberToken['sign'] {
  const [before, after] = [text.slice(Math.max(0, start - 8), start), text.slice(end, end + 5)];
  const hasDecimals = /[.,]\d\d$/.test(text.slice(start, end));
  if (MINUS_BEFORE.test(before) || (hasDecimals && /^-(?: |$)/.test(after))) return 'negative';
  return hasDecimals && /\(\p{Sc}? ?$/u.test(before) && /^ ?\p{Sc}?\)/u.test(after) ? 'unknown' : 'positive';
}

/** The numbers in `text`, which is the result of `foldText`. */
export function scanNumbers(text: string): NumberToken[] {
  return Array.from(text.matchAll(NUMBER), ({ 0: digits, index: start }) => {
    const span = { start, end: start + digits.length };
    return { ...span, digits, sign: getSign(text, span) };
  });
}

/** Undefined unless `value` is one number, with at most a sign and a currency symbol. "007" is a code, not a number. */
export function parseNumericValue(value: string): { digits: string; isNegative: boolean } | undefined {
  const [, sign, innerSign, digits = ''] = NUMERIC_VALUE.exec(foldText(value).trim()) ?? [];
  const isNumber = DECIMAL_NOTATIONS.some((notation) => toCanonicalNumber(digits, notation));
  return isNumber ? { digits, isNegative: sign === '-' || innerSign === '-' } : undefined;
}

/**
 * The notations in which the unsigned numbers `shown` and `value` are equal. `value` is written as the page writes
 * numbers, or with a decimal point as in a number field, or in the only notation that allows it.
 */
export function listEqualNumberNotations(shown: string, value: string): Notation[] {
  const [withPoint, withComma] = DECIMAL_NOTATIONS.map((notation) => toCanonicalNumber(value, notation));
  const meanings = {
    decimalPoint: [withPoint ?? withComma],
    decimalComma: [withComma, value.includes(',') && withComma ? undefined : withPoint],
  };
  return DECIMAL_NOTATIONS.filter((notation) => {
    const canonical = toCanonicalNumber(shown, notation);
    return canonical !== undefined && meanings[notation].includes(canonical);
  });
}

/** The notation that the amounts among `tokens` agree on. */
export function inferNumberNotation(tokens: NumberToken[]): Notation | undefined {
  const amounts = tokens.filter(({ digits }) => /[.,]\d\d$/.test(digits));
  return getUnanimous(
    amounts.flatMap(({ digits }) => DECIMAL_NOTATIONS.filter((notation) => toCanonicalNumber(digits, notation))),
  );
}

/** Whether `shown` is `value` as a page may group and pad it: "1,250.00" or "1.250" for 1250. Both are unsigned. */
export function isSameNumber(shown: string, value: string, notation?: Notation): boolean {
  const notations = listEqualNumberNotations(shown, value);
  const isAmbiguous = DECIMAL_NOTATIONS.every((candidate) => toCanonicalNumber(shown, candidate));
  if (!isAmbiguous || !/[.,]/.test(shown)) return notations.length > 0;
  if (notation === 'decimalPoint' || notation === 'decimalComma') return notations.includes(notation);
  // "1,250" is far more often 1250 than 1.25.
  return notations.length > 0 && (!shown.includes(',') || value.includes(',') || notations.includes('decimalPoint'));
}

/** Whether `shown` is `value` rounded to two or more decimals. */
export function isRoundedNumber(shown: string, value: string): boolean {
  const exact = toCanonicalNumber(value, 'decimalPoint');
  const decimalCount = /[.,](\d{2,})$/.exec(shown)?.[1]?.length;
  if (!exact || !decimalCount || (exact.split('.')[1]?.length ?? 0) <= decimalCount) return false;
  const rounded = new Intl.NumberFormat('en', {
    maximumFractionDigits: Math.min(decimalCount, 20),
    useGrouping: false,
  });
  return isSameNumber(shown, rounded.format(exact as `${number}`));
}
