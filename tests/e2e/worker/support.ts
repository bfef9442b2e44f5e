import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import type { ProvidedInputs } from '../../../src/extension/messages/commands.ts';
import type { Batch, RunSettings, StoredRun } from '../../../src/extension/store/records.ts';
import { closePage } from '../../support/browser.ts';
import { type Extension, launchExtension, waitUntil } from '../../support/extension.ts';
import { type Pages, type SiteState, serveSite } from '../../support/site.ts';

export type ExtensionFixture = ReturnType<typeof useExtension>;

/** Launches one browser per test file and returns shared helpers. Tabs and sites are closed after each test. */
export function useExtension(options?: Parameters<typeof launchExtension>[0]) {
  let extension: Extension;
  const cleanups: (() => unknown)[] = [];
  beforeAll(async () => {
    extension = await launchExtension(options);
  });
  afterEach(async () => {
    await extension.send({ type: 'stop-recording', discard: true }).finally(async () => {
      for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
    });
    await (await extension.getExtensionPage()).evaluate(() => chrome.storage.session.remove('backgroundError'));
  });
  afterAll(() => extension.close());

  const findById = async <Value extends { id: string }>(store: string, id?: string) =>
    (await extension.readStore<Value>(store)).find((record) => record.id === id)!;

  const rote = {
    get extension() {
      return extension;
    },
    send: ((command) => extension.send(command)) as Extension['send'],
    afterTest: (cleanup: () => unknown) => cleanups.push(cleanup),
    getCapability: (id?: string) => findById<Capability>('capabilities', id),
    getBatch: (id: string) => findById<Batch>('batches', id),
    getRun: (id?: string) => findById<StoredRun>('runs', id),

    async serve(pages: (state: SiteState) => Pages) {
      const site = await serveSite(pages);
      cleanups.push(site.close);
      return site;
    },

    async openTab(url: string) {
      const page = await extension.openPage(url);
      cleanups.push(() => closePage(page).catch(() => {}));
      return { page, tabId: await extension.getTabId(page) };
    },

    async stopRecording() {
      return rote.getCapability((await extension.send({ type: 'stop-recording' })).capabilityId);
    },

    /** Records `performActions` in a new tab, then closes the tab. */
    async record(url: string, performActions: (page: Page) => Promise<unknown>) {
      const { page, tabId } = await rote.openTab(url);
      await extension.send({ type: 'record', tabId });
      await performActions(page);
      const capability = await rote.stopRecording();
      await closePage(page);
      return capability;
    },

    async startRun({ id }: Capability, tabId: number, inputs: ProvidedInputs = {}, settings?: RunSettings) {
      return (await extension.send({ type: 'run', capabilityId: id, tabId, inputs, settings })).runId;
    },

    /** Waits until the run has ended or paused, and returns it. */
    waitForRun: (runId?: string) =>
      waitUntil(async () => {
        const run = await rote.getRun(runId);
        return run?.status !== 'running' && run;
      }, 'the run to end or pause'),

    async run(capability: Capability, tabId: number, inputs?: ProvidedInputs, settings?: RunSettings) {
      return rote.waitForRun(await rote.startRun(capability, tabId, inputs, settings));
    },

    async resume(runId: string, answer?: 'approve' | 'skip' | 'retry') {
      await extension.send({ type: 'resume', runId, answer });
      return rote.waitForRun(runId);
    },

    waitForBatch: (id: string) =>
      waitUntil(async () => {
        const batch = await rote.getBatch(id);
        return batch.status !== 'running' && batch;
      }, 'the batch to end or pause'),

    setSettings: (settings: object) => extension.putRecord('settings', settings, 'settings'),
    readSessionStorage: async () =>
      (await extension.getExtensionPage()).evaluate(() => chrome.storage.session.get<any>(null)),
    getBadgeText: async () => (await extension.getExtensionPage()).evaluate(() => chrome.action.getBadgeText({})),

    /** True if Rote's debugger is attached to `tabId`. All pages of an extension share its debugger sessions. */
    isDebuggerAttached: async (tabId: number) =>
      (await extension.getExtensionPage()).evaluate(
        (id) => chrome.debugger.sendCommand({ tabId: id }, 'Page.getNavigationHistory').then(Boolean, () => false),
        tabId,
      ),

    /** Starts a stopped worker, as opening the popup does, and waits until it has recovered. */
    wakeWorker: () => extension.send({ type: 'cancel-pointing', tabId: -1 }),

    /** Returns every record in the database, as JSON. */
    async dumpDatabase() {
      const stores = 'capabilities entries revisions runs files recordings observations batches rows'.split(' ');
      return JSON.stringify(await Promise.all(stores.map((store) => extension.readStore(store))));
    },
  };
  return rote;
}
