/**
 * The value trace: where a page showed the inputs in the recording, and whether it shows this run's there. It tells
 * the right record from one that a failed lookup, a mix-up or the user left on the screen.
 */

import type { Text, ValueLocation } from '../capability/schema.ts';
import { resolveText, type Values } from '../capability/text.ts';
import { alignContext, CELL_DIGEST_PATTERN } from '../match/context-similarity.ts';
import { normalizeForMatching, splitWords } from '../util/text-matching.ts';
import { findTextBeforeValue, showsValue } from '../util/value-matching.ts';
import type { Line, Snapshot } from './snapshot.ts';

const MAX_CAPTION_LENGTH = 40;
const MAX_LOCATIONS_PER_VALUE = 3;
const MAX_KEY_LOCATION_COUNT = 12;
/** Lists name many records, and messages and controls echo what was typed. */
const KEY_AREAS = new Set<Line['area']>(['heading', 'dialog', 'text', 'field']);
/** A common word in a line with more words than this is probably part of a sentence. */
const MAX_PHRASE_WORD_COUNT = 3;

export interface TracedValue {
  name: string;
  value: string;
  /** It was chosen from a list, so pages also show it as one of the options. */
  isChoice: boolean;
  /** The page before the value was entered. What showed the value then is a coincidence. */
  earlierPage?: Snapshot;
  earlierUrl: string;
}

export interface ValueMismatch {
  location: ValueLocation;
  expected: string;
  /** The text that stands in the value's place, if the place still exists. */
  actual?: string;
}

