import type { ElementTraits } from '../capability/query.ts';
import { EDIT_TERM_PATTERN } from '../lexicon/synonyms.ts';
import { compareRows, compareSections, getStableCells, isSimilarityAtLeast } from './context-similarity.ts';
import { asksOtherQuestion } from './dialog-question.ts';
import type { ExpectedElement } from './expected-element.ts';
import { compareNames, extractTerms, isActionOnlyName, isActionTerm, isDestructiveName } from './name-comparison.ts';
import { hasSharedIdentifier, isRecognised, MIN_NEIGHBOUR_SCORE } from './recognition.ts';
import type { RejectionReason } from './rejections.ts';
import { hasListedRowKey, isInRecordedSiblingRow, requiresRowKey, scoreRowFields } from './row-fields.ts';
import {
  getDisplayName,
  getEntityText,
  isCommand,
  isFieldLike,
  type MatchEvidence,
  scoreCandidate,
} from './scoring.ts';

const DUPLICATE_SCORE_MARGIN = 5;

/** True if the control's name does not identify its object, and acting on the wrong object would be harmful. */
function requiresEntityContext(traits: ElementTraits): boolean {
  const displayName = getDisplayName(traits);
  // A day of the month is ambiguous without its month.
  if (displayName && /^\d+$/.test(displayName)) return true;
  const description = displayName ?? `${traits.derived?.icon ?? ''} ${traits.attributes?.class ?? ''}`;
  if (displayName && !isActionOnlyName(displayName)) return false;
  return isDestructiveName(description) || extractTerms(description).some((term) => EDIT_TERM_PATTERN.test(term));
}

/**
 * True for a command that is not known to be harmless, and whose context therefore must not change. A page that shows
 * one of this run's new values is about another record by design, so its heading and entry may differ.
 */
function isUnknownCommand({ traits, newValues, sendsWrite, page }: ExpectedElement): boolean {
  if (!(isCommand(traits) || sendsWrite) || traits.derived?.inSearch) return false;
  const description = getDisplayName(traits) ?? `${traits.derived?.icon ?? ''}`;
  const isHarmless = !isDestructiveName(description) && extractTerms(description).some(isActionTerm);
  return !isHarmless && !newValues.some((value) => page.showsValue(value));
}

/** For a control with no row: true if the adjacent text now describes a different entity. */
function isNextToOtherEntity(expected: ExpectedElement, candidate: ElementTraits): boolean {
  const { traits, duplicates } = expected;
  const [expectedEntity, candidateEntity] = [getEntityText(traits), getEntityText(candidate)];
  if (
    !expectedEntity ||
    !candidateEntity ||
    isSimilarityAtLeast(compareRows(expectedEntity, candidateEntity), 'changed')
  )
    return false;
  const isInList = duplicates.some(
    (duplicate) => duplicate.label && duplicate.label !== expectedEntity && duplicate.section === traits.section,
  );
  return (
    isInList ||
    (compareSections(expectedEntity, candidateEntity) === 'other' &&
      (requiresEntityContext(traits) || isUnknownCommand(expected)))
  );
}

/** True if the row has the same name and lacks only cells that other rows also had, such as a status. */
function hasSameRowName(recordedRow: string, otherRows: string[], candidateRow: string): boolean {
  const [firstCell = '', ...rest] = getStableCells(recordedRow);
  const [commonCells, cells] = [otherRows.flatMap(getStableCells), getStableCells(candidateRow)];
  return (
    cells[0] === firstCell &&
    !commonCells.includes(firstCell) &&
    rest.every((cell) => cells.includes(cell) || commonCells.includes(cell))
  );
}

/** True if `duplicate` was in another section with a subset of the cells, like a menu item for a table row. */
function isIndexEntry(duplicate: ElementTraits, traits: ElementTraits): boolean {
  const [duplicateCells, recordedCells] = [getStableCells(duplicate.row ?? ''), getStableCells(traits.row ?? '')];
  return (
    duplicate.section !== traits.section &&
    duplicateCells.length < recordedCells.length &&
    duplicateCells.every((cell) => recordedCells.includes(cell))
  );
}

