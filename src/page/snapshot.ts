/** Takes a snapshot of this document in one pass. It runs inside the user's click, so every part of it is bounded. */
import { isSentence, type Line, MAX_LINE_LENGTH, type Snapshot, type SnapshotLimits } from '../evidence/snapshot.ts';
import { getAccessibleName } from './locate/accessible-name.ts';
import { getFieldSecrecy, isTextControl } from './locate/fields.ts';
import { getShadowRoot, OVERLAY_TAG } from './locate/shadow.ts';

const INLINE_TAGS = new Set(
  'a abbr b bdi bdo br cite code data em font i kbd mark q s samp slot small span strong sub sup time u var wbr'.split(
    ' ',
  ),
);
const SKIPPED_TAGS = new Set(['script', 'style', 'noscript', 'template', 'iframe', 'datalist', OVERLAY_TAG]);
const FIELD_TAGS = new Set(['input', 'textarea', 'select']);
const SKIPPED_ROLES = /^(?:listbox|menu|tooltip|log|timer|marquee)$/;
const ERROR_CLASS = /(?:^|[\s_-])(?:error|errornote|errorlist|invalid-feedback)(?:$|[\s_-])|alert-danger/i;
const MESSAGE_CLASS = /toast|snackbar|flash|notif|notice|alert/i;
const MAX_INVALID_FIELD_COUNT = 20;
const MAX_ICON_SIZE_PX = 48;
/** An area inside another one replaces it only if it comes earlier here. */
const AREA_PRIORITY: Line['area'][] = ['alert', 'message', 'list', 'control', 'dialog', 'heading', 'text'];

/** The fields that have received input, as opposed to those that the page filled in. */
const editedFields = new WeakSet<EventTarget>();

export function trackEditedFields(signal: AbortSignal): void {
  addEventListener('input', (event) => editedFields.add(event.composedPath()[0] ?? window), { capture: true, signal });
}

const hashStep = (hash: number, text: string): number => {
  let result = hash;
  for (let index = 0; index < text.length; index++) result = (Math.imul(result, 31) + text.charCodeAt(index)) | 0;
  return result;
};

const isLike = (element: Element, other: Element | null): boolean =>
  other?.localName === element.localName && other.classList[0] === element.classList[0];

const hasColumnHeaders = (table: HTMLTableElement | null): boolean =>
  table !== null && (table.tHead !== null || table.rows[0]?.cells[1]?.localName === 'th');

/** A row of two cells, or an item such as "Member: 10150", is a caption with its value and not an entry of a list. */
function isRow(element: Element, role: string | null): boolean {
  const { localName, childElementCount, previousElementSibling: previous, nextElementSibling: next } = element;
  if (localName === 'tr' || role === 'row')
    return (
      childElementCount !== 2 ||
      (element.firstElementChild?.localName !== 'th' && element.querySelector('button,a,input') !== null) ||
      hasColumnHeaders(element.closest('table'))
    );
  if (localName === 'li' || role === 'listitem')
    return !/^[^:]{1,30}: /.test(element.firstChild?.textContent?.slice(0, 40) ?? '');
  if (localName === 'article' || role === 'article') return isLike(element, previous) || isLike(element, next);
  return false;
}

function getOwnArea(element: Element, role: string | null): Line['area'] | undefined {
  const { localName } = element;
  const live = element.getAttribute('aria-live');
  const classes = element.getAttribute('class') ?? '';
  // A class such as `has-error` on a large container says nothing about each text in it.
  const isSmall = element.childElementCount < 5 && element !== document.body;
  const hasClass = (pattern: RegExp): boolean =>
    isSmall && pattern.test(classes) && !element.querySelector('input,select,textarea,table');
  if (role === 'alert' || live === 'assertive' || hasClass(ERROR_CLASS)) return 'alert';
  if (role === 'status' || localName === 'output' || hasClass(MESSAGE_CLASS)) return 'message';
  if (localName === 'dialog' || role === 'dialog' || role === 'alertdialog') return 'dialog';
  if (isRow(element, role)) return 'list';
  if (
    localName === 'button' ||
    localName === 'label' ||
    localName === 'nav' ||
    role === 'button' ||
    role === 'tab' ||
    role === 'combobox'
  )
    return 'control';
  if (/^h[1-6]$/.test(localName) || role === 'heading') return 'heading';
}

/** A live region of one pixel is for screen readers, and often repeats the page's title. */
const isForScreenReaders = (element: Element): boolean => {
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 && height <= 1 && getComputedStyle(element).overflow === 'hidden';
};

