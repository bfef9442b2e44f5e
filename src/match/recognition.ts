import type { ElementTraits } from '../capability/query.ts';
import { SEARCH_FIELD_NAME_PATTERN } from '../lexicon/captions.ts';
import { SELECTION_TERM_PATTERN } from '../lexicon/synonyms.ts';
import type { ExpectedElement } from './expected-element.ts';
import {
  areNamesEquivalent,
  differsOnlyInNumbers,
  extractTerms,
  isActionOnlyName,
  isDestructiveName,
  type NameComparison,
} from './name-comparison.ts';
import { getControlFamily, getDisplayName, isCommand, isFieldLike, type MatchEvidence } from './scoring.ts';

/** The minimum neighbour similarity at which an element counts as not having moved. */
export const MIN_NEIGHBOUR_SCORE = 0.4;

/** Words that can be added to or removed from a field's label without changing its meaning. */
const FIELD_STOP_WORDS = new Set(extractTerms('enter type choose select full number no of for in by'));

export const hasSharedIdentifier = ({ shared }: MatchEvidence): boolean => shared.some((name) => name !== 'value');

/** True if the candidate's name, or its markup if there is no name, identifies it as the recorded element. */
export function isRecognised(
  expected: ExpectedElement,
  candidate: ElementTraits,
  evidence: MatchEvidence,
  isAtRecordedPath: boolean,
): boolean {
  const { traits } = expected;
  const { words: nameComparison, label, row } = evidence;
  if (/cell$/.test(traits.role ?? '') && label) {
    if (!areNamesEquivalent(label)) return false;
    // A cell is identified by its row and column, regardless of the number it currently shows.
    if (row && row !== 'other' && !/\p{L}/u.test(traits.text ?? '')) return true;
  }
  // The button of a custom select shows the current choice.
  if (traits.attributes?.['aria-haspopup'] === 'listbox' && candidate.attributes?.['aria-haspopup'] === 'listbox') {
    if (label ? areNamesEquivalent(label) : hasSharedIdentifier(evidence)) return true;
  }
  if (getControlFamily(traits) === 'frame' && hasDifferentSource(traits, candidate))
    return hasSharedIdentifier(evidence);
  return nameComparison
    ? isRecognisedByName(expected, candidate, evidence, nameComparison)
    : isRecognisedByMarkup(expected, candidate, evidence, isAtRecordedPath);
}

/** True if two frames' URLs differ in more than numbers and query parameters. */
function hasDifferentSource(a: ElementTraits, b: ElementTraits): boolean {
  const [firstSource, secondSource] = [a, b].map(({ attributes }) => attributes?.src?.replace(/\?.*|\d+/g, ''));
  return firstSource !== undefined && secondSource !== undefined && firstSource !== secondSource;
}

/**
 * Whether a known verb only gained or lost its own heading as its object: "Save" and "Save project" under "Project".
 * A part of the heading is not enough, because that part may be a quantifier.
 */
function differsByHeading(
  traits: ElementTraits,
  candidate: ElementTraits,
  { removedTerms, addedTerms }: NameComparison,
): boolean {
  if (
    traits.row ||
    !traits.section ||
    traits.section !== candidate.section ||
    (removedTerms.length && addedTerms.length)
  )
    return false;
  const shorterName = getDisplayName(addedTerms.length ? traits : candidate) ?? '';
  return (
    isActionOnlyName(shorterName) && [...removedTerms, ...addedTerms].join() === extractTerms(traits.section).join()
  );
}

/** Whether a known, harmless verb only gained the object that its id already named: "Choose" at `#groups_add`. */
function gainsObjectOfId(traits: ElementTraits, { removedTerms, addedTerms }: NameComparison): boolean {
  const name = getDisplayName(traits) ?? '';
  const idTerms = extractTerms(traits.attributes?.id ?? '');
  const objectTerms = addedTerms.filter((term) => !SELECTION_TERM_PATTERN.test(term));
  return (
    !removedTerms.length &&
    isActionOnlyName(name) &&
    !isDestructiveName(name) &&
    objectTerms.length > 0 &&
    objectTerms.every((term) => idTerms.includes(term))
  );
}

/** Whether an icon button keeps its icon and its tooltip, and only its hidden name became that tooltip or ceased to be. */
function isNamedByTooltip(traits: ElementTraits, candidate: ElementTraits, { icon }: MatchEvidence): boolean {
  const tooltip = traits.attributes?.title;
  const keepsTooltip = tooltip !== undefined && tooltip === candidate.attributes?.title;
  return (
    keepsTooltip && icon === 1 && !traits.text && !candidate.text && [traits.name, candidate.name].includes(tooltip)
  );
}

/**
 * Any changed word may negate a command or change its scope, and an id, class, icon or address outlives such a change.
 * So only a field that takes a value is recognised by its markup under a name that is not known to mean the same.
 */
