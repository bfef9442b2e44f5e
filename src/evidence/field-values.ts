/** Compares the value of a request's field with an input's value. */
import { normalizeForMatching } from '../util/text-matching.ts';
import { showsValue } from '../util/value-matching.ts';
import { decodePercentEscapes } from './request-fields.ts';

const DECIMAL_NUMBER = /^[-+]?[\d.,' ]*\d[.,]\d{1,2}$/;
const ISO_DATE = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:)/;
const MAX_UTC_OFFSET_MS = 14 * 3_600_000;

/** Leaves the letters and digits, so that a mask, a slug or an escape makes no difference. */
const removeFormatting = (text: string): string =>
  decodePercentEscapes(text)
    .replace(/<\/?[a-z][^<>]*>|&(?:amp|lt|gt|quot|apos|nbsp|#39|#x27);/gi, '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** "12.50" and "1250" have the same digits and are different amounts. */
function isEqualUnformatted(actual: string, expected: string): boolean {
  if (DECIMAL_NUMBER.test(actual.trim()) || DECIMAL_NUMBER.test(expected.trim())) return false;
  const unformatted = removeFormatting(expected);
  return unformatted !== '' && removeFormatting(actual) === unformatted;
}

/** The days that `text` can mean. A timestamp may be the local midnight of the next or the previous day. */
function listDays(text: string): string[] {
  const day = ISO_DATE.exec(text)?.[0];
  if (!day) return [];
  const timestamp = day === text ? Number.NaN : Date.parse(text);
  if (Number.isNaN(timestamp)) return [day];
  const shift = (offsetMs: number): string => new Date(timestamp + offsetMs).toISOString().slice(0, 10);
  return [day, shift(MAX_UTC_OFFSET_MS), shift(-MAX_UTC_OFFSET_MS)];
}

/** True if the whole of `actual` means `expected`. Decides which fields of a recorded write are guarded. */
export function isSameValue(actual: string, expected: string): boolean {
  if (normalizeForMatching(actual) === normalizeForMatching(expected) || isEqualUnformatted(actual, expected))
    return true;
  if (ISO_DATE.test(actual))
    return !/\p{L}{3}.*\p{L}{3}|:/u.test(expected) && showsValue(expected, actual.slice(0, 10));
  const isNumber = (text: string): boolean => /^[-+]?\p{Sc}? ?\d[\d.,'’ ]*\p{Sc}?$/u.test(text.trim());
  return isNumber(actual) && isNumber(expected) && (showsValue(actual, expected) || showsValue(expected, actual));
}

/** A slug's spelling of "ü" or "&" is the site's own, so only the ASCII words around such characters are compared. */
function mayBeTransliterated(actual: string, expected: string): boolean {
  if (!/^(?=.*[a-z])[a-z\d_-]+$/.test(actual) || /^[\w .@-]*$/.test(expected)) return false;
  let index = 0;
  return (expected.toLowerCase().match(/[a-z\d]+/g) ?? []).every((word) => {
    const start = actual.indexOf(word, index);
    index = start + word.length;
    return start >= 0;
  });
}

const listIntegers = (text: string): string =>
  text
    .replace(/(?<!\d)0+(?=\d)/g, '')
    .replace(/\D+/g, ' ')
    .trim();

/** True unless `actual` is known to mean something other than `expected`. Decides whether a write is sent. */
export function mayHoldValue(actual: string, expected: string): boolean {
  if (isSameValue(actual, expected) || showsValue(actual, expected)) return true;
  // The page's encoding is not UTF-8.
  if (/\ufffd|&#\d+;|%[89a-f][\da-f]/i.test(actual) && /[^ -~]/.test(expected)) return true;
  if (listDays(actual).some((day) => showsValue(expected, day))) return true;
  if (/\p{L}/u.test(expected)) return mayBeTransliterated(actual, expected);
  const nationalNumber = expected.replace(/\D/g, '').replace(/^0+/, '');
  if (actual.startsWith('+') && nationalNumber.length > 5 && actual.replace(/\D/g, '').endsWith(nationalNumber))
    return true;
  return /\d[-/:.]\d+[-/:.]\d|\d:\d/.test(expected) && listIntegers(actual) === listIntegers(expected);
}
