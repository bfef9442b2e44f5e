/** Waits for what the latest action started: its navigation, its requests, its timers. */

import type { PageState } from '../page/page-api.ts';
import type { ObservedEffects, ObservedRequest, SettleOptions } from '../replay/tab.ts';
import { getUnknownRequestTimeoutMs, hasBlockingTimer, isBodyArriving } from '../replay/wait-policy.ts';
import { MIN_POLLING_REQUEST_COUNT } from '../util/url-patterns.ts';
import type { TabDriver } from './driver.ts';
import { type Frame, isNavigating } from './frames.ts';
import type { TrackedRequest } from './requests.ts';

/** The page is queried again at this interval, so that a navigation or a stop is detected. */
const MAX_PAGE_WAIT_MS = 500;
const RECHECK_INTERVAL_MS = 25;

export function toObservedRequest({ actionState, writes }: TabDriver, request: TrackedRequest): ObservedRequest {
  const { method, path, kind, frameId, respondedAt, status, error } = request;
  return {
    method,
    path,
    status,
    error,
    done: respondedAt !== undefined,
    document: kind === 'Document' && actionState.initialFrames.has(frameId ?? ''),
    ...writes.describeRequest(request),
  };
}

function isBlockingRequest(driver: TabDriver, request: TrackedRequest): boolean {
  if (driver.writes.isPending(request)) return true;
  if (request.done || driver.actionState.isIgnored?.(toObservedRequest(driver, request))) return false;
  const { method, path, kind, frameId, startedAt, respondedAt, lastDataAt = 0 } = request;
  const now = Date.now();
  const isInActionFrame = driver.actionState.initialFrames.has(frameId ?? '');
  // A request's end goes unreported when its document has been replaced.
  if (kind !== 'Document' && startedAt < (driver.frames.get(frameId)?.loadedAt ?? Number.POSITIVE_INFINITY))
    return false;
  if (respondedAt)
    return (
      (kind === 'Script' && isInActionFrame && request.sameSite) || isBodyArriving(now - respondedAt, now - lastDataAt)
    );
  if (
    driver.actionState.isExpectedRequest?.(toObservedRequest(driver, request)) ||
    (isInActionFrame && kind === 'Script' && request.sameSite)
  )
    return true;
  const key = `${method} ${path}`;
  const repeatCount = driver.actionState.requests.filter(
    (other) => other.method === method && other.path === path,
  ).length;
  if (repeatCount >= MIN_POLLING_REQUEST_COUNT || now - startedAt > getUnknownRequestTimeoutMs(request))
    driver.pollingRequests.add(key);
  return !driver.pollingRequests.has(key);
}

export async function waitForSettled(driver: TabDriver, options: SettleOptions): Promise<ObservedEffects> {
  const { actionState, frames, world, timers } = driver;
  actionState.isExpectedRequest = options.expected ?? actionState.isExpectedRequest;
  actionState.isIgnored = options.isIgnored ?? actionState.isIgnored;
  const deadline = performance.now() + options.maxMs;
  const getRemainingMs = (): number => Math.max(0, deadline - performance.now());
  const getActionFrames = (): Frame[] => [...actionState.initialFrames.keys()].flatMap((id) => frames.get(id) ?? []);
  const isBusy = (): boolean =>
    getActionFrames().some(isNavigating) || actionState.requests.some((request) => isBlockingRequest(driver, request));
  const isUnsettled = (state: PageState | undefined): boolean =>
    !state || state.loading || hasBlockingTimer(state.timers, options);

  async function fetchPageState(frame: Frame): Promise<PageState | undefined> {
    const isActionFrame = frame.id === actionState.frameId;
    let state = isActionFrame ? actionState.pageState : undefined;
    if (isActionFrame) actionState.pageState = undefined;
    // A call to a document that is unloading returns only after the next document has loaded.
    if (isUnsettled(state) && !isNavigating(frame)) {
      // Another `settle` call disarms the input guard that the prefetch armed.
      actionState.prefetched = undefined;
      const context = await driver.ensureContext(frame);
      const pageOptions = {
        maxDelayMs: options.maxDelayMs,
        typing: options.typing,
        commit: options.commit,
        animations: options.animations,
        maxMs: Math.min(getRemainingMs(), MAX_PAGE_WAIT_MS),
      };
      state =
        context &&
        (await world.call(context, 'settle', pageOptions, isActionFrame ? (actionState.expectation ?? null) : null));
    }
    timers.set(frame.id, state?.timers ?? []);
    for (const message of state?.messages ?? []) actionState.statusMessages.set(message.text, message);
    return state;
  }

  let states: (PageState | undefined)[] = [];
  let pending = true;
  while (!driver.lossReason) {
    const framesWithTimers = [...timers].flatMap(
      ([id, pendingTimers]) =>
        (hasBlockingTimer(pendingTimers, options) && !actionState.initialFrames.has(id) && frames.get(id)) || [],
    );
    const [wasBusy, requestCount] = [isBusy(), actionState.requests.length];
    states = await Promise.all([...getActionFrames(), ...framesWithTimers].map(fetchPageState));
    const responseCount = actionState.requests.filter(
      (request) => request.respondedAt && (request.kind === 'Fetch' || request.kind === 'XHR'),
    ).length;
    pending = wasBusy || isBusy() || requestCount !== actionState.requests.length || states.some(isUnsettled);
    if (!pending && responseCount > actionState.renderedResponseCount) {
      // The page needs a few tasks to read and render a response.
      actionState.renderedResponseCount = responseCount;
      const context = world.findContext(actionState.frameId);
      if (context) await world.call(context, 'waitForAnimationFrames', 1);
      continue;
    }
    if (!pending || !getRemainingMs()) break;
    if (isBusy() || states.includes(undefined)) {
      const pollDeadline = performance.now() + Math.min(getRemainingMs(), MAX_PAGE_WAIT_MS);
      do await driver.waitForActivity(Math.min(getRemainingMs(), RECHECK_INTERVAL_MS));
      while (isBusy() && performance.now() < pollDeadline && !driver.lossReason);
    }
  }
  return {
    pending: pending && !driver.lossReason,
    closed: driver.lossReason === 'closed',
    urls: getActionFrames().map(({ id, url }) => ({ before: actionState.initialFrames.get(id)?.url ?? url, now: url })),
    loaded: getActionFrames().some(({ id, loadCount }) => loadCount !== actionState.initialFrames.get(id)?.loadCount),
    requests: actionState.requests
      .filter(({ kind }) => kind !== 'Script' && kind !== 'Stylesheet')
      .map((request) => toObservedRequest(driver, request))
      .filter((request) => !actionState.isIgnored?.(request)),
    messages: [...actionState.statusMessages.values()],
    valueMismatch: states[0]?.valueMismatch,
    isDomUnchanged: states[0]?.isDomUnchanged,
    unexpectedDialog: actionState.unexpectedDialog,
    openedTab: actionState.openedTab,
    requestedTab: actionState.askedForTab,
    downloads: actionState.downloads,
  };
}
