/** Prepares an element for an action, or reports why it is not actionable. */
import type { Point } from '../../capability/schema.ts';
import type { ActionabilityOptions } from '../../replay/tab.ts';
import { getAncestorChain } from '../dom-utils.ts';
import {
  findEditableField,
  getFieldValue,
  getToggleState,
  isEditorInputProxy,
  isNativeToggle,
  isPickerInput,
  isTextControl,
  matchesSelector,
} from '../locate/fields.ts';
import { getDeepActiveElement, getShadowRoot, isWithin } from '../locate/shadow.ts';
import { isVisible } from '../locate/visible.ts';
import type { MutationTracker } from '../mutation-tracker.ts';
import type { PageLocatedElement } from '../page-api.ts';
import { isMoving } from './animations.ts';
import { findClickablePoint, getPendingScroll, isHitOnElement, type Obstruction } from './geometry.ts';
import type { InputGuard } from './input-guard.ts';

export type ActionabilityResult = Pick<
  PageLocatedElement,
  'obstacle' | 'isCovered' | 'point' | 'checked' | 'entry' | 'length'
>;
type HitTarget = Element | null | undefined;

const isDisabled = (element: Element): boolean =>
  getAncestorChain(element).some((node) => node.matches(':disabled:not(fieldset),[aria-disabled=true]'));

/** Includes a point to hover, because a hidden element may appear when the pointer is over its container. */
function createHiddenResult(element: Element): ActionabilityResult {
  const visibleAncestor = getAncestorChain(element).slice(1, 6).find(isVisible);
  const point =
    visibleAncestor &&
    visibleAncestor !== document.body &&
    findClickablePoint(visibleAncestor, (hit) => isWithin(hit, visibleAncestor));
  return { obstacle: 'hidden', point: point && 'x' in point ? point : undefined };
}

/** The visible elements that a user could click: `element`, or the label of a styled checkbox. */
function getClickSurfaces(element: Element): Element[] {
  return [element, ...(isNativeToggle(element) ? (element.labels ?? []) : [])].filter(isVisible);
}

async function preparePointer(
  element: Element,
  { use, point: offset }: ActionabilityOptions,
  guard: InputGuard,
  mutations: MutationTracker,
): Promise<ActionabilityResult> {
  const surfaces = getClickSurfaces(element);
  if (!surfaces.length) return createHiddenResult(element);
  if (use !== 'hover' && isDisabled(element)) return { obstacle: 'disabled' };
  if (await isMoving(element, mutations)) return { obstacle: 'moving' };
  const accepts = (hit: HitTarget): boolean =>
    use === 'hover' ? isWithin(hit, element) : isHitOnElement(hit, element);
  const findPoint = (): Point | Obstruction => {
    let point: Point | Obstruction = { obstacle: 'hidden' };
    for (const surface of surfaces) if ('obstacle' in point) point = findClickablePoint(surface, accepts, offset);
    return point;
  };
  let point = findPoint();
  if (getPendingScroll()) {
    await getPendingScroll();
    point = findPoint();
  }
  if ('obstacle' in point) return point;
  guard.arm({ kind: 'pointer', accepts });
  return { point };
}

/** A field may be covered by its own placeholder, label or styled replacement, but not by anything larger. */
function findFieldObstruction(element: Element): Obstruction | undefined {
  const bounds = element.getBoundingClientRect();
  const nearAncestors = getAncestorChain(element).slice(0, 4);
  const isDecoration = (hit: Element): boolean =>
    hit.getBoundingClientRect().height <= 3 * Math.max(bounds.height, 20) &&
    nearAncestors.some((node) => isWithin(hit, node));
  const point = findClickablePoint(element, (hit) =>
    Boolean(hit && (isWithin(hit, element) || nearAncestors.includes(hit) || isDecoration(hit))),
  );
  return 'obstacle' in point ? point : undefined;
}

