import { existsSync } from 'node:fs';
import { chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../src/node/find-browser.ts';

/** Chromium flags that restrict network access to loopback. */
export const OFFLINE_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

const HEADLESS_SHELL_PATH = '/usr/bin/chromium-headless-shell';

/**
 * Launch options for tests that need no extension and no window. Chromium's headless shell is used if it is installed:
 * it has the same engine, and opens a page with a third of the CPU time.
 */
export const getHeadlessLaunchOptions = () => ({
  executablePath: existsSync(HEADLESS_SHELL_PATH) ? HEADLESS_SHELL_PATH : findBrowser(),
  args: OFFLINE_ARGS,
});

export const launchTestBrowser = () => chromium.launch(getHeadlessLaunchOptions());

/** Closes `page`, retrying because Chromium drops the request while a navigation commits (crbug.com/536385539). */
export async function closePage(page: Page) {
  const requestClose = async () => (await page.context().newCDPSession(page)).send('Page.close');
  const retryInterval = setInterval(() => requestClose().catch(() => {}), 1000);
  await page.close().finally(() => clearInterval(retryInterval));
}
