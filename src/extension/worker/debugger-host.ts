import type { Protocol } from 'devtools-protocol';
import browser from 'webextension-polyfill';
import type { Download } from '../../capability/checkpoint.ts';
import { GoneError, ignoreGoneErrors } from '../../cdp/errors.ts';
import type { Host, HostListener, Session } from '../../cdp/host.ts';
import type { TabLossReason } from '../../replay/tab.ts';

const AUTO_ATTACH = { autoAttach: true, flatten: true, waitForDebuggerOnStart: false, filter: [{ type: 'iframe' }] };
const FOREIGN_FRAME_ERROR = /URL of different extension/;
const DETACHED_ERROR = /Detached while handling|not attached/;
const POLICY_ERROR = /restricted by policy|ExtensionsSettings policy/;
const DETACH_EVENT_MS = 2000;
const ROOT_SESSION_ID = '';

/** The tabs that this worker is attached to. */
const attachedTabIds = new Set<number>();

export const isForeignFrameError = (error: unknown): boolean => FOREIGN_FRAME_ERROR.test(String(error));

/** Detaches a debugger left by a previous worker: Chrome keeps it attached when it terminates the worker. */
export async function detachStaleDebugger(tabId: number): Promise<void> {
  if (!attachedTabIds.has(tabId)) await chrome.debugger.detach({ tabId }).catch(() => {});
}

class DebuggerSession implements Session {
  readonly #listeners = new Map<string, ((params: never) => void)[]>();
  readonly #pendingRejects = new Set<(error: Error) => void>();
  #endError?: Error;

  constructor(
    private readonly target: chrome.debugger.DebuggerSession,
    private readonly onCommandError: (error: unknown) => Promise<void>,
  ) {}

  send: Session['send'] = (method, params) =>
    new Promise((resolve, reject) => {
      if (this.#endError) return reject(this.#endError);
      this.#pendingRejects.add(reject);
      chrome.debugger
        .sendCommand(this.target, method, params as Record<string, unknown> | undefined)
        .then(resolve as (result: unknown) => void, async (error: Error) => {
          await this.onCommandError(error);
          // Chrome gives a protocol error as JSON in the message.
          reject(error.message.startsWith('{') ? new Error(JSON.parse(error.message).message) : error);
        })
        .finally(() => this.#pendingRejects.delete(reject));
    });

  on: Session['on'] = (event, listener) => {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener]);
  };

  emit(event: string, params: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never);
  }

  /** Rejects pending commands, because Chrome never answers those sent to a removed frame or a crashed tab. */
  end(reason: string): void {
    this.#endError = new GoneError(reason);
    for (const reject of this.#pendingRejects) reject(this.#endError);
    this.#listeners.clear();
  }
}

/** One attachment to one tab, with the sessions of its cross-site frames. */
class Connection {
  readonly #sessions = new Map<string, DebuggerSession>();
  readonly #downloads = new Map<string, (completed: boolean) => void>();
  readonly #frameSetups: Promise<unknown>[] = [];
  #isLost = false;

  constructor(
    private readonly tabId: number,
    private readonly listener: HostListener,
    private readonly createHost: (tabId: number) => Host,
  ) {}

