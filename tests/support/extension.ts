import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type BrowserContext, chromium, type Page, type Worker } from 'playwright-core';
import type { Capability } from '../../src/capability/schema.ts';
import type { CommandReply, WorkerCommand } from '../../src/extension/messages/commands.ts';
import { findBrowser } from '../../src/node/find-browser.ts';
import { OFFLINE_ARGS } from './browser.ts';

// Without this, Playwright does not list the popup and the side panel among its pages.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';

export const EXTENSION_DIRECTORY = path.resolve('dist/extension');

/**
 * The address bar's preloaded WebUI takes over a second of CPU time per launch. Chromium reads only the last
 * `--disable-features`, so the features that Playwright disables for its own correctness are repeated.
 */
const DISABLED_FEATURES = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'AimEnabled', 'LensOverlay', 'MediaRouter', 'OptimizationHints'],
  ...['NetworkTimeServiceQuerying', 'PreconnectToSearch', 'HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable'],
  ...['AvoidUnnecessaryBeforeUnloadCheckSync', 'AvoidCorsURLLoaderRestartOnRedirect', 'DestroyProfileOnBrowserClose'],
  ...['PaintHolding', 'ThirdPartyStoragePartitioning'],
];

type LaunchOptions = Parameters<typeof chromium.launchPersistentContext>[1];
export type Extension = Awaited<ReturnType<typeof launchExtension>>;

/** Polls until `read` returns a truthy value, and returns it. Throws after `timeoutMs`. */
export async function waitUntil<Value>(
  read: () => Value | Promise<Value>,
  description = String(read),
  timeoutMs = 30_000,
) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline;) {
    const value = await read();
    if (value) return value as NonNullable<Exclude<Value, false>>;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  throw new Error(`Timed out after ${timeoutMs} ms waiting for ${description}`);
}

