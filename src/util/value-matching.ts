/** Finds a value in a page's text by meaning: 30 in "$30.00", 2027-03-04 in "4 Mar 2027", 5550100 in "555-0100". */
import { type DateToken, inferDateNotation, isSameDate, parseDateValue, scanDates } from './dates.ts';
import { foldText, getUnanimous, type Notation, type Span } from './notation.ts';
import {
  inferNumberNotation,
  isRoundedNumber,
  isSameNumber,
  listEqualNumberNotations,
  type NumberToken,
  parseNumericValue,
  scanNumbers,
} from './numbers.ts';
import { findWordOccurrences, normalizeForMatching, splitWords, UNSPACED_SCRIPTS } from './text-matching.ts';

/** A number or a date that equals a value, in any spelling. A number's span excludes its sign and currency. */
export interface ValueSpan extends Span {
  /** The number has the opposite sign, as a debit in a ledger has. */
  isNegated: boolean;
  /** What this spelling tells about the page's notation. */
  notation: Notation;
}

/** One occurrence of a value, with the normalized text on both sides. */
export interface ValueOccurrence {
  before: string;
  after: string;
  /** The page spells the value differently. */
  isReformatted: boolean;
  isNegated: boolean;
  /** The value's digits are only part of a number, date or time: 120 in "120.50". */
  isPartial: boolean;
}

const DIGIT_GROUPS = /(?<![\p{L}\d]|\d[.,])\d(?:[\d ().\-/]*\d)?(?![\p{L}\d]|,\d)/gu;
const MIN_GROUPED_DIGIT_COUNT = 6;
/** Pages cut long values, so only this many of the first words are compared. */
const MAX_COMPARED_WORD_COUNT = 8;
const MIN_TRUNCATED_LENGTH = 8;
const SPACED_LETTER = new RegExp(`(?![${UNSPACED_SCRIPTS}\\p{sc=Hangul}])\\p{L}`, 'u');
/** `#` stands for the number that is tested. */
const IN_TIME_OR_DATE = /\d:#|#:\d|#[-/]\d+[-/]\d|\d[-/]#[-/]\d|\d[-/]\d+[-/]#/;
/** Separates the numbers of two cells or lines, which a space would join into one. */
const BREAK_BETWEEN_DIGITS = /(?<=\d)\s*[\t\n]\s*(?=\d)/g;
const ISO_DATE_OR_NUMBER = /\d{4}-\d\d-\d\d|\d+(?:[.,]\d+)*/g;

/** False for the digits of a code ("A30"), a time or a date. Only an amount may touch a word: "USD30.00". */
function isStandalone(text: string, { start, end, digits }: NumberToken): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 5), start), text.slice(end, end + 5)];
  if (digits.length < 3 && IN_TIME_OR_DATE.test(`${before}#${after}`)) return false;
  return /[.,]\d\d$/.test(digits) || !SPACED_LETTER.test(before.slice(-1) + after.charAt(0));
}

function findDateSpans(text: string, date: DateToken, notation?: Notation): ValueSpan[] {
  const tokens = scanDates(text);
  const pageNotation = notation && notation !== 'unknown' ? notation : (inferDateNotation(tokens) ?? notation);
  return tokens
    .filter((token) => isSameDate(token, date, pageNotation))
    .map((token) => {
      const orders = (['dayFirst', 'monthFirst'] as const).filter((order) => isSameDate(token, date, order));
      const order = getUnanimous(orders) ?? inferDateNotation([token]) ?? inferDateNotation([date]) ?? pageNotation;
      return { start: token.start, end: token.end, isNegated: false, notation: order ?? 'unknown' };
    });
}

function findNumberSpans(text: string, value: string, notation?: Notation): ValueSpan[] {
  const number = parseNumericValue(value);
  if (!number) return [];
  const tokens = scanNumbers(text).filter((token) => isStandalone(text, token));
  const pageNotation = notation && notation !== 'unknown' ? notation : inferNumberNotation(tokens);
  return tokens
    .filter(({ digits }) => isSameNumber(digits, number.digits, pageNotation))
    .map(({ start, end, digits, sign }) => ({
      start,
      end,
      isNegated: sign === (number.isNegative ? 'positive' : 'negative'),
      notation: getUnanimous(listEqualNumberNotations(digits, number.digits)) ?? pageNotation ?? 'unknown',
    }));
}

/** True if `value` is a number or a date, which a page may spell differently. */
export const isFormattable = (value: string): boolean => Boolean(parseNumericValue(value) ?? parseDateValue(value));

/**
 * The numbers or dates in `text` that equal `value`. `notation` is the page's, from the recording; without it, the other
 * numbers or dates in `text` decide. If those do not, "03/04/2027" is both days, or neither if `notation` is `unknown`.
 */
export function findValueSpans(text: string, value: string, notation?: Notation): ValueSpan[] {
  if (!/\p{Nd}/u.test(value) || !/\p{Nd}/u.test(text)) return [];
  const date = parseDateValue(value);
  return date ? findDateSpans(foldText(text), date, notation) : findNumberSpans(foldText(text), value, notation);
}

