import type { Fingerprint } from '../capability/fingerprint.ts';
import type { ElementTraits, EntityKey } from '../capability/query.ts';
import { EMPTY_LIST_PATTERN } from '../lexicon/status-words.ts';
import {
  CELL_SEPARATOR,
  collapseWhitespace,
  containsWords,
  findWordOccurrences,
  normalizeForMatching,
  splitWords,
} from '../util/text-matching.ts';
import { findValueOccurrences, respellValue, type ValueOccurrence } from '../util/value-matching.ts';
import {
  areNamesEquivalent,
  compareNames,
  extractTerms,
  isActionOnlyName,
  isActionTerm,
  isDestructiveName,
} from './name-comparison.ts';
import { getControlFamily, getDisplayName, getEntityText, isCommand } from './scoring.ts';

type Occurrence = { before: string; after: string };

/** A redesign may move text between `name`, `text` and `label`. A one-item list has a `label` but no `row`. */
function getKeyTexts(traits: ElementTraits, { field }: EntityKey): string[] {
  const { name, text, label, section } = traits;
  const ownTexts = [name, text, label];
  const textsByField = {
    name: ownTexts,
    text: ownTexts,
    label: [...ownTexts, traits.row],
    row: [getEntityText(traits)],
    section: [section],
  };
  return textsByField[field].flatMap((text) => text ?? []);
}

function isEmptyListMessage({ before, after }: Occurrence, recordedText: string): boolean {
  const phrase = EMPTY_LIST_PATTERN.exec(
    `${before.split(CELL_SEPARATOR).at(-1)} ${after.split(CELL_SEPARATOR)[0]}`,
  )?.[0];
  return phrase !== undefined && !containsWords(recordedText, phrase);
}

/** True if the value is part of a longer email address, number or handle: "ann" in "jo.ann@example.test". */
const isInsideLongerToken = ({ before, after }: Occurrence): boolean =>
  /[\p{L}\p{N}][-._@]$/u.test(before.slice(-3)) || /^[-._@][\p{L}\p{N}]/u.test(after);
const getPreviousWord = ({ before }: Occurrence): string | undefined =>
  /([\p{L}\p{N}]+) ?$/u.exec(before.slice(-40))?.[1];
const getNextWord = ({ after }: Occurrence): string | undefined => /^ ?([\p{L}\p{N}]+)/u.exec(after)?.[1];
const getColumnNumber = ({ before }: Occurrence): number => before.split(CELL_SEPARATOR).length;

const isWholeCell = ({ before, after }: Occurrence): boolean =>
  /(?:^|\| )$/.test(before.slice(-2)) && /^(?:$| \|)/.test(after);

/**
 * True if the row only mentions the value (as a manager's name, for example) and has a different value in the recorded
 * column. If that different value was in another column at record time, the columns have moved and the result is false.
 */
function isMention(
  { row = '', lookAlikes = [] }: Fingerprint,
  candidate: ElementTraits,
  recorded: Occurrence,
): boolean {
  const [cells, index] = [candidate.row?.split(CELL_SEPARATOR) ?? [], getColumnNumber(recorded) - 1];
  const hasMoved = [row, ...lookAlikes.map((other) => other.row ?? '')].some((knownRow) =>
    knownRow.split(CELL_SEPARATOR).some((cell, cellIndex) => cellIndex !== index && cell === cells[index]),
  );
  return isWholeCell(recorded) && cells.length === row.split(CELL_SEPARATOR).length && !hasMoved;
}

/** A command counts as harmless only if its verb is known to be. */
function mayBeDestructive(traits: ElementTraits): boolean {
  const name = getDisplayName(traits) ?? '';
  return (
    isDestructiveName(name) || (isCommand(traits) && !isActionOnlyName(name) && !extractTerms(name).some(isActionTerm))
  );
}

/** A date that allows both orders of day and month matches only if the recording or the text tells the order. */
const findKeyOccurrences = (text: string, { value, notation = 'unknown' }: EntityKey): ValueOccurrence[] =>
  findValueOccurrences(text, value, notation);

/** `text` with each number or date that equals one of `keys` spelled as that key is. */
export const respellKeys = (text: string, keys: EntityKey[]): string =>
  keys.reduce((rest, { value, notation = 'unknown' }) => respellValue(rest, value, notation), text);