/** True if the text of `element` is red, which marks an error in any language. */
function hasRedText(element: Element): boolean {
  const { color } = getComputedStyle(element);
  const [first = 0, second = 0, third = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  if (color.startsWith('oklch')) return second > 0.12 && third > 10 && third < 35;
  return color.startsWith('rgb') && first > 140 && first > 2.2 * Math.max(second, third);
}

/** The text alternative of a small image, which may be all that reports a result. */
function getIconLabel(element: Element): string | undefined {
  const label = element.ariaLabel || element.getAttribute('alt') || element.querySelector('title')?.textContent;
  return label && element.getBoundingClientRect().width <= MAX_ICON_SIZE_PX ? label : undefined;
}

/** `onShadowRoot` is called with each shadow root that the snapshot covers. */
export function takeSnapshot(limits: SnapshotLimits, onShadowRoot?: (root: ShadowRoot) => void): Snapshot {
  const snapshot: Snapshot = {
    lines: [],
    invalidFields: [],
    dialogCount: 0,
    filledFieldCount: 0,
    rowCount: 0,
    hasPasswordField: false,
  };
  let pendingText = '';
  /** The parent of the last text node in `pendingText`. */
  let pendingParent: Element | undefined;
  let row: number | undefined;

  function getRenderedChildren(element: Element): Iterable<Node> {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) return assigned;
    const root = getShadowRoot(element);
    if (root) onShadowRoot?.(root);
    return (root ?? element).childNodes;
  }

  function addLine(text: string, area: Line['area'], position: number): void {
    const collapsed = text
      .slice(0, 4 * MAX_LINE_LENGTH)
      .replace(/\s+/g, ' ')
      .trim();
    if (collapsed && snapshot.lines.length < limits.lineCount)
      snapshot.lines.push({
        text: collapsed.slice(0, MAX_LINE_LENGTH),
        area,
        position,
        ...(area === 'list' && { row }),
      });
  }

  function flushLine(area: Line['area'], position: number): void {
    const isRedSentence =
      area === 'text' &&
      pendingParent &&
      isSentence(pendingText.trim().slice(-MAX_LINE_LENGTH)) &&
      hasRedText(pendingParent);
    if (pendingText) addLine(pendingText, isRedSentence ? 'alert' : area, position);
    pendingText = '';
  }

  function visitField(field: HTMLInputElement, area: Line['area'], position: number): void {
    const isInvalid = field.ariaInvalid === 'true' || field.matches(':user-invalid');
    if (isInvalid && snapshot.invalidFields.length < MAX_INVALID_FIELD_COUNT)
      snapshot.invalidFields.push({
        label: getAccessibleName(field, true),
        text: getFieldSecrecy(field) ? '' : field.validationMessage,
      });
    snapshot.hasPasswordField ||= field.type === 'password';
    if (!isTextControl(field) || !field.value) return;
    if (editedFields.has(field)) snapshot.filledFieldCount++;
    else if (area !== 'list' && !getFieldSecrecy(field)) addLine(field.value, 'field', position);
  }

  function visitChildren(element: Element, area: Line['area'], position: number): void {
    const tagCounts = new Map<string, number>();
    let rowCount = 0;
    for (const child of getRenderedChildren(element)) {
      if (snapshot.lines.length >= limits.lineCount) return;
      if (child instanceof Text) {
        pendingText += child.data;
        if (/\S/.test(child.data)) pendingParent = element;
      }
      if (!(child instanceof Element) || SKIPPED_TAGS.has(child.localName)) continue;
      const tag = child.localName;
      const tagCount = (tagCounts.get(tag) ?? 0) + 1;
      tagCounts.set(tag, tagCount);
      const role = child.getAttribute('role');
      if (role && SKIPPED_ROLES.test(role)) continue;
      if (!child.checkVisibility({ visibilityProperty: true }) && getComputedStyle(child).display !== 'contents')
        continue;
      const isRepeated = !INLINE_TAGS.has(tag) && child.classList.length > 0 && isCard(child);
      const ownArea = getOwnArea(child, role) ?? (isRepeated ? 'list' : undefined);
      if (ownArea === 'list') {
        snapshot.rowCount = Math.max(snapshot.rowCount, ++rowCount);
        if (rowCount > limits.rowCount) return;
      }
      if ((ownArea === 'alert' || ownArea === 'message') && isForScreenReaders(child)) continue;
      if (ownArea === 'dialog') snapshot.dialogCount++;
      const childPosition = hashStep(position, tag + tagCount);
      if (tag === 'svg' || tag === 'img' || role === 'img') {
        const label = area !== 'list' && area !== 'control' && child.ariaHidden !== 'true' && getIconLabel(child);
        // An icon beside a text is decoration.
        if (label && !element.textContent.replace(child.textContent, '').trim()) addLine(label, area, childPosition);
        if (tag === 'svg') continue;
      }
      if (INLINE_TAGS.has(tag) && !ownArea) {
        if (tag === 'br' || (!/\s$/.test(pendingText) && child.previousSibling instanceof Element)) pendingText += ' ';
        visitChildren(child, area, position);
        continue;
      }
      flushLine(area, position);
      const isInnerArea =
        ownArea && (ownArea === 'dialog' || AREA_PRIORITY.indexOf(ownArea) < AREA_PRIORITY.indexOf(area));
      const childArea = isInnerArea ? ownArea : area;
      if (ownArea === 'list') row = childPosition;
      if (FIELD_TAGS.has(tag)) visitField(child as HTMLInputElement, childArea, childPosition);
      else if (!(child as HTMLElement).isContentEditable) visitChildren(child, childArea, childPosition);
      flushLine(childArea, childPosition);
    }
  }

  if (document.body) visitChildren(document.body, 'text', 0);
  flushLine('text', 0);
  return snapshot;
}

/** True for one of several sibling boxes that have the same class and the same control, as the cards of a list do. */
function isCard(element: Element): boolean {
  const sibling = [element.previousElementSibling, element.nextElementSibling].find((other) => isLike(element, other));
  const control = sibling && element.querySelector('button,a[href]');
  return Boolean(control && control.textContent === sibling?.querySelector('button,a[href]')?.textContent);
}
