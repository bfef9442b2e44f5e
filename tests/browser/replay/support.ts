import type { ServerResponse } from 'node:http';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { type Capability, type ReplayOptions, type RunErrorCode, record, replay } from '../../../src/node/index.ts';
import { pause } from '../../conformance/user-actions.ts';
import { closePage, launchTestBrowser } from '../../support/browser.ts';
import { matchError } from '../../support/errors.ts';
import { type Pages, type SiteState, serveSite } from '../../support/site.ts';

/** Returns `recordTask`, which records `performActions` on a site and then sets the site's `changed` flag. */
export function useRecorder() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchTestBrowser();
  });
  afterAll(() => browser.close());

  return async function recordTask(
    pages: (state: SiteState) => Pages,
    performActions: (page: Page) => Promise<unknown>,
  ) {
    const site = await serveSite(pages);
    const context = await browser.newContext();
    onTestFinished(() => context.close().finally(site.close));
    const recordPage = await context.newPage();
    await recordPage.goto(site.url);
    const recording = await record(recordPage, { name: 'Test' });
    await performActions(recordPage);
    await pause(150);
    const capability = await recording.stop();
    await closePage(recordPage);
    site.state.changed = true;
    site.log.length = 0;
    const page = await context.newPage();
    const run = (options: ReplayOptions = {}, edited: Capability = capability) =>
      replay(page, edited, { timeout: 8000, fallbackToLLM: false, ...options });
    return {
      site,
      page,
      capability,
      run,
      /** Converts `values`, keyed by recorded value, to inputs keyed by name. */
      mapInputs: (values: Record<string, string>) =>
        Object.fromEntries(
          capability.inputs.flatMap(({ name, default: recordedValue = '' }) =>
            recordedValue in values ? [[name, values[recordedValue]!]] : [],
          ),
        ),
      async expectSuccess(options?: ReplayOptions, edited?: Capability) {
        const result = await run(options, edited);
        expect(result.status, result.message).toBe('success');
        return result;
      },
      /** `expected` is a code, a code with a detail for `matchError`, or a pattern for the message alone. */
      async expectFailure(
        expected: RunErrorCode | [RunErrorCode, string | RegExp] | RegExp,
        options?: ReplayOptions,
        edited?: Capability,
      ) {
        const result = await run({ timeout: 2500, ...options }, edited);
        expect(result.status, result.message).toBe('failed');
        const { code, message } = result;
        if (expected instanceof RegExp) expect(message).toMatch(expected);
        else
          expect({ code, message }).toEqual(
            typeof expected === 'string' ? matchError(expected) : matchError(...expected),
          );
        return result;
      },
    };
  };
}

/** Creates a page handler that responds with `body` after `delayMs`. */
export const createDelayedHandler =
  (delayMs: number, body: string, status = 200) =>
  async (_: URL, response: ServerResponse) => {
    await pause(delayMs);
    response.writeHead(status, { 'content-type': 'text/html' }).end(body);
    return undefined;
  };
