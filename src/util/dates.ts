/** Recognises dates in a page's text. After changing the languages below, run `npm run calendar`. */
import { MONTH_NAMES, WEEKDAY_NAMES } from './calendar-names.ts';
import { foldText, getUnanimous, type Notation, type Span } from './notation.ts';

export const CALENDAR_LOCALES =
  'en en-GB de fr es ca it pt nl sv da nb fi et lv lt pl cs sk hu ro hr sl sr bg ru uk el tr id ms vi he ar hi bn th'.split(
    ' ',
  );
const BUDDHIST_YEAR_OFFSET = 543;

/** One meaning of a written date. `notation` is absent if the text allows no other order of day and month. */
interface DateReading {
  /** As written: two or four digits, or none. */
  year?: string;
  month: number;
  day: number;
  notation?: Notation;
}

export interface DateToken extends Span {
  readings: DateReading[];
}

interface Calendar {
  /** The numbers (1 to 12) that each month name has in some language. */
  months: Map<string, Set<number>>;
  /** The first word of each month name. */
  monthWords: Set<string>;
  weekdays: Set<string>;
}

const NUMERIC_DATE =
  /(?<!\d[-/.]?)(\d{4}|\d\d?)\p{Cf}?([-/.]) ?(\d\d?)\p{Cf}?\2 ?(\d{4}|\d\d?)(?![-/.]?\d)|(?<!\d)(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日일]/gu;

const WORD = /[\p{L}\p{M}]+/gu;

let calendar: Calendar | undefined;
let namedDatePatterns: RegExp[] | undefined;

/** Each has the groups `day`, `month` and `year`. An earlier pattern wins an overlap. */
function buildNamedDatePatterns({ months, weekdays }: Calendar): RegExp[] {
  const buildAlternatives = (names: Iterable<string>): string =>
    [...names]
      .sort((a, b) => b.length - a.length)
      .map((name) => name.replaceAll('.', '\\.'))
      .join('|');
  const start = String.raw`(?<![\p{L}\p{M}\d]|\d[:.,])(?:(?:${buildAlternatives(weekdays)})\.?,? )?`;
  const day = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º)?(?!\d|[:.,]\d)`;
  const month = String.raw`(?<month>${buildAlternatives(months.keys())})(?![\p{L}\p{M}])`;
  // One short word may join the parts: "4 de marzo de 2027", "4th of March".
  const year = String.raw`(?:\.?[,،]?[- ](?:(?:de|del|năm|พ\.ศ\.) )?(?<year>\d{4}|(?<=-)\d\d)(?!\d))?`;
  return [
    String.raw`${start}(?<year>\d{4})\.? (?:m\. )?${month}\.? ${day}(?![.,]? \d{4})`,
    String.raw`${start}(?<year>\d{4})\. gada ${day}\. ${month}`,
    String.raw`${start}${day}\.?[- ]?(?:de |of |d'|ב)?${month}(?!\d)${year}`,
    String.raw`${start}${month}\.? ${day}(?!\p{L})${year}`,
  ].map((source) => new RegExp(source, 'gu'));
}

/** Built on first use. */
function getCalendar(): Calendar {
  if (calendar) return calendar;
  const months = new Map<string, Set<number>>();
  for (const [index, names] of MONTH_NAMES.entries())
    for (const name of names.split('|')) months.set(name, (months.get(name) ?? new Set()).add(index + 1));
  const weekdays = new Set(WEEKDAY_NAMES.split('|'));
  const monthWords = new Set(months.keys().map((name) => name.match(WORD)?.[0] ?? name));
  calendar = { months, monthWords, weekdays };
  return calendar;
}

/** True for the name of a month or a weekday. `word` is in lower case. */
export const isCalendarWord = (word: string): boolean =>
  getCalendar().months.has(word) || getCalendar().weekdays.has(word);

const isValidReading = ({ month, day }: DateReading): boolean => month >= 1 && month <= 12 && day >= 1 && day <= 31;

