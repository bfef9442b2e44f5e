import type { LocatePurpose } from '../../capability/query.ts';
import { getAccessibleName } from './accessible-name.ts';
import { sanitizeAttributeUrl } from './attributes.ts';
import { inferCaption } from './context.ts';
import { isField } from './role.ts';
import { getParentOrHost, OVERLAY_TAG } from './shadow.ts';
import { getValueCaption } from './traits.ts';

const LIMITS = { duplicates: 5, similar: 3, scanned: 1000, fields: 50 };
const CLICKABLE_SELECTOR = 'a,button,input[type=submit],input[type=button],[role=button],[role=link]';

/** Yields up to `limit` elements of `list` on either side of `element`, nearest first. */
function* iterateNearest(list: NodeListOf<Element>, element: Element, limit: number): Generator<Element> {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const precedes = element.compareDocumentPosition(list[middle] as Element) & Node.DOCUMENT_POSITION_PRECEDING;
    if (precedes) low = middle + 1;
    else high = middle;
  }
  for (let distance = 1; distance <= Math.min(limit / 2, list.length); distance++) {
    const [before, after] = [list[low - distance], list[low + distance]];
    if (before) yield before;
    if (after) yield after;
  }
}

/** An approximate name that needs no style or layout computation. It is only compared, never stored. */
function getApproximateName(element: Element): string {
  if (element.childElementCount > 12) return '';
  const caption = element instanceof HTMLInputElement ? element.getAttribute('value') : element.textContent;
  const name = caption?.trim() || element.getAttribute('aria-label') || element.getAttribute('title');
  const text = (name ?? element.firstElementChild?.getAttribute('alt') ?? '').slice(0, 200).toLowerCase();
  return text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim() || text;
}

/** The elements that could later be mistaken for `element`: those with the same name or URL, then similar ones. */
export function findLookAlikes(element: Element, purpose: LocatePurpose): Element[] {
  const root = element.getRootNode() as ParentNode;
  const comparesCaptions = purpose === 'read' || isField(element);
  const getCaption = (other: Element): string =>
    getAccessibleName(other, false) || (isField(other) ? inferCaption(other) : getValueCaption(other));
  const getName = comparesCaptions ? (other: Element): string => getCaption(other).toLowerCase() : getApproximateName;
  const isClickable = element.matches(CLICKABLE_SELECTOR);
  const sameKindElements = root.querySelectorAll(isClickable ? CLICKABLE_SELECTOR : CSS.escape(element.localName));
  const name = getName(element);
  const words = name.split(/\s+/, 4).filter((word) => word.length > 2);
  const duplicates: Element[] = [];
  const href = sanitizeAttributeUrl(element.getAttribute('href') ?? '') ? element.getAttribute('href') : null;
  const sameUrlElements: Element[] = [];
  const similarElements: Element[] = [];
  const nearbyElements: Element[] = [];
  for (const other of iterateNearest(
    sameKindElements,
    element,
    comparesCaptions || !isClickable ? LIMITS.fields : LIMITS.scanned,
  )) {
    if (duplicates.length === LIMITS.duplicates) break;
    const otherName = getName(other);
    const isDuplicate =
      otherName === name && (name !== '' || comparesCaptions || other.localName === element.localName);
    const isSimilar = similarElements.length < LIMITS.similar && words.some((word) => otherName.includes(word));
    const hasSameUrl = sameUrlElements.length < LIMITS.similar && href !== null && other.getAttribute('href') === href;
    if (!isDuplicate && !isSimilar && !hasSameUrl && nearbyElements.length === 2) continue;
    if (other.contains(element) || element.contains(other) || other.closest(OVERLAY_TAG)) continue;
    if (!name && !isClickable && !comparesCaptions && other.classList[0] !== element.classList[0]) continue;
    (isDuplicate ? duplicates : hasSameUrl ? sameUrlElements : isSimilar ? similarElements : nearbyElements).push(
      other,
    );
  }
  const lookAlikes = [
    ...duplicates,
    ...sameUrlElements,
    ...similarElements,
    ...(duplicates.length > 1 ? [] : nearbyElements),
  ];
  return lookAlikes.length || !(root instanceof ShadowRoot) ? lookAlikes : findInNeighbouringHosts(element, root);
}

/** The corresponding element in neighbouring shadow hosts with the same tag. */
function findInNeighbouringHosts(element: Element, { host }: ShadowRoot): Element[] {
  const scope = getParentOrHost(host)?.getRootNode() as ParentNode | undefined;
  const hosts = scope?.querySelectorAll(CSS.escape(host.localName));
  if (!hosts) return [];
  return Array.from(iterateNearest(hosts, host, 4)).flatMap(
    (other) => other.shadowRoot?.querySelector(CSS.escape(element.localName)) ?? [],
  );
}
