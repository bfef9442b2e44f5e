/**
 * Allows an action's events only if the first one targets the intended element, and reports whether it did.
 * Between actions it blocks the user's input.
 */

import { type ActionabilityOptions, ANY_CHARACTER } from '../../replay/tab.ts';
import { isOverlayEvent, PRESS_EVENTS } from '../dom-utils.ts';
import { findEditableField, getFieldValue } from '../locate/fields.ts';
import { getDeepActiveElement, getDeepElementFromPoint } from '../locate/shadow.ts';
import type { GuardResult } from '../page-api.ts';
import { getTimerSnapshot } from './timers.ts';

const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'keyup'];
const MODIFIER_KEYS = new Set(['Alt', 'Control', 'Meta', 'Shift']);
/** The host may disconnect before it can clean up, so the guard expires unless it is renewed within this time. */
const LEASE_MS = 2000;

interface GuardTarget {
  kind: 'pointer' | 'keys';
  accepts(element: Element | null | undefined): boolean;
  keys?: ActionabilityOptions['keys'];
}

/** Chrome gives no name to a key that it does not know. ControlOrMeta+A is how a fill selects an editor's text. */
function isAllowedKey({ key, ctrlKey, metaKey }: KeyboardEvent, keys: string[]): boolean {
  if (key === '' || key === 'Unidentified' || ((ctrlKey || metaKey) && key === 'a')) return true;
  return keys.includes(key) || (keys.includes(ANY_CHARACTER) && [...key].length === 1);
}

export class InputGuard {
  result: GuardResult = 'none';
  /** The field's value at its latest `input` event, in case the page removes or clears the field immediately. */
  lastInputValue: string | undefined;
  /** True once the pressed button or key has been released. */
  isReleased = false;
  #target: GuardTarget | undefined;
  #leaseExpiresAt = 0;
  #waitedForHover = false;
  readonly #signal: AbortSignal;
  readonly #onHit: () => void;

  constructor(signal: AbortSignal, onHit: () => void) {
    this.#signal = signal;
    this.#onHit = onHit;
    this.#addListeners();
  }

  renewLease(): void {
    this.#leaseExpiresAt = performance.now() + LEASE_MS;
  }

  arm(target: GuardTarget): void {
    // `document.open()` removes listeners; adding them again is otherwise a no-op.
    this.#addListeners();
    this.#waitedForHover = this.result === 'miss';
    this.#target = target;
    this.result = 'none';
    this.lastInputValue = undefined;
    this.isReleased = false;
    this.renewLease();
  }

  disarm(): void {
    this.#target = undefined;
  }

  #addListeners(): void {
    for (const type of [...PRESS_EVENTS, ...KEY_EVENTS, 'input'])
      addEventListener(type, this, { capture: true, signal: this.#signal });
  }

  handleEvent(event: Event): void {
    if (!event.isTrusted || isOverlayEvent(event)) return;
    if (event.type === 'input') {
      const field = findEditableField(getDeepActiveElement());
      if (field && this.#target?.accepts(field)) this.lastInputValue = getFieldValue(field);
    } else if (!this.#shouldAllow(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }

  #shouldAllow(event: Event): boolean {
    const target = this.#target;
    // A click with `detail` 0 is synthesized by the browser, after Enter or for a label.
    if (event.type === 'click' && (event as MouseEvent).detail === 0) return true;
    // A modifier goes down before the click or key that it belongs to.
    if (event instanceof KeyboardEvent && MODIFIER_KEYS.has(event.key)) return true;
    const isUnexpectedKey =
      event instanceof KeyboardEvent && target?.keys !== undefined && !isAllowedKey(event, target.keys);
    if (isUnexpectedKey || target?.kind !== (event instanceof MouseEvent ? 'pointer' : 'keys'))
      return performance.now() > this.#leaseExpiresAt;
    if (this.result === 'none' && !/up$|click/.test(event.type)) this.#checkTarget(event, target);
    this.isReleased ||= this.result !== 'none' && event.type.endsWith('up');
    return this.result === 'hit' || performance.now() > this.#leaseExpiresAt;
  }

  #checkTarget(event: Event, target: GuardTarget): void {
    let isHit: boolean;
    if (event instanceof MouseEvent) {
      isHit =
        target.accepts(event.composedPath()[0] as Element) ||
        target.accepts(getDeepElementFromPoint(event.clientX, event.clientY));
      // The page is still handling the hover. Report a miss once, so that it can finish first.
      if (isHit && !this.#waitedForHover && getTimerSnapshot().timers.some(({ hover, ms }) => hover && ms === 0))
        isHit = false;
    } else isHit = target.accepts(getDeepActiveElement() ?? document.body);
    this.result = isHit ? 'hit' : 'miss';
    this.renewLease();
    if (isHit) this.#onHit();
  }
}