function isInOtherRow(
  expected: ExpectedElement,
  candidate: ElementTraits,
  { row, section, neighbours }: MatchEvidence,
): boolean {
  const { traits, mustMatchRow, duplicates } = expected;
  if (!traits.row) return isNextToOtherEntity(expected, candidate);
  if (!mustMatchRow || row === 'same') return false;
  const candidateEntity = getEntityText(candidate);
  if (!row || !candidateEntity) {
    // No longer laid out as a row, the candidate may still be next to or below the row's first cell.
    const [firstCell] = getStableCells(traits.row);
    const isFirstCellShared = duplicates.some(
      (duplicate) => duplicate.row !== traits.row && getStableCells(duplicate.row ?? '')[0] === firstCell,
    );
    const matchesRecordedRow = (text: string): boolean =>
      compareRows(traits.row ?? '', text) !== 'other' ||
      (!isFirstCellShared && firstCell !== undefined && getStableCells(text)[0] === firstCell);
    const isNextToRowText = [candidate.section, candidate.neighbours?.[0]].some(
      (text) => text && matchesRecordedRow(text),
    );
    return !isNextToRowText && (duplicates.length > 0 || neighbours < 0.5);
  }
  // If only a date or an amount distinguished two rows, that cell must not be ignored as volatile.
  const competitors =
    row === 'steady' && section === 'same'
      ? duplicates.filter((duplicate) => !isIndexEntry(duplicate, traits))
      : duplicates;
  const otherRows = competitors.flatMap((duplicate) =>
    duplicate.row && duplicate.row !== traits.row ? duplicate.row : [],
  );
  if (row === 'other') return !hasSameRowName(traits.row, otherRows, candidateEntity);
  return otherRows.some((other) => isSimilarityAtLeast(compareRows(other, candidateEntity), row));
}

function isInOtherSection(expected: ExpectedElement, candidate: ElementTraits, evidence: MatchEvidence): boolean {
  const { traits, mustMatchSection, duplicates } = expected;
  const { section, row, differing } = evidence;
  if (!section || section === 'same' || !traits.section || !candidate.section) return false;
  const candidateSection = candidate.section;
  if (mustMatchSection) {
    const otherSections = duplicates.flatMap((duplicate) =>
      duplicate.section && duplicate.section !== traits.section ? duplicate.section : [],
    );
    if (otherSections.includes(candidateSection)) return true;
    if (section !== 'steady' && duplicates.length && hasUniqueIdentifier(expected, evidence)) return false;
    if (section !== 'other')
      return otherSections.some((other) => isSimilarityAtLeast(compareSections(other, candidateSection), section));
    const commonTerms = otherSections.flatMap(extractTerms);
    const distinctiveTerms = extractTerms(traits.section).filter((term) => !commonTerms.includes(term));
    return !distinctiveTerms.length || !distinctiveTerms.every((term) => extractTerms(candidateSection).includes(term));
  }
  if (section !== 'other' || isSimilarityAtLeast(row, 'changed')) return false;
  // "Billing address" and "Shipping address" are sibling sections. A heading with no shared terms may be a rename.
  const isSiblingSection = compareNames(traits.section, candidateSection).overlap > 0;
  if (isFieldLike(traits)) return (isSiblingSection || differing.includes('name')) && !hasSharedIdentifier(evidence);
  if (isUnknownCommand(expected)) return true;
  if (isSiblingSection && isActionOnlyName(getDisplayName(traits) ?? '') && !hasSharedIdentifier(evidence)) return true;
  return (
    requiresEntityContext(traits) && (isDestructiveName(getDisplayName(traits) ?? '') || !hasSharedIdentifier(evidence))
  );
}

/** True if `candidate` matches one of the recorded look-alikes better than the recorded element. */
function isLookAlike(
  { traits, lookAlikes, duplicates }: ExpectedElement,
  candidate: ElementTraits,
  { score, neighbours }: MatchEvidence,
  isAtRecordedPath: boolean,
): boolean {
  // If its neighbours have changed, a candidate must beat each duplicate by a margin.
  const getRequiredMargin = (other: ElementTraits): number =>
    duplicates.includes(other) && other.neighbours && neighbours < MIN_NEIGHBOUR_SCORE && !isAtRecordedPath
      ? DUPLICATE_SCORE_MARGIN
      : 0;
  const isInOtherKeyedRow = (other: ElementTraits): boolean =>
    hasListedRowKey(traits, candidate) && other.derived?.rowFields !== undefined && !scoreRowFields(traits, other);
  return lookAlikes.some(
    (other) => !isInOtherKeyedRow(other) && scoreCandidate(other, candidate).score + getRequiredMargin(other) > score,
  );
}

/** True if the candidate shares an identifier with the recorded element that none of its duplicates had. */
function hasUniqueIdentifier({ traits, duplicates }: ExpectedElement, { shared }: MatchEvidence): boolean {
  const isUnique = (name: string): boolean =>
    duplicates.every((duplicate) => duplicate.attributes?.[name] !== traits.attributes?.[name]);
  return shared.some((name) => isUnique(name) && (name !== 'href' || duplicates.length > 0));
}

