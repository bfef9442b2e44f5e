/** Parses user-entered numbers, dates and booleans. Ambiguous text is rejected, never guessed. */
import { FALSE_PATTERN, TRUE_PATTERN } from '../lexicon/booleans.ts';
import { MONTH_NAMES } from '../lexicon/time-words.ts';

export type ParseResult = { value: string } | { error: string };

export function parseBoolean(text: string): ParseResult {
  if (TRUE_PATTERN.test(text)) return { value: 'true' };
  return FALSE_PATTERN.test(text) ? { value: 'false' } : { error: `"${text}" is neither yes nor no` };
}

/** Normalizes `text` to digits with a decimal point. Preserves leading and trailing zeros. */
export function parseNumber(text: string): ParseResult {
  const normalized = text
    .replace(/\p{Sc}/gu, '')
    .trim()
    .replace(/^\(\s*(.*?)\s*\)$/, '-$1')
    .replace(/^(.*\d)-$/, '-$1')
    .replace(/^[−–]/, '-')
    .replace(/^\+/, '')
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '');
  if (/^-?(\d+\.?\d*|\.\d+)$/.test(normalized)) return { value: normalized.replace(/\.$/, '') };
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(normalized)) {
    return {
      error: `"${text}" could be ${normalized.replace(',', '')} or ${normalized.replace(',', '.')}: write one of those`,
    };
  }
  if (/^-?\d+,\d+$/.test(normalized)) return { value: normalized.replace(',', '.') };
  if (/^-?\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(normalized)) return { value: normalized.replaceAll(',', '') };
  if (/^-?\d{1,3}(\.\d{3})+(,\d+)?$/.test(normalized))
    return { value: normalized.replaceAll('.', '').replace(',', '.') };
  return { error: `"${text}" is not a number` };
}

function buildIsoDate(text: string, year: number, month: number, day: number): ParseResult {
  const date = new Date(Date.UTC(year, month - 1, day));
  const isValid = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isValid ? { value: date.toISOString().slice(0, 10) } : { error: `"${text}" is not a day in the calendar` };
}

/** Normalizes `text` to an ISO 8601 date. */
export function parseDate(text: string): ParseResult {
  const normalized = text.replace(/[T ]0?0:00(:00(\.0+)?)?Z?$/, '');
  const [, first = '', second = '', third = ''] = /^(\d{1,4})[-/. ](\d{1,2})[-/. ](\d{1,4})$/.exec(normalized) ?? [];
  if (first.length === 4) return buildIsoDate(text, +first, +second, +third);
  if (third.length === 4) {
    if (+first > 12 || +first === +second) return buildIsoDate(text, +third, +second, +first);
    if (+second > 12) return buildIsoDate(text, +third, +first, +second);
    return { error: `"${text}" could be day first or month first: write it as year-month-day` };
  }
  const words = normalized.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = MONTH_NAMES.findIndex((name) => words.some((word) => name.startsWith(word)));
  const [day, year, ...rest] = (normalized.match(/\d+/g) ?? []).sort((x, y) => x.length - y.length);
  if (month >= 0 && day && year?.length === 4 && !rest.length) return buildIsoDate(text, +year, month + 1, +day);
  return { error: `"${text}" is not a date with a four-digit year: write it as year-month-day` };
}
