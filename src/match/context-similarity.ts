import { STATUS_CELL_PATTERN } from '../lexicon/status-words.ts';
import { VOLATILE_TEXT_PATTERN } from '../lexicon/time-words.ts';
import { hashText } from '../util/digest.ts';
import { CELL_SEPARATOR, computeOverlap, normalizeForMatching, splitWords } from '../util/text-matching.ts';
import {
  areNamesEquivalent,
  compareNames,
  differsOnlyInNumbers,
  isActionOnlyName,
  QUANTITY_PATTERN,
  stemWord,
} from './name-comparison.ts';
import { alignRedactedText } from './redacted-text.ts';

/**
 * - `same`: the same text.
 * - `steady`: equal except for times, counts, amounts and statuses, or with additional text.
 * - `changed`: mostly the same.
 * - `other`: another row or section.
 */
export type ContextSimilarity = 'same' | 'steady' | 'changed' | 'other';

const SIMILARITY_ORDER: ContextSimilarity[] = ['other', 'changed', 'steady', 'same'];
export const CELL_DIGEST_PATTERN = /~\d[a-p]{3}\b/;
const AMOUNT_PATTERN = /^[-+]?(?:\d{1,3}|\d{1,3}(?:[, ]\d{3})+|[\d,]+[.,]\d{1,2})$/;

const splitCells = (row: string): string[] => row.split(CELL_SEPARATOR).map(normalizeForMatching);

/** The cells of `row` that identify its entity and do not change over time. */
export function getStableCells(row: string): string[] {
  return splitCells(row.replace(QUANTITY_PATTERN, ''))
    .filter((cell) => !AMOUNT_PATTERN.test(cell) && !STATUS_CELL_PATTERN.test(cell))
    .map((cell) => splitWords(cell.replace(VOLATILE_TEXT_PATTERN, ' ')).map(stemWord).join(' '))
    .filter((cell) => cell && !(cell.length < 20 && isActionOnlyName(cell)));
}

/**
 * Stands for a cell in a shared file. It has about 15 bits: enough to tell the rows of one page apart, and too few to
 * single out one name. A cell's times, amounts and counts do not affect it.
 */
export function computeCellDigest(cell: string): string {
  const hash = hashText(getStableCells(cell)[0] ?? normalizeForMatching(cell)) >>> 0;
  const letters = [8, 16, 24].map((shift) => String.fromCharCode(97 + ((hash >>> shift) & 15)));
  return `~${(hash & 255) % 10}${letters.join('')}`;
}

/** Redacts `candidate` as `recorded` was redacted, so that the two can be compared. */
export function alignContext(recorded: string, candidate: string): string {
  const aligned = alignRedactedText(recorded, candidate);
  if (!CELL_DIGEST_PATTERN.test(recorded)) return aligned;
  const alignCell = (cell: string): string => {
    const digest = computeCellDigest(cell);
    return recorded.includes(digest) ? digest : cell;
  };
  return aligned.split(CELL_SEPARATOR).map(alignCell).join(CELL_SEPARATOR);
}

export function compareRows(recorded: string, candidateRow: string): ContextSimilarity {
  const candidate = alignContext(recorded, candidateRow);
  if (recorded === candidate || splitWords(recorded).join() === splitWords(candidate).join()) return 'same';
  const [recordedCells, candidateCells] = [getStableCells(recorded), getStableCells(candidate)];
  if (!recordedCells.length)
    return splitCells(recorded)[0] === splitCells(candidate)[0] && !candidateCells.length ? 'changed' : 'other';
  // A short number in the first column may be the entity's id or just its position.
  const [recordedFirstCell = '', candidateFirstCell = ''] = [splitCells(recorded)[0], splitCells(candidate)[0]];
  const isRenumbered =
    /^\d+$/.test(recordedFirstCell) && /^\d+$/.test(candidateFirstCell) && recordedFirstCell !== candidateFirstCell;
  const missingCells = recordedCells.filter((cell) => !candidateCells.includes(cell));
  if (!missingCells.length || recordedCells.join(' ') === candidateCells.join(' '))
    return isRenumbered ? 'changed' : 'steady';
  const isEmailMissing = splitCells(recorded).some(
    (cell) => cell.includes('@') && !splitCells(candidate).includes(cell),
  );
  const hasSameName =
    !missingCells.includes(recordedCells[0] as string) &&
    !missingCells.some((cell) => /\d{3}/.test(cell)) &&
    !isEmailMissing;
  return hasSameName && !isRenumbered && missingCells.length * 3 <= recordedCells.length ? 'changed' : 'other';
}

export function compareSections(recorded: string, candidateSection: string): ContextSimilarity {
  const candidate = alignContext(recorded, candidateSection);
  const comparison = compareNames(recorded, candidate);
  const { relation, removedTerms, addedTerms } = comparison;
  if (relation === 'same') return 'same';
  const [recordedWords, candidateWords] = [recorded, candidate].map((text) =>
    splitWords(normalizeForMatching(text).replace(VOLATILE_TEXT_PATTERN, ' ')),
  ) as [string[], string[]];
  if (
    areNamesEquivalent(comparison) ||
    differsOnlyInNumbers(comparison) ||
    recordedWords.join() === candidateWords.join()
  )
    return 'steady';
  if (relation !== 'reworded') return 'other';
  return !removedTerms.length || !addedTerms.length || computeOverlap(recordedWords, candidateWords) > 0.7
    ? 'changed'
    : 'other';
}

export const isSimilarityAtLeast = (similarity: ContextSimilarity | undefined, minimum: ContextSimilarity): boolean =>
  SIMILARITY_ORDER.indexOf(similarity ?? 'other') >= SIMILARITY_ORDER.indexOf(minimum);
