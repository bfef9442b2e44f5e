/** The script that replay runs in an isolated world of each document. */

import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { REPLAY_LIMITS } from '../../evidence/snapshot.ts';
import type { ActionabilityOptions, LocateRequest } from '../../replay/tab.ts';
import { hasBlockingTimer } from '../../replay/wait-policy.ts';
import { createClosedRootApi } from '../closed-roots.ts';
import { getDocumentOrigin } from '../dom-utils.ts';
import { describeElement } from '../locate/describe.ts';
import { getFieldValue, trackPasswordFields } from '../locate/fields.ts';
import { buildShortlist, findElement } from '../locate/find.ts';
import { takeListSnapshot } from '../locate/list-snapshot.ts';
import { getDeepActiveElement } from '../locate/shadow.ts';
import { isTextMutation, MutationTracker } from '../mutation-tracker.ts';
import { buildDocumentOutline } from '../outline.ts';
import type {
  PageActionResult,
  PageApi,
  PageLocateResult,
  PageSettleOptions,
  PageState,
  ValueExpectation,
  WorldApi,
} from '../page-api.ts';
import { getPrimaryKey } from '../primary-key.ts';
import { getRecentRequests } from '../recent-requests.ts';
import { prepareForAction, resolveTextField } from '../replay/actionability.ts';
import { getAnimationTimersSince, isMoving } from '../replay/animations.ts';
import { getBusyTimers } from '../replay/busy-indicators.ts';
import { DeferralTracker } from '../replay/deferrals.ts';
import { getPendingScroll, getViewportPoint, mapPointFromFrame, scrollPointIntoView } from '../replay/geometry.ts';
import { InputGuard } from '../replay/input-guard.ts';
import {
  detectAuthChallengeInDocument,
  documentContainsText,
  readElementContent,
  setSecretMasks,
} from '../replay/read.ts';
import { scrollElement, selectOptions, setInputFiles, setInputValue } from '../replay/scripted-actions.ts';
import { isSelectedOption } from '../replay/selected-option.ts';
import {
  ANIMATION_END_EVENTS,
  getTimerSnapshot,
  sendTimerCommand,
  waitForAnimationFrames,
  waitForEvent,
  waitForProgress,
} from '../replay/timers.ts';
import { verifyElementValue, verifySelectedOptions } from '../replay/verify-value.ts';
import { takeSnapshot, trackEditedFields } from '../snapshot.ts';
import { getVisibleStatusMessages, StatusMessageTracker } from '../status-messages.ts';

/** How long to wait for `load` after `DOMContentLoaded`, since many pages initialize on `load`. */
const LOAD_GRACE_MS = 1500;
const MASK_TIMER_MS = 10;
const TYPING_USES = new Set<ActionabilityOptions['use']>(['fill', 'type', 'append']);

const world = globalThis as { rote?: PageApi & WorldApi; roteReplay?: (message: string) => void };
world.rote?.stop();

const controller = new AbortController();
const mutations = new MutationTracker(controller.signal);
const statusMessages = new StatusMessageTracker(mutations, document.readyState !== 'complete');
const deferrals = new DeferralTracker(mutations, controller.signal);
mutations.subscribe(trackPasswordFields);
trackEditedFields(controller.signal);

const elementsById = new Map<number, WeakRef<Element>>();
const idsByElement = new WeakMap<Element, number>();
/** The target of the latest action, and when that action started. */
let actionTarget: Element | undefined;
let actionStartedAt = document.readyState === 'complete' ? performance.now() : -2;
/** The element that the latest action pressed. */
let pressedElement: Element | undefined;
let isTyping = false;
let isInert = false;
/** The latest action chose the options that a `<select>` already had. */
let isUnchanged = false;
let selectedOptions: HTMLOptionElement[] = [];

function beginAction(): void {
  deferrals.beginAction(isTyping);
  sendTimerCommand(isTyping ? 'typing' : 'acting');
  statusMessages.reset();
  actionStartedAt = performance.now();
  pressedElement = isTyping ? undefined : actionTarget;
  selectedOptions = [];
  isInert = true;
  isUnchanged = false;
}

// A ripple effect or a pressed style appears whether or not the page handles the click.
mutations.subscribe((records) => {
  isInert &&= records.every((record) => pressedElement?.contains(record.target) && !isTextMutation(record));
});

