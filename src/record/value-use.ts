/** Decides whether a value that shows in a target only weakly (it is short, or reformatted) was used to choose it. */
import type { Fingerprint } from '../capability/fingerprint.ts';
import type { ElementTraits } from '../capability/query.ts';
import { FINGERPRINT_TEXT_FIELDS, type FingerprintField } from '../capability/walk.ts';
import { CELL_SEPARATOR, normalizeForMatching, splitWords } from '../util/text-matching.ts';
import { findValueOccurrences } from '../util/value-matching.ts';

export interface ValueSighting {
  value: string;
  /** The caption of the field that the value was entered in. */
  caption: string;
  /** No other value was entered after it. */
  isLatest: boolean;
  /** The target appeared, or its list lost entries, after the value was entered. */
  isResponse: boolean;
  fingerprint: Fingerprint;
  field: FingerprintField;
  /** The text of that field. */
  text: string;
}

/** The same field's text in the other entries of the target's list: the visible ones, or the hidden ones. */
function getPeerTexts({ fingerprint, field, text, value }: ValueSighting, isVisible = true): string[] {
  const { lookAlikes = [], tag } = fingerprint;
  const words = splitWords(text).filter((word) => word !== value.toLowerCase());
  const isPeer = (otherText: string): boolean =>
    field === 'row' ||
    (words.length ? splitWords(otherText).some((word) => words.includes(word)) : otherText.length <= text.length + 2);
  return lookAlikes.flatMap((other: ElementTraits) => {
    const otherText = other[field as keyof ElementTraits];
    if (fingerprint.box && Boolean(other.box) !== isVisible) return [];
    return other.tag === tag && typeof otherText === 'string' && otherText !== text && isPeer(otherText)
      ? otherText
      : [];
  });
}

/** True if every entry of the list shows the value, as each result of a day shows that day. It then selects none. */
export function isShownByAllEntries(sighting: ValueSighting): boolean {
  const peerTexts = getPeerTexts(sighting);
  return peerTexts.length > 0 && peerTexts.every((text) => findValueOccurrences(text, sighting.value).length > 0);
}

/**
 * For a value of one or two characters: true if the target is the page's answer to the value ("Room 12" for room 12),
 * and false for a coincidence ("Page 1" for a quantity of 1).
 */
export function isAnswerToShortValue(sighting: ValueSighting): boolean {
  const { value, caption, isLatest, isResponse, fingerprint, field, text } = sighting;
  const occurrences = findValueOccurrences(text, value).filter(({ isPartial }) => !isPartial);
  if (!FINGERPRINT_TEXT_FIELDS.some((keyField) => keyField === field) || !occurrences.length) return false;
  if (occurrences.every(({ isReformatted }) => isReformatted)) return isResponse && !isShownByAllEntries(sighting);
  const captionWords = splitWords(caption);
  const followsCaption = ({ before }: { before: string }): boolean =>
    captionWords.includes(splitWords(before.split(CELL_SEPARATOR).at(-1) ?? '').at(-1) ?? '');
  if (occurrences.some(followsCaption)) return isResponse || field !== 'section';
  // Further along a row, a short number is a quantity or a count.
  const isInFirstCell = occurrences.some(({ before }) => !before.includes(CELL_SEPARATOR));
  const isFiltered = isResponse || getPeerTexts(sighting, false).length > 0;
  if (field === 'section' || !isInFirstCell || !isFiltered) return false;
  const peerTexts = getPeerTexts(sighting);
  // A search lists only entries that contain the value.
  if (peerTexts.length) return peerTexts.every((other) => normalizeForMatching(other).includes(value.toLowerCase()));
  // A sole result. Every sequence has a first item, and a button's number is a step or a count.
  const isCommandName = fingerprint.role === 'button' && (field === 'name' || field === 'text');
  return isLatest && !/^[01ai]$/i.test(value) && !isCommandName;
}
