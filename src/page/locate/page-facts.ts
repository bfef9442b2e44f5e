import type { PageFacts } from '../../match/expected-element.ts';
import { containsWords, normalizeForMatching } from '../../util/text-matching.ts';
import { getAriaName } from './accessible-name.ts';
import { HEADING_SELECTOR, REGION_SELECTOR } from './context.ts';
import { DIALOG_SELECTOR } from './dialog-verb.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getSiblingText } from './text.ts';

/** A list repeats a few names, such as "Edit" and "Delete". A site's menus repeat more. */
const MIN_REPEATED_LINK_COUNT = 4;

const countRepeatedLinks = memoizeDomRead((root: Document): number => {
  const [seen, repeated] = [new Set<string>(), new Set<string>()];
  for (const link of Array.from(root.links)) {
    const name = normalizeForMatching(link.textContent ?? '');
    if (name) (seen.has(name) ? repeated : seen).add(name);
  }
  return repeated.size;
});

const findContainerByName = (name: string): Element | null =>
  name.startsWith('#') ? document.getElementById(name.slice(1)) : null;

const readForegroundText = memoizeDomRead((root: Document): string => {
  const dialog = [...root.querySelectorAll<HTMLElement>(DIALOG_SELECTOR)].findLast((other) => other.checkVisibility());
  const url = new URLSearchParams(`url=${root.URL.replaceAll('&', ' ')}`).get('url');
  return dialog ? dialog.innerText : `${url} ${root.body?.innerText}`;
});

const readBackgroundText = memoizeDomRead((root: Document): string => {
  const walker = root.createTreeWalker(root.body ?? root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(`${DIALOG_SELECTOR},button,nav,script,style,[role=button],[role=menu]`)
      ? NodeFilter.FILTER_REJECT
      : NodeFilter.FILTER_ACCEPT,
  );
  const texts: string[] = [];
  while (walker.nextNode()) if (walker.currentNode instanceof Text) texts.push(walker.currentNode.data);
  return texts.join(' ');
});

export const pageFacts: PageFacts = {
  showsValue: memoizeDomRead((value: string): boolean => containsWords(readForegroundText(document), value)),
  showsBehindDialog: memoizeDomRead((text: string): boolean => containsWords(readBackgroundText(document), text)),
  hasSection: memoizeDomRead((name: string): boolean =>
    Array.from(document.querySelectorAll(`${HEADING_SELECTOR},${REGION_SELECTOR}`)).some(
      (element) => (element.matches(HEADING_SELECTOR) ? getSiblingText(element) : getAriaName(element)) === name,
    ),
  ),
  areSeparateContainers(container: string, other: string | undefined): boolean {
    const outer = findContainerByName(container);
    return (
      outer !== null &&
      !outer.contains(findContainerByName(other ?? '')) &&
      !(other && outer.querySelector(CSS.escape(other)))
    );
  },
  hasRepeatedLinks: (): boolean => countRepeatedLinks(document) >= MIN_REPEATED_LINK_COUNT,
};