/** The path segments and parameter values of `url`, decoded. */
function splitUrl(url: string): string[] {
  const parts = url.replace(/^\w+:\/\/[^/]*/, '').split(/[/?&#;=]/);
  return parts.map((part) => new URLSearchParams(`p=${part}`).get('p') ?? '');
}

const isInUrl = (url: string, value: string): boolean => {
  const expected = splitWords(value).join(' ');
  return (
    expected !== '' &&
    splitUrl(url).some((part) => splitWords(part.replace(/\.[a-z]{3,4}$/, '')).join(' ') === expected || part === value)
  );
};

/** The words before the value in its own line, or else the line above it. */
function getCaption(lines: Line[], index: number, textBefore: string): string | undefined {
  const caption = /\p{L}/u.test(textBefore) ? textBefore : normalizeForMatching(lines[index - 1]?.text ?? '');
  return caption && caption.length <= MAX_CAPTION_LENGTH && !/\d/.test(caption) ? caption.trim() : undefined;
}

/** False where the value may be in `line` by chance, as "100" is in "Limit: 100 rows" and "order" is in a sentence. */
function isDistinctive({ value, isChoice }: TracedValue, line: Line): boolean {
  const text = normalizeForMatching(line.text);
  const isWholeLine = text === normalizeForMatching(value) || !/\p{L}/u.test(text);
  const isProminent = line.area === 'heading' || line.area === 'dialog';
  if (/^\d{1,3}$/.test(value))
    return /\p{Sc}|\d[.,]00\b/u.test(text) || (value.length > 1 && (isWholeLine || isProminent));
  if (isChoice) return isProminent;
  if (value.length < 3 && /^[ -~]*$/.test(value)) return false;
  if (isWholeLine || !/^[\p{L} ]+$/u.test(value)) return true;
  return (
    line.text.includes(value) &&
    (/\p{Lu}|[^ -ɏ]| /u.test(value) || isProminent || splitWords(text).length <= MAX_PHRASE_WORD_COUNT)
  );
}

/** Where `page` shows each of `values`. Only lines that `accepts` are considered. */
export function traceValues(
  values: TracedValue[],
  page: Snapshot,
  accepts: (line: Line) => boolean,
  bindText: (text: string) => Text,
): ValueLocation[] {
  return values.flatMap((traced) => {
    const locations: ValueLocation[] = [];
    for (const [index, line] of page.lines.entries()) {
      const textBefore = accepts(line) ? findTextBeforeValue(line.text, traced.value) : undefined;
      if (textBefore === undefined || !isDistinctive(traced, line)) continue;
      // The line may show it only as a part of another input's value, or that input may have the same value.
      if (
        values.some(
          (other) => other !== traced && showsValue(other.value, traced.value) && showsValue(line.text, other.value),
        )
      )
        continue;
      if (
        traced.earlierPage?.lines.some(
          ({ text, position }) => text === line.text && (position === line.position || line.area !== 'list'),
        )
      )
        continue;
      const value = [{ input: traced.name }];
      if (line.area === 'list') {
        if (!locations.some(({ area }) => area === 'list')) locations.push({ value, area: 'list' });
        continue;
      }
      const caption = getCaption(page.lines, index, textBefore);
      locations.push({
        value,
        area: line.area,
        position: line.position,
        ...(caption && { caption: bindText(caption) }),
      });
    }
    return locations.slice(0, MAX_LOCATIONS_PER_VALUE);
  });
}

/** The locations of those `values` that are a path segment or a parameter of `url`. */
function traceUrlValues(values: TracedValue[], url: string): ValueLocation[] {
  return values
    .filter(
      ({ value, isChoice, earlierUrl }) =>
        !isChoice && value.length > 2 && isInUrl(url, value) && !isInUrl(earlierUrl, value),
    )
    .map(({ name }) => ({ value: [{ input: name }], area: 'url' }));
}

/** Where the page at `url` shows the `values` that identify its record. */
export const traceKeys = (
  values: TracedValue[],
  page: Snapshot,
  url: string,
  bindText: (text: string) => Text,
): ValueLocation[] =>
  [...traceUrlValues(values, url), ...traceValues(values, page, ({ area }) => KEY_AREAS.has(area), bindText)].slice(
    0,
    MAX_KEY_LOCATION_COUNT,
  );

/** True if `text` has a token built like `value`, as "C-1000" is like "C-3002". A value with no digit has no shape. */
function hasTokenLike(text: string, value: string): boolean {
  const getShape = (token: string): string => token.replace(/\d+/g, '9').replace(/\p{L}+/gu, 'a');
  return /\d/.test(value) && getShape(text).includes(getShape(value));
}

/** In a file that was shared without its values, `caption` is a digest. */
function startsWithCaption(text: string, caption: string): boolean {
  if (!CELL_DIGEST_PATTERN.test(caption)) return text.startsWith(caption);
  const boundaries = text.slice(0, MAX_CAPTION_LENGTH + 1).matchAll(/(?<=\p{L})[^\p{L}]/gu);
  return boundaries.some(({ index }) => alignContext(caption, text.slice(0, index)) === caption);
}

function findLineMismatch(
  location: ValueLocation,
  expected: string,
  { lines }: Snapshot,
  values: Values,
  recordedCount: number,
): ValueMismatch | undefined {
  const caption = normalizeForMatching(resolveText(location.caption ?? '', values));
  // A message or a list may mention the value while the page shows another record.
  const isInDialog = location.area === 'dialog' && lines.some(({ area }) => area === 'dialog');
  const isComparable = ({ area }: Line): boolean =>
    area === location.area || (!isInDialog && (area === 'heading' || area === 'text' || area === 'dialog'));
  const hasCaption = (line: Line, index: number): boolean =>
    caption !== '' &&
    ((startsWithCaption(normalizeForMatching(line.text), caption) && line.text.length > caption.length + 1) ||
      alignContext(caption, normalizeForMatching(lines[index - 1]?.text ?? '')) === caption);
  const isAtPosition = (line: Line): boolean => line.position === location.position;

  const captioned = lines.filter((line, index) => isComparable(line) && hasCaption(line, index));
  const positioned = lines.filter((line) => isComparable(line) && isAtPosition(line));
  if ([...captioned, ...positioned].some(({ text }) => showsValue(text, expected))) return;
  const occurrenceCount = lines.filter((line) => isComparable(line) && showsValue(line.text, expected)).length;
  const other =
    captioned.find((line) => isAtPosition(line) || hasTokenLike(line.text, expected)) ??
    (occurrenceCount < recordedCount
      ? positioned.find(({ text }) => !occurrenceCount || !/\d/.test(expected) || hasTokenLike(text, expected))
      : undefined);
  // With no other value in its place, the page has been redesigned, and the value may be anywhere on it.
  if (!other && occurrenceCount) return;
  return { location, expected, actual: other?.text };
}

/** The first of the recorded `locations` at which the page does not show this run's value. */
export function findValueMismatch(
  locations: ValueLocation[],
  page: Snapshot,
  url: string,
  values: Values,
): ValueMismatch | undefined {
  const byValue = Map.groupBy(locations, ({ value }) => resolveText(value, values).trim());
  for (const [expected, group] of byValue) {
    if (!splitWords(expected).length) continue;
    const inPage = group.filter(({ area }) => area !== 'url');
    for (const location of inPage) {
      const mismatch = findLineMismatch(location, expected, page, values, inPage.length);
      if (mismatch) return mismatch;
    }
    const inUrl = group.find(({ area }) => area === 'url');
    // URL schemes change, so where the page itself shows the value, the URL need not.
    if (inUrl && !inPage.length && !isInUrl(url, expected) && !splitUrl(url).some((part) => showsValue(part, expected)))
      return { location: inUrl, expected };
  }
}

/** The lines of `page` that show this run's values at `locations`, each after its caption. */
export function describeShownValues(locations: ValueLocation[], { lines }: Snapshot, values: Values): string[] {
  const shown = locations.flatMap(({ value, area }) => {
    const expected = resolveText(value, values);
    const index = lines.findIndex((line) => line.area === area && showsValue(line.text, expected));
    const line = lines[index];
    if (!line) return [];
    const isBare = !/\p{L}/u.test(findTextBeforeValue(line.text, expected) ?? '') && area !== 'heading';
    return isBare && lines[index - 1] ? `${lines[index - 1]?.text.replace(/:$/, '')}: ${line.text}` : line.text;
  });
  return [...new Set(shown)];
}
