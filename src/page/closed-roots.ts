/** A script injected over CDP cannot open closed shadow roots. It lists possible shadow hosts for CDP to inspect. */

import { getAllElements, getShadowRoot, OVERLAY_TAG, setClosedRootSource } from './locate/shadow.ts';
import type { WorldApi } from './page-api.ts';

const MAX_CANDIDATE_COUNT = 100;
const BUILT_IN_HOST_TAGS = new Set([
  'div',
  'span',
  'section',
  'article',
  'aside',
  'p',
  'main',
  'nav',
  'header',
  'footer',
]);
const closedRoots = new WeakMap<Element, ShadowRoot>();
const inspectedElements = new WeakSet<Element>();

/** True for an uninspected custom element, or a built-in one that has a size but no children. */
export function mayHaveClosedRoot(element: Element): boolean {
  if (inspectedElements.has(element) || element.localName === OVERLAY_TAG || getShadowRoot(element)) return false;
  if (element.localName.includes('-')) return true;
  if (!BUILT_IN_HOST_TAGS.has(element.localName) || element.firstChild) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 24 && height > 12;
}

/** `getPriorityElements` returns the elements to inspect first. */
export function createClosedRootApi(
  getPriorityElements: () => Element[],
  onRootAdded?: (root: ShadowRoot) => void,
): Pick<WorldApi, 'findClosedRootCandidates' | 'addClosedRoot'> {
  setClosedRootSource((element) => closedRoots.get(element));
  return {
    findClosedRootCandidates() {
      const candidates: Element[] = [];
      for (const element of [...getPriorityElements(), ...getAllElements()]) {
        if (candidates.length === MAX_CANDIDATE_COUNT) break;
        if (!mayHaveClosedRoot(element)) continue;
        inspectedElements.add(element);
        candidates.push(element);
      }
      return candidates;
    },
    addClosedRoot(root: ShadowRoot) {
      closedRoots.set(root.host, root);
      onRootAdded?.(root);
    },
  };
}
