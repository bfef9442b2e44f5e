/** Lets stored text that holds masks and digests be compared with a page's text, by redacting the page's text alike. */
import { SECRET_MASK } from '../capability/masks.ts';
import { findCredentials } from '../lexicon/credentials.ts';
import { isCardNumber } from '../lexicon/secrets.ts';
import { computeDigest } from '../util/digest.ts';
import { CELL_SEPARATOR } from '../util/text-matching.ts';

/** Pages draw their own bullets too, usually in longer runs. */
const MASK_PATTERN = new RegExp(`(?<!•)${SECRET_MASK}(?!•)`);
const TOKEN_DIGEST_PATTERN = /~[\da-f]{8}\b/;
/** What a mask can stand for: a token that is no lower-case word, or a name of up to four words. Never a negation. */
const MASKED_DATA = String.raw`([^\s\p{Ll}]\S{0,200}(?: [^\s\p{Ll}]\S{0,40}){0,3}|(?=\S{0,200}[\d\p{Lu}_-])\S{1,200})`;
const MAX_MASKS_PER_CELL = 3;

export const hasMask = (text: string): boolean => text.includes('•') && MASK_PATTERN.test(text);
export const isRedacted = (text: string): boolean =>
  hasMask(text) || (text.includes('~') && TOKEN_DIGEST_PATTERN.test(text));

/** Replaces each credential in `actual` with its digest if `recorded` has that digest, or else with a mask if it has one. */
export function alignCredentials(recorded: string, actual: string): string {
  if (!isRedacted(recorded)) return actual;
  return findCredentials(actual).reduce((text, { token }) => {
    if (recorded.includes(computeDigest(token))) return text.replaceAll(token, computeDigest(token));
    return hasMask(recorded) && !recorded.includes(token) ? text.replaceAll(token, SECRET_MASK) : text;
  }, actual);
}

/** Like `alignCredentials`, and also replaces a cell of `actual` with a masked cell of `recorded` that it fits. */
export function alignRedactedText(recorded: string, actual: string): string {
  const aligned = alignCredentials(recorded, actual);
  if (!hasMask(recorded)) return aligned;
  const templates = recorded.split(CELL_SEPARATOR).flatMap((cell) => {
    const literals = cell.split(MASK_PATTERN);
    if (literals.length === 1 || literals.length > MAX_MASKS_PER_CELL + 1 || !/\p{L}/u.test(cell)) return [];
    return { cell, pattern: new RegExp(`^${literals.map(RegExp.escape).join(MASKED_DATA)}$`, 'u') };
  });
  // Card numbers are masked even where they are all that tells two rows apart.
  const fits = (cell: string, pattern: RegExp): boolean =>
    pattern
      .exec(cell)
      ?.slice(1)
      .every((data) => !isCardNumber(data)) ?? false;
  return aligned
    .split(CELL_SEPARATOR)
    .map((cell) => templates.find(({ pattern }) => fits(cell, pattern))?.cell ?? cell)
    .join(CELL_SEPARATOR);
}