/** Launches a browser with the built extension in a new profile. `extraExtensions` are more directories to load. */
export async function launchExtension({
  extraExtensions = [],
  ...options
}: LaunchOptions & { extraExtensions?: string[] } = {}) {
  const profile = await mkdtemp(path.join(tmpdir(), 'rote-profile-'));
  const extensionDirectories = [EXTENSION_DIRECTORY, ...extraExtensions].join(',');
  let context: BrowserContext;
  let origin = '';
  let extensionPage: Page | undefined;

  const isRoteWorker = (worker: Worker) => worker.url().endsWith('/service-worker-loader.js');
  const waitForUiPage = (name: string) =>
    waitUntil(
      () => context.pages().find((page) => page.url().startsWith(`${origin}/src/extension/ui/${name}.html`)),
      name,
    );

  async function startBrowser() {
    context = await chromium.launchPersistentContext(profile, {
      executablePath: findBrowser(),
      viewport: null,
      ignoreDefaultArgs: ['--disable-extensions'],
      ...options,
      args: [
        ...OFFLINE_ARGS,
        '--window-size=1280,900',
        `--disable-features=${DISABLED_FEATURES}`,
        `--load-extension=${extensionDirectories}`,
        ...(options.args ?? []),
      ],
    });
    // Otherwise Playwright dismisses dialogs before Rote can answer them.
    context.on('dialog', () => {});
    const worker = await waitUntil(() => context.serviceWorkers().find(isRoteWorker), 'the worker');
    origin = `chrome-extension://${new URL(worker.url()).host}`;
    extensionPage = undefined;
  }

  /** Returns a scriptless background tab on the extension's origin, with access to `chrome` and IndexedDB. */
  async function getExtensionPage() {
    if (extensionPage && !extensionPage.isClosed()) return extensionPage;
    const url = `${origin}/manifest.json`;
    const session = await context.browser()!.newBrowserCDPSession();
    await session.send('Target.createTarget', { url, background: true });
    await session.detach();
    extensionPage = await waitUntil(
      () => context.pages().find((page) => page.url() === url),
      'a page of the extension',
    );
    await extensionPage.waitForLoadState();
    return extensionPage;
  }

  /** Returns every record in the object store `store`. */
  async function readStore<Value = any>(store: string): Promise<Value[]> {
    return (await getExtensionPage()).evaluate(async (name) => {
      const awaitRequest = (request: IDBRequest) =>
        new Promise<any>((resolve, reject) => {
          request.onsuccess = () => resolve(request.result);
          request.onerror = () => reject(request.error);
        });
      if (!(await indexedDB.databases()).length) return [];
      const db: IDBDatabase = await awaitRequest(indexedDB.open('rote'));
      return awaitRequest(db.transaction(name).objectStore(name).getAll()).finally(() => db.close());
    }, store);
  }

  /** Waits until the worker has created the database, then writes one record. */
  async function putRecord(store: string, value: unknown, key?: IDBValidKey) {
    const page = await getExtensionPage();
    await waitUntil(() => page.evaluate(async () => (await indexedDB.databases()).length), 'the database');
    await page.evaluate(
      async ([name, record, recordKey]: any) => {
        const openRequest = indexedDB.open('rote');
        await new Promise((onsuccess, onerror) => Object.assign(openRequest, { onsuccess, onerror }));
        const tx = openRequest.result.transaction(name, 'readwrite');
        tx.objectStore(name).put(record, recordKey);
        await new Promise((oncomplete, onabort) => Object.assign(tx, { oncomplete, onabort }));
        openRequest.result.close();
      },
      [store, value, key],
    );
  }

  async function getPid() {
    const session = await context.browser()!.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return processInfo.find(({ type }) => type === 'browser')!.id;
  }

  await startBrowser();
  return {
    profile,
    getPid,
    get context() {
      return context;
    },
    /** `chrome-extension://<id>` */
    get origin() {
      return origin;
    },
    getExtensionPage,
    readStore,
    putRecord,

    /** Opens `url` in a new foreground tab. */
    async openPage(url: string) {
      const page = await context.newPage();
      await page.goto(url);
      return page;
    },

    /** Returns the Chrome tab id of `page`. */
    async getTabId(page: Page) {
      const session = await context.newCDPSession(page);
      const { targetInfo } = await session.send('Target.getTargetInfo');
      await session.detach();
      const targets = await (await getExtensionPage()).evaluate(() => chrome.debugger.getTargets());
      return targets.find((target) => target.id === targetInfo.targetId)!.tabId!;
    },

    /** Opens the real toolbar popup over the active tab, closing any open popup first. */
    async openPopup() {
      for (const page of context.pages()) if (page.url().includes('/ui/popup.html')) await page.close();
      await (await getExtensionPage()).evaluate(() => chrome.action.openPopup());
      return waitForUiPage('popup');
    },

    /** Opens the real side panel. */
    async openPanel() {
      const page = await getExtensionPage();
      const windowId = await page.evaluate(async () => (await chrome.windows.getCurrent()).id!);
      await page.evaluate((id) => chrome.sidePanel.open({ windowId: id }), windowId);
      return waitForUiPage('panel');
    },

    /** Sends a command to the worker, as the popup would. */
    async send<TCommand extends WorkerCommand>(command: TCommand): Promise<CommandReply<TCommand['type']>> {
      const reply = await (await getExtensionPage()).evaluate(
        (message) => chrome.runtime.sendMessage(message),
        command as unknown,
      );
      if ('error' in reply) throw Object.assign(new Error(reply.error), { code: reply.code });
      return reply.value;
    },

    /** Stores `capability` without notifying open pages. */
    async seedCapability(capability: Capability) {
      const { id, name, origins, steps } = capability;
      const timestamps = { createdAt: Date.now(), updatedAt: Date.now() };
      await putRecord('capabilities', capability);
      await putRecord('entries', {
        id,
        name,
        origins,
        stepCount: steps.length,
        failures: 0,
        ...timestamps,
      });
    },

    /** Stops the service worker, as Chrome may at any moment. */
    async stopWorker() {
      const session = await context.newCDPSession(await getExtensionPage());
      await session.send('ServiceWorker.enable');
      await session.send('ServiceWorker.stopAllWorkers');
      await session.detach();
    },

    /** Restarts the browser on the same profile. With `kill`, stops it with SIGKILL instead of a clean shutdown. */
    async restart({ kill = false } = {}) {
      if (kill) {
        const closed = context.waitForEvent('close');
        process.kill(await getPid(), 'SIGKILL');
        await closed;
      }
      await context.close();
      await startBrowser();
    },

    async close() {
      await context.close();
      await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
