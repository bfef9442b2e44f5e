import { PRESS_EVENTS } from '../../page/dom-utils.ts';
import { interceptEvents, suppressEvent } from './lifetime.ts';
import { createOverlayElement, showOverlay } from './overlay.ts';

export interface Card {
  /** Sets the text, and shows the card if it is not yet shown. */
  show(title: string, message?: string): void;
  setHidden(hidden: boolean): void;
}

function containsPointer(element: Element, { clientX, clientY }: MouseEvent): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return clientX > left && clientX < right && clientY > top && clientY < bottom;
}

/**
 * Creates a small panel with one button for each of `actions`; the last is the primary button. Clicks on it do not
 * reach the page or move its focus. Untrusted (script-generated) events are ignored.
 */
export function createCard(kind: string, actions: Record<string, () => void>, signal: AbortSignal): Card {
  const card = createOverlayElement('div', `card ${kind}`);
  const [title, message] = [createOverlayElement('span', 'title'), createOverlayElement('span', 'message')];
  const moveButton = Object.assign(createOverlayElement('button', '', '↕'), {
    title: 'Move out of the way',
    ariaLabel: 'Move',
  });
  const buttons = new Map<Element, () => unknown>([[moveButton, () => card.classList.toggle('moved')]]);
  for (const [label, action] of Object.entries(actions)) buttons.set(createOverlayElement('button', '', label), action);
  [...buttons.keys()].at(-1)?.classList.add('primary');
  Object.assign(card, { role: 'region', ariaLabel: 'Rote' }).append(title, message, ...buttons.keys());
  message.role = 'status';

  // Hit-test by coordinates, because a modal dialog makes the rest of the document inert, including the card.
  let pressed = false;
  const onPress = (event: MouseEvent): void => {
    if (!event.isTrusted) return;
    if (event.type === 'pointerdown') pressed = containsPointer(card, event);
    if (!pressed || (event.type === 'click' && event.detail === 0)) return;
    suppressEvent(event);
    if (event.type !== 'pointerup' || event.button !== 0) return;
    // Defer the action, so that the following click is suppressed even if the action removes the card.
    for (const [button, action] of buttons) if (containsPointer(button, event)) setTimeout(action);
  };
  const onKey = (event: KeyboardEvent): void => {
    const focused = (card.getRootNode() as ShadowRoot).activeElement;
    if (!event.isTrusted || !focused) return;
    event.stopImmediatePropagation();
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    if (event.type === 'keydown') buttons.get(focused)?.();
  };
  const addListeners = (): void => {
    interceptEvents(PRESS_EVENTS, onPress, signal);
    interceptEvents(['keydown', 'keyup'], onKey, signal);
  };
  addListeners();

  let isShown = false;
  return {
    show(heading: string, detail: string = ''): void {
      title.textContent = heading;
      if (message.textContent !== detail) message.textContent = detail;
      // `document.open()` removes the window's listeners. Otherwise, adding the same listeners again is a no-op.
      addListeners();
      if (!isShown && !signal.aborted) showOverlay(card, signal);
      isShown = true;
    },
    setHidden(hidden: boolean): void {
      card.style.display = hidden ? 'none' : '';
    },
  };
}
