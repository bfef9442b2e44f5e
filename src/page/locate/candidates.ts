import type { ElementTraits, EntityKey, LocatePurpose } from '../../capability/query.ts';
import type { Candidate, ElementMatcher } from '../../match/element-matcher.ts';
import { getControlFamily } from '../../match/scoring.ts';
import { ROW_SELECTOR } from '../../util/row-selectors.ts';
import { normalizeForMatching, splitWords } from '../../util/text-matching.ts';
import { findEnclosingControl, isControl } from './control.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getAllElements, isWithin } from './shadow.ts';
import { getVisibleText } from './text.ts';
import { addContextTraits, addLayoutTraits, readOwnTraits } from './traits.ts';
import { isVisible } from './visible.ts';
import { buildXPath } from './xpath.ts';

export interface ElementCandidate extends Candidate {
  element: Element;
}

/** The maximum number of candidates whose traits are read in full. */
const MAX_FINALIST_COUNT = 40;
const IGNORED_TAGS = new Set('html head script style meta link title template br slot'.split(' '));

const isShortTextLeaf = (element: Element): boolean =>
  !element.firstElementChild && element.firstChild instanceof Text && element.firstChild.length < 200;

/** True if `element` appears to have been made clickable by a script. */
function isScriptClickable(element: Element): boolean {
  if (element.hasAttribute('onclick') || element.getAttribute('tabindex') === '0') return true;
  return (
    isShortTextLeaf(element) &&
    getComputedStyle(element).cursor === 'pointer' &&
    findEnclosingControl(element) === element
  );
}

/** The page's elements whose kind is compatible with `expected`. */
export function findCompatibleElements(expected: ElementTraits, purpose: LocatePurpose): Element[] {
  const family = getControlFamily(expected);
  const id = expected.attributes?.id;
  return getAllElements().filter((element) => {
    const tag = element.localName;
    if (IGNORED_TAGS.has(tag) || (element instanceof HTMLInputElement && element.type === 'hidden')) return false;
    if (tag.toLowerCase() === expected.tag || (id && element.id === id)) return true;
    if (family === 'frame') return tag === 'iframe' || tag === 'frame';
    if (isControl(element)) return tag !== 'label' || family === 'plain';
    if (purpose === 'read') return isShortTextLeaf(element) || element.hasAttribute('data-testid');
    if (family === 'plain') return isShortTextLeaf(element) && findEnclosingControl(element) === element;
    return family === 'button' && isScriptClickable(element);
  });
}

/** A fast prefilter for long lists: keeps the `elements` whose row or parent contains the words of `keys`. */
export function filterByKeyText(elements: Element[], keys: EntityKey[]): Element[] {
  const words = keys
    .filter(({ field, notation }) => field !== 'section' && !notation)
    .flatMap(({ value }) => splitWords(value));
  if (!words.length || elements.length <= MAX_FINALIST_COUNT) return elements;
  const containsKeyWords = memoizeDomRead((container: Element): boolean => {
    const text = normalizeForMatching(container.textContent ?? '');
    return words.every((word) => text.includes(word));
  });
  return elements.filter((element) =>
    containsKeyWords(element.closest(ROW_SELECTOR) ?? element.parentElement ?? element),
  );
}

/** Reads traits in passes. Each pass is more expensive than the last and covers fewer elements. */
export function readCandidates(
  elements: Element[],
  matcher: ElementMatcher,
  purpose: LocatePurpose,
): ElementCandidate[] {
  const candidates = elements.flatMap((element) => {
    const traitsWithoutContext = readOwnTraits(element, purpose);
    if (!matcher.mayMatch(traitsWithoutContext)) return [];
    const traits = addContextTraits(element, traitsWithoutContext, purpose);
    return matcher.containsKeys(traits) ? [{ element, traits }] : [];
  });
  const finalists =
    candidates.length > MAX_FINALIST_COUNT
      ? candidates
          .map((candidate) => ({ ...candidate, score: matcher.getRankingScore(candidate.traits) }))
          .sort((a, b) => b.score - a.score)
          .slice(0, MAX_FINALIST_COUNT)
      : candidates;
  return finalists.map(({ element, traits }) => ({
    element,
    traits: addLayoutTraits(element, traits),
    visible: isVisible(element),
    xpath: buildXPath(element),
  }));
}

/** True if one candidate only wraps the other. */
export function isSameControl({ element: a }: ElementCandidate, { element: b }: ElementCandidate): boolean {
  return (isWithin(a, b) || isWithin(b, a)) && getVisibleText(a) === getVisibleText(b);
}
