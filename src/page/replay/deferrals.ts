/** Finds what each action has left pending in this document: a leave-page guard, a message with a button, their timers. */

import { type Deferral, TIMEOUTS_MS } from '../../replay/wait-policy.ts';
import { collapseWhitespace } from '../../util/text-matching.ts';
import type { LoggedTimer } from '../async-tracking/timer-messages.ts';
import { getParentOrHost } from '../locate/shadow.ts';
import type { MutationTracker } from '../mutation-tracker.ts';
import { LIVE_REGION_SELECTOR } from '../status-messages.ts';
import { getDeferralLog, waitForAnimationFrames } from './timers.ts';

const BUTTON_SELECTOR = 'button,[role=button],input[type=button]';
const LINK_SELECTOR = 'a,[role=link]';
const FIELD_SELECTOR = 'input:not([type=button],[type=hidden]),textarea,select,[contenteditable]';
const WIDGET_SELECTOR = 'li,tr,nav,[role=row],[role=menu],[role=listbox],[role=toolbar]';
const CLOSE_SYMBOL = /^[×✕✖x]$/i;
const VISIBILITY_ATTRIBUTES = new Set(['hidden', 'class', 'style', 'open']);
const MAX_MESSAGE_ELEMENT_COUNT = 30;
const MAX_MESSAGE_LENGTH = 300;
const MAX_MESSAGE_COUNT = 20;
const MAX_RECORD_COUNT = 100;
const MAX_ACTION_COUNT = 200;
/** A timer that starts this long after a guard or a message appeared may still be theirs. */
const TIMER_START_WINDOW_MS = 1000;
/** The effects of a render, such as a toast's timer, may start this long after it. */
const RENDER_MS = 100;

interface Message {
  element: Element;
  isLive: boolean;
  /** It was inserted or unhidden. Otherwise only its class or style changed. */
  isNew: boolean;
  shownAt: number;
  /** When it last counted down or was paused by the pointer. */
  activeAt: number;
  /** The number that its digits form, or 0. */
  count: number;
  hasCountedUp?: boolean;
  /** When its longest animation ends. A progress bar may be its timer. */
  animationEndsAt?: number;
  /** Set once it has been seen: it floats above the page or is a live region. */
  isToast?: boolean;
}

interface ActivatingAction {
  startedAt: number;
  /** When the next action started. */
  endedAt: number;
  messages: Map<Element, Message>;
}

const hasFewDescendants = (element: Element): boolean => !element.getElementsByTagName('*')[MAX_MESSAGE_ELEMENT_COUNT];
const isButton = (element: Element): boolean =>
  element.matches(BUTTON_SELECTOR) || element.localName.endsWith('-button');
const isRendered = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

/** The text of `element`, then that of its own shadow tree. */
function getText(element: Element): string {
  const shadowNodes = [...(element.shadowRoot?.childNodes ?? [])].filter(
    (node) => node instanceof Text || (node instanceof Element && node.localName !== 'style'),
  );
  return collapseWhitespace([element, ...shadowNodes].map(({ textContent }) => textContent).join(' '));
}

function isFixedPosition(element: Element | null): boolean {
  return (
    element !== null && (getComputedStyle(element).position === 'fixed' || isFixedPosition(getParentOrHost(element)))
  );
}

/** True if `element` holds a short text and a control, other than a close symbol. Its words do not matter. */
function isMessageWithButton(element: Element, isLive: boolean): boolean {
  const controls = [...element.getElementsByTagName('*'), ...(element.shadowRoot?.querySelectorAll('*') ?? [])].filter(
    (child) => (isButton(child) || (isLive && child.matches(LINK_SELECTOR))) && !CLOSE_SYMBOL.test(getText(child)),
  );
  if (!controls.length || element.querySelector(FIELD_SELECTOR)) return false;
  const { length } = getText(element);
  if (length > MAX_MESSAGE_LENGTH) return false;
  const controlLength = controls.reduce((sum, control) => sum + getText(control).length, 0);
  return isLive || (length > controlLength && !controls.some((control) => control.closest(WIDGET_SELECTOR)));
}

