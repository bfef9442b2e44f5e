/** Presses and drags. The target is described at `pointerdown`, before the page can react. */
import { toStoredModifiers } from '../../capability/modifiers.ts';
import type { Modifier, Point } from '../../capability/schema.ts';
import { getAncestorChain } from '../dom-utils.ts';
import { findEnclosingControl, isControl } from '../locate/control.ts';
import { findEditableField, getCheckedState, getFieldValue, isNativeToggle } from '../locate/fields.ts';
import { getDeepActiveElement, isWithin } from '../locate/shadow.ts';
import { getPrimaryKey } from '../primary-key.ts';
import { isFloating } from './hover.ts';
import { trackOptionSelection } from './option-selection.ts';
import { type GetPrecedingGestures, isOnScrollbar } from './preceding-gestures.ts';
import type { DocumentRecorder } from './recorder.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;
/** The pointer moves slightly during a click, so the drag threshold is larger inside a control. */
const DRAG_THRESHOLD_PX = { anywhere: 6, withinControl: 30 };
const LARGE_ELEMENT_PX = 80;
const CLICKABLE_SELECTOR = 'a,button,label,input';
const DISABLED_SELECTOR = ':is(button,input,select,textarea):disabled';
const OPTION_SELECTOR = '[role=option],[role=menuitemradio]';

interface PointerPress {
  target: Element;
  timestamp: number;
  start: Point;
  /** The target's bounds before the page could react. */
  box: DOMRect;
  disabled: boolean;
  isNativeDrag?: boolean;
}

export function getEventModifiers(event: MouseEvent | KeyboardEvent): Modifier[] {
  const keys = (['Alt', 'Control', 'Meta', 'Shift'] as const).filter((key) => event.getModifierState(key));
  return toStoredModifiers(keys, getPrimaryKey());
}

function getEventOffset(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { x, y } = element.getBoundingClientRect();
  return { x: Math.round(clientX - x), y: Math.round(clientY - y) };
}

/** True for a drawing, a slider track or the empty area of a container, where clicking the centre would differ. */
function needsExactPoint(target: Element, pressed: Element): boolean {
  const { width, height } = target.getBoundingClientRect();
  if (target.matches('canvas,video,img[ismap],[role=slider],[role=scrollbar]')) return true;
  if (isControl(target) || Math.max(width, height) < LARGE_ELEMENT_PX) return false;
  return (
    target instanceof SVGElement ||
    !target.textContent.trim() ||
    (pressed === target && target.childElementCount > 0 && height > LARGE_ELEMENT_PX)
  );
}

/** An option of a list box, or an item of a floating list that contains the typed text. */
function findListOption(target: Element): Element | undefined {
  const chain = getAncestorChain(target);
  const ariaOption = chain.find((ancestor) => ancestor.matches(OPTION_SELECTOR));
  if (ariaOption) return ariaOption === target || !isControl(target) ? ariaOption : undefined;
  const field = findEditableField(getDeepActiveElement());
  const typedText = field && !isWithin(target, field) ? getFieldValue(field).trim().toLowerCase() : '';
  const listItem =
    typedText &&
    target.textContent.toLowerCase().includes(typedText) &&
    target.closest('li,[class*=item],[class*=option],[class*=suggest]');
  return listItem && chain.slice(0, 6).some(isFloating) && !target.closest('a[href]:not([href^="#"])')
    ? target
    : undefined;
}

/** A grid line is not a drop target. */
function isThin(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) < 3;
}

/** The element under the pointer, excluding the dragged element and any that moved with it. */
function findDropTarget(
  recorder: DocumentRecorder,
  { target, timestamp }: PointerPress,
  { clientX, clientY }: MouseEvent,
): Element {
  const root = target.getRootNode() instanceof ShadowRoot ? (target.getRootNode() as ShadowRoot) : document;
  const { mutations } = recorder;
  const followsPointer = (element: Element): boolean =>
    mutations.getAddedTime(element) > timestamp ||
    getAncestorChain(element).some(
      (ancestor) =>
        mutations.getModifiedTime(ancestor) > timestamp &&
        ancestor.matches('[style*=left],[style*=transform],[transform]'),
    );
  const isSurface = target.matches('canvas,svg');
  return (
    root
      .elementsFromPoint(clientX, clientY)
      .find((element) => (isSurface || !isWithin(element, target)) && !followsPointer(element) && !isThin(element)) ??
    document.documentElement
  );
}

/** True if the pointer was released outside the target, so no `click` fires on it. */
function isReleasedOutside(
  { target, box }: PointerPress,
  { clientX: x, clientY: y }: MouseEvent,
  released: Element,
): boolean {
  const isInBox = x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  return !isInBox && target.isConnected && !isWithin(released, target) && findEnclosingControl(released) !== target;
}