  async open(): Promise<Session> {
    const { tabId } = this;
    await chrome.debugger.detach({ tabId }).catch(() => {});
    await chrome.debugger.attach({ tabId }, '1.3');
    chrome.debugger.onEvent.addListener(this.#onEvent);
    chrome.debugger.onDetach.addListener(this.#onDetach);
    browser.webNavigation.onCreatedNavigationTarget.addListener(this.#onTabOpened);
    const root = this.#addSession(ROOT_SESSION_ID);
    root.on('Inspector.targetCrashed', () => this.#reportLoss('crashed'));
    await root.send('Target.setAutoAttach', AUTO_ATTACH);
    // Nested frames attach, and are appended to `#frameSetups`, while their parent's setup is awaited.
    while (this.#frameSetups.length) await this.#frameSetups.pop();
    return root;
  }

  async close(): Promise<void> {
    this.#isLost = true;
    chrome.debugger.onEvent.removeListener(this.#onEvent);
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    browser.webNavigation.onCreatedNavigationTarget.removeListener(this.#onTabOpened);
    for (const session of this.#sessions.values()) session.end('Rote has left the tab.');
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }

  #addSession(sessionId: string): DebuggerSession {
    const session = new DebuggerSession({ tabId: this.tabId, ...(sessionId && { sessionId }) }, async (error) => {
      if (isForeignFrameError(error)) this.#reportLoss('detached');
      // Chrome rejects commands before `onDetach` fires. Delay the rejection so the listener gets the reason first.
      if (DETACHED_ERROR.test(String(error))) await new Promise((resolve) => setTimeout(resolve, DETACH_EVENT_MS));
    });
    this.#sessions.set(sessionId, session);
    session.on('Target.attachedToTarget', (event) => {
      const frame = this.#addSession(event.sessionId);
      this.#frameSetups.push(ignoreGoneErrors(frame.send('Target.setAutoAttach', AUTO_ATTACH)).catch(console.error));
      this.listener.frameSession(frame);
    });
    session.on('Target.detachedFromTarget', (event) => {
      this.#sessions.get(event.sessionId)?.end('The frame has gone.');
      this.#sessions.delete(event.sessionId);
    });
    // Extensions cannot use the Browser domain, whose download events supersede these.
    session.on('Page.downloadWillBegin', (event) => this.#onDownload(event));
    session.on('Page.downloadProgress', ({ guid, state }) => {
      if (state !== 'inProgress') this.#downloads.get(guid)?.(state === 'completed');
    });
    return session;
  }

  #onDownload({ guid, suggestedFilename: name }: Protocol.Page.DownloadWillBeginEvent): void {
    if (this.#downloads.has(guid)) return;
    const finished = new Promise<Download>((resolve, reject) => {
      const cancelError = new Error(`The download of "${name}" did not finish.`);
      this.#downloads.set(guid, (completed) => (completed ? resolve({ name }) : reject(cancelError)));
    });
    finished.catch(() => {});
    this.listener.download(finished);
  }

  #reportLoss(reason: TabLossReason): void {
    if (this.#isLost) return;
    this.#isLost = true;
    this.listener.onLost(reason);
    for (const session of this.#sessions.values()) session.end(`The tab was lost: ${reason}.`);
  }

  readonly #onEvent = (source: chrome.debugger.DebuggerSession, method: string, params?: object): void => {
    if (source.tabId === this.tabId) this.#sessions.get(source.sessionId ?? ROOT_SESSION_ID)?.emit(method, params);
  };

  readonly #onDetach = async ({ tabId }: chrome.debugger.Debuggee, reason: string): Promise<void> => {
    if (tabId !== this.tabId) return;
    if (reason === 'canceled_by_user') return this.#reportLoss('dismissed');
    // Chrome also reports `target_closed` when it detaches the debugger from a tab that is still open.
    const tab = await browser.tabs.get(tabId).catch(() => undefined);
    this.#reportLoss(tab ? 'detached' : 'closed');
  };

  readonly #onTabOpened = ({ sourceTabId, tabId }: { sourceTabId: number; tabId: number }): void => {
    if (sourceTabId === this.tabId) this.listener.opened(this.createHost(tabId));
  };
}

/** Creates a `Host` for `tabId` over `chrome.debugger`. `createHost` creates the hosts of tabs that it opens. */
export function createDebuggerHost(tabId: number, createHost: (tabId: number) => Host = createDebuggerHost): Host {
  let connection: Connection | undefined;
  const detach = async (): Promise<void> => {
    const closingConnection = connection;
    connection = undefined;
    if (!closingConnection) return;
    attachedTabIds.delete(tabId);
    await closingConnection.close();
  };
  return {
    id: String(tabId),
    async attach(listener: HostListener): Promise<Session> {
      if (attachedTabIds.has(tabId)) throw new Error('Rote is already at work in this tab.');
      connection = new Connection(tabId, listener, createHost);
      attachedTabIds.add(tabId);
      return connection.open().catch(async (error: unknown) => {
        await detach();
        throw POLICY_ERROR.test(String(error))
          ? new Error("Your organisation's browser policy keeps extensions from controlling this tab.")
          : error;
      });
    },
    detach,
  };
}