// The hit is reported to the host at once, because a click that navigates destroys this script's context.
const guard = new InputGuard(controller.signal, () => {
  beginAction();
  world.roteReplay?.('hit');
});

function registerElement(element: Element): number {
  const id = idsByElement.get(element) ?? elementsById.size;
  idsByElement.set(element, id);
  elementsById.set(id, new WeakRef(element));
  return id;
}

const getElement = (id: number): Element | undefined => elementsById.get(id)?.deref();

function getConnectedElement(id: number): Element | undefined {
  const element = getElement(id);
  return element?.isConnected ? element : undefined;
}

async function buildLocateResult(
  element: Element | null | undefined,
  by: 'cache' | 'local',
  actionability: ActionabilityOptions,
): Promise<PageLocateResult> {
  guard.renewLease();
  if (!element) return { status: 'missing' };
  const isNew = mutations.getAddedTime(element) > actionStartedAt;
  const wasJustPressed = element === pressedElement;
  const hasUnchangedText = mutations.lastTextMutationAt < actionStartedAt;
  if (actionability.use !== 'present') {
    actionTarget = element;
    isTyping = TYPING_USES.has(actionability.use);
    mutations.observeShadowRoots(element);
  }
  return {
    status: 'found',
    by,
    id: registerElement(element),
    isNew,
    wasJustPressed,
    hasUnchangedText,
    origin: getDocumentOrigin(),
    ...(actionability.isOption && { isSelected: isSelectedOption(element, pressedElement) }),
    ...(await prepareForAction(element, actionability, guard, mutations)),
  };
}

function isLoading(): boolean {
  if (document.readyState === 'complete') return false;
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !timing?.domContentLoadedEventEnd || performance.now() - timing.domContentLoadedEventEnd < LOAD_GRACE_MS;
}

async function waitForLoadAndTimers(options: PageSettleOptions): Promise<Pick<PageState, 'loading' | 'timers'>> {
  const deadline = performance.now() + options.maxMs;
  for (;;) {
    guard.renewLease();
    const animations = options.animations ? getAnimationTimersSince(actionStartedAt) : [];
    const timers = [...getTimerSnapshot().timers, ...animations, ...getBusyTimers(mutations)];
    const loading = isLoading();
    const remainingMs = deadline - performance.now();
    if (!(loading || hasBlockingTimer(timers, options)) || remainingMs <= 0) return { loading, timers };
    await waitForProgress(Math.min(remainingMs, 100));
    // Animation end events are dispatched in the next frame.
    if (animations.length) await waitForAnimationFrames(1);
  }
}

async function locateElement(
  query: ElementQuery,
  actionability: ActionabilityOptions,
  options: { purpose: LocatePurpose; heal: boolean },
): Promise<PageLocateResult> {
  const result = findElement(query, options);
  return result.status === 'found'
    ? { ...(await buildLocateResult(result.element, result.by, actionability)), rejected: result.rejected }
    : result;
}

async function settle(options: PageSettleOptions, expectation: ValueExpectation | null): Promise<PageState> {
  guard.disarm();
  const initialMessages = statusMessages.getNewMessages();
  const state = await waitForLoadAndTimers(options);
  const result =
    expectation && actionTarget
      ? verifyElementValue(actionTarget, expectation, guard.lastInputValue)
      : verifySelectedOptions(selectedOptions);
  return {
    guardResult: guard.result,
    isDomUnchanged: isInert,
    isUnchanged,
    ...state,
    ...result,
    messages: options.maxMs ? [...initialMessages, ...statusMessages.getNewMessages()] : initialMessages,
  };
}

async function collectActionResult(
  expectation: ValueExpectation | null,
  nextRequest: LocateRequest | null,
): Promise<PageActionResult> {
  const state = await settle({ maxDelayMs: -1, maxMs: 0 }, expectation);
  const isIdle =
    state.guardResult !== 'miss' &&
    !state.valueMismatch &&
    !state.loading &&
    state.timers.every(({ earlier }) => earlier) &&
    !state.messages.length;
  return nextRequest && isIdle
    ? {
        ...state,
        prefetched: await locateElement(nextRequest.query.element, nextRequest.actionability, {
          purpose: nextRequest.purpose,
          heal: false,
        }),
      }
    : state;
}

