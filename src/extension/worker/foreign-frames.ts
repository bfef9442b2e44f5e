import browser from 'webextension-polyfill';
import { callContentScript, injectContentScript } from './page-call.ts';

/** Callbacks for when a foreign frame is hidden, by tab id. */
const listeners = new Map<number, () => void>();

export const onForeignFrameHidden = (tabId: number): void => listeners.get(tabId)?.();

async function injectAndHideFrames(target: Parameters<typeof injectContentScript>[0]): Promise<void> {
  await injectContentScript(target).catch(() => {});
  await callContentScript(target, 'hideForeignFrames');
}

/** Hides other extensions' frames in a run's tabs, across navigations, until `release` is called. */
export class ForeignFrameHider {
  readonly #tabIds = new Set<number>();
  readonly #pendingHides: Promise<void>[] = [];

  constructor(private readonly onHidden: () => void) {}

  async hide(tabId: number): Promise<void> {
    this.#tabIds.add(tabId);
    listeners.set(tabId, this.onHidden);
    browser.webNavigation.onCommitted.addListener(this.#onCommitted);
    await injectAndHideFrames({ tabId, allFrames: true });
  }

  async release(): Promise<void> {
    browser.webNavigation.onCommitted.removeListener(this.#onCommitted);
    await Promise.all(this.#pendingHides);
    for (const tabId of this.#tabIds) {
      await callContentScript({ tabId, allFrames: true }, 'restoreForeignFrames');
      listeners.delete(tabId);
    }
  }

  readonly #onCommitted = ({ tabId, frameId }: { tabId: number; frameId: number }): void => {
    if (this.#tabIds.has(tabId)) this.#pendingHides.push(injectAndHideFrames({ tabId, frameIds: [frameId] }));
  };
}
