import { isActionOnlyName } from '../../match/name-comparison.ts';
import { ROW_SELECTOR } from '../../util/row-selectors.ts';
import { CELL_SEPARATOR } from '../../util/text-matching.ts';
import { getAccessibleName, getAriaName } from './accessible-name.ts';
import { isControl } from './control.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getElementRole, isField } from './role.ts';
import { getParentOrHost, getShadowRoot } from './shadow.ts';
import { clipText, getCellText, getSiblingText, getVisibleText, MAX_ELEMENT_TEXT_LENGTH } from './text.ts';

const CARD_CLASS_PATTERN = /(?:^|[\s_-])(?:card|tile)(?:\s|$)/i;
const ROW_BOUNDARY_SELECTOR =
  'body,main,form,dialog,nav,[role=dialog],[role=alertdialog],[role=listbox],[role=main],select';
const CELL_SELECTOR = 'td,th,[role=gridcell],[role=cell]';
export const HEADING_SELECTOR = 'h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading]';
export const REGION_SELECTOR =
  'section,form,fieldset,dialog,nav,aside,table,optgroup,[role=region],[role=group],[role=radiogroup],[role=dialog],[role=alertdialog],[role=tabpanel],[role=toolbar],[role=navigation]';
/** A heading outside one of these elements does not apply to their content. */
const SECTION_BOUNDARY_SELECTOR =
  'body,dialog,nav,footer,[role=dialog],[role=alertdialog],[role=navigation],[role=contentinfo]';
const FIELD_SELECTOR = 'input:not([type=hidden]),select,textarea';
const MAX_CAPTION_LENGTH = 80;
const SEARCH_LIMITS = { row: 8, caption: 4, siblings: 6, heading: 40, neighbours: 2, entry: 3, commands: 12 };

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
export const getRowText = memoizeDomRead((row: Element): string => getCellText(row));

const getFirstClass = (element: Element): string | undefined => element.classList[0];
const getOwnText = memoizeDomRead((element: Element): string =>
  isField(element) ? getAccessibleName(element, true) : getVisibleText(element),
);
const isDuplicate = (a: Element, b: Element): boolean =>
  a.localName === b.localName && getFirstClass(a) === getFirstClass(b) && getOwnText(a) === getOwnText(b);

/** True if an adjacent sibling of `container` has the same markup, including a control like `target`. */
function isRepeated(container: Element, target: Element): boolean {
  return [container.previousElementSibling, container.nextElementSibling].some((sibling) => {
    if (sibling?.localName !== container.localName || getFirstClass(sibling) !== getFirstClass(container)) return false;
    if (getShadowRoot(container)?.contains(target)) return true;
    const sameTagElements = sibling.getElementsByTagName(target.localName);
    for (let index = 0; index < SEARCH_LIMITS.siblings; index++) {
      const other = sameTagElements[index];
      if (!other) break;
      if (isDuplicate(other, target)) return true;
    }
    return false;
  });
}

/** A form ends the search for a row, unless it is a row's own: it has only buttons, or the adjacent row has one too. */
function isRowBoundary(element: Element): boolean {
  if (!element.matches(ROW_BOUNDARY_SELECTOR)) return false;
  const row = element.localName === 'form' && element.closest(ROW_SELECTOR);
  if (!row) return true;
  const hasForm = (other: Element | null): boolean =>
    other?.localName === row.localName && other.querySelector('form') !== null;
  const hasFields = element.querySelector(`:is(${FIELD_SELECTOR}):not([type=submit])`) !== null;
  return hasFields && !hasForm(row.previousElementSibling) && !hasForm(row.nextElementSibling);
}

/** The table rows, list items, cards and repeated containers around `element`, innermost first. */
export const getAncestorRows = memoizeDomRead((element: Element): Element[] => {
  const rows: Element[] = [];
  let depth = 0;
  for (
    let ancestor = getParentOrHost(element);
    ancestor && depth++ < SEARCH_LIMITS.row && !isRowBoundary(ancestor);
    ancestor = getParentOrHost(ancestor)
  ) {
    if (
      ancestor.matches(ROW_SELECTOR) ||
      CARD_CLASS_PATTERN.test(ancestor.getAttribute('class') ?? '') ||
      isRepeated(ancestor, element)
    )
      rows.push(ancestor);
  }
  return rows;
});

