import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { record, replay, serialize } from '../../src/node/index.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { serveSite } from '../support/site.ts';
import { getFlowInputs } from './flow.ts';
import { flows } from './flows.ts';

let browser: Browser;
beforeAll(async () => {
  browser = await launchTestBrowser();
});
afterAll(() => browser.close());

test.for(flows)('$name', async (flow, { onTestFinished }) => {
  const site = await serveSite(flow.pages);
  const [recordPage, replayPage] = [await browser.newPage(), await browser.newPage()];
  onTestFinished(async () => {
    await Promise.all([recordPage.context().close(), replayPage.context().close()]);
    site.close();
  });
  await recordPage.goto(site.url);
  const recording = await record(recordPage, { name: flow.name });
  await flow.performActions(recordPage);
  await expect.poll(() => site.log).toEqual(flow.recordedLog ?? flow.log);
  const capability = await recording.stop();
  expect(capability.notes).toBeUndefined();
  for (const secret of flow.secrets ?? []) expect(serialize(capability)).not.toContain(secret);

  site.log.length = 0;
  const result = await replay(replayPage, capability, {
    inputs: getFlowInputs(flow, capability),
    fallbackToLLM: false,
    strict: true,
  });
  expect(result.status, result.message).toBe('success');
  await expect.poll(() => site.log).toEqual(flow.log);
  expect(result.steps.map(({ title }) => title)).toHaveLength(flow.steps);
  expect(result.downloads.map(({ name }) => name)).toEqual(flow.downloads ?? []);
});