const countCells = ({ before, after }: Occurrence): number => (before + after).split(CELL_SEPARATOR).length;

/**
 * Whether `occurrence` has the meaning of `recorded`. An equal amount, date or short number occurs in many rows by
 * chance, so it counts only in the recorded column, and a short number only after the recorded word.
 */
function isSameUse(occurrence: ValueOccurrence, recorded: ValueOccurrence, { value, notation }: EntityKey): boolean {
  if (occurrence.isNegated !== recorded.isNegated || (occurrence.isPartial && !recorded.isPartial)) return false;
  const isShort = /^\d\d?$/.test(value) && !notation;
  if (isShort && getPreviousWord(occurrence) !== getPreviousWord(recorded)) return false;
  if (!isShort && !occurrence.isReformatted) return true;
  const haveColumnsChanged = countCells(occurrence) !== countCells(recorded);
  return (
    getColumnNumber(occurrence) === getColumnNumber(recorded) ||
    (haveColumnsChanged && (isShort || notation !== undefined))
  );
}

/** Scores how closely `candidate` contains `key`: 0 if absent, and higher the less text surrounds the value. */
function scoreKey(expected: Fingerprint, candidate: ElementTraits, key: EntityKey): number {
  const allOccurrences = getKeyTexts(candidate, key).flatMap((text) => findKeyOccurrences(text, key));
  if (!allOccurrences.length) return 0;
  const recordedOccurrences = findKeyOccurrences(expected[key.field] ?? '', key);
  const occurrences = allOccurrences.filter((occurrence) =>
    recordedOccurrences.length
      ? recordedOccurrences.some((recorded) => isSameUse(occurrence, recorded, key))
      : !occurrence.isPartial && !occurrence.isNegated,
  );
  // The word after a name is usually part of that name, unless the look-alikes had it too.
  const isConstantWord = (word: string): boolean =>
    recordedOccurrences.some((occurrence) => getNextWord(occurrence) === word) &&
    (expected.lookAlikes ?? []).some((other) => containsWords(other[key.field] ?? '', word));
  const scores = occurrences.map((occurrence) => {
    if (
      (isInsideLongerToken(occurrence) && !recordedOccurrences.some(isInsideLongerToken)) ||
      isEmptyListMessage(occurrence, expected[key.field] ?? '')
    )
      return 0;
    const [previousWord, nextWord] = [getPreviousWord(occurrence), getNextWord(occurrence)];
    const matchesLeft =
      !previousWord ||
      recordedOccurrences.some((recordedOccurrence) => getPreviousWord(recordedOccurrence) === previousWord);
    const matchesRight = !nextWord || isConstantWord(nextWord);
    const isInSameColumn = recordedOccurrences.some(
      (recordedOccurrence) => getColumnNumber(recordedOccurrence) === getColumnNumber(occurrence),
    );
    if (key.field === 'row' && recordedOccurrences.length) {
      if (
        !isInSameColumn &&
        recordedOccurrences.every((recordedOccurrence) => isMention(expected, candidate, recordedOccurrence))
      )
        return 0;
      // "Gemini backup" may match a search for "Gemini", but must not be deleted instead of it.
      if (!(matchesLeft && matchesRight) && recordedOccurrences.every(isWholeCell) && mayBeDestructive(expected))
        return 0;
    }
    return (
      1 + (isInSameColumn ? 6 : 0) + (matchesLeft ? 2 : 0) + (matchesRight ? 2 : 0) + (isWholeCell(occurrence) ? 1 : 0)
    );
  });
  return Math.max(0, ...scores);
}

/** The sum of the scores of all `keys`, or 0 if `candidate` lacks any of them. */
export function scoreKeys(expected: Fingerprint, candidate: ElementTraits, keys: EntityKey[]): number {
  const scores = keys.map((key) => scoreKey(expected, candidate, key));
  return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 0);
}

/** A capitalized word, a number or an address, which may be the rest of an entity's name. */
export const ENTITY_WORD = /\p{Lu}[\p{L}\p{M}]*|[^\s@]+@\S+|\d+/gu;