function focusElement(element: Element): boolean {
  const hasFocus = (): boolean => isWithin(getDeepActiveElement() ?? document.body, element);
  if (element instanceof HTMLElement || element instanceof SVGElement) {
    if (!hasFocus() || !document.hasFocus()) element.focus({ preventScroll: true });
  }
  return hasFocus();
}

function setSelection(field: HTMLElement, range: 'all' | 'end'): void {
  if (isTextControl(field)) {
    if (range === 'all') field.select();
    else if (field.selectionStart !== null) field.setSelectionRange(field.value.length, field.value.length);
    return;
  }
  getSelection()?.selectAllChildren(field);
  if (range === 'end') getSelection()?.modify('move', 'forward', 'documentboundary');
}

/** Resolves a component or wrapper to the single text field inside it. */
export function resolveTextField(element: Element): HTMLElement | undefined {
  const ownField = findEditableField(element);
  if (ownField) return ownField;
  const active = getDeepActiveElement();
  if (isWithin(active, element) && findEditableField(active)) return findEditableField(active);
  if (element === document.body) return;
  const innerFields = [
    ...(getShadowRoot(element) ?? element).querySelectorAll('input,textarea,[contenteditable]'),
  ].flatMap((node) => findEditableField(node) ?? []);
  return innerFields.length === 1 ? innerFields[0] : undefined;
}

function prepareText(element: Element, { use, keys }: ActionabilityOptions, guard: InputGuard): ActionabilityResult {
  const field = resolveTextField(element);
  if (!field) return { obstacle: 'not a text field' };
  const isInputProxy = isEditorInputProxy(field) && field.checkVisibility();
  const isFocused = getDeepActiveElement() === field;
  if (!isInputProxy && !isFocused && !isVisible(field)) return { obstacle: 'hidden' };
  if (isDisabled(field)) return { obstacle: 'disabled' };
  const obstruction = isInputProxy || isFocused ? undefined : findFieldObstruction(field);
  if (obstruction) return obstruction;
  if (!focusElement(field)) return { obstacle: 'unable to take the focus' };
  if (isTextControl(field) && field.readOnly) return { obstacle: 'read-only' };
  if (isPickerInput(field)) return { entry: 'set' };
  if (use !== 'type' && !isInputProxy) setSelection(field, use === 'fill' ? 'all' : 'end');
  guard.arm({ kind: 'keys', keys, accepts: (active) => isWithin(active, field) });
  return { entry: isInputProxy ? 'keys' : 'edit', length: getFieldValue(field).length };
}

export async function prepareForAction(
  element: Element,
  options: ActionabilityOptions,
  guard: InputGuard,
  mutations: MutationTracker,
): Promise<ActionabilityResult> {
  switch (options.use) {
    case 'present':
      return {};
    case 'toggle': {
      const checked = getToggleState(element, options.indicator);
      if (checked === undefined)
        return { obstacle: options.indicator ? 'in neither of its recorded states' : 'not a checkbox' };
      if (checked === options.checked)
        return getClickSurfaces(element).length ? { checked } : createHiddenResult(element);
      return { checked, ...(await preparePointer(element, options, guard, mutations)) };
    }
    case 'point':
    case 'hover':
      if (options.blockedState && matchesSelector(element, options.blockedState))
        return { obstacle: 'in the state that the recorded click produced, which another click may undo' };
      return preparePointer(element, options, guard, mutations);
    case 'keys':
      if (isDisabled(element)) return { obstacle: 'disabled' };
      if (!focusElement(element)) return { obstacle: 'unable to take the focus' };
      guard.arm({ kind: 'keys', keys: options.keys, accepts: (active) => isWithin(active, element) });
      return {};
    case 'select':
      if (!isVisible(element)) return { obstacle: 'hidden' };
      return isDisabled(element) ? { obstacle: 'disabled' } : { ...findFieldObstruction(element) };
    default:
      // Imported formats do not distinguish a select from a text field.
      if (element instanceof HTMLSelectElement)
        return { entry: 'select', ...(await prepareForAction(element, { use: 'select' }, guard, mutations)) };
      return prepareText(element, options, guard);
  }
}
