import type { ElementTraits } from '../capability/query.ts';
import { computeOverlap, computeTextSimilarity, splitIdentifierWords } from '../util/text-matching.ts';
import {
  alignContext,
  type ContextSimilarity,
  compareRows,
  compareSections,
  getStableCells,
} from './context-similarity.ts';
import { compareNames, type NameComparison } from './name-comparison.ts';
import { alignCredentials } from './redacted-text.ts';

/** The per-trait comparison of a candidate with a recorded element. A trait that either lacks is undefined. */
export interface MatchEvidence {
  kind: 'same' | 'similar' | 'other';
  words?: NameComparison;
  label?: NameComparison;
  row?: ContextSimilarity;
  section?: ContextSimilarity;
  /** The identifying attributes that are equal, and those that differ. */
  shared: string[];
  differing: string[];
  /** Similarity, from 0 to 1, of the identifiers, classes, icons and neighbours. */
  identifiers: number;
  classes: number;
  icon?: number;
  neighbours: number;
  /** The weighted sum of all traits. Position does not contribute. */
  score: number;
}

const WEIGHTS = {
  words: 50,
  label: 14,
  row: 22,
  section: 12,
  identifiers: 10,
  classes: 8,
  icon: 20,
  container: 6,
  neighbours: 20,
};
const NAME_RELATION_SCORES = { same: 1, countChanged: 0.8, sameStems: 0.8, synonym: 0.7, unrelated: 0, opposed: 0 };
const KIND_SCORES = { same: 8, similar: 0, other: 0 };
const CONTEXT_SIMILARITY_SCORES = { same: 1, steady: 0.6, changed: 0.3, other: 0 };
const TEST_ID_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
const IDENTIFYING_ATTRIBUTE_WEIGHTS: Record<string, number> = {
  ...Object.fromEntries(TEST_ID_ATTRIBUTES.map((name) => [name, 24])),
  ...{ id: 22, href: 22, src: 22, name: 18, for: 12, value: 12 },
  ...{ 'col-id': 12, 'data-field': 12, 'data-column': 12, 'data-action': 12 },
};
const HINT_ATTRIBUTES = ['placeholder', 'title', 'alt', 'autocomplete', 'data-icon', 'aria-colindex'];

const CONTROL_FAMILY_BY_ROLE = new Map(
  Object.entries({
    button: 'button link menuitem tab option treeitem',
    textbox: 'textbox searchbox spinbutton combobox listbox',
    checkbox: 'checkbox switch menuitemcheckbox',
    radio: 'radio menuitemradio',
    slider: 'slider',
  }).flatMap(([family, roles]) => roles.split(' ').map((role) => [role, family] as const)),
);

/** Groups elements by how the user interacts with them. A family is named after its main role; a script-clickable element is `plain`. */
export function getControlFamily({ tag, role, type }: ElementTraits): string {
  if (tag === 'iframe' || tag === 'frame') return 'frame';
  if (type === 'file' || tag === 'canvas') return type ?? tag;
  return CONTROL_FAMILY_BY_ROLE.get(role ?? '') ?? 'plain';
}

export const isFieldLike = (traits: ElementTraits): boolean =>
  /^(?:textbox|checkbox|radio|slider|file)$/.test(getControlFamily(traits));

/** Whether the element's name says what a click on it does. A button that opens a list may show a value instead. */
export const isCommand = ({ role, attributes }: ElementTraits): boolean =>
  (role === 'button' || role === 'menuitem') && !attributes?.['aria-haspopup'];

export function compareKinds(expected: ElementTraits, candidate: ElementTraits): MatchEvidence['kind'] {
  // An imported step may identify its element by text alone.
  if (!expected.role && (!expected.tag || expected.tag === 'a'))
    return !expected.tag || candidate.tag === 'a' ? 'same' : 'similar';
  const [expectedFamily, candidateFamily] = [getControlFamily(expected), getControlFamily(candidate)];
  if (expectedFamily !== candidateFamily)
    return [expectedFamily, candidateFamily].sort().join() === 'button,plain' ? 'similar' : 'other';
  // A Show button turns a password field into a text field, but it is still the same element.
  if ((expected.type === 'password') !== (candidate.type === 'password')) {
    return compareNames(getDisplayName(expected) ?? '', getDisplayName(candidate) ?? '').relation === 'same'
      ? 'same'
      : 'other';
  }
  return expected.tag === candidate.tag && expected.role === candidate.role ? 'same' : 'similar';
}

