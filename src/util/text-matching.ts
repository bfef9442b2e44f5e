/** Separates the cells in a row's text. */
export const CELL_SEPARATOR = ' | ';

/** In scripts written without spaces, each character counts as a word. */
export const UNSPACED_SCRIPTS =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const WORD_PATTERN = new RegExp(`[${UNSPACED_SCRIPTS}]|(?:(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const WORD_END_PATTERN = new RegExp(`(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{M}\\p{N}]$`, 'u');
const WORD_START_PATTERN = new RegExp(`^(?![${UNSPACED_SCRIPTS}])[\\p{L}\\p{M}\\p{N}]`, 'u');
const ASCII_PATTERN = /^[ -~]*$/;

/** Lowercases `text` and normalizes its whitespace, quotes and Unicode form. */
export function normalizeForMatching(text: string): string {
  const normalized = ASCII_PATTERN.test(text)
    ? text
    : text.normalize('NFKC').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  return collapseWhitespace(normalized.toLowerCase());
}

export function splitWords(text: string): string[] {
  return (
    (ASCII_PATTERN.test(text)
      ? text.toLowerCase().match(/[a-z\d]+/g)
      : normalizeForMatching(text).match(WORD_PATTERN)) ?? []
  );
}

/** Splits an identifier or label into words, including at camelCase boundaries: `submitAll` is two words. */
export const splitIdentifierWords = (text: string): string[] => splitWords(text.replace(/([a-z])([A-Z])/g, '$1 $2'));

/** Returns the text before and after each whole-word occurrence of `value` in `text`. */
export function findWordOccurrences(text: string, value: string): { before: string; after: string }[] {
  const [normalizedText, normalizedValue] = [normalizeForMatching(text), normalizeForMatching(value)];
  const occurrences: { before: string; after: string }[] = [];
  for (
    let index = normalizedValue ? normalizedText.indexOf(normalizedValue) : -1;
    index >= 0;
    index = normalizedText.indexOf(normalizedValue, index + 1)
  ) {
    const [before, after] = [normalizedText.slice(0, index), normalizedText.slice(index + normalizedValue.length)];
    const startsInsideWord = WORD_START_PATTERN.test(normalizedValue) && WORD_END_PATTERN.test(before.slice(-2));
    const endsInsideWord = WORD_END_PATTERN.test(normalizedValue.slice(-2)) && WORD_START_PATTERN.test(after);
    if (!startsInsideWord && !endsInsideWord) occurrences.push({ before, after });
  }
  return occurrences;
}

/** True if `text` contains `value` as whole words, ignoring case: "Ann Lee" contains "ann"; "Anna" does not. */
export const containsWords = (text: string, value: string): boolean => findWordOccurrences(text, value).length > 0;

/** The Dice coefficient of the distinct items of two lists, from 0 to 1. */
export function computeOverlap(a: readonly string[], b: readonly string[]): number {
  const [left, right] = [new Set(a), new Set(b)];
  let sharedCount = 0;
  for (const item of left) if (right.has(item)) sharedCount++;
  return sharedCount && (2 * sharedCount) / (left.size + right.size);
}

/** 1 for the same words, 0 for none in common. */
export function computeTextSimilarity(a: string, b: string): number {
  return normalizeForMatching(a) === normalizeForMatching(b) ? 1 : computeOverlap(splitWords(a), splitWords(b));
}

export function collapseWhitespace(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
