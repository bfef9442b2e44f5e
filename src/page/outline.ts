/** Lists a document's controls and texts for a model. */
import { MAX_OUTLINE_ITEM_COUNT, type OutlineItem } from '../replay/outline.ts';
import { getAccessibleName } from './locate/accessible-name.ts';
import { isControl } from './locate/control.ts';
import { withDomCache } from './locate/dom-cache.ts';
import {
  findEditableField,
  getCheckedState,
  getFieldSecrecy,
  getFieldValue,
  getSelectedLabels,
  isNativeToggle,
} from './locate/fields.ts';
import { containsUserValue, getElementRole, isCodeEditor } from './locate/role.ts';
import { getShadowRoot, OVERLAY_TAG } from './locate/shadow.ts';
import { clipText, getVisibleText } from './locate/text.ts';
import { readAllTraits } from './locate/traits.ts';
import { isVisible } from './locate/visible.ts';

type ElementOutlineItem = OutlineItem & { element: Element };

const IGNORED_TAGS = new Set([OVERLAY_TAG, 'script', 'style', 'noscript', 'template', 'svg', 'datalist']);
const GROUP_ROLES = new Set(['table', 'grid', 'row', 'dialog', 'alertdialog', 'menu', 'listbox']);
const TEXT_ROLES = new Set(['heading', 'alert', 'status', 'cell', 'columnheader']);
const MAX_TEXT_LENGTH = 300;
const MAX_OPTION_COUNT = 50;

function getComposedChildren(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(getShadowRoot(element) ?? element).childNodes];
}

function getStateNames(element: Element): string[] {
  const checked = getCheckedState(element);
  const states = {
    checked,
    unchecked: checked === false,
    disabled: element.matches(':disabled,[aria-disabled=true]'),
    expanded: element.ariaExpanded === 'true',
    selected: element.ariaSelected === 'true' || element.ariaPressed === 'true',
  };
  return Object.entries(states).flatMap(([state, isSet]) => (isSet ? state : []));
}

const isSubmitButton = (element: Element): element is HTMLButtonElement =>
  element.matches('button,input') && /submit|image/.test((element as HTMLButtonElement).type);

/** The URL that the control navigates or submits to, and the name of its form's submit button. */
function getDestination(element: Element): Pick<OutlineItem, 'href' | 'submits'> {
  if (element instanceof HTMLAnchorElement) return { href: element.href || undefined };
  const { form } = element as HTMLInputElement;
  if (!(form instanceof HTMLFormElement) || (getElementRole(element) === 'button' && !isSubmitButton(element)))
    return {};
  const button = isSubmitButton(element) ? element : [...form.querySelectorAll('button,input')].find(isSubmitButton);
  const href = URL.parse(
    button?.getAttribute('formaction') ?? form.getAttribute('action') ?? '',
    document.baseURI,
  )?.href;
  return { href, submits: button && getAccessibleName(button, true) };
}

function buildControlItem(element: Element): Omit<OutlineItem, 'depth'> {
  const name = getAccessibleName(element, true) || getVisibleText(element);
  const traits = name ? undefined : readAllTraits(element, 'act');
  const markup = Object.values({ ...traits?.attributes, ...traits?.derived }).filter(
    (value) => typeof value === 'string',
  );
  const displayName = name || traits?.label || clipText(markup.join(' '), 60);
  const role = element.matches('input[type=file]') ? 'file' : (getElementRole(element) ?? 'clickable');
  const item = { role, text: displayName, states: getStateNames(element), ...getDestination(element) };
  if (element instanceof HTMLSelectElement) {
    const options = [...element.options].slice(0, MAX_OPTION_COUNT).map((option) => clipText(option.label, 60));
    return { ...item, value: getSelectedLabels(element), options };
  }
  if (getFieldSecrecy(element, displayName)) return { ...item, secret: true };
  const field = findEditableField(element);
  return field ? { ...item, value: clipText(getFieldValue(field), MAX_TEXT_LENGTH) } : item;
}

/** A transparent file input or checkbox is still usable. */
const belongsInOutline = (element: Element): boolean =>
  isVisible(element) ||
  element.matches('input[type=file]') ||
  (isNativeToggle(element) && [...(element.labels ?? [])].some(isVisible));

export function buildDocumentOutline(): ElementOutlineItem[] {
  const items: ElementOutlineItem[] = [];

  function visit(element: Element, depth: number, parentHasPointerCursor: boolean): void {
    if (items.length >= MAX_OUTLINE_ITEM_COUNT || element.localName === OVERLAY_TAG || element.hasAttribute('inert'))
      return;
    const style = getComputedStyle(element);
    const isLabel = element instanceof HTMLLabelElement && element.control !== null;
    const hasPointerCursor = style.cursor === 'pointer';
    const isInteractive =
      !isLabel &&
      (isControl(element) ||
        isCodeEditor(element) ||
        (hasPointerCursor && !parentHasPointerCursor) ||
        element.hasAttribute('onclick'));
    const role = getElementRole(element) ?? '';
    const startIndex = items.length;
    if (isInteractive && belongsInOutline(element)) items.push({ ...buildControlItem(element), depth, element });
    else if (element.matches('iframe,frame') && isVisible(element))
      items.push({ role: 'frame', text: getAccessibleName(element, false), depth, element });
    else if (GROUP_ROLES.has(role) && isVisible(element))
      items.push({ role, text: getAccessibleName(element, false), depth, element });
    if (
      style.display === 'none' ||
      IGNORED_TAGS.has(element.localName) ||
      element.matches('iframe,frame,select,textarea')
    )
      return;
    if (containsUserValue(element) && findEditableField(element)) return;

    const children = getComposedChildren(element);
    const ownText = clipText(
      children.map((node) => (node instanceof Text ? node.data : ' ')).join(''),
      MAX_TEXT_LENGTH,
    );
    const isListed = items.length > startIndex;
    if (ownText && !isInteractive && !isLabel && isVisible(element))
      items.push({ role: TEXT_ROLES.has(role) ? role : 'text', text: ownText, depth, element });
    for (const child of children)
      if (child instanceof Element) visit(child, depth + Number(isListed), hasPointerCursor);
    if (!(isInteractive && isListed) && !isLabel) return;
    // A control's name already includes its inner text.
    const name = isLabel ? getVisibleText(element) : (items[startIndex]?.text ?? '');
    const descendantItems = items.splice(startIndex + Number(isListed));
    items.push(...descendantItems.filter((item) => item.role !== 'text' || !name.includes(item.text)));
  }

  // Elements behind a modal dialog are inert.
  withDomCache(() =>
    visit(document.querySelector('dialog:modal') ?? document.body ?? document.documentElement, 0, false),
  );
  return items;
}
