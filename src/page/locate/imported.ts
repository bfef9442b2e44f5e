import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { type HintScore, scoreHint } from '../../match/hint.ts';
import { findEnclosingControl, isControl } from './control.ts';
import type { FindResult } from './find-result.ts';
import { querySelectorChain } from './selectors.ts';
import { getAllElements } from './shadow.ts';
import { addContextTraits, readOwnTraits } from './traits.ts';
import { isVisible } from './visible.ts';
import { resolveXPath } from './xpath.ts';

const isTextSelector = (chain: string[]): boolean => /^(?:aria|text)\//.test(chain.at(-1) ?? '');

function preferVisible(elements: Element[]): Element[] {
  const visible = elements.filter(isVisible);
  return visible.length ? visible : elements;
}

function filterHighestScoring(elements: Element[], getScore: (element: Element) => number): Element[] {
  const scores = elements.map(getScore);
  const maxScore = scores.reduce((a, b) => Math.max(a, b), 0);
  return elements.filter((_, index) => scores[index] === maxScore);
}

/** Finds the element of an imported step, which has no fingerprint yet, by agreement of its selectors and hint. */
export function findImportedElement(
  { xpath, selectors = [], hint }: ElementQuery,
  purpose: LocatePurpose,
  heal: boolean,
): FindResult {
  const resolveTarget = (element: Element): Element => (purpose === 'act' ? findEnclosingControl(element) : element);
  const matches = selectors.map((chain) => ({
    byWords: isTextSelector(chain),
    all: new Set(querySelectorChain(chain).map(resolveTarget)),
  }));
  const textMatches = matches.filter((match) => match.byWords);
  const usesHint = Boolean(hint) && purpose === 'act' && !textMatches.length;
  const getHintScore = (element: Element): HintScore | undefined =>
    hint && usesHint ? scoreHint(hint, addContextTraits(element, readOwnTraits(element, purpose), purpose)) : undefined;
  const getHintPoints = (element: Element): number => getHintScore(element)?.fit ?? 0;

  const resolved = resolveXPath(xpath);
  const elementAtPath = resolved && resolveTarget(resolved);
  const selected = new Set([...(elementAtPath ? [elementAtPath] : []), ...matches.flatMap(({ all }) => [...all])]);
  const isConfirmed = (element: Element): boolean =>
    textMatches.length ? textMatches.some(({ all }) => all.has(element)) : getHintScore(element)?.fit !== 0;
  const countVotes = (element: Element): number =>
    matches.filter(({ all }) => all.has(element)).length + (element === elementAtPath ? 1 : 0);
  const [best, ...tied] = filterHighestScoring(preferVisible([...selected].filter(isConfirmed)), countVotes);
  if (tied.length) return { status: 'ambiguous' };

  // A hint is free text, so it overrides the XPath only for an element that matches all of it.
  const matchesWholeHint = (element: Element): boolean =>
    isControl(element) && element.localName !== 'label' && getHintScore(element)?.complete === true;
  const searchesByHint = usesHint && !(best && getHintScore(best)?.complete);
  const [hintMatch, ...otherHintMatches] = searchesByHint
    ? filterHighestScoring(preferVisible(getAllElements().filter(matchesWholeHint)), getHintPoints)
    : [];
  if (best && !hintMatch) {
    const hasMoved = xpath !== '' && best !== elementAtPath;
    if (!hasMoved || heal) return { status: 'found', element: best, by: hasMoved ? 'local' : 'cache' };
  }
  if (!heal || !hintMatch) return { status: 'missing' };
  return otherHintMatches.length ? { status: 'ambiguous' } : { status: 'found', element: hintMatch, by: 'local' };
}