/** The name that a user would give the element. For a field, the label takes priority over the placeholder. */
export function getDisplayName(traits: ElementTraits): string | undefined {
  const { name, text, label, attributes } = traits;
  if (!isFieldLike(traits)) return name ?? text;
  return name === attributes?.placeholder ? (label ?? name ?? text) : (name ?? text ?? label);
}

const RELATION_ORDER = [
  'unrelated',
  'opposed',
  'reworded',
  'renumbered',
  'synonym',
  'sameStems',
  'countChanged',
  'same',
];

/** Compares the most similar pair of the two elements' names and texts, unless their visible texts are opposed. */
export function compareDisplayNames(expected: ElementTraits, candidate: ElementTraits): NameComparison | undefined {
  const [expectedName, candidateName] = [getDisplayName(expected), getDisplayName(candidate)];
  if (!expectedName || !candidateName) return undefined;
  const primary = compareNames(expectedName, alignCredentials(expectedName, candidateName));
  // The text of a row or card that is clicked as a whole includes volatile times and counts.
  if (
    getControlFamily(expected) === 'plain' &&
    primary.relation !== 'same' &&
    primary.overlap > 0 &&
    /\d/.test(expectedName)
  ) {
    const stableText = getStableCells(expectedName).join();
    if (stableText && stableText === getStableCells(candidateName).join())
      return { ...primary, relation: 'countChanged' };
  }
  const getShownText = (traits: ElementTraits): string => traits.text ?? traits.name ?? '';
  if (expected.text && candidate.text && /\p{L}{2}/u.test(expected.text)) {
    const textComparison = compareNames(getShownText(expected), getShownText(candidate));
    const isChanged = textComparison.relation === 'opposed' || (isCommand(expected) && isUnknownChange(textComparison));
    if (isChanged && isShortText(expected.text) && !/\d/.test(expected.text)) return textComparison;
  }
  if (!isUnknownChange(primary)) return primary;
  // Two commands with their own names are not made alike by the same symbol.
  if (isCommand(expected) && expected.text && candidate.text && !/\p{L}{2}/u.test(expected.text)) return primary;
  // Two labelled fields do not match just because they share a placeholder.
  if (isFieldLike(expected) && expected.label && candidate.label) return primary;
  const listNames = (traits: ElementTraits): string[] =>
    [traits.name, traits.text, isFieldLike(traits) && traits.label].flatMap((text) => text || []);
  const pairs = listNames(expected).flatMap((expectedText) =>
    listNames(candidate).map((candidateText) => compareNames(expectedText, candidateText)),
  );
  const rankComparison = ({ relation, overlap }: NameComparison): number =>
    RELATION_ORDER.indexOf(relation) + overlap / 2;
  return pairs.reduce((best, pair) => (rankComparison(pair) > rankComparison(best) ? pair : best), primary);
}

const isUnknownChange = ({ relation }: NameComparison): boolean => relation === 'unrelated' || relation === 'reworded';
const isShortText = (text: string): boolean => text.length <= 30;

function scoreNameComparison(comparison: NameComparison | undefined): number {
  if (!comparison) return 0;
  const { relation, overlap } = comparison;
  return relation === 'reworded' || relation === 'renumbered' ? 0.65 * overlap : NAME_RELATION_SCORES[relation];
}

function compareNeighbours(expected: string[] = [], actual: string[] = []): number {
  if (!expected.length || !actual.length) return 0;
  const bestScores = expected.map((text) =>
    Math.max(...actual.map((other) => (text === alignContext(text, other) ? 1 : computeTextSimilarity(text, other)))),
  );
  return bestScores.reduce((sum, value) => sum + value * value, 0) / expected.length;
}