/** The text of the nearest ancestor row that identifies an entity. `excludeOwnText` omits the text of `element`. */
export function getNearestRowText(element: Element, excludeOwnText: boolean): string {
  const ownText = getOwnText(element);
  for (const row of getAncestorRows(element)) {
    const text = excludeOwnText ? getCellText(row, element) : getRowText(row);
    if (hasWords(text) && text.replaceAll(CELL_SEPARATOR, ' ') !== ownText && !containsOnlyCommands(row)) return text;
  }
  return '';
}

/** A toolbar identifies no entity, but the row that contains it may. */
const containsOnlyCommands = memoizeDomRead((container: Element): boolean => {
  if (container.matches('tr,[role=row]') || container.childElementCount > SEARCH_LIMITS.commands) return false;
  return Array.from((getShadowRoot(container) ?? container).childNodes).every((node) => {
    const text = getSiblingText(node);
    if (!hasWords(text)) return true;
    if (!(node instanceof Element)) return false;
    return isControl(node) ? node.localName === 'button' || isActionOnlyName(text) : containsOnlyCommands(node);
  });
});

const hasDuplicateSibling = memoizeDomRead((element: Element): boolean => {
  return (['previousElementSibling', 'nextElementSibling'] as const).some((side) => {
    let sibling = element[side];
    for (let count = 0; sibling && count < SEARCH_LIMITS.siblings; count++, sibling = sibling[side]) {
      if (getOwnText(element) && isDuplicate(sibling, element)) return true;
    }
    return false;
  });
});

/** For a list whose items have no wrapper element: true if each button precedes its item's text. */
function precedesItemText(element: Element): boolean {
  const isBreak = (node: Node): boolean => node instanceof Element && node.matches(`br,hr,${HEADING_SELECTOR}`);
  const findContentNode = (
    start: Node | null | undefined,
    side: 'previousSibling' | 'nextSibling',
  ): Node | undefined => {
    for (let node = start; node; node = node[side]) if (isBreak(node) || hasWords(getSiblingText(node))) return node;
  };
  const isButton = (node: Node | undefined): boolean => node instanceof Element && isDuplicate(node, element);
  // Decided from the first and last nodes of the list, so that all items are read the same way.
  let first = element.parentNode?.firstElementChild;
  while (first && !isButton(first)) first = first.nextElementSibling;
  let last = findContentNode(element.parentNode?.lastChild, 'previousSibling');
  while (last && isBreak(last)) last = findContentNode(last.previousSibling, 'previousSibling');
  const [before, after] = [
    findContentNode(first?.previousSibling, 'previousSibling'),
    findContentNode(first?.nextSibling, 'nextSibling'),
  ];
  return (!before || isBreak(before)) && after !== undefined && !isBreak(after) && !isButton(last);
}

/** The text after `element`, in a list whose buttons precede their item's text. */
export function getFollowingItemText(element: Element): string {
  const isListed =
    element.matches('a,button,[role=button]') && hasDuplicateSibling(element) && precedesItemText(element);
  return isListed ? findAdjacentCaption('nextSibling', element) : '';
}

/** The text of the small container around a button. It replaces the row text when a list has only one item. */
export function getItemText(element: Element): string {
  // In a list whose items have no wrapper element, the text before each button belongs to it.
  if (hasDuplicateSibling(element))
    return precedesItemText(element) ? '' : findAdjacentCaption('previousSibling', element);
  let ancestor = getParentOrHost(element);
  for (
    let depth = 0;
    ancestor && depth < SEARCH_LIMITS.entry && !ancestor.matches(`${ROW_BOUNDARY_SELECTOR},${REGION_SELECTOR}`);
    depth++, ancestor = getParentOrHost(ancestor)
  ) {
    if (ancestor.childElementCount > SEARCH_LIMITS.commands || ancestor.querySelector(FIELD_SELECTOR)) break;
    if (containsOnlyCommands(ancestor)) continue;
    const text = getCellText(ancestor, element);
    return text.length <= MAX_ELEMENT_TEXT_LENGTH ? text : '';
  }
  return '';
}

/** The heading that the element is, or that it wraps with little else, as a card's header does. */
function findWrappedHeading(element: Element): Element | undefined {
  if (element.matches(REGION_SELECTOR) || element.matches(ROW_SELECTOR)) return undefined;
  let current: Element | null = element;
  for (let depth = 0; current && depth < 3; depth++, current = current.firstElementChild) {
    if (!current.matches(HEADING_SELECTOR)) continue;
    const isHeader = current === element || /head|title/i.test(`${element.localName} ${element.getAttribute('class')}`);
    return isHeader || getVisibleText(element) === getVisibleText(current) ? current : undefined;
  }
  return undefined;
}

