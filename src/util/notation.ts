/** What the number and date scanners share. */

/** How a page writes a value: "1.250" and "03/04/2027" mean different things in each. `unknown`: no text told. */
export const NOTATIONS = ['decimalPoint', 'decimalComma', 'dayFirst', 'monthFirst', 'unknown'] as const;
export type Notation = (typeof NOTATIONS)[number];

export interface Span {
  start: number;
  end: number;
}

const ASCII_EQUIVALENTS: Record<string, string> = {
  '٫': '.',
  '٬': ',',
  '，': ',',
  '．': '.',
  '／': '/',
  '−': '-',
  '’': "'",
};

/** Unicode keeps each script's digits in a run of ten that starts at zero. */
function getDigitValue(digit: string): number {
  let offset = 0;
  while (/\p{Nd}/u.test(String.fromCharCode(digit.charCodeAt(0) - offset - 1))) offset++;
  return offset % 10;
}

/** Lowercases `text` and converts its digits, separators and spaces to ASCII. Every index stays valid. */
export function foldText(text: string): string {
  return text.replace(/[^ -@[-~]/g, (character) => {
    if (/\p{Nd}/u.test(character)) return String(getDigitValue(character));
    const folded = /[^\S\n\t]/.test(character) ? ' ' : (ASCII_EQUIVALENTS[character] ?? character.toLowerCase());
    return folded.length === 1 ? folded : character;
  });
}

/** The one item that `items` contains, however often. Undefined if it has none, or different ones. */
export const getUnanimous = <Item>(items: Item[]): Item | undefined =>
  new Set(items).size === 1 ? items[0] : undefined;