const readCount = (element: Element): number => Number(getText(element).replace(/\D/g, ''));

/** A number that falls, or a toast's progress bar that a script moves, is a countdown. A stopwatch is not. */
function detectCountdown(message: Message, isStyleChange: boolean): void {
  const now = performance.now();
  const count = readCount(message.element);
  // A toast's style also changes while it is animated in.
  const isProgress = isStyleChange && (message.isLive || message.isToast) && now - message.shownAt > TIMEOUTS_MS.commit;
  if (isProgress || (count > 0 && count < message.count)) message.activeAt = now;
  message.hasCountedUp ||= count > message.count;
  message.count = count;
}

const getDueTimes = (timers: LoggedTimer[]): number[] =>
  timers.flatMap(({ startedAt, ms, repeats, cancelled }) => (repeats || cancelled ? [] : startedAt + ms));

export class DeferralTracker {
  readonly #actions: ActivatingAction[] = [];
  #current?: ActivatingAction;
  #typedAt = -1;

  readonly #shadowObserver = new MutationObserver((records) => this.#inspectMutations(records));

  constructor(mutations: MutationTracker, signal: AbortSignal) {
    mutations.subscribe((records) => this.#inspectMutations(records));
    signal.addEventListener('abort', () => this.#shadowObserver.disconnect());
  }

  /** Also looks for messages in `root`, where the document's observer does not see them. */
  observeShadowRoot(root: ShadowRoot): void {
    this.#shadowObserver.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: [...VISIBILITY_ATTRIBUTES],
    });
  }

