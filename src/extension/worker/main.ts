import '../messages/jitless.ts';
import browser from 'webextension-polyfill';
import { formatError, setBackgroundError } from '../store/background-error.ts';
import { listActiveRuns } from '../store/runs.ts';
import { getTabActivity, listenWhileActive, setTabActivity, setUnseenResult } from './activity.ts';
import { runCleanup } from './cleanup.ts';
import { executions } from './execute-run.ts';
import { getRunTabIds, showRunNotice } from './notices.ts';
import { endWaitingRun } from './paused-runs.ts';
import { runExclusive } from './queue.ts';
import { getTabRecorder, stopRecordingIfTabsClosed } from './recording.ts';
import { recoverState } from './recover.ts';
import { routeMessage } from './router.ts';

const reportBackgroundError = (error: unknown): Promise<void> => setBackgroundError(formatError(error));
const ready = runExclusive(recoverState).catch(reportBackgroundError);
runExclusive(runCleanup).catch(() => {});

/** Wraps `listener` so that it runs only after state recovery. Event order is preserved. */
function deferUntilReady<Args extends unknown[]>(listener: (...args: Args) => unknown): (...args: Args) => void {
  return (...args) => void ready.then(() => listener(...args)).catch(reportBackgroundError);
}

async function onTabClosed(tabId: number): Promise<void> {
  await Promise.allSettled([...executions.values()].map(({ run, done }) => run?.tabId === tabId && done));
  const activity = getTabActivity(tabId);
  if (activity) setTabActivity(tabId, undefined);
  if (activity === 'recording') await stopRecordingIfTabsClosed();
  for (const run of await listActiveRuns())
    if (run.tabId === tabId && run.status === 'paused') await endWaitingRun(run, 'failed', 'The tab was closed.');
}

async function onCommitted(event: browser.WebNavigation.OnCommittedDetailsType): Promise<void> {
  const { tabId, frameId, transitionQualifiers } = event;
  if (frameId !== 0) return;
  if (transitionQualifiers.includes('forward_back'))
    await getTabRecorder(tabId)
      ?.onHistoryNavigation(tabId, event.url)
      .catch(() => {});
  if (getTabActivity(tabId) === 'running') return;
  for (const run of await listActiveRuns())
    if (run.status === 'paused' && getRunTabIds(run).includes(tabId)) await showRunNotice(run, [tabId]);
}

browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) =>
  ready.then(() => routeMessage(message, sender as chrome.runtime.MessageSender)),
);

// These listeners exist only to start the worker, which then runs recovery.
const noop = (): void => {};
browser.runtime.onStartup.addListener(noop);
browser.runtime.onInstalled.addListener(noop);
browser.alarms.onAlarm.addListener(noop);
// Extension pages connect when they open.
browser.runtime.onConnect.addListener(deferUntilReady(() => setUnseenResult(undefined)));

listenWhileActive(
  browser.tabs.onRemoved,
  deferUntilReady((tabId: number) => runExclusive(() => onTabClosed(tabId))),
);
listenWhileActive(browser.webNavigation.onCommitted, deferUntilReady(onCommitted));
listenWhileActive(
  browser.webNavigation.onCreatedNavigationTarget,
  deferUntilReady(({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }) =>
    getTabRecorder(sourceTabId)?.addOpenedTab(sourceTabId, tabId),
  ),
);