function waitForChange(maxMs: number): Promise<void> {
  guard.renewLease();
  return waitForEvent(ANIMATION_END_EVENTS, maxMs, (finish) => mutations.subscribe(finish));
}

world.rote = {
  ...createClosedRootApi(() => []),
  locateElement,
  prepareElement: (id, actionability) =>
    buildLocateResult(
      id === null ? (getDeepActiveElement() ?? document.body) : getConnectedElement(id),
      'cache',
      actionability,
    ),
  getFocusedFrame() {
    const active = getDeepActiveElement();
    return active?.matches('iframe,frame') ? registerElement(active) : undefined;
  },
  getElement,
  registerElement,
  async mapPointFromFrame(id, point) {
    const frame = getConnectedElement(id) as HTMLElement | undefined;
    if (!frame) return { point, obstacle: 'in a frame that has gone' };
    if (await isMoving(frame, mutations)) return { point, obstacle: 'moving' };
    const mapped = mapPointFromFrame(frame, point);
    if (!getPendingScroll()) return mapped;
    await getPendingScroll();
    return mapPointFromFrame(frame, point);
  },
  getPoint(id, offset) {
    const element = getConnectedElement(id);
    if (element) scrollPointIntoView(element, () => getViewportPoint(element, offset));
    return element && getViewportPoint(element, offset);
  },
  buildOutline: () =>
    buildDocumentOutline().map(({ element, ...item }) => ({ ...item, id: registerElement(element), origin })),
  buildShortlist: (query, purpose) =>
    buildShortlist(query, purpose).map((element) => ({
      id: registerElement(element),
      origin: getDocumentOrigin(),
      description: describeElement(element, purpose),
    })),
  describeElement(id, purpose) {
    const element = getConnectedElement(id);
    return element && describeElement(element, purpose);
  },
  readContent(id, includeRows) {
    const element = getConnectedElement(id);
    return element && readElementContent(element, includeRows);
  },
  readLists: () => takeListSnapshot(),
  containsText: documentContainsText,
  getStatusMessages: getVisibleStatusMessages,
  takeSnapshot: () => takeSnapshot(REPLAY_LIMITS, (root) => deferrals.observeShadowRoot(root)),
  getRecentRequests,
  detectAuthChallenge: detectAuthChallengeInDocument,
  setValue(id, value) {
    beginAction();
    const input = getConnectedElement(id);
    return input instanceof HTMLInputElement ? setInputValue(input, value) : 'gone';
  },
  getPrimaryKey,
  select(id, value, by) {
    beginAction();
    const element = getConnectedElement(id);
    const previousOptions = element instanceof HTMLSelectElement ? [...element.selectedOptions] : [];
    const result = selectOptions(element, value, by);
    if (typeof result === 'string') return result;
    selectedOptions = result;
    isUnchanged =
      result.length === previousOptions.length && result.every((option) => previousOptions.includes(option));
  },
  setFiles(id, files) {
    isTyping = false;
    beginAction();
    return setInputFiles(getElement(id), files);
  },
  async waitBetweenKeys() {
    await waitForLoadAndTimers({ maxDelayMs: MASK_TIMER_MS, maxMs: 5 * MASK_TIMER_MS });
    const field = actionTarget && resolveTextField(actionTarget);
    return field ? getFieldValue(field).length : 0;
  },
  scroll(id, position) {
    isTyping = false;
    beginAction();
    return scrollElement((id === null ? undefined : getConnectedElement(id)) ?? document.documentElement, position);
  },
  getGuardResult: () => guard.result,
  settle,
  collectActionResult,
  collectActionResultIfReleased: async (expectation, nextRequest) =>
    guard.isReleased ? collectActionResult(expectation, nextRequest) : undefined,
  beginChildFrameAction() {
    deferrals.beginAction(false);
    sendTimerCommand('acting-in-frame');
  },
  listDeferrals: (targetId) => deferrals.listDeferrals(targetId === null ? undefined : getElement(targetId)),
  waitForChange,
  waitForAnimationFrames,
  async maskSecrets(secrets) {
    setSecretMasks(secrets);
    if (secrets) await waitForAnimationFrames(2);
    return true;
  },
  stop() {
    controller.abort();
    setSecretMasks(null);
    sendTimerCommand('stop');
    world.rote = undefined;
  },
};
