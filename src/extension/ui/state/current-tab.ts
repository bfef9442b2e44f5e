import { signal } from '@preact/signals';
import browser, { type Tabs } from 'webextension-polyfill';
import { getUrlRestriction } from '../../messages/restricted-urls.ts';

/** The tab that Record and Run act on. */
export const currentTab = signal<Tabs.Tab | undefined>(undefined);

async function findCurrentTab(): Promise<Tabs.Tab | undefined> {
  const [[activeTab], ownTab] = await Promise.all([
    browser.tabs.query({ active: true, currentWindow: true }),
    browser.tabs.getCurrent(),
  ]);
  if (!ownTab || ownTab.id !== activeTab?.id) return activeTab;
  // This page is open in its own tab, so use the most recently accessed website tab.
  const webTabs = (await browser.tabs.query({})).filter((tab) => !getUrlRestriction(tab.url));
  return webTabs.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0] ?? activeTab;
}

async function refreshCurrentTab(): Promise<void> {
  currentTab.value = await findCurrentTab();
}

export async function getCurrentTabId(): Promise<number> {
  const id = (await findCurrentTab())?.id;
  if (id === undefined) throw new Error('There is no tab to work in. Open a website first.');
  return id;
}

browser.tabs.onActivated.addListener(refreshCurrentTab);
browser.tabs.onUpdated.addListener((_id, change, tab) => tab.active && change.status && refreshCurrentTab());
void refreshCurrentTab();
