import { CAPTION_STOP_WORD_PATTERN, GENERIC_FIELD_NAME_PATTERN, PROMPT_VERB_PATTERN } from '../lexicon/captions.ts';
import { splitIdentifierWords } from '../util/text-matching.ts';

/** Derives a camelCase input or output name from `caption`, adding a numeric suffix if it is in `usedNames`. */
export function generateUniqueName(
  caption: string,
  usedNames: { has(name: string): boolean },
  fallback = 'value',
): string {
  const allWords =
    caption
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const significantWords = allWords.filter(
    (word, index) =>
      !(CAPTION_STOP_WORD_PATTERN.test(word) && index < allWords.length - 1) &&
      !(index === 0 && allWords.length > 2 && PROMPT_VERB_PATTERN.test(word)),
  );
  const words = significantWords.length ? significantWords : allWords;
  const camelCaseWords = words
    .slice(0, 4)
    .map((word, index) => (index ? word.charAt(0).toUpperCase() + word.slice(1) : word));
  const stem = [...camelCaseWords.join('')].slice(0, 30).join('');
  const base = /^\p{L}/u.test(stem) ? stem : fallback + stem;
  let name = base;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${base}${suffix}`;
  return name;
}

/** The words in a field's `name`: "first name" for `user[first_name]`. */
export function humanizeFieldName(name = ''): string | undefined {
  const lastSegment = name.split(/[[\]$]/).findLast((part) => /\p{L}/u.test(part));
  const words = splitIdentifierWords(lastSegment ?? '').join(' ');
  return !words || GENERIC_FIELD_NAME_PATTERN.test(words) ? undefined : words;
}
