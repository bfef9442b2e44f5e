/** Decides whether a message is the recorded one with other data in it, by its structure and in any language. */

import { diffArrays } from 'diff';
import { alignCredentials, alignRedactedText, hasMask } from '../match/redacted-text.ts';
import { isCalendarWord } from '../util/dates.ts';
import { containsWords } from '../util/text-matching.ts';
import type { Line } from './snapshot.ts';

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const QUOTATION = `"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»|「[^」]*」|(?<!\\p{L})'[^']*'(?!\\p{L})`;
const WORD_CHARACTER = `(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}#]`;
const TOKEN = new RegExp(`${QUOTATION}|[${UNSPACED}]|(?:${WORD_CHARACTER})+(?:[-.,:/@_](?:${WORD_CHARACTER})+)*`, 'gu');
/** A plural differs from its singular by at most this many trailing letters. */
const MAX_INFLECTION_LENGTH = 2;

export interface MessageContext {
  /** The page's content. A name in the message counts as data only if the page shows it too. */
  knownLines?: readonly Line[];
  /** The template keeps a count of zero as "0", so a zero where it has "#" is a different result. */
  distinguishesZero?: boolean;
  /** The recorded name was not in the page either, so a full name need not be in `knownLines`. */
  variesName?: boolean;
}

/** Replaces each number with `#`, except a count of zero: "0 rows updated" and "3 rows updated" differ in meaning. */
export const toMessageTemplate = (text: string): string =>
  text.replace(/\d+(?:[.,:/-]\d+)*/g, (number) => (number === '0' ? number : '#'));

const splitTemplateTokens = (text: string): string[] => toMessageTemplate(text.normalize('NFKC')).match(TOKEN) ?? [];
const isZero = (token: string): boolean => token === '0';
/** A number, an id, an address, a quotation, or a date. */
const isData = (token: string): boolean =>
  /[#@]|^["“„«「']|^(?:am|pm)$/i.test(token) || isCalendarWord(token.toLowerCase());
const isCapitalized = (token: string): boolean => /^\p{Lu}/u.test(token);

function isInflection(a: string, b: string): boolean {
  const stemLength =
    Math.max(a.length, b.length) - MAX_INFLECTION_LENGTH - Number(a.length !== b.length && /ies$/.test(a + b));
  return stemLength >= 2 && a.slice(0, stemLength).toLowerCase() === b.slice(0, stemLength).toLowerCase();
}

/** True if `actual` can stand where the recording had `expected` without changing what the message says. */
function isDataSubstitution(
  expected: string[],
  actual: string[],
  { isFirst, hasCount }: { isFirst: boolean; hasCount: boolean },
  { knownLines, distinguishesZero, variesName }: MessageContext,
): boolean {
  // Added or removed words may be a negation.
  if (!expected.length || !actual.length) return [...expected, ...actual].every((token) => token === '#');
  if (distinguishesZero && expected.some(isZero) !== actual.some(isZero)) return false;
  const [expectedWords, actualWords] = [expected, actual].map((tokens) =>
    tokens.filter((token) => !isZero(token) && !isData(token)),
  ) as [string[], string[]];
  if (!expectedWords.length && !actualWords.length) return true;
  const isPlural =
    hasCount &&
    expectedWords.length === actualWords.length &&
    expectedWords.every((word, index) => isInflection(word, actualWords[index] ?? ''));
  if (isPlural) return true;
  if (!expectedWords.length || !actualWords.length || ![...expectedWords, ...actualWords].every(isCapitalized))
    return false;
  if (!knownLines) return !isFirst;
  if (variesName && !isFirst && expectedWords.length > 1 && actualWords.length > 1) return true;
  // A single word in a list may be another row's status.
  return knownLines.some(
    ({ text, area }) => (area !== 'list' || actualWords.length > 1) && containsWords(text, actualWords.join(' ')),
  );
}

/** The runs of two or more capitalized words inside a sentence of `message`. */
export const findFullNames = (message: string): string[] =>
  message.match(/(?<=(?:^| )\p{Ll}+ )\p{Lu}\p{Ll}[\p{L}'-]*(?: \p{Lu}\p{Ll}[\p{L}'-]*)+/gu) ?? [];

/** Compares the counts in "2 of 3" or "2/3". Undefined unless they are the only numbers in `message`. */
export function hasEqualCounts(message: string): boolean | undefined {
  const [, part, total] = /^\D*(\d+)(?:(?: \p{L}{1,6}){1,2} | ?\/ ?)(\d+)\D*$/u.exec(message) ?? [];
  return part === undefined ? undefined : part === total;
}

/** True if `message` is `template` apart from its data. Any other added, removed or changed word is a difference. */
export function matchesMessage(template: string, message: string, context: MessageContext = {}): boolean {
  const aligned = hasMask(template)
    ? alignRedactedText(toMessageTemplate(template), toMessageTemplate(alignCredentials(template, message)))
    : message;
  const [expected, actual] = [splitTemplateTokens(template), splitTemplateTokens(aligned)];
  const changes = diffArrays(expected, actual, { comparator: (a, b) => a.toLowerCase() === b.toLowerCase() });
  if (!changes.some(({ added, removed }) => !added && !removed)) return !expected.length && !actual.length;
  const hasCount = expected.includes('#');
  return changes.every((change, index) => {
    if (!change.removed && !(change.added && !changes[index - 1]?.removed)) return true;
    const replacement = change.added ? change : changes[index + 1];
    const substitute = replacement?.added ? replacement.value : [];
    return isDataSubstitution(change.removed ? change.value : [], substitute, { isFirst: !index, hasCount }, context);
  });
}
