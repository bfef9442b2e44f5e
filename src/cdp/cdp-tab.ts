import type { LocatePurpose } from '../capability/query.ts';
import { mergeSnapshots } from '../evidence/snapshot.ts';
import type { StatusMessage } from '../match/status-messages.ts';
import { type Tab, TabLostError } from '../replay/tab.ts';
import { hasBlockingTimer } from '../replay/wait-policy.ts';
import { withTimeout } from '../util/async.ts';
import { inspectPendingWork } from './deferrals.ts';
import { TabDriver } from './driver.ts';
import { ignoreGoneErrors } from './errors.ts';
import type { Host } from './host.ts';
import type { ExecutionContext } from './isolated-world.ts';
import {
  createElementHandle,
  describeHandle,
  type ElementHandle,
  locateElement,
  prepareElement,
  resolveFrameContext,
} from './locate.ts';
import { buildTabOutline } from './outline.ts';
import { performCommand } from './perform.ts';
import { waitForSettled } from './settle.ts';

const ATTACH_TIMEOUT_MS = 30_000;

/** Attaches to a tab, and to each tab that it opens. `otherHosts` are the tabs that a resumed run had opened before. */
export async function openTab(host: Host, otherHosts: Host[] = []): Promise<Tab & AsyncDisposable> {
  const lostController = new AbortController();
  const tabs: { driver: TabDriver; attached: Promise<boolean> }[] = [];
  let isClosed = false;

  function attach(tabHost: Host): { driver: TabDriver; attaching: Promise<void> } {
    const driver = new TabDriver(tabHost);
    const isFirstTab = !tabs.length;
    const attaching = driver.attach({
      opened: (openedHost) => isClosed || attach(openedHost),
      lost(reason) {
        // A popup may close itself as the result of an action.
        if (isFirstTab || (reason !== 'closed' && driver === current)) lostController.abort(new TabLostError(reason));
      },
      onError: (error) => lostController.abort(error),
    });
    tabs.push({
      driver,
      attached: attaching.then(
        () => true,
        () => false,
      ),
    });
    return { driver, attaching };
  }

  async function close(): Promise<void> {
    isClosed = true;
    await Promise.all(tabs.map(({ driver }) => driver.detach()));
  }

  const main = attach(host);
  let current = main.driver;
  otherHosts.forEach(attach);
  await withTimeout(main.attaching, ATTACH_TIMEOUT_MS, () =>
    Promise.reject(new Error('The page does not respond. Close any dialog that it shows, or reload it.')),
  ).catch(async (error) => {
    await close();
    throw error;
  });

  const callInAllFrames = <T>(call: (context: ExecutionContext) => Promise<T>): Promise<T[]> =>
    Promise.all(
      current.frames
        .listAll()
        .flatMap(({ id }) => current.world.findContext(id) ?? [])
        .map(call),
    );

  return {
    lost: lostController.signal,
    getTabIds: () => tabs.map(({ driver }) => driver.host.id),
    async switchToTab(index) {
      const tab = tabs[index];
      if (!tab || !(await tab.attached) || tab.driver.lossReason) return false;
      current = tab.driver;
      return true;
    },
    getUrl: () => current.frames.main.url,
    locateElement: (query, actionability, options) => locateElement(current, query, actionability, options),
    prepareElement: (handle, actionability) =>
      prepareElement(current, handle as ElementHandle | undefined, actionability),
    buildOutline: () => buildTabOutline(current),
    async buildShortlist(query, purpose: LocatePurpose) {
      const frameContext = await resolveFrameContext(current, query, true);
      if ('status' in frameContext) return [];
      const candidates =
        (await current.world.call(frameContext.context, 'buildShortlist', query.element, purpose)) ?? [];
      return candidates.map((candidate) => ({
        handle: createElementHandle(frameContext, candidate),
        description: candidate.description,
      }));
    },
    describeElement: (handle, purpose) => describeHandle(current, handle as ElementHandle, purpose),
    readContent(handle, includeRows = false) {
      const { context, id } = handle as ElementHandle;
      return current.world.call(context, 'readContent', id, includeRows);
    },
    readLists: (handle) => current.world.call((handle as ElementHandle).context, 'readLists'),
    async containsText(text) {
      const results = await callInAllFrames((context) => current.world.call(context, 'containsText', text));
      return results.includes(true) || (results.length && !results.includes(undefined) ? false : undefined);
    },
    getStatusMessages: async () =>
      (await callInAllFrames((context) => current.world.call(context, 'getStatusMessages'))).flatMap(
        (messages): StatusMessage[] => messages ?? [],
      ),
    async takeSnapshot() {
      const snapshots = await callInAllFrames((context) => current.world.call(context, 'takeSnapshot'));
      return snapshots[0] && mergeSnapshots(snapshots.filter((snapshot) => snapshot !== undefined));
    },
    async getRecentRequests(since) {
      const results = await callInAllFrames((context) => current.world.call(context, 'getRecentRequests', since));
      return {
        paths: results.flatMap((result) => result?.paths ?? []),
        redirected: results.some((result) => result?.redirected),
      };
    },
    detectAuthChallenge: async () =>
      (await callInAllFrames((context) => current.world.call(context, 'detectAuthChallenge'))).find(Boolean),
    expectWrites: (writes) => current.writes.expectWrites(writes),
    sendCommand: (command, dialogHandler, nextRequest) => performCommand(current, command, dialogHandler, nextRequest),
    settle: (options) => waitForSettled(current, options),
    hasPendingTimers: (filter) =>
      [...current.timers].some(([id, timers]) => current.frames.get(id) && hasBlockingTimer(timers, filter)),
    async inspectPendingWork(target) {
      const results = await Promise.all(
        tabs.map(({ driver }) => inspectPendingWork(driver, target as ElementHandle | undefined)),
      );
      return {
        deferrals: results.flatMap(({ deferrals }) => deferrals),
        writes: results.flatMap(({ writes }) => writes),
      };
    },
    async waitForChange(maxMs) {
      const { actionState, lossReason, world } = current;
      const contexts = lossReason
        ? []
        : [...actionState.initialFrames.keys()].flatMap((id) => world.findContext(id) ?? []);
      await Promise.race([
        current.waitForActivity(maxMs),
        ...contexts.map((context) => world.call(context, 'waitForChange', maxMs)),
      ]);
    },
    async takeScreenshot(secrets) {
      const maskResults = await callInAllFrames((context) => current.world.call(context, 'maskSecrets', secrets));
      const isFullyMasked = maskResults.length > 0 && maskResults.every(Boolean);
      try {
        if (!isFullyMasked) return undefined;
        const capture = current.frames.main.session.send('Page.captureScreenshot', { format: 'jpeg', quality: 70 });
        // A page that is being replaced has no surface to capture.
        return (await ignoreGoneErrors(capture, /Unable to capture screenshot/))?.data;
      } finally {
        await callInAllFrames((context) => current.world.call(context, 'maskSecrets', null));
      }
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
