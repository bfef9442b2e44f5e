/** Tracks Rote's activity in each tab. A tab has at most one activity; with no active tab, the worker may terminate. */

import browser from 'webextension-polyfill';
import { UsageError } from '../../capability/errors.ts';

export type TabActivity = 'recording' | 'running' | 'paused';
/** A run result that the UI has not shown yet. */
type UnseenResult = 'passed' | 'failed';

interface ExtensionEvent<Listener> {
  addListener(listener: Listener): void;
  removeListener(listener: Listener): void;
}

const BADGES: Record<TabActivity | UnseenResult, { text: string; color: string; title: string }> = {
  recording: { text: 'REC', color: '#d92d20', title: 'Rote is recording' },
  paused: { text: '!', color: '#b54708', title: 'Rote is waiting for you' },
  running: { text: 'RUN', color: '#4f46e5', title: 'Rote is running a capability' },
  passed: { text: '✓', color: '#067647', title: 'Rote has finished a run' },
  failed: { text: '✕', color: '#d92d20', title: 'A run has failed' },
};
const BUSY_MESSAGES: Record<TabActivity, string> = {
  recording: 'This tab is being recorded. Stop the recording first.',
  running: 'A run is under way in this tab. Wait for it, or stop it.',
  paused: 'A paused run has this tab. Resume it or stop it first.',
};
const WATCHDOG_ALARM = 'watchdog';
/** Chrome stops a worker that has called none of its APIs for 30 seconds. */
const KEEP_ALIVE_INTERVAL_MS = 20_000;

const activityByTab = new Map<number, TabActivity>();
let unseenResult: UnseenResult | undefined;
const listenerToggles: ((enabled: boolean) => void)[] = [];

/**
 * Registers `listener` only while some tab has an activity, so that normal browsing never wakes the worker. Call it at
 * worker startup: the event that woke the worker is dispatched only to listeners registered by then.
 */
export function listenWhileActive<Listener>(event: ExtensionEvent<Listener>, listener: Listener): void {
  event.addListener(listener);
  listenerToggles.push((enabled) => (enabled ? event.addListener(listener) : event.removeListener(listener)));
}

/** Updates the badge, the conditional listeners and the watchdog alarm to match the current activities. */
export function syncActivityState(): void {
  const activities = new Set(activityByTab.values());
  const badge = Object.entries(BADGES).find(
    ([state]) => activities.has(state as TabActivity) || state === unseenResult,
  )?.[1];
  void browser.action.setBadgeText({ text: badge?.text ?? '' });
  void browser.action.setTitle({ title: badge?.title ?? 'Rote' });
  if (badge) void browser.action.setBadgeBackgroundColor({ color: badge.color });
  for (const toggleListener of listenerToggles) toggleListener(activities.size > 0);
  // If the worker terminates during a run, this alarm restarts it so that it releases the tab.
  void (activities.has('running')
    ? browser.alarms.create(WATCHDOG_ALARM, { periodInMinutes: 0.5 })
    : browser.alarms.clearAll());
}

export function setUnseenResult(result: UnseenResult | undefined): void {
  if (unseenResult === result) return;
  unseenResult = result;
  syncActivityState();
}

/** Reads `unseenResult` back from the badge, which outlives the worker (terminated 30 seconds after a run). */
export async function restoreUnseenResult(): Promise<void> {
  const text = await browser.action.getBadgeText({});
  unseenResult = (['passed', 'failed'] as const).find((result) => BADGES[result].text === text);
}

export const getTabActivity = (tabId: number): TabActivity | undefined => activityByTab.get(tabId);

export function setTabActivity(tabId: number, activity: TabActivity | undefined): void {
  if (activity) activityByTab.set(tabId, activity);
  else activityByTab.delete(tabId);
  syncActivityState();
}

/** Throws a user-facing error if the tab has an activity that is not in `allowed`. */
export function assertTabAvailable(tabId: number, ...allowed: TabActivity[]): void {
  const activity = activityByTab.get(tabId);
  if (activity && !allowed.includes(activity)) throw new UsageError(BUSY_MESSAGES[activity], 'CONFLICT');
}

/** Keeps the worker alive until the returned function is called. */
export function startKeepAlive(): () => void {
  const timer = setInterval(() => browser.runtime.getPlatformInfo(), KEEP_ALIVE_INTERVAL_MS);
  return () => clearInterval(timer);
}

export const withKeepAlive = <Value>(promise: Promise<Value>): Promise<Value> => promise.finally(startKeepAlive());
