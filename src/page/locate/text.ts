import { CELL_SEPARATOR } from '../../util/text-matching.ts';
import { isControl } from './control.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { containsUserValue, isEditingHost } from './role.ts';
import { getShadowRoot, OVERLAY_TAG } from './shadow.ts';

const IGNORED_TAGS = new Set([
  OVERLAY_TAG,
  ...'script style noscript template iframe object datalist desc title head'.split(' '),
]);
/** These tags may wrap part of a word, as in a highlighted search result. */
const EMPHASIS_TAGS = new Set(['b', 'strong', 'em', 'i', 'mark', 'u']);
const BADGE_CLASS_PATTERN = /badge|bubble|(?:^|[\s_-])(?:count|counter|pill)(?:$|[\s_-])|(?:^|\s)label(?:$|\s)/i;
const POPUP_ROLE_PATTERN = /^(?:menu|listbox|tooltip|dialog)$/;
const LIST_CLASS_PATTERN = /(?:^|[\s_-])(?:menu|options|results)(?:$|\s)/;
const MAX_NODE_COUNT = 250;
const BLOCK_SEPARATOR = '\u0001';

export const MAX_ELEMENT_TEXT_LENGTH = 160;
const MAX_ROW_TEXT_LENGTH = 400;

const getDisplay = memoizeDomRead((element: Element): string => getComputedStyle(element).display);

export function clipText(text: string, maxLength: number = MAX_ELEMENT_TEXT_LENGTH): string {
  const normalized = text.replace(/[\s\u200b\ue000-\uf8ff]+/g, ' ').trim();
  if (normalized.length <= maxLength) return normalized;
  // Cut at a word boundary: a partial word could match as a whole one.
  const end = normalized.lastIndexOf(' ', maxLength);
  return normalized.slice(0, end > maxLength / 2 ? end : maxLength).replace(/[\ud800-\udbff]$/, '');
}

interface ReadTextOptions {
  maxLength: number;
  exclude?: Element;
  /** Includes controls that are visible only on hover, so that hovering does not change the text. */
  includeHiddenControls?: boolean;
}

function isSkipped(element: Element, { exclude, includeHiddenControls }: ReadTextOptions): boolean {
  if (element === exclude || IGNORED_TAGS.has(element.localName) || containsUserValue(element)) return true;
  if (includeHiddenControls && POPUP_ROLE_PATTERN.test(element.getAttribute('role') ?? '')) return true;
  if (getDisplay(element) !== 'none') return isCounter(element);
  return !(includeHiddenControls && (isControl(element) || element.querySelector(':scope > a, :scope > button')));
}

function isCounter(element: Element): boolean {
  if (element.firstElementChild || !BADGE_CLASS_PATTERN.test(element.getAttribute('class') ?? '')) return false;
  const ownText = element.textContent?.trim() ?? '';
  return /^\d{1,3}\+?$/.test(ownText) && /\p{L}/u.test(element.parentElement?.textContent ?? '');
}

/** The visible text, with `BLOCK_SEPARATOR` between blocks. Stops soon after `maxLength`, however large `root` is. */
function readText(root: Element, options: ReadTextOptions): string {
  let text = '';
  let remainingNodes = MAX_NODE_COUNT;
  const isWithinLimits = (): boolean => remainingNodes > 0 && text.length <= options.maxLength * 1.5;
  const visit = (node: Node): void => {
    remainingNodes--;
    if (node instanceof Text) text += node.data.slice(0, 4000).replace(/\s+/g, ' ');
    if (!(node instanceof Element)) return;
    if (isSkipped(node, options)) {
      text += ' ';
      return;
    }
    const display = getDisplay(node);
    const isBlock = node.localName === 'br' || isControl(node) || (display !== 'inline' && display !== 'contents');
    const needsSpace = node.previousSibling instanceof Element && !EMPHASIS_TAGS.has(node.localName);
    text += isBlock ? BLOCK_SEPARATOR : needsSpace ? ' ' : '';
    visitChildren(node);
    if (isBlock) text += BLOCK_SEPARATOR;
  };
  const visitChildren = (element: Element): void => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    for (const node of assigned) if (isWithinLimits()) visit(node);
    if (assigned.length) return;
    for (let node = (getShadowRoot(element) ?? element).firstChild; node && isWithinLimits(); node = node.nextSibling) {
      visit(node);
    }
  };
  if (!IGNORED_TAGS.has(root.localName) && !isInsideValue(root)) visitChildren(root);
  return text;
}

/** A custom select may contain its own list and buttons. Their text is page content, not a value. */
const isChoice = (element: Element): boolean =>
  isControl(element) ||
  POPUP_ROLE_PATTERN.test(element.getAttribute('role') ?? '') ||
  LIST_CLASS_PATTERN.test(element.getAttribute('class') ?? '');

/** The field or editor whose value includes `element`. */
const findValueContainer = memoizeDomRead((element: Element): Element | undefined => {
  if (containsUserValue(element)) return element;
  const container = element.parentElement ? findValueContainer(element.parentElement) : undefined;
  const isDropdown = container?.matches('select,[role=combobox]') && !isEditingHost(container);
  return isDropdown && isChoice(element) ? undefined : container;
});

const isInsideValue = (element: Element): boolean => findValueContainer(element) !== undefined;

/** The element's text on one line, excluding field values and editor content. */
export const getVisibleText = memoizeDomRead((element: Element): string =>
  clipText(readText(element, { maxLength: MAX_ELEMENT_TEXT_LENGTH }).replaceAll(BLOCK_SEPARATOR, ' ')),
);

export function getVisibleTextExcluding(element: Element, exclude: Element): string {
  return clipText(readText(element, { maxLength: MAX_ELEMENT_TEXT_LENGTH, exclude }).replaceAll(BLOCK_SEPARATOR, ' '));
}

/** The text of `row`, with `CELL_SEPARATOR` between cells. */
export function getCellText(row: Element, exclude?: Element): string {
  const cells = readText(row, { maxLength: MAX_ROW_TEXT_LENGTH, exclude, includeHiddenControls: true }).split(
    BLOCK_SEPARATOR,
  );
  const nonEmptyCells = cells.map((cell) => clipText(cell)).filter((cell) => /[\p{L}\p{N}]/u.test(cell));
  return clipText(nonEmptyCells.join(CELL_SEPARATOR), MAX_ROW_TEXT_LENGTH);
}

/** The visible text of a node next to a target. */
export function getSiblingText(node: Node): string {
  if (node instanceof Text) return node.parentElement && isInsideValue(node.parentElement) ? '' : clipText(node.data);
  return node instanceof Element && getDisplay(node) !== 'none' ? getVisibleText(node) : '';
}