const getHeadingText = memoizeDomRead((element: Element): string => {
  const heading = findWrappedHeading(element);
  return heading ? getSiblingText(heading) : '';
});

/** The name of the region around the element, or the nearest heading above it. */
export const getSectionName = memoizeDomRead((element: Element): string => {
  let sibling = element.previousElementSibling;
  for (let count = 0; sibling && count < SEARCH_LIMITS.heading; count++, sibling = sibling.previousElementSibling) {
    if (getHeadingText(sibling)) return getHeadingText(sibling);
  }
  const parent = getParentOrHost(element);
  if (!parent) return '';
  const first = sibling && parent.firstElementChild;
  const name = parent.matches(REGION_SELECTOR) && (getAriaName(parent) || clipText(parent.getAttribute('label') ?? ''));
  return (
    name ||
    (first && getHeadingText(first)) ||
    (parent.matches(SECTION_BOUNDARY_SELECTOR) ? '' : getSectionName(parent))
  );
});

const getColumnHeaders = memoizeDomRead((grid: Element): Element[] => {
  const row = grid.querySelector('th,[role=columnheader]')?.closest('tr,[role=row]');
  return row && !row.querySelector('td') ? Array.from(row.querySelectorAll('th,[role=columnheader]')) : [];
});

/** The header text of the column that contains `element`. */
export function getColumnHeaderText(element: Element): string {
  const cell = element.closest(CELL_SELECTOR);
  const grid = cell?.closest('table,[role=grid],[role=treegrid],[role=table]');
  if (!cell || !grid) return '';
  const headers = getColumnHeaders(grid);
  const index = cell.getAttribute('aria-colindex');
  const header = index
    ? headers.find((candidate) => candidate.getAttribute('aria-colindex') === index)
    : headers[Array.prototype.indexOf.call(cell.parentElement?.children ?? [], cell)];
  return header && header !== cell ? getVisibleText(header) : '';
}

/** The nearest text on one `side` of `element`, unless another field is in between. */
function findAdjacentCaption(side: 'previousSibling' | 'nextSibling', element: Element): string {
  let current: Element | null = element;
  for (
    let depth = 0;
    current && depth < SEARCH_LIMITS.caption && !current.matches(ROW_BOUNDARY_SELECTOR);
    depth++, current = getParentOrHost(current)
  ) {
    if (current !== element && current.matches(ROW_SELECTOR)) break;
    let node = current[side];
    for (let count = 0; node && count < SEARCH_LIMITS.siblings; count++, node = node[side]) {
      if (node instanceof Element) {
        const field = node.matches(FIELD_SELECTOR) ? node : node.querySelector(FIELD_SELECTOR);
        // A widget may keep the native field that it replaces, hidden, between the caption and itself.
        if (field && field.clientWidth > 1) return '';
        if (node.matches('button,a')) continue;
        if (node.localName === 'h1') return '';
      }
      const text = getSiblingText(node);
      if (hasWords(text)) return text.length <= MAX_CAPTION_LENGTH ? text : '';
    }
  }
  return '';
}

/** The text that visually labels `element`, although the markup does not associate the two. */
export function inferCaption(element: Element): string {
  const captionFollows = /^(?:checkbox|radio|switch)$/.test(getElementRole(element) ?? '');
  return (
    getColumnHeaderText(element) ||
    (captionFollows && findAdjacentCaption('nextSibling', element)) ||
    findAdjacentCaption('previousSibling', element)
  );
}

/** The nearest texts before and after the element. */
export function getNeighbourTexts(element: Element): string[] {
  return (['previousSibling', 'nextSibling'] as const).flatMap((side) => {
    const texts: string[] = [];
    let remainingNodes = 30;
    for (
      let current: Element | null = element;
      current && current.localName !== 'body';
      current = getParentOrHost(current)
    ) {
      for (let node = current[side]; node && remainingNodes-- > 0; node = node[side]) {
        const text = getSiblingText(node);
        if (!hasWords(text)) continue;
        texts.push(clipText(text, 60));
        if (texts.length === SEARCH_LIMITS.neighbours) return texts;
      }
    }
    return texts;
  });
}