/** The text of the list item around a control. A single item is not detected as a row, so `label` is used. */
export const getEntityText = (traits: ElementTraits): string | undefined =>
  traits.row ?? (getControlFamily(traits) === 'button' ? traits.label : undefined);

/** True if a token was masked in `url`, which may then no longer be unique. */
const isMaskedUrl = (url = ''): boolean => /\*|=(?:&|$)/.test(url);

export function scoreCandidate(expected: ElementTraits, candidate: ElementTraits): MatchEvidence {
  const [expectedAttributes, candidateAttributes] = [expected.attributes ?? {}, candidate.attributes ?? {}];
  const compareIfPresent = <T>(
    a: string | undefined,
    b: string | undefined,
    compare: (a: string, b: string) => T,
  ): T | undefined => (a && b ? compare(a, b) : undefined);
  const compareTokens = (a: string, b: string): number => computeOverlap(a.split(' '), b.split(' '));
  const comparableNames = Object.keys(expectedAttributes).filter(
    (name) => Object.hasOwn(IDENTIFYING_ATTRIBUTE_WEIGHTS, name) && candidateAttributes[name],
  );
  const shared = comparableNames.filter(
    (name) =>
      expectedAttributes[name] === candidateAttributes[name] &&
      !(name === 'href' && isMaskedUrl(expectedAttributes[name])),
  );
  const differing = comparableNames.filter((name) => expectedAttributes[name] !== candidateAttributes[name]);
  const identifierOverlaps = differing.map((name) =>
    computeOverlap(
      splitIdentifierWords(expectedAttributes[name] ?? ''),
      splitIdentifierWords(candidateAttributes[name] ?? ''),
    ),
  );
  const evidence = {
    kind: compareKinds(expected, candidate),
    words: compareDisplayNames(expected, candidate),
    label: compareIfPresent(expected.label, candidate.label, (a, b) => compareNames(a, alignContext(a, b))),
    row:
      expected.row || candidate.row
        ? compareIfPresent(getEntityText(expected), getEntityText(candidate), compareRows)
        : undefined,
    section: compareIfPresent(expected.section, candidate.section, compareSections),
    shared,
    differing,
    identifiers: Math.max(0, ...identifierOverlaps),
    classes: compareIfPresent(expectedAttributes.class, candidateAttributes.class, compareTokens) ?? 0,
    icon: compareIfPresent(expected.derived?.icon, candidate.derived?.icon, compareTokens),
    neighbours: compareNeighbours(expected.neighbours, candidate.neighbours),
  };
  const score =
    KIND_SCORES[evidence.kind] +
    WEIGHTS.words * scoreNameComparison(evidence.words) +
    WEIGHTS.label * scoreNameComparison(evidence.label) +
    WEIGHTS.row * CONTEXT_SIMILARITY_SCORES[evidence.row ?? 'other'] +
    WEIGHTS.section * CONTEXT_SIMILARITY_SCORES[evidence.section ?? 'other'] +
    WEIGHTS.identifiers * evidence.identifiers ** 2 +
    WEIGHTS.classes * evidence.classes +
    WEIGHTS.icon * (evidence.icon ?? 0) +
    WEIGHTS.neighbours * evidence.neighbours +
    shared.reduce((sum, name) => sum + (IDENTIFYING_ATTRIBUTE_WEIGHTS[name] ?? 0), 0) +
    (expected.derived?.container && expected.derived.container === candidate.derived?.container
      ? WEIGHTS.container
      : 0) +
    4 *
      HINT_ATTRIBUTES.filter(
        (name) => expectedAttributes[name] && expectedAttributes[name] === candidateAttributes[name],
      ).length;
  return { ...evidence, score };
}

export const getScoreWithoutNeighbours = ({ score, neighbours }: MatchEvidence): number =>
  score - WEIGHTS.neighbours * neighbours;
