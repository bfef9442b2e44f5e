import browser from 'webextension-polyfill';
import { UsageError } from '../../capability/errors.ts';
import { getUrlRestriction } from '../messages/restricted-urls.ts';

export const findBrowserTab = (tabId: number | undefined): Promise<browser.Tabs.Tab | undefined> =>
  tabId === undefined ? Promise.resolve(undefined) : browser.tabs.get(tabId).catch(() => undefined);

export async function requireTab(tabId: number | undefined): Promise<browser.Tabs.Tab> {
  const tab = await findBrowserTab(tabId);
  if (!tab) throw new UsageError('The tab has been closed.', 'PAGE_UNAVAILABLE');
  return tab;
}

/** Returns the tab. Throws if it is closed or its URL is restricted. */
export async function requireWebPage(tabId: number): Promise<browser.Tabs.Tab> {
  const tab = await requireTab(tabId);
  const reason = getUrlRestriction(tab.url);
  if (reason) throw new UsageError(reason, 'PAGE_UNAVAILABLE');
  return tab;
}

/** Navigates to about:blank if the tab shows a browser page (such as New Tab), where the debugger cannot attach. */
export async function leaveBrowserPage(tabId: number): Promise<void> {
  if (!getUrlRestriction((await requireTab(tabId)).url)) return;
  await browser.tabs.update(tabId, { url: 'about:blank' });
  while ((await requireTab(tabId)).status !== 'complete') await new Promise((resolve) => setTimeout(resolve, 20));
}
