import browser from 'webextension-polyfill';
import { maskUrl } from '../../capability/url-secrets.ts';
import type { Host } from '../../cdp/host.ts';
import { observeBrowser } from '../../cdp/observe-browser.ts';
import type { Observation } from '../../record/observation.ts';
import { buildRecordedCapability } from '../../record/recording.ts';
import type { TabLossReason } from '../../replay/tab.ts';
import autostartScript from '../content/autostart.ts?iife';
import contentScript from '../content/main.ts?iife';
import { reportSchema } from '../messages/reports.ts';
import { formatError, setBackgroundError } from '../store/background-error.ts';
import {
  addObservation,
  compareByKey,
  getTabsByDocument,
  listObservations,
  parseDocumentId,
  putRecording,
} from '../store/recordings.ts';
import type { StoredRecording } from '../store/records.ts';
import { setTabActivity, startKeepAlive } from './activity.ts';
import { createDebuggerHost, detachStaleDebugger } from './debugger-host.ts';
import { callContentScript, injectContentScript } from './page-call.ts';
import { redactObservation, resetSecretRedactor } from './secret-redaction.ts';

const BAR_DELAY_MS = 150;
const FRAME_LOAD_MS = 1000;
const MISSED_EVENTS_TEXT = 'so dialogs, downloads and requests were not seen';
const WARNINGS = {
  dismissed: `The debugging bar was dismissed, ${MISSED_EVENTS_TEXT} after that.`,
  detached: `The browser kept Rote's debugger out for a while, as it does when a password manager shows its menu, ${MISSED_EVENTS_TEXT} then.`,
  crashed: 'The tab crashed. Reload it to go on recording.',
};

export async function unregisterRecorderScripts(): Promise<void> {
  await browser.scripting.unregisterContentScripts();
}

/** Manages one recording's tabs. All of its state can be restored from the store. */
export class ExtensionRecorder {
  /** The tabs with a debugger attached or attaching. An observer also covers the tabs that its tab opens. */
  readonly #watchedTabIds = new Set<number>();
  readonly #browserObservers: Promise<{ stop(): Promise<void> } | undefined>[] = [];
  readonly #pendingWrites = new Set<Promise<void>>();
  /** Duplicates the store's data, which cannot be read while the disk is full. */
  readonly #tabsByDocument = new Map<string | undefined, string>();
  #barTimer?: ReturnType<typeof setTimeout>;
  #attachTimer?: ReturnType<typeof setTimeout>;
  #storageWarning?: string;
  #stepCount = 0;
  #mayAttach = true;
  #isStopping = false;

  readonly #stopKeepAlive = startKeepAlive();

  constructor(readonly recording: StoredRecording) {}

