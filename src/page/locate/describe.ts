import type { ElementDescription } from '../../capability/fingerprint.ts';
import type { ElementTraits, LocatePurpose, RowFields } from '../../capability/query.ts';
import { withDomCache } from './dom-cache.ts';
import { findLookAlikes } from './look-alikes.ts';
import { describeRowFields } from './row-fields.ts';
import { readAllTraits } from './traits.ts';
import { buildXPath } from './xpath.ts';

function replaceRowFields({ derived, ...traits }: ElementTraits, rowFields: RowFields | undefined): ElementTraits {
  const { rowFields: _, ...otherFacts } = derived ?? {};
  const facts = { ...otherFacts, ...(rowFields && { rowFields }) };
  return { ...traits, ...(Object.keys(facts).length > 0 && { derived: facts }) };
}

/** Builds the XPath and fingerprint of `element`. It runs during the user's click, so each part has a bounded cost. */
export function describeElement(element: Element, purpose: LocatePurpose = 'act'): ElementDescription {
  return withDomCache(() => {
    const rowFields = describeRowFields(element);
    const lookAlikes = findLookAlikes(element, purpose)
      .map((other) => readAllTraits(other, purpose))
      .map((other) => replaceRowFields(other, rowFields && other.derived?.rowFields));
    const traits = replaceRowFields(readAllTraits(element, purpose), rowFields);
    const fingerprint = { ...traits, ...(lookAlikes.length > 0 && { lookAlikes }) };
    return { xpath: buildXPath(element), fingerprint };
  });
}