function readNumericDate([
  ,
  first,
  separator,
  second = '',
  third = '',
  year,
  month,
  day,
]: RegExpExecArray): DateReading[] {
  if (first === undefined) return [{ year, month: Number(month), day: Number(day) }];
  if (first.length === 4) return third.length > 2 ? [] : [{ year: first, month: +second, day: +third }];
  if (third.length === 1) return [];
  const dayFirst: DateReading = { year: third, month: +second, day: +first, notation: 'dayFirst' };
  // No language puts the month first between points.
  if (separator === '.' && isValidReading(dayFirst)) return [dayFirst];
  return [dayFirst, { year: third, month: +first, day: +second, notation: 'monthFirst' }];
}

/** Spares most texts the named patterns, which are slow to compile. A Hebrew month may have a prefix of one letter. */
function hasMonthName(text: string): boolean {
  const { monthWords } = getCalendar();
  return (text.match(WORD) ?? []).some((word) => monthWords.has(word) || monthWords.has(word.slice(1)));
}

/** The dates in `text`, which is the result of `foldText`. */
export function scanDates(text: string): DateToken[] {
  const tokens: DateToken[] = [];
  const addToken = ({ 0: match, index: start }: RegExpExecArray, allReadings: DateReading[]): void => {
    const [end, readings] = [start + match.length, allReadings.filter(isValidReading)];
    if (readings.length && !tokens.some((token) => token.start < end && start < token.end))
      tokens.push({ start, end, readings });
  };
  for (const match of text.matchAll(NUMERIC_DATE)) addToken(match, readNumericDate(match));
  if (!/\d/.test(text) || !hasMonthName(text)) return tokens;
  namedDatePatterns ??= buildNamedDatePatterns(getCalendar());
  for (const pattern of namedDatePatterns) {
    for (const match of text.matchAll(pattern)) {
      const { day, month: name = '', year } = match.groups ?? {};
      const months = [...(getCalendar().months.get(name) ?? [])];
      addToken(
        match,
        months.map((month) => ({ year, month, day: Number(day) })),
      );
    }
  }
  return tokens.sort((a, b) => a.start - b.start);
}

/** Undefined unless `value` is one date with a year. */
export function parseDateValue(value: string): DateToken | undefined {
  const text = foldText(value).trim();
  if (text.length > 40 || !/\d\D+\d/.test(text) || !/\d{4}|\d[-/.]\d+[-/.]\d/.test(text)) return;
  return scanDates(text).find(({ start, end, readings }) => !start && end === text.length && readings[0]?.year);
}

function isSameYear(a: string | undefined, b: string | undefined): boolean {
  if (!a || !b) return true;
  const [first, second] = a.length === b.length ? [+a, +b] : [+a % 100, +b % 100];
  return first === second || Math.abs(first - second) === BUDDHIST_YEAR_OFFSET;
}

const isSameDay = (a: DateReading, b: DateReading): boolean =>
  a.day === b.day && a.month === b.month && isSameYear(a.year, b.year);

const isOrderAmbiguous = ({ readings: [first, second] }: DateToken): boolean =>
  Boolean(first?.notation && second && !isSameDay(first, second));

/** The order of day and month that the unambiguous dates among `tokens` agree on. */
export const inferDateNotation = (tokens: DateToken[]): Notation | undefined =>
  getUnanimous(tokens.flatMap(({ readings }) => (readings.length === 1 && readings[0]?.notation) || []));

/**
 * Whether `shown` and `value` are the same day. `notation` decides a date that allows both orders of day and month:
 * if it is absent either order counts, and if it is `unknown` neither does.
 */
export function isSameDate(shown: DateToken, value: DateToken, notation?: Notation): boolean {
  const matchesInOrder = (order: Notation): boolean => {
    const [shownReadings = [], valueReadings = []] = [shown, value].map((token) =>
      token.readings.filter((reading) => !isOrderAmbiguous(token) || reading.notation === order),
    );
    return shownReadings.some((reading) => valueReadings.some((other) => isSameDay(reading, other)));
  };
  if (notation === 'dayFirst' || notation === 'monthFirst') return matchesInOrder(notation);
  return notation
    ? matchesInOrder('dayFirst') && matchesInOrder('monthFirst')
    : matchesInOrder('dayFirst') || matchesInOrder('monthFirst');
}
