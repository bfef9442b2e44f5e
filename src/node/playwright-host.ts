import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import type { CDPSession, Download, Frame, Page } from 'playwright-core';
import type { Host, HostListener, Session } from '../cdp/host.ts';
import { withTimeout } from '../util/async.ts';
import { receiveDownload } from './downloads.ts';
import type { PlaywrightPage } from './playwright-page.ts';

/** An unresponsive page never acknowledges the detach. */
const DETACH_TIMEOUT_MS = 1000;
const NEW_TAB_TIMEOUT_MS = 30_000;
const pageIds = new WeakMap<PlaywrightPage, string>();

export interface HostOptions {
  /** Leaves dialogs to Rote. Playwright dismisses those that nobody listens for. */
  claimDialogs?: boolean;
  downloadDirectory?: string;
}

export function getPageId(page: PlaywrightPage): string {
  const id = pageIds.get(page) ?? randomUUID();
  pageIds.set(page, id);
  return id;
}

/** Adapts a Playwright page to the engine's `Host` interface. */
export function createPlaywrightHost(callerPage: PlaywrightPage, options: HostOptions = {}): Host {
  const { claimDialogs = true, downloadDirectory } = options;
  // The page may be of an older Playwright version: `npm run check:install` tests the members used here against one.
  const page = callerPage as Page;
  const sessions = new Map<Frame, Promise<CDPSession | undefined>>();
  const disposers: (() => void)[] = [];

  function listen<Argument>(event: string, handler: (argument: Argument) => void): void {
    page.on(event as 'close', handler as never);
    disposers.push(() => page.off(event as 'close', handler as never));
  }

  /** Playwright's public sessions cannot address child sessions, so each cross-site frame gets one of its own. */
  async function attachFrame(frame: Frame, listener: HostListener): Promise<void> {
    if (!frame.parentFrame()) return;
    const previousAttach = sessions.get(frame);
    const attaching = (async (): Promise<CDPSession | undefined> => {
      const existingSession = await previousAttach;
      if (existingSession && (await existingSession.send('Page.getFrameTree').catch(() => undefined)))
        return existingSession;
      // It fails for a frame that lives in its parent's process.
      const session = await page
        .context()
        .newCDPSession(frame)
        .catch(() => undefined);
      if (session) listener.frameSession(session as unknown as Session);
      return session;
    })();
    sessions.set(frame, attaching);
    await attaching;
  }

  /** A tab opened by a middle or Ctrl click has no opener, so Playwright does not call it a popup. */
  function listenForOpenerlessTabs(session: CDPSession, listener: HostListener): void {
    let requestedAt = 0;
    session.on('Page.frameRequestedNavigation', ({ disposition }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') requestedAt = Date.now();
    });
    async function onPage(newPage: Page): Promise<void> {
      if (Date.now() - requestedAt > NEW_TAB_TIMEOUT_MS || (await newPage.opener())) return;
      requestedAt = 0;
      listener.opened(createPlaywrightHost(newPage, options));
    }
    page.context().on('page', onPage);
    disposers.push(() => page.context().off('page', onPage));
  }

  return {
    id: getPageId(page),
    async attach(listener) {
      if (claimDialogs) listen('dialog', () => {});
      listen<Frame>('framenavigated', (frame) => void attachFrame(frame, listener));
      listen<Page>('popup', (popup) => listener.opened(createPlaywrightHost(popup, options)));
      listen<Download>('download', (download) => listener.download(receiveDownload(download, downloadDirectory)));
      listen('close', () => listener.onLost('closed'));
      listen('crash', () => listener.onLost('crashed'));
      const mainSession = page.context().newCDPSession(page);
      sessions.set(
        page.mainFrame(),
        mainSession.catch(() => undefined),
      );
      const [session] = await Promise.all([mainSession, ...page.frames().map((frame) => attachFrame(frame, listener))]);
      listenForOpenerlessTabs(session, listener);
      return session as unknown as Session;
    },
    async detach() {
      for (const dispose of disposers.splice(0)) dispose();
      const detached = [...sessions.values()].map(async (attaching) => {
        const session = await attaching;
        // Playwright may keep the session, and with it all that its listeners refer to.
        await session?.detach().finally(() => (session as unknown as EventEmitter).removeAllListeners());
      });
      sessions.clear();
      await withTimeout(Promise.allSettled(detached), DETACH_TIMEOUT_MS, () => {});
    },
  };
}