  async start(): Promise<void> {
    await unregisterRecorderScripts();
    await browser.scripting.registerContentScripts([
      {
        id: 'recorder',
        js: [contentScript, autostartScript],
        matches: ['http://*/*', 'https://*/*'],
        runAt: 'document_start',
        allFrames: true,
        matchOriginAsFallback: true,
        persistAcrossSessions: false,
      },
    ]);
    await Promise.all(this.recording.tabIds.flatMap((tabId) => [this.#startInTab(tabId), this.attachDebugger(tabId)]));
  }

  /** Handles back/forward to a page that may predate the recording. A run has no such history, so it opens `url`. */
  async onHistoryNavigation(tabId: number, url: string): Promise<void> {
    const timestamp = Date.now();
    await injectContentScript({ tabId, allFrames: true });
    const startResults = await callContentScript({ tabId, allFrames: true }, 'startRecorderIfRestored');
    if (startResults.includes(true))
      await this.saveObservation({ type: 'address', at: timestamp, tab: String(tabId), url: maskUrl(url) });
  }

  hasTab(tabId: number): boolean {
    return this.recording.tabIds.includes(tabId);
  }

  /** Adds `tabId` to the recording if `openerTabId` is a recorded tab. */
  async addOpenedTab(openerTabId: number, tabId: number): Promise<void> {
    if (!this.hasTab(openerTabId) || this.hasTab(tabId) || this.#isStopping) return;
    this.recording.tabIds.push(tabId);
    setTabActivity(tabId, 'recording');
    if (this.#watchedTabIds.has(openerTabId)) this.#watchedTabIds.add(tabId);
    else void this.saveObservation({ type: 'opened', child: String(tabId), tab: String(openerTabId), at: Date.now() });
    await putRecording(this.recording);
  }

  saveObservation(observation: Observation, key: string = crypto.randomUUID()): Promise<void> {
    this.#tabsByDocument.set(parseDocumentId(key), observation.tab);
    const write = redactObservation(observation)
      .then((redacted) => addObservation({ recordingId: this.recording.id, key, observation: redacted }))
      .catch(async (error: unknown) => {
        this.#storageWarning = `${formatError(error)} Until then, this recording lasts only while the browser is open.`;
        await setBackgroundError(this.#storageWarning);
      })
      .finally(() => this.#pendingWrites.delete(write));
    this.#pendingWrites.add(write);
    this.refreshBar();
    return write;
  }

  /** Saves the unacknowledged observations that pages wrote to `storage.local` when they unloaded. */
  async collectUnsentObservations(): Promise<void> {
    const unsent = await browser.storage.local.get(null);
    if (!Object.keys(unsent).length) return;
    const tabs = new Map([...(await getTabsByDocument(this.recording.id).catch(() => [])), ...this.#tabsByDocument]);
    const reports = Object.values(unsent)
      .flatMap((value) => reportSchema.safeParse(value).data ?? [])
      .filter((report) => report.type === 'observed')
      .sort(compareByKey);
    for (const { key, observation } of reports) {
      const tab = tabs.get(parseDocumentId(key));
      if (tab) await this.saveObservation({ ...observation, tab }, key);
    }
    await browser.storage.local.remove(Object.keys(unsent));
  }

  refreshBar(): void {
    this.#barTimer ??= setTimeout(async () => {
      this.#barTimer = undefined;
      if (this.#isStopping) return;
      // The database cannot be read on a full disk, but the bar must still show the storage warning.
      const observations = await listObservations(this.recording.id).catch(() => undefined);
      const recorded = observations && buildRecordedCapability(observations, this.recording);
      this.#stepCount = recorded?.steps.length ?? this.#stepCount;
      const state = { stepCount: this.#stepCount, warning: this.#storageWarning ?? recorded?.notes?.at(-1) };
      for (const tabId of this.recording.tabIds) void callContentScript({ tabId }, 'showRecordingBar', state);
    }, BAR_DELAY_MS);
  }

  /** Attaches the debugger if it is not attached. The page's own events are recorded with or without it. */
  async attachDebugger(tabId: number): Promise<void> {
    if (this.#watchedTabIds.has(tabId) || !this.#mayAttach || this.#isStopping) return;
    this.#watchedTabIds.add(tabId);
    const observer = observeBrowser(createDebuggerHost(tabId), {
      keepFiles: true,
      emit: (observation) => void this.saveObservation(observation),
      lost: (host, reason) => void this.#onLost(host, reason),
    }).catch(() => {
      this.#watchedTabIds.delete(tabId);
      this.#recordWarning(tabId, 'detached');
      return undefined;
    });
    this.#browserObservers.push(observer);
    await observer;
  }

  /**
   * Reattaches after FRAME_LOAD_MS without user input. A click may be opening another extension's frame, and attaching
   * while that frame loads can prevent it from appearing.
   */
  scheduleAttach(tabId: number): void {
    if (this.#watchedTabIds.has(tabId)) return;
    clearTimeout(this.#attachTimer);
    this.#attachTimer = setTimeout(() => this.attachDebugger(tabId), FRAME_LOAD_MS);
  }

  /** Resolves once every observation is saved and the recorder and debugger are removed from all tabs. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    this.#stopKeepAlive();
    const { tabIds } = this.recording;
    await unregisterRecorderScripts();
    await Promise.all(tabIds.map((tabId) => callContentScript({ tabId, allFrames: true }, 'stopRecorder')));
    await Promise.all(this.#browserObservers.map(async (observer) => (await observer)?.stop()));
    await Promise.all([this.collectUnsentObservations(), ...tabIds.map(detachStaleDebugger), ...this.#pendingWrites]);
    await resetSecretRedactor();
    for (const tabId of tabIds) setTabActivity(tabId, undefined);
  }

  async #startInTab(tabId: number): Promise<void> {
    await injectContentScript({ tabId, allFrames: true });
    await callContentScript({ tabId, allFrames: true }, 'startRecorder', true);
  }

  async #onLost(host: Host, reason: TabLossReason): Promise<void> {
    const tabId = Number(host.id);
    if (reason === 'dismissed') this.#mayAttach = false;
    if (reason !== 'closed') this.#recordWarning(tabId, reason);
    await host.detach();
    this.#watchedTabIds.delete(tabId);
    if (reason === 'detached') this.scheduleAttach(tabId);
  }

  #recordWarning(tabId: number, warning: keyof typeof WARNINGS): void {
    const context = { at: Date.now(), tab: String(tabId), frame: [], origin: '' };
    // Using `warning` as the key deduplicates repeated warnings.
    void this.saveObservation({ type: 'unrecordable', message: WARNINGS[warning], ...context }, warning);
  }
}