function isRecognisedByName(
  expected: ExpectedElement,
  candidate: ElementTraits,
  evidence: MatchEvidence,
  nameComparison: NameComparison,
): boolean {
  const { traits, mustMatchNumbers } = expected;
  const { shared, neighbours } = evidence;
  const isIdentified = shared.some((name) => name !== 'value' && name !== 'href');
  const isField = isFieldLike(traits);
  const hasSameNeighbours = neighbours >= MIN_NEIGHBOUR_SCORE || (!traits.neighbours && !candidate.neighbours);
  // Many links share a URL, so with a different name the URL counts only near the recorded position.
  const isNear =
    hasSameNeighbours ||
    (neighbours >= MIN_NEIGHBOUR_SCORE / 2 && traits.derived?.container === candidate.derived?.container);
  const hasSameUrl = shared.includes('src') || (shared.includes('href') && isNear);
  const isSameField =
    shared.includes('name') && getControlFamily(traits) === 'textbox' && hasMeaningfulNameAttribute(traits, candidate);
  if (!isField && isNamedByTooltip(traits, candidate, evidence)) return true;
  switch (nameComparison.relation) {
    case 'same':
      return true;
    case 'sameStems':
      return hasSameNeighbours || !evidence.differing.includes('href');
    case 'countChanged':
      // Among choices, "2 adults" is not "3 adults".
      return (
        !mustMatchNumbers &&
        (!/^(?:option|radio)$/.test(traits.role ?? '') || /\)$/.test(getDisplayName(candidate) ?? ''))
      );
    case 'renumbered':
      return !mustMatchNumbers && hasSameUrl;
    case 'synonym':
      return isField || isIdentified || hasSameNeighbours || shared.includes('href');
    case 'opposed':
      return false;
    case 'unrelated':
      return isField ? isSameField : shared.includes('src');
    case 'reworded': {
      if (shared.includes('src')) return true;
      if (!isField) {
        const isOtherLink = evidence.differing.includes('href') && !isIdentified;
        return (
          (isIdentified || hasSameNeighbours) &&
          !isOtherLink &&
          (differsByHeading(traits, candidate, nameComparison) || gainsObjectOfId(traits, nameComparison))
        );
      }
      if (nameComparison.removedTerms.length && nameComparison.addedTerms.length) return isSameField;
      if (/^(?:checkbox|radio)$/.test(getControlFamily(traits))) return false;
      if (isIdentified && isSearchField(traits)) return true;
      // A word that one caption lacks may change the field's meaning, unless that field's own context had the word.
      const contextTerms = isIdentified ? listContextTerms(nameComparison.addedTerms.length ? traits : candidate) : [];
      return [...nameComparison.removedTerms, ...nameComparison.addedTerms].every(
        (term) => FIELD_STOP_WORDS.has(term) || contextTerms.includes(term),
      );
    }
  }
}

const listContextTerms = ({ section, label, attributes = {} }: ElementTraits): readonly string[] =>
  extractTerms([section, label, attributes.id, attributes.name, attributes.placeholder, attributes.title].join(' '));

/** A search field's caption is a hint, and what is typed into it changes nothing. */
const isSearchField = ({ role, name = '', attributes, derived }: ElementTraits): boolean =>
  role === 'searchbox' ||
  derived?.inSearch === true ||
  SEARCH_FIELD_NAME_PATTERN.test(attributes?.name ?? '') ||
  extractTerms(name)[0] === 'search';

/** True if a field's `name` attribute is meaningful, like "postcode" and unlike "field1". */
function hasMeaningfulNameAttribute(traits: ElementTraits, candidate: ElementTraits): boolean {
  const name = traits.attributes?.name ?? '';
  const labelTerms = extractTerms(`${getDisplayName(traits)} ${getDisplayName(candidate)}`);
  const isSearch = SEARCH_FIELD_NAME_PATTERN.test(name);
  return isSearch || extractTerms(name).some((term) => labelTerms.some((word) => word.startsWith(term)));
}

/** For an element whose name is absent, removed, newly added, or variable content. */
function isRecognisedByMarkup(
  { traits, lookAlikes, hasKeys, purpose }: ExpectedElement,
  candidate: ElementTraits,
  evidence: MatchEvidence,
  isAtRecordedPath: boolean,
): boolean {
  const { label, classes, neighbours, icon, kind, row } = evidence;
  const isIdentified = hasSharedIdentifier(evidence);
  const hasSameMarkup = (other: ElementTraits): boolean =>
    other.tag === traits.tag && other.role === traits.role && other.attributes?.class === traits.attributes?.class;
  const hasUniqueMarkup =
    Boolean(traits.role ?? traits.attributes?.class) && hasSameMarkup(candidate) && !lookAlikes.some(hasSameMarkup);
  if (purpose === 'read' && traits.label && !areNamesEquivalent(label)) {
    // The text before a value may be its label or just another value.
    const isCaption = traits.label.endsWith(':') || traits.tag === 'dd' || traits.tag === 'td';
    if (isCaption) return isIdentified && label?.relation !== 'opposed';
    return isIdentified || hasUniqueMarkup || (isAtRecordedPath && differsOnlyInNumbers(label));
  }
  if (icon !== undefined && icon < 1 && (icon <= 0.5 || !isIdentified)) return false;
  const hasNewName = getDisplayName(candidate) !== undefined && !getDisplayName(traits);
  if (
    candidate.role === 'link' &&
    (hasNewName || getDisplayName(traits)) &&
    neighbours < MIN_NEIGHBOUR_SCORE &&
    icon !== 1
  )
    return false;
  if (hasNewName && icon !== 1 && (isCommand(candidate) || isDestructiveName(getDisplayName(candidate) ?? '')))
    return false;
  const hasIcon = icon === 1 && (hasKeys || !evidence.differing.includes('href'));
  if (isIdentified || hasIcon || (purpose === 'read' && areNamesEquivalent(label))) return true;
  if (hasNewName || evidence.differing.includes('href') || kind !== 'same') return false;
  if (getDisplayName(traits)) return hasUniqueMarkup && neighbours >= MIN_NEIGHBOUR_SCORE;
  if (traits.attributes?.class && candidate.attributes?.class && classes < 0.6) return false;
  const isRareKind = /^(?:canvas|frame|file)$/.test(getControlFamily(traits));
  return (
    isAtRecordedPath ||
    hasKeys ||
    isRareKind ||
    classes >= 0.6 ||
    hasUniqueMarkup ||
    neighbours >= MIN_NEIGHBOUR_SCORE ||
    row === 'same'
  );
}
