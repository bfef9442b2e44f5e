import { readFile } from 'node:fs/promises';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { z } from 'zod';
import { getErrorMessage, UsageError } from '../capability/errors.ts';
import { parseWithSchema } from '../capability/parse-schema.ts';
import { MIN_CHROME_VERSION } from '../cdp/chrome-version.ts';
import { parseJsonWithLimits } from '../formats/parse-json.ts';
import { explainSandboxError, isSandboxEnabled } from './sandbox.ts';

export interface LaunchOptions {
  /** The path of a Chrome, Chromium or Edge. */
  browser?: string;
  headed?: boolean;
  /** The DevTools URL of a running browser or a grid, used instead of launching one. */
  cdp?: string;
  /** A Playwright storage-state file, whose cookies and local storage every page starts with. */
  storageState?: string;
  /** The caller handles Ctrl-C and termination. Otherwise they close the browser and end the process. */
  ownSignals?: boolean;
}

export interface LaunchedBrowser {
  browser: Browser;
  /** A page in a context of its own. Close it with `page.context().close()`. */
  newPage(): Promise<Page>;
  /** Closes a launched browser. A remote one loses only the contexts that were opened here. */
  [Symbol.asyncDispose](): Promise<void>;
}

const storageStateSchema = z.looseObject({ cookies: z.array(z.unknown()), origins: z.array(z.unknown()).default([]) });
const getFirstErrorLine = (error: unknown): string => getErrorMessage(error).replace(/^\w+\.\w+: |\n.*/gs, '');

async function readStorageState(file: string): Promise<BrowserContextOptions['storageState']> {
  try {
    const state = parseWithSchema(storageStateSchema, parseJsonWithLimits(await readFile(file, 'utf8')));
    return state as BrowserContextOptions['storageState'];
  } catch (error) {
    throw new UsageError(`${file} is not a usable storage state. ${getErrorMessage(error)}`, 'FILE_ERROR');
  }
}

async function connectToBrowser(endpointUrl: string): Promise<Browser> {
  if (!/^(http|ws)s?:\/\//.test(endpointUrl) || !URL.canParse(endpointUrl)) {
    throw new UsageError('--cdp takes an http(s) or ws(s) address, such as http://localhost:9222.', 'INVALID_ARGUMENT');
  }
  const { chromium } = await import('playwright-core');
  return chromium.connectOverCDP(endpointUrl).catch((error) => {
    // A grid's URL often contains its API key, so only the host is shown.
    const { host } = new URL(endpointUrl);
    throw new UsageError(
      `Cannot connect to the browser at ${host}: ${getFirstErrorLine(error).replace(/\w+:\/\/\S+/g, host)}`,
      'BROWSER_UNAVAILABLE',
    );
  });
}

async function startBrowser({ browser, headed, ownSignals }: LaunchOptions): Promise<Browser> {
  // Playwright is slow to load, and a command that refuses its input never needs it.
  const [{ chromium }, { findBrowser }] = await Promise.all([import('playwright-core'), import('./find-browser.ts')]);
  try {
    const signals = { handleSIGINT: !ownSignals, handleSIGTERM: !ownSignals, handleSIGHUP: !ownSignals };
    return await chromium.launch({
      executablePath: findBrowser(browser),
      headless: !headed,
      chromiumSandbox: isSandboxEnabled(),
      ...signals,
    });
  } catch (error) {
    const noDisplay = /X ?server|\$DISPLAY/i.test(getErrorMessage(error));
    const cause = noDisplay
      ? 'There is no display for its window: use a desktop, xvfb-run or --cdp.'
      : (explainSandboxError(getErrorMessage(error)) ?? getFirstErrorLine(error));
    throw new UsageError(`Cannot start a browser. ${cause}`, 'BROWSER_UNAVAILABLE');
  }
}

/** Starts a browser, or connects to one. Throws a UsageError if the options do not lead to one. */
export async function launchBrowser(options: LaunchOptions = {}): Promise<LaunchedBrowser> {
  const storageState = options.storageState ? await readStorageState(options.storageState) : undefined;
  const browser = await (options.cdp ? connectToBrowser(options.cdp) : startBrowser(options));
  if (Number.parseInt(browser.version(), 10) < MIN_CHROME_VERSION) {
    await browser.close();
    throw new UsageError(
      `The browser is version ${browser.version()}, and Rote needs ${MIN_CHROME_VERSION} or later.`,
      'BROWSER_UNAVAILABLE',
    );
  }
  return {
    browser,
    async newPage(): Promise<Page> {
      const context = await browser.newContext({ storageState, viewport: options.headed ? null : undefined });
      return context.newPage();
    },
    [Symbol.asyncDispose]: (): Promise<void> => browser.close(),
  };
}
