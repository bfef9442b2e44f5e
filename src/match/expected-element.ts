import type { Fingerprint } from '../capability/fingerprint.ts';
import type { ElementTraits, EntityKey, LocatePurpose } from '../capability/query.ts';
import { CELL_SEPARATOR, computeTextSimilarity, normalizeForMatching } from '../util/text-matching.ts';
import { differsOnlyInNumbers, isActionOnlyName } from './name-comparison.ts';
import { compareDisplayNames, getDisplayName, isFieldLike } from './scoring.ts';

/** Queries that the matcher can make about the current page. */
export interface PageFacts {
  hasSection(name: string): boolean;
  /** True if `container` still exists and `other` is not inside it. */
  areSeparateContainers(container: string, other: string | undefined): boolean;
  /** True if the page repeats the same links in several areas, such as its menus and footer. */
  hasRepeatedLinks(): boolean;
  /** True if the open dialog, or else the page's text or URL, has `value` as whole words. */
  showsValue(value: string): boolean;
  /** True if the page shows `text` outside its dialogs and buttons. */
  showsBehindDialog(text: string): boolean;
}

/** A recorded element, with the matching constraints derived from its look-alikes. */
export interface ExpectedElement {
  traits: ElementTraits;
  purpose: LocatePurpose;
  lookAlikes: ElementTraits[];
  /** The look-alikes that had the same name. */
  duplicates: ElementTraits[];
  /** Whether a different row, section or number makes an otherwise equal control a different one. */
  mustMatchRow: boolean;
  mustMatchSection: boolean;
  mustMatchNumbers: boolean;
  /** True if the element must contain this run's keys, which then identify it. */
  hasKeys: boolean;
  /** This run's input values that differ from the recorded ones. */
  newValues: string[];
  /** The recorded action on the element sent a write. */
  sendsWrite?: boolean;
  page: PageFacts;
}

/** True if the element's own name identifies its entity, so its row is only supplementary. */
function isSelfIdentifying(traits: ElementTraits, purpose: LocatePurpose): boolean {
  const { row = '', section, role } = traits;
  const displayName = getDisplayName(traits);
  const firstCell = row.split(CELL_SEPARATOR, 1)[0] ?? '';
  if (purpose === 'read' || firstCell === section) return true;
  if (!displayName || !/\p{L}/u.test(displayName)) return false;
  if (isFieldLike(traits)) return computeTextSimilarity(firstCell, displayName) > 0;
  return (
    !isActionOnlyName(displayName) &&
    (role === 'link' || normalizeForMatching(row).startsWith(normalizeForMatching(displayName)))
  );
}

/** Whether the element's section is its own card's heading. */
const isSectionCardTitle = ({ row = '', section }: ElementTraits): boolean =>
  section !== undefined &&
  (row.split(CELL_SEPARATOR).includes(section) || row.replaceAll(CELL_SEPARATOR, ' ').startsWith(section));

export function buildExpectedElement(
  fingerprint: Fingerprint,
  keys: EntityKey[],
  purpose: LocatePurpose,
  page: PageFacts,
  newValues: string[] = [],
): ExpectedElement {
  const { lookAlikes: allLookAlikes = [], ...traits } = keys.length ? omitEntityTraits(fingerprint, keys) : fingerprint;
  const { row, section, attributes } = traits;
  // A hidden link to the same URL belongs to the layout for another viewport width.
  const lookAlikes = allLookAlikes.filter(
    (other) => other.box || !attributes?.href || other.attributes?.href !== attributes.href,
  );
  const duplicates = lookAlikes.filter((other) =>
    getDisplayName(traits)
      ? compareDisplayNames(traits, other)?.relation === 'same'
      : !getDisplayName(other) && other.label === traits.label,
  );
  const differsByTitle = (duplicate: ElementTraits): boolean =>
    isSectionCardTitle(traits) && duplicate.section !== section;
  const duplicatesInOtherRows = duplicates.filter(
    (duplicate) => duplicate.row && duplicate.row !== row && !differsByTitle(duplicate),
  );
  return {
    traits,
    purpose,
    lookAlikes,
    duplicates,
    mustMatchRow: Boolean(row) && (duplicatesInOtherRows.length > 0 || !isSelfIdentifying(traits, purpose)),
    mustMatchSection:
      Boolean(section) &&
      ((isSectionCardTitle(traits) && purpose === 'act') ||
        duplicates.some((duplicate) => duplicate.section !== section && !duplicatesInOtherRows.includes(duplicate))),
    mustMatchNumbers: lookAlikes.some((other) => differsOnlyInNumbers(compareDisplayNames(traits, other))),
    hasKeys: keys.length > 0,
    newValues,
    page,
  };
}

/** Removes the traits that depend on the recorded entity, since `keys` may select a different one. */
function omitEntityTraits({ lookAlikes = [], ...traits }: Fingerprint, keys: EntityKey[]): Fingerprint {
  const fields = new Set(keys.map((key) => key.field));
  // If only the heading has a key, the whole page is about the entity and its rows are unchanged.
  const isListItem = keys.some(({ field }) => field !== 'section');
  if (fields.has('name') || fields.has('text')) fields.add('name').add('text');
  if (isListItem) fields.add('row');
  if (isListItem && isSectionCardTitle(traits)) fields.add('section');
  const stripTraits = ({ neighbours, attributes = {}, derived = {}, ...rest }: ElementTraits): ElementTraits => {
    const keptAttributes = Object.entries(attributes).filter(
      ([name, value]) => !isListItem || name === 'class' || !(name === 'value' || /\d/.test(value)),
    );
    const keptFacts = Object.entries(derived).filter(
      ([name, value]) =>
        !isListItem ||
        name === 'icon' ||
        name === 'dialogText' ||
        !(name === 'rowLabel' || name === 'rowFields' || /\d/.test(`${value}`)),
    );
    for (const field of fields) delete rest[field];
    const sharedAttributes = Object.fromEntries(keptAttributes.filter(([name]) => name !== 'href'));
    return {
      ...rest,
      attributes: sharedAttributes,
      derived: Object.fromEntries(keptFacts),
      ...(!isListItem && { neighbours }),
    };
  };
  return { ...stripTraits(traits), lookAlikes: isListItem ? [] : lookAlikes.map(stripTraits) };
}