/** Each occurrence of `value` in `text`, as whole words or as an equal number or date. */
export function findValueOccurrences(text: string, value: string, notation?: Notation): ValueOccurrence[] {
  const literals = findWordOccurrences(text, value);
  const flags = { isReformatted: false, isNegated: false, isPartial: false };
  if (!/\p{Nd}/u.test(value)) return literals.map((literal) => ({ ...literal, ...flags }));
  const [haystack, needle] = [normalizeForMatching(text), normalizeForMatching(value)];
  const spans = findValueSpans(normalizeForMatching(text.replace(BREAK_BETWEEN_DIGITS, '|')), needle, notation);
  const equalOccurrences = spans.map(({ start, end, isNegated }) => ({
    ...flags,
    before: haystack.slice(0, start),
    after: haystack.slice(end),
    isReformatted: haystack.slice(start, end) !== needle,
    isNegated,
  }));
  const isNumeric = parseNumericValue(needle) !== undefined;
  const otherOccurrences = literals
    .filter(
      ({ before }) => !spans.some(({ start, end }) => start < before.length + needle.length && before.length < end),
    )
    .map((literal) => {
      const isCut =
        (/^\d/.test(needle) && /\d[.,]$/.test(literal.before)) || (/\d$/.test(needle) && /^[.,]\d/.test(literal.after));
      return { ...literal, ...flags, isPartial: isNumeric || isCut };
    });
  return [...equalOccurrences, ...otherOccurrences].sort((a, b) => a.before.length - b.before.length);
}

/** Replaces each number or date in `text` that equals `value` with `value`'s own spelling. Keeps the page's signs. */
export function respellValue(text: string, value: string, notation?: Notation): string {
  const spelling = parseNumericValue(value)?.digits ?? value;
  return findValueSpans(text, value, notation).reduceRight(
    (rest, { start, end }) => rest.slice(0, start) + spelling + rest.slice(end),
    text,
  );
}

const isExact = ({ isNegated, isPartial }: ValueOccurrence): boolean => !isNegated && !isPartial;

/** True if `text` contains `phrase` as whole words, with its numbers and ISO dates in any spelling. */
export function containsPhrase(text: string, phrase: string): boolean {
  if (findValueOccurrences(text, phrase).some(isExact)) return true;
  if (isFormattable(phrase)) return false;
  const values = phrase.match(ISO_DATE_OR_NUMBER) ?? [];
  const respelled = values.reduce((rest, value) => respellValue(rest, value), text);
  return respelled !== text && findValueOccurrences(respelled, phrase).some(isExact);
}

function findRoundedNumber(text: string, value: string): number {
  const number = parseNumericValue(value);
  if (!number?.digits.includes('.')) return -1;
  const isRounded = ({ digits, sign }: NumberToken): boolean =>
    (sign === 'negative') === number.isNegative && isRoundedNumber(digits, number.digits);
  return scanNumbers(foldText(text)).find(isRounded)?.start ?? -1;
}

/** Finds a phone or account number with other separators. A token that reads as an amount or a date is none. */
function findGroupedDigits(text: string, value: string): number {
  const digits = value.replace(/\D/g, '');
  const isQuantity = (token: string): boolean => /^-|^[\d ]+\.\d+$/.test(token) || parseDateValue(token) !== undefined;
  if (digits.length < MIN_GROUPED_DIGIT_COUNT || /[\p{L},]/u.test(value) || isQuantity(value)) return -1;
  const isEqual = ({ 0: token, index }: RegExpExecArray): boolean =>
    token.replace(/\D/g, '') === digits && !isQuantity(token) && !/-\p{Sc}?$|−\p{Sc}?$/u.test(text.slice(0, index));
  return text.matchAll(DIGIT_GROUPS).find(isEqual)?.index ?? -1;
}

/** Ignores the punctuation between words, and accepts a value that ends in an ellipsis. */
function findWords(text: string, value: string): number {
  const words = splitWords(value).slice(0, MAX_COMPARED_WORD_COUNT);
  const [firstWord] = words;
  if (!firstWord || !text.includes(firstWord.slice(0, MIN_TRUNCATED_LENGTH))) return -1;
  const start = text.indexOf(firstWord.slice(0, MIN_TRUNCATED_LENGTH));
  const shown = /^(.*?) ?(?:…|\.\.\.)/.exec(text.slice(start))?.[1] ?? '';
  if (shown.length >= MIN_TRUNCATED_LENGTH && value.startsWith(shown)) return start;
  return words.length > 1 && ` ${splitWords(text).join(' ')} `.includes(` ${words.join(' ')} `) ? start : -1;
}

/** True if the match is part of a longer address: "ann" in "jo.ann@example.test". */
const isInsideAddress = ({ before, after }: ValueOccurrence): boolean =>
  /[\p{L}\p{N}][._]$/u.test(before) || /^[_@][\p{L}\p{N}]/u.test(after);

/**
 * The normalized text that precedes the first occurrence of `value` in `text`. Undefined if there is none. Unlike
 * `findValueOccurrences`, it accepts a value that the page has rounded, regrouped or truncated.
 */
export function findTextBeforeValue(text: string, value: string): string | undefined {
  const [haystack, needle] = [normalizeForMatching(text), normalizeForMatching(value)];
  if (!needle) return;
  const occurrences = haystack.includes(needle) || /\p{Nd}/u.test(needle) ? findValueOccurrences(text, needle) : [];
  const exact = occurrences.find(
    (occurrence) => isExact(occurrence) && (isFormattable(needle) || !isInsideAddress(occurrence)),
  );
  if (exact) return exact.before;
  if (occurrences.some(({ isNegated, isPartial }) => isNegated || isPartial)) return;
  const index = /\p{L}/u.test(needle)
    ? findWords(haystack, needle)
    : Math.max(findRoundedNumber(haystack, needle), findGroupedDigits(haystack, needle));
  return index < 0 ? undefined : haystack.slice(0, index);
}

export const showsValue = (text: string, value: string): boolean => findTextBeforeValue(text, value) !== undefined;