  /** What typing adds is no deferral: a guard for unsaved changes, or a list of suggestions. */
  beginAction(isTyping: boolean): void {
    const now = performance.now();
    if (this.#current) this.#current.endedAt = now;
    if (this.#current && !this.#current.messages.size && this.#actions.length > MAX_ACTION_COUNT) this.#actions.shift();
    this.#current = isTyping ? undefined : { startedAt: now, endedAt: Infinity, messages: new Map() };
    if (this.#current) this.#actions.push(this.#current);
    else this.#typedAt = now;
  }

  /** Times are relative to the call. A message that contains `target` is left out: waiting would remove the target. */
  async listDeferrals(target: Element | undefined): Promise<Deferral[]> {
    const calledAt = performance.now();
    if (this.#current?.messages.values().some(({ shownAt }) => calledAt - shownAt < RENDER_MS))
      await waitForAnimationFrames(2);
    const { timers, guards } = getDeferralLog();
    return this.#actions.flatMap(({ startedAt, endedAt, messages: candidates }): Deferral[] => {
      const messages = [...candidates.values()].filter((message) => this.#refreshMessage(message));
      if (target && messages.some(({ element }) => element.contains(target))) return [];
      const guard = guards.findLast(({ addedAt }) => addedAt >= startedAt && addedAt < endedAt);
      const listTimers = (until: number): LoggedTimer[] =>
        timers.filter((timer) => timer.startedAt >= startedAt && timer.startedAt < until);
      const shown = messages.map((message) => ({
        message,
        ...this.#readMessageTimers(message, listTimers(message.activeAt + TIMER_START_WINDOW_MS)),
      }));
      const guardTimers = guard ? listTimers(Math.min(endedAt, guard.addedAt + TIMER_START_WINDOW_MS)) : [];
      const visible = messages.findLast(({ element }) => isRendered(element));
      const actionTimers = endedAt === Infinity ? listTimers(Infinity) : [];
      if (!guard && !messages.length && !actionTimers.length) return [];
      const shownAt = Math.max(guard?.addedAt ?? 0, ...messages.map((message) => message.shownAt));
      const dueTimes = [...getDueTimes(guardTimers), ...shown.flatMap((entry) => entry.dueTimes)];
      return [
        {
          startedAt: startedAt - calledAt,
          shownAt: Math.min(endedAt, shownAt + TIMEOUTS_MS.commit) - calledAt,
          dueTimes: dueTimes.map((time) => time - calledAt),
          actionDueTimes: getDueTimes(actionTimers).map((time) => time - calledAt),
          hasGuard: guard !== undefined,
          hasMessage: messages.length > 0,
          visibleText: visible && getText(visible.element),
          isPaused: shown.some(({ isPaused }) => isPaused),
          precedesTyping: this.#typedAt > startedAt,
        },
      ];
    });
  }

  /** True if `message` is or was a message to the user, and not a part of the page that was only restyled. */
  #refreshMessage(message: Message): boolean {
    if (isRendered(message.element)) message.isToast ??= message.isLive || isFixedPosition(message.element);
    return message.isNew ? message.isLive || message.isToast !== undefined : Boolean(message.isToast);
  }

  #readMessageTimers(message: Message, timers: LoggedTimer[]): { dueTimes: number[]; isPaused: boolean } {
    const { element, isToast = true } = message;
    const now = performance.now();
    const maxMs = isToast ? TIMEOUTS_MS.deferral : TIMEOUTS_MS.inlineDeferral;
    const isUndoPeriod = (ms: number): boolean => ms >= TIMEOUTS_MS.minUndoPeriod && ms <= maxMs;
    const ownTimers = timers.filter(({ ms, repeats }) => !repeats && isUndoPeriod(ms));
    let isStopped = ownTimers.some(({ cancelled }) => cancelled);
    for (const { effect, playState } of element.getAnimations({ subtree: true })) {
      const { endTime, localTime } = effect?.getComputedTiming() ?? {};
      if (!isUndoPeriod(Number(endTime))) continue;
      isStopped ||= playState === 'paused';
      if (playState === 'running') message.animationEndsAt = now + Number(endTime) - Number(localTime);
    }
    // Most toasts stop their timer while the pointer is over them.
    const isPaused = isStopped && element.matches(':hover');
    if (isPaused) message.activeAt = now;
    const isCountingDown =
      message.activeAt > message.shownAt ||
      (!message.hasCountedUp &&
        (isToast || message.count > 0) &&
        timers.some((timer) => timer.repeats && !timer.cancelled));
    const dueTimes = [
      ...getDueTimes(ownTimers),
      ...(message.animationEndsAt ? [message.animationEndsAt] : []),
      ...(isCountingDown ? [message.activeAt] : []),
    ];
    return { dueTimes, isPaused };
  }

  #inspectMutations(records: MutationRecord[]): void {
    for (const record of records.slice(-MAX_RECORD_COUNT)) this.#inspectMutation(record);
  }

  #inspectMutation({ type, target, addedNodes, attributeName }: MutationRecord): void {
    const now = performance.now();
    const isAttribute = type === 'attributes';
    if (!isAttribute || attributeName === 'style')
      for (const { messages } of this.#actions)
        for (const message of messages.values())
          if (message.element.contains(target)) detectCountdown(message, isAttribute);
    const messages = this.#current?.messages;
    if (!messages || (isAttribute && !VISIBILITY_ATTRIBUTES.has(attributeName ?? ''))) return;
    const isNew = !isAttribute || attributeName === 'hidden' || attributeName === 'open';
    for (const node of isAttribute ? [target] : addedNodes.values().take(MAX_RECORD_COUNT)) {
      if (!(node instanceof Element) || messages.size >= MAX_MESSAGE_COUNT) continue;
      const element = isNew && (isButton(node) || node.matches(LINK_SELECTOR)) ? node.parentElement : node;
      if (
        !(element?.shadowRoot ?? element)?.firstElementChild ||
        !element ||
        messages.has(element) ||
        !hasFewDescendants(element)
      )
        continue;
      const isLive = Boolean(
        element.closest(LIVE_REGION_SELECTOR) ?? (element.shadowRoot ?? element).querySelector(LIVE_REGION_SELECTOR),
      );
      if (isMessageWithButton(element, isLive))
        messages.set(element, { element, isLive, isNew, shownAt: now, activeAt: now, count: readCount(element) });
    }
  }
}
