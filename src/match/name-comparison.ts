import { DESTRUCTIVE_TERMS } from '../lexicon/dangerous-verbs.ts';
import {
  ACTION_SYNONYMS,
  COUNT_PATTERN,
  GENERIC_COMMAND_PATTERN,
  NAME_STOP_WORDS,
  NEGATED_TERM_PATTERN,
  NOUN_SYNONYMS,
  SCOPE_WORDS,
} from '../lexicon/synonyms.ts';
import { computeOverlap, normalizeForMatching, splitIdentifierWords } from '../util/text-matching.ts';

const CANONICAL_TERMS = new Map(
  [...ACTION_SYNONYMS, ...NOUN_SYNONYMS].flatMap((line) =>
    line.split(', ').map((synonym, _, [first = '']) => [synonym, first] as const),
  ),
);
const PHRASE_STARTS = new Set([...CANONICAL_TERMS.keys()].flatMap((phrase) => /^(\S+) /.exec(phrase)?.[1] ?? []));
const getCanonicalTerms = (lines: string[]): Set<string> => new Set(lines.map((line) => line.split(', ')[0] as string));
const [ACTION_TERMS, NOUN_TERMS] = [getCanonicalTerms(ACTION_SYNONYMS), getCanonicalTerms(NOUN_SYNONYMS)];

const BRACKETED_COUNT_PATTERN = /(?<=\S\s?)[([（]\d[\d,.]*\+?(?: \p{L}+)?[)\]）]/gu;
export const QUANTITY_PATTERN = new RegExp(`[$€£¥₹] ?\\d[\\d,.]*|${COUNT_PATTERN.source}`, 'gu');

/** One recorded name is compared with thousands of candidates, so recent results are cached. */
function memoize<T>(compute: (name: string) => T): (name: string) => T {
  const cache = new Map<string, T>();
  return (name) => {
    if (cache.size > 500) cache.clear();
    if (!cache.has(name)) cache.set(name, compute(name));
    return cache.get(name) as T;
  };
}

/** Removes a count or amount from `name`: "Inbox (3)" becomes "Inbox". */
const stripCounts = memoize((name: string): string => {
  const stripped = /\d/.test(name) ? name.replace(BRACKETED_COUNT_PATTERN, '').replace(QUANTITY_PATTERN, '') : name;
  return stripped === name || /\p{L}/u.test(stripped) ? stripped : name;
});

export const stemWord = (word: string): string =>
  word.length > 3 && word.endsWith('s') ? word.replace(/ies$/, 'y').replace(/(?<!s)s$/, '') : word;

/** Splits `name` into canonical terms, without stop words. */
export const extractTerms = memoize((name: string): readonly string[] => {
  const words = splitIdentifierWords(stripCounts(name));
  const terms: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const isPhrase = (length: number): boolean =>
      index + length <= words.length && CANONICAL_TERMS.has(words.slice(index, index + length).join(' '));
    const length = (PHRASE_STARTS.has(word) && [3, 2].find(isPhrase)) || 1;
    const canonicalTerm = CANONICAL_TERMS.get(words.slice(index, index + length).join(' '));
    if (canonicalTerm || !NAME_STOP_WORDS.has(word))
      terms.push(canonicalTerm ?? (SCOPE_WORDS.has(word) ? word : stemWord(word)));
    index += length - 1;
  }
  return terms.length ? terms : words;
});

export const isActionTerm = (term: string): boolean => ACTION_TERMS.has(term);
/** True if `name` contains a verb whose action is hard to undo. */
export const isDestructiveName = (name: string): boolean =>
  extractTerms(name).some((term) => DESTRUCTIVE_TERMS.has(term));
/** True if `name` is a command with no object, which the surrounding row or section then supplies. */
export const isActionOnlyName = (name: string): boolean =>
  extractTerms(name).every((term) => isActionTerm(term) || GENERIC_COMMAND_PATTERN.test(term));