export function capturePointer(recorder: DocumentRecorder, getPrecedingGestures: GetPrecedingGestures): void {
  let press: PointerPress | undefined;
  let lastTarget: Element | undefined;
  const recordOptionClick = trackOptionSelection(recorder);

  recorder.on('pointerdown', (event, pressed) => {
    press = undefined;
    const button = BUTTONS[event.button];
    if (!button || isOnScrollbar(event, pressed)) return;
    recorder.flush();
    if (!event.isPrimary)
      return recorder.report({ type: 'unrecordable', message: 'A gesture with several fingers cannot be recorded.' });
    if (pressed.matches('embed,object'))
      return recorder.report({
        type: 'unrecordable',
        message: 'What happens inside a PDF viewer or a plug-in cannot be recorded.',
      });
    const control = findEnclosingControl(pressed);
    const option = button === 'left' ? findListOption(control) : undefined;
    const target = option ?? control;
    const labelledElement = target instanceof HTMLLabelElement ? (target.control ?? target) : target;
    const field = findEditableField(labelledElement) ?? labelledElement.closest('select,input[type=file]');
    const list = option && getAncestorChain(option).find((ancestor) => ancestor.matches('[role=listbox],[role=menu]'));
    recorder.observeShadowRoots(target);
    recorder.report({
      type: 'press',
      subject: recorder.describeSubject(target, 'act', true),
      lead: getPrecedingGestures(target, true),
      button,
      modifiers: getEventModifiers(event),
      point: getEventOffset(target, event),
      precise: !option && needsExactPoint(target, pressed),
      field: field ? recorder.getElementId(field) : undefined,
      option: option && { caption: list?.ariaLabel?.slice(0, 200) },
      popup: Boolean(option ?? target.closest('[role=menu]')),
    });
    if (!option) recordOptionClick(target, recorder.lastTarget);
    recorder.markAction(target);
    press = {
      target,
      timestamp: performance.now(),
      start: { x: event.clientX, y: event.clientY },
      box: target.getBoundingClientRect(),
      disabled: target.matches(DISABLED_SELECTOR),
    };
    lastTarget = target;
  });

  let previousClickTarget: Element | undefined;
  recorder.on('click', ({ detail }, element) => {
    // A click on a label is dispatched a second time, on its control.
    if (!detail || !lastTarget || !isWithin(element, lastTarget)) return;
    const isToggle =
      isNativeToggle(lastTarget) || getCheckedState(lastTarget) !== undefined || lastTarget instanceof HTMLLabelElement;
    if (detail > 1 && previousClickTarget === lastTarget && !isToggle)
      recorder.report({ type: 'repeat', count: detail });
    previousClickTarget = lastTarget;
  });

  function reportDrag(dragStart: PointerPress, event: MouseEvent): void {
    const dropTarget = findDropTarget(recorder, dragStart, event);
    // A short text identifies the drop target; a container's text is just its current content.
    const isIdentifiedByText =
      dropTarget.textContent.trim().length < 60 &&
      !isWithin(dragStart.target, dropTarget) &&
      dropTarget.childElementCount < 3;
    recorder.report({
      type: 'drag',
      to: recorder.describeSubject(dropTarget, isIdentifiedByText ? 'act' : 'read'),
      point: getEventOffset(dropTarget, event),
    });
    recorder.markAction(dragStart.target);
  }

  recorder.on('pointerup', (event, released) => {
    const dragStart = press;
    if (!dragStart || dragStart.isNativeDrag || event.button !== 0) return;
    press = undefined;
    const { target, start } = dragStart;
    if (dragStart.disabled && target.matches(DISABLED_SELECTOR)) return recorder.report({ type: 'retract' });
    if (findEditableField(target) || target.closest('select')) return;
    const isClickable = target.matches(CLICKABLE_SELECTOR);
    const distance = Math.hypot(event.clientX - start.x, event.clientY - start.y);
    const endedOutside = distance > 0 && isReleasedOutside(dragStart, event, released);
    if (!endedOutside && distance < (isClickable ? DRAG_THRESHOLD_PX.withinControl : DRAG_THRESHOLD_PX.anywhere))
      return;
    const isIdle = recorder.mutations.lastMutationAt < dragStart.timestamp + 20;
    const selectedText = getSelection()?.toString().trim();
    // Releasing outside a button cancels the click.
    const isCancelled = endedOutside && isClickable && recorder.mutations.lastMutationAt < dragStart.timestamp;
    if ((selectedText && isIdle) || isCancelled) recorder.report({ type: 'retract' });
    else reportDrag(dragStart, event);
  });
  recorder.on('dragstart', () => {
    if (press) press.isNativeDrag = true;
  });
  recorder.on('drop', (event) => {
    if (press?.isNativeDrag) reportDrag(press, event);
    else {
      const message = event.dataTransfer?.files.length
        ? "Dropping a file cannot be recorded. Use the page's button for choosing a file."
        : 'A drag from another frame or window cannot be recorded.';
      recorder.report({ type: 'unrecordable', message });
    }
    press = undefined;
  });
  recorder.on('dragend', (event) => {
    if (press?.isNativeDrag) {
      // A sortable list has already reordered by now, whether or not it accepts the drop.
      if (recorder.mutations.lastMutationAt > press.timestamp + 20) reportDrag(press, event);
      else recorder.report({ type: 'retract' });
    }
    press = undefined;
  });
}
