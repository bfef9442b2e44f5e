import { getElementRole, isCodeEditor, isEditingHost } from './role.ts';
import { getComposedParent } from './shadow.ts';

const CONTROL_TAGS = new Set(['a', 'area', 'button', 'input', 'select', 'textarea', 'summary', 'option', 'label']);
const CONTROL_ROLES = new Set(
  `button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem gridcell
  combobox textbox searchbox slider spinbutton`.split(/\s+/),
);
/** An icon inside one of these has its own action, such as closing the tab or collapsing the tree item. */
const COMPOUND_ROLES = new Set(['tab', 'treeitem', 'gridcell']);
const MAX_ICON_SIZE_PX = 64;
const MAX_ANCESTOR_DEPTH = 8;

export function isControl(element: Element): boolean {
  if (CONTROL_TAGS.has(element.localName)) return true;
  return CONTROL_ROLES.has(element.getAttribute('role') ?? '') || isEditingHost(element);
}

/** The control that contains `element`, or the element itself if there is none. */
export function findEnclosingControl(element: Element): Element {
  const part = findIconRoot(element);
  let depth = 0;
  let control: Element | undefined;
  for (let current: Element | null = part; current; current = getComposedParent(current)) {
    if (!control && isEditingHost(current)) return current;
    // The elements inside a code editor are re-rendered when its text changes.
    if (!control && isCodeEditor(current)) return current;
    const isEditable =
      current instanceof HTMLElement && current.isContentEditable && !current.matches('input,button,select,textarea');
    if (!control && !isEditable && depth++ < MAX_ANCESTOR_DEPTH && isControl(current)) control = current;
  }
  if (!control) return isIcon(part) ? findIconTrigger(part) : part;
  const isOwnIcon = COMPOUND_ROLES.has(getElementRole(control) ?? '') && isIcon(part) && control.textContent?.trim();
  return isOwnIcon ? part : control;
}

/** The small ancestor of `icon` that has a name or opens a menu, or else `icon` itself. */
function findIconTrigger(icon: Element): Element {
  for (
    let current: Element | null = icon;
    current && isSmall(current, 2 * MAX_ICON_SIZE_PX);
    current = getComposedParent(current)
  ) {
    if (!current.matches('[aria-haspopup],[aria-label],[title]')) continue;
    // A named toolbar contains several icons, and is the trigger of none of them.
    return current.matches('[aria-haspopup]') || current.childElementCount < 2 ? current : icon;
  }
  return icon;
}

function isSmall(element: Element, maxSizePx: number): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= maxSizePx && height <= maxSizePx;
}

function isIcon(element: Element): boolean {
  return isSmall(element, MAX_ICON_SIZE_PX) && !/[\p{L}\p{N}]/u.test(element.textContent ?? '');
}

/** The shapes of a small SVG form one icon. Those of a large one, such as a chart, are separate targets. */
function findIconRoot(element: Element): Element {
  const svg = element instanceof SVGElement ? element.ownerSVGElement : null;
  return svg && isIcon(svg) ? svg : element;
}
