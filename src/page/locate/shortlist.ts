import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { ElementMatcher } from '../../match/element-matcher.ts';
import { scoreHint } from '../../match/hint.ts';
import { compareKinds } from '../../match/scoring.ts';
import { createRowFilters } from './added-row.ts';
import { findCompatibleElements } from './candidates.ts';
import { isControl } from './control.ts';
import { withDomCache } from './dom-cache.ts';
import { pageFacts } from './page-facts.ts';
import { getAllElements } from './shadow.ts';
import { addContextTraits, addLayoutTraits, readOwnTraits } from './traits.ts';
import { isVisible } from './visible.ts';
import { resolveXPath } from './xpath.ts';

const SHORTLIST_LENGTH = 10;
const MAX_FINALIST_COUNT = 60;
/** The bonus for being at the recorded XPath, which is often the only trait that a translated control retains. */
const RECORDED_PATH_BONUS = 15;

/** A styled page hides its native file inputs, checkboxes and radio buttons. */
const isUsable = (element: Element): boolean =>
  isVisible(element) || (element instanceof HTMLInputElement && /^(?:file|checkbox|radio)$/.test(element.type));

/** The best candidates, for the model to choose from. Excludes any that is known to be a different element. */
export function buildShortlist(query: ElementQuery, purpose: LocatePurpose): Element[] {
  return withDomCache(() => {
    const { fingerprint, hint = '', selectors = [] } = query;
    const matcher = fingerprint && new ElementMatcher({ ...query, fingerprint }, purpose, pageFacts);
    const elements = fingerprint ? findCompatibleElements(fingerprint, purpose) : getAllElements().filter(isControl);
    const hintText = [hint, ...selectors.flat()].join(' ');
    const elementAtPath = resolveXPath(query.xpath);
    const rowFilters = query.addedRow?.before && createRowFilters(query.addedRow);
    return elements
      .filter((element) => isUsable(element) && (!query.addedRow || rowFilters?.isAdded(element)))
      .map((element) => ({ element, traits: addContextTraits(element, readOwnTraits(element, purpose), purpose) }))
      .filter(
        ({ traits }) =>
          !fingerprint || (compareKinds(fingerprint, traits) !== 'other' && matcher?.containsKeys(traits)),
      )
      .map(({ element, traits }) => {
        const score = matcher ? matcher.getRankingScore(traits) : 10 * (scoreHint(hintText, traits)?.fit ?? 0);
        return { element, traits, score: score + (element === elementAtPath ? RECORDED_PATH_BONUS : 0) };
      })
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_FINALIST_COUNT)
      .map(({ element, traits, score }) => {
        const fullTraits = addLayoutTraits(element, traits);
        return {
          element,
          traits: fullTraits,
          score: matcher
            ? matcher.getRankingScore(fullTraits) + (element === elementAtPath ? RECORDED_PATH_BONUS : 0)
            : score,
        };
      })
      .filter(({ traits }) => !matcher?.isExcluded(traits))
      .sort((a, b) => b.score - a.score)
      .slice(0, SHORTLIST_LENGTH)
      .map(({ element }) => element);
  });
}