/** Sites repeat a link's text and URL in menus, footers and articles, so those alone do not identify the link. */
function isInOtherPageArea(expected: ExpectedElement, candidate: ElementTraits, evidence: MatchEvidence): boolean {
  const { traits, duplicates, hasKeys, page } = expected;
  const { neighbours, row, section } = evidence;
  if (hasKeys || !traits.neighbours || !(duplicates.length || (traits.role === 'link' && page.hasRepeatedLinks())))
    return false;
  const container = traits.derived?.container;
  const isOtherContainer = container !== undefined && container !== candidate.derived?.container;
  // The recorded container still exists without the link, and the candidate is in a different one.
  if (isOtherContainer && traits.role === 'link' && page.areSeparateContainers(container, candidate.derived?.container))
    return true;
  if (
    hasUniqueIdentifier(expected, evidence) ||
    isSimilarityAtLeast(row, 'changed') ||
    hasListedRowKey(traits, candidate)
  )
    return false;

  const minNeighbourScore =
    isOtherContainer && evidence.differing.includes('href')
      ? 2 * MIN_NEIGHBOUR_SCORE
      : duplicates.length
        ? MIN_NEIGHBOUR_SCORE
        : MIN_NEIGHBOUR_SCORE / 2;
  if (neighbours >= minNeighbourScore) return false;
  const hasSameContainer =
    container &&
    container === candidate.derived?.container &&
    !duplicates.some((duplicate) => duplicate.derived?.container === container);
  const hasSameSection =
    isSimilarityAtLeast(section, 'changed') && !duplicates.some((duplicate) => duplicate.section === traits.section);
  if (evidence.differing.includes('href') && evidence.identifiers < 0.5)
    return !hasSameContainer || section === 'other';
  return (
    !hasSameContainer && !hasSameSection && (container !== undefined || section === 'other' || duplicates.length > 0)
  );
}

/** True if `candidate` has the recorded text but is in another month's calendar or another entity's row. */
export function belongsToOtherEntity(expected: ExpectedElement, candidate: ElementTraits): boolean {
  const { traits } = expected;
  const [expectedFacts, candidateFacts] = [traits.derived ?? {}, candidate.derived ?? {}];
  if (
    expectedFacts.calendarMonth !== undefined &&
    candidateFacts.calendarMonth !== undefined &&
    expectedFacts.calendarMonth !== candidateFacts.calendarMonth
  )
    return true;
  if (requiresRowKey(expected) ? !scoreRowFields(traits, candidate) : isInRecordedSiblingRow(expected, candidate))
    return true;
  return (
    expectedFacts.rowLabel !== undefined &&
    compareRows(expectedFacts.rowLabel, candidateFacts.rowLabel ?? '') === 'other'
  );
}

/** Returns why `candidate` cannot be the recorded element regardless of its score, or undefined. */
export function getRejectionReason(
  expected: ExpectedElement,
  candidate: ElementTraits,
  evidence: MatchEvidence,
  isAtRecordedPath: boolean,
): RejectionReason | undefined {
  if (evidence.kind === 'other') return 'other-kind';
  if (!isRecognised(expected, candidate, evidence, isAtRecordedPath)) return 'other-meaning';
  if (isInOtherRow(expected, candidate, evidence)) return 'other-row';
  if (isInOtherSection(expected, candidate, evidence)) return 'other-section';
  if (asksOtherQuestion(expected, candidate)) return 'other-dialog';
  if (!isAtRecordedPath && isInOtherPageArea(expected, candidate, evidence)) return 'other-page-area';
  if (isLookAlike(expected, candidate, evidence, isAtRecordedPath)) return 'look-alike';
  return undefined;
}

/** True if `candidate` is certainly not the recorded element. A different name alone is not conclusive. */
export function isDifferentElement(
  expected: ExpectedElement,
  candidate: ElementTraits,
  evidence: MatchEvidence,
): boolean {
  const [expectedName = '', candidateName = ''] = [getDisplayName(expected.traits), getDisplayName(candidate)];
  // On a translated page the text of every row differs, and so does the control's name.
  if (evidence.kind === 'other' || (expectedName === candidateName && isInOtherRow(expected, candidate, evidence)))
    return true;
  if (evidence.words?.relation === 'opposed' && isDestructiveName(candidateName) && !isDestructiveName(expectedName))
    return true;
  if (evidence.words?.relation === 'renumbered') return true;
  const equalsCandidate = (other: ElementTraits): boolean =>
    (getDisplayName(other) ?? '') === candidateName &&
    other.row === candidate.row &&
    other.section === candidate.section;
  return expected.lookAlikes.some(equalsCandidate) && isLookAlike(expected, candidate, evidence, true);
}