/**
 * - `same`: equal except for case and punctuation.
 * - `countChanged`: equal except for a count or an amount.
 * - `sameStems`: equal except for stop words and plurals.
 * - `synonym`: different words with the same canonical terms.
 * - `renumbered`: equal except for a number that may be an identifier.
 * - `reworded`: some terms are shared, and none of the others is known to change the meaning.
 * - `unrelated`: no terms are shared.
 * - `opposed`: a different action, noun or scope.
 */
export type NameRelation =
  'same' | 'countChanged' | 'sameStems' | 'synonym' | 'renumbered' | 'reworded' | 'unrelated' | 'opposed';

export interface NameComparison {
  relation: NameRelation;
  /** The fraction of terms in common, from 0 to 1. */
  overlap: number;
  /** The terms that only the first name has, and those that only the second has. */
  removedTerms: string[];
  addedTerms: string[];
}

/** Removes case, spaces and punctuation, except where significant: "1.5" is not "15", and "C" is not "C++". */
const normalizeSpelling = memoize(
  (name: string): string =>
    normalizeForMatching(name)
      .replace(/(?<=\d)\D(?=\d)|^-(?=\d)/g, '#')
      .replace(/[^\p{L}\p{M}\p{N}+#]|^\+(?= ?\p{L})/gu, '') || normalizeForMatching(name),
);

export function compareNames(a: string, b: string): NameComparison {
  if (a === b || normalizeSpelling(a) === normalizeSpelling(b))
    return { relation: 'same', overlap: 1, removedTerms: [], addedTerms: [] };
  if (normalizeSpelling(stripCounts(a)) === normalizeSpelling(stripCounts(b))) {
    return { relation: 'countChanged', overlap: 1, removedTerms: [], addedTerms: [] };
  }
  const [left, right] = [extractTerms(a), extractTerms(b)];
  const removedTerms = left.filter((term) => !right.includes(term));
  const addedTerms = right.filter((term) => !left.includes(term));
  const termOverlap = computeOverlap(left, right);
  const createResult = (relation: NameRelation): NameComparison => ({
    relation,
    overlap: termOverlap,
    removedTerms,
    addedTerms,
  });
  if (!left.length && !right.length) return createResult('opposed');
  if (termOverlap === 1) {
    // "Leeds to York" is not "York to Leeds".
    if (left.join() !== right.join() || /[+#]$/.test(a) !== /[+#]$/.test(b)) return createResult('opposed');
    const joinStems = (name: string): string =>
      splitIdentifierWords(name)
        .filter((word) => !NAME_STOP_WORDS.has(word))
        .map(stemWord)
        .join();
    return createResult(joinStems(a) === joinStems(b) ? 'sameStems' : 'synonym');
  }
  const changedTerms = [...removedTerms, ...addedTerms];
  if (termOverlap > 0 && changedTerms.every((term) => /\d/.test(term))) return createResult('renumbered');
  const hasSwappedTerm = (predicate: (term: string) => boolean): boolean =>
    removedTerms.some(predicate) && addedTerms.some(predicate);
  const hasNegation = changedTerms.some((term) =>
    changedTerms.some((other) => NEGATED_TERM_PATTERN.exec(other)?.[1] === term),
  );
  const isOpposed =
    hasNegation ||
    hasSwappedTerm(isActionTerm) ||
    (changedTerms.some(isActionTerm) && left.some((term) => isActionTerm(term) && right.includes(term))) ||
    hasSwappedTerm((term) => NOUN_TERMS.has(term)) ||
    hasSwappedTerm((term) => /\d/.test(term)) ||
    changedTerms.some((term) => SCOPE_WORDS.has(term) || DESTRUCTIVE_TERMS.has(term));
  return createResult(isOpposed ? 'opposed' : termOverlap > 0 ? 'reworded' : 'unrelated');
}

/** True if the compared names have the same meaning. */
export const areNamesEquivalent = (comparison: NameComparison | undefined): boolean =>
  comparison !== undefined && ['same', 'countChanged', 'sameStems', 'synonym'].includes(comparison.relation);

/** True if the compared names differ only in numbers. */
export const differsOnlyInNumbers = (comparison: NameComparison | undefined): boolean =>
  comparison?.relation === 'countChanged' || comparison?.relation === 'renumbered';
