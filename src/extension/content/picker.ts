import { PRESS_EVENTS } from '../../page/dom-utils.ts';
import { findEnclosingControl } from '../../page/locate/control.ts';
import {
  getComposedParent,
  getDeepActiveElement,
  getDeepElementFromPoint,
  OVERLAY_TAG,
} from '../../page/locate/shadow.ts';
import type { PickRequest } from '../messages/content-script-api.ts';
import type { PickedElement } from '../messages/reports.ts';
import { findAdjacentElement } from './adjacent-element.ts';
import { createCard } from './card.ts';
import { describePickedElement } from './describe-picked.ts';
import { createLifetimeController, interceptEvents, suppressEvent } from './lifetime.ts';
import { showElementOutline } from './overlay.ts';
import { recordStep, setRecorderSuspended } from './recorder.ts';
import { sendReport } from './report.ts';

const HINT = '← and → move, ↑ takes the element around it, Enter picks, Esc cancels.';

let controller: AbortController | undefined;

export function stopPicker(): void {
  controller?.abort();
}

function recordPickedStep(
  step: NonNullable<PickRequest['record']>,
  { description, text, value, as }: PickedElement,
): void {
  if (step.type === 'record-read') {
    recordStep({ type: 'read', description, name: step.name, as: step.as ?? as });
    return;
  }
  const defaultKind = value !== undefined ? 'value' : text && as !== 'table' ? 'text' : 'visible';
  const requestedKind = step.kind ?? defaultKind;
  const expectedText = requestedKind === 'value' ? value : requestedKind === 'text' ? text || undefined : undefined;
  // An element with no text or value to compare, such as a secret field, supports only a visibility check.
  const kind = expectedText === undefined && requestedKind !== 'absent' ? 'visible' : requestedKind;
  recordStep({ type: 'check', kind, description, text: expectedText });
}

/** Lets the user pick an element in this frame. Until then, their clicks and key presses do not reach the page. */
export function startPicker({ purpose, prompt, record: step }: PickRequest): void {
  stopPicker();
  const pickerController = createLifetimeController();
  const { signal } = pickerController;
  controller = pickerController;
  setRecorderSuspended(true);
  signal.addEventListener('abort', () => setRecorderSuspended(false));

  let done = false;
  const finish = (element: Element | undefined): void => {
    if (done) return;
    done = true;
    const picked = element ? describePickedElement(element, purpose) : null;
    if (picked && step) recordPickedStep(step, picked);
    // Abort only after the reply, so that this click's remaining events are still suppressed.
    void sendReport({ type: 'picked', picked }).then(() => pickerController.abort());
  };

  const setOutline = showElementOutline(signal);
  if (window === top) createCard('picker', { Cancel: () => finish(undefined) }, signal).show(prompt, HINT);

  /** The element under the pointer, followed by each ancestor selected with ArrowUp. */
  let selectionPath: Element[] = [];
  /** The element reached by the pointer or arrow keys. It may be a descendant of the outlined element. */
  let cursorElement: Element | null = null;
  const selectElement = (element: Element | null): void => {
    cursorElement = element;
    const isSelectable = element && element.localName !== OVERLAY_TAG && !('contentWindow' in element);
    // A table's header or caption selects the whole table.
    const table = purpose === 'read' && element?.closest('thead, caption')?.closest('table');
    const selected = isSelectable ? table || (purpose === 'act' ? findEnclosingControl(element) : element) : undefined;
    if (selected !== selectionPath[0]) selectionPath = selected ? [selected] : [];
    setOutline(selectionPath.at(-1));
  };
  const onPointer = (event: MouseEvent): void => {
    if (event.isTrusted) selectElement(getDeepElementFromPoint(event.clientX, event.clientY));
  };
  const onPress = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    suppressEvent(event);
    if (event.type === 'pointerdown') onPointer(event);
    if (event.type === 'pointerup' && event.button === 0 && selectionPath.length) finish(selectionPath.at(-1));
  };
  const onKey = (event: KeyboardEvent): void => {
    if (!event.isTrusted || event.key === 'Tab') return;
    suppressEvent(event);
    if (event.type !== 'keydown') return;
    const current = selectionPath.at(-1);
    const parentElement = current && getComposedParent(current);
    if (event.key === 'Escape') finish(undefined);
    if (event.key === 'Enter' && current) finish(current);
    if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') {
      const next = findAdjacentElement(cursorElement, event.key === 'ArrowRight' ? 1 : -1);
      next?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      if (next) selectElement(next);
    }
    if (event.key === 'ArrowUp' && parentElement && parentElement !== document.documentElement)
      selectionPath.push(parentElement);
    if (event.key === 'ArrowDown' && selectionPath.length > 1) selectionPath.pop();
    setOutline(selectionPath.at(-1));
  };
  interceptEvents(['pointermove'], onPointer, signal);
  interceptEvents(['pointerout'], (event) => event.relatedTarget || selectElement(null), signal);
  interceptEvents(['focusin'], () => selectElement(getDeepActiveElement()), signal);
  interceptEvents(PRESS_EVENTS, onPress, signal);
  interceptEvents(['keydown', 'keyup'], onKey, signal);
}