/**
 * Whether a name that holds `keys` still says the same around them: "Ann bearbeiten" is not "Ann löschen". After the
 * first key, an `ENTITY_WORD` may vary unless a look-alike had it too. The name of a link or a checkbox is often all
 * data, so it is compared only if a look-alike had the same words around another entity.
 */
export function keepsCommandWords(expected: Fingerprint, candidate: ElementTraits, keys: EntityKey[]): boolean {
  const otherNames = (expected.lookAlikes ?? []).map((other) => getDisplayName(other) ?? '');
  const expectedName = getDisplayName(expected) ?? '';
  const isConstantWord = (word: string): boolean =>
    containsWords(expectedName, word) && otherNames.some((name) => containsWords(name, word));
  function getCommandWords(shownName: string): string {
    const name = respellKeys(shownName, keys);
    const spaced = collapseWhitespace(name.normalize('NFKC'));
    const keyIndex = Math.min(...keys.map(({ value }) => findWordOccurrences(name, value)[0]?.before.length ?? 0));
    const rest = spaced.replace(ENTITY_WORD, (word, index: number) =>
      index > keyIndex && !isConstantWord(word) && !keys.some(({ value }) => containsWords(value, word)) ? ' ' : word,
    );
    return splitWords(
      keys.reduce((text, { value }) => text.replaceAll(normalizeForMatching(value), ' '), normalizeForMatching(rest)),
    ).join(' ');
  }
  const expectedWords = getCommandWords(expectedName);
  const isTemplate =
    (expected.role === 'link' || getControlFamily(expected) === 'checkbox') &&
    expectedWords !== '' &&
    otherNames.some((name) => splitWords(expectedWords).every((word) => containsWords(name, word)));
  if (!isCommand(expected) && !isTemplate) return true;
  return areNamesEquivalent(compareNames(expectedWords, getCommandWords(getDisplayName(candidate) ?? '')));
}

const isNameCell = (cell: string, index: number): boolean => index === 0 || /[\d@]|^\p{Lu}\S+ \p{Lu}/u.test(cell);

/** True if the checkbox or radio button is the only one in its row, so its label names the row and not an option. */
function isRowSelector({ lookAlikes = [], ...traits }: Fingerprint): boolean {
  const displayName = getDisplayName(traits) ?? '';
  const isInSameRow = (other: ElementTraits): boolean =>
    getDisplayName(other) !== displayName && Boolean(other.row?.split(CELL_SEPARATOR).includes(displayName));
  return /^(?:checkbox|radio)$/.test(getControlFamily(traits)) && !lookAlikes.some(isInSameRow);
}

/** The column index of a cell, link or checkbox in a keyed row, if its text is data (an id, a name), not a command. */
export function findDataColumn(traits: Fingerprint, keys: EntityKey[]): number | undefined {
  const displayName = getDisplayName(traits) ?? '';
  const index = traits.row?.split(CELL_SEPARATOR).indexOf(displayName) ?? -1;
  if (index < 0 || !keys.some(({ field }) => field === 'row')) return;
  const isData =
    traits.role === 'link' || isRowSelector(traits)
      ? isNameCell(displayName, index) && !isActionTerm(extractTerms(displayName)[0] ?? '')
      : /cell$/.test(traits.role ?? '');
  return isData ? index : undefined;
}

/** The index of the column quoted in a control's name in a keyed row, as in "Select Ann Lee" or "Edit order 1042". */
export function findQuotedColumn({ name = '', row = '' }: ElementTraits, keys: EntityKey[]): number | undefined {
  if (!keys.some(({ field }) => field === 'row')) return;
  const quotedCells = row
    .split(CELL_SEPARATOR)
    .map((cell, index) => ({ cell, index }))
    .filter(
      ({ cell, index }) =>
        cell !== name && isNameCell(cell, index) && !isActionOnlyName(cell) && containsWords(name, cell),
    );
  return quotedCells.sort((a, b) => b.cell.length - a.cell.length)[0]?.index;
}

/** True if the two names are equal except for the value that each quotes from `column` of its own row. */
export function hasSameNameTemplate(a: ElementTraits, b: ElementTraits, column: number): boolean {
  const [first, second] = [a, b].map(
    ({ name = '', row = '' }) => findWordOccurrences(name, row.split(CELL_SEPARATOR)[column] ?? '')[0],
  );
  return first !== undefined && first.before === second?.before && first.after === second.after;
}
