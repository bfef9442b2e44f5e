/** Finds the hovers that revealed an element. Other hovers are not recorded. */

import { getAncestorChain } from '../dom-utils.ts';
import { findEnclosingControl } from '../locate/control.ts';
import { isWithin } from '../locate/shadow.ts';
import type { MutationTracker } from '../mutation-tracker.ts';

export interface PointerVisit {
  element: Element;
  timestamp: number;
}

/** A script responds to a hover in the same task or, for a menu, after a short delay. */
const IMMEDIATE_MS = 8;
const MENU_DELAY_MS = 800;
const MAX_ADJACENT_GAP_PX = 40;
const MAX_CAPTION_LENGTH = 80;

interface HoverRule {
  /** Selectors for the revealed element and for the hovered element that reveals it. */
  revealedSelector: string;
  triggerSelector: string;
}

let cache: { sheets: number; reveals: HoverRule[] } | undefined;

function extractHoverRules(rules: CSSRuleList): HoverRule[] {
  return [...rules].flatMap((rule): HoverRule[] => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? extractHoverRules(rule.cssRules) : [];
    if (!rule.selectorText.includes(':hover')) return [];
    const { display, visibility } = rule.style;
    if (!(display && display !== 'none') && visibility !== 'visible') return [];
    return rule.selectorText.split(/,(?![^(]*\))/).flatMap((revealedSelector) => {
      const triggerSelector = /^([^(]*:hover[^\s>+~(]*)[\s>+~]/.exec(revealedSelector.trim())?.[1];
      return triggerSelector ? [{ revealedSelector, triggerSelector }] : [];
    });
  });
}

/** Called before the click, because reading large style sheets is slow. */
export function readHoverRules(): HoverRule[] {
  const sheets = [...document.styleSheets];
  if (cache?.sheets !== sheets.length) {
    const readable = sheets.filter(({ href }) => !href || href.startsWith(`${location.origin}/`));
    const readSheetRules = (sheet: CSSStyleSheet): HoverRule[] => {
      try {
        return extractHoverRules(sheet.cssRules);
      } catch {
        // Redirected to another origin.
        return [];
      }
    };
    cache = { sheets: sheets.length, reveals: readable.flatMap(readSheetRules) };
  }
  return cache.reveals;
}

export const isFloating = (element: Element): boolean => /absolute|fixed/.test(getComputedStyle(element).position);

function isAdjacent(a: Element, b: Element): boolean {
  const [boxA, boxB] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  return (
    Math.max(boxA.left - boxB.right, boxB.left - boxA.right, boxA.top - boxB.bottom, boxB.top - boxA.bottom) <
    MAX_ADJACENT_GAP_PX
  );
}

function findCssHoverTrigger(part: Element, visits: PointerVisit[]): Element | undefined {
  const hoverRule = readHoverRules().find(({ revealedSelector }) => part.matches(revealedSelector));
  const trigger = hoverRule && part.parentElement?.closest(hoverRule.triggerSelector);
  if (!hoverRule || !trigger) return;
  // The trigger's caption is a better target than the trigger, whose text now includes its menu.
  return (
    visits.findLast(
      ({ element }) =>
        element !== trigger && isWithin(element, trigger) && !element.closest(hoverRule.revealedSelector),
    )?.element ?? trigger
  );
}

function findScriptHoverTrigger(
  chain: Element[],
  depth: number,
  visits: PointerVisit[],
  mutations: MutationTracker,
  lastTarget: Element | undefined,
): Element | undefined {
  const part = chain[depth] as Element;
  const modifiedAt = mutations.getModifiedTime(part);
  const visit = visits.findLast((candidate) => candidate.timestamp <= modifiedAt);
  if (!visit?.element.isConnected || (lastTarget && isWithin(visit.element, lastTarget))) return;
  const { element } = visit;
  const isImmediate = modifiedAt - visit.timestamp < IMMEDIATE_MS;
  // A class on the menu's container opens a floating list inside it.
  if (isWithin(element, part))
    return isImmediate && chain.slice(0, depth).some((inner) => isFloating(inner) && !isWithin(element, inner))
      ? element
      : undefined;
  const mayOpenMenu =
    isImmediate || (modifiedAt - visit.timestamp < MENU_DELAY_MS && element.textContent.length < MAX_CAPTION_LENGTH);
  if (isFloating(part)) return mayOpenMenu && isAdjacent(part, element) ? element : undefined;
  return isImmediate &&
    getAncestorChain(element)
      .slice(0, 4)
      .includes(chain[depth + 1] as Element)
    ? element
    : undefined;
}

/** Outermost first. `visits` are the elements that the pointer has passed over since the previous action. */
export function findRequiredHovers(
  target: Element,
  visits: PointerVisit[],
  mutations: MutationTracker,
  lastTarget: Element | undefined,
): Element[] {
  const chain = getAncestorChain(target).slice(0, -2);
  const hovered = chain.flatMap(
    (part, depth) =>
      findCssHoverTrigger(part, visits) ?? findScriptHoverTrigger(chain, depth, visits, mutations, lastTarget) ?? [],
  );
  const row = target.closest('tr,[role=row]');
  const triggers = hovered.map((element) => (row && isWithin(element, row) ? row : findEnclosingControl(element)));
  return [...new Set(triggers.reverse())]
    .filter(
      (element) => !isWithin(element, target) && element !== document.body && element !== document.documentElement,
    )
    .slice(-8);
}
