import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { assignNodeIds } from '../../src/capability/node-ids.ts';
import { batch, discover, perform, readBatch, replay, UsageError } from '../../src/node/index.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { serveModel } from '../support/model-server.ts';
import { serveSite } from '../support/site.ts';
import { buildCapabilityWithInputs } from '../unit/batch/support.ts';

test('every library function rejects baseURL before it sends anything', async () => {
  const [browser, model, site, directory] = await Promise.all([
    launchTestBrowser(),
    serveModel(),
    serveSite(() => ({ '/': '<button>Other</button>' })),
    mkdtemp(path.join(tmpdir(), 'rote-options-')),
  ]);
  onTestFinished(() => Promise.all([browser.close(), model.close(), site.close(), rm(directory, { recursive: true })]));
  const page = await browser.newPage();
  await page.goto(site.url);
  const requests: string[] = [];
  page.on('request', (request) => request.isNavigationRequest() && requests.push(request.url()));
  const capability = buildCapabilityWithInputs([{ name: 'id', type: 'text' }], {
    startUrl: `${site.url}start`,
    steps: assignNodeIds([{ actions: [{ type: 'click', target: { xpath: '/a', hint: 'Pay' } }] }]),
  });
  const progress = path.join(directory, 'progress');
  const options = { baseURL: model.baseURL, modelBaseUrl: model.baseURL, apiKey: 'marker-key', timeout: 200 };
  for (const call of [
    () => replay(page, capability, { ...options, inputs: { id: '1' } }),
    () => replay(page, capability, { ...options, inputs: { id: '1' }, fallbackToLLM: false }),
    () => readBatch(capability, { ...options, cells: 'id\n1' }),
    () => batch(page, capability, { ...options, cells: 'id\n1', progress }),
    () => discover(page, 'Pay', options),
    () => perform(page, 'Pay', { ...options, cacheDir: directory }),
  ]) {
    const error = await call().catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(/`baseUrl`.*`modelBaseUrl`/);
  }
  expect([model.requests, requests, existsSync(progress)]).toEqual([[], [], false]);
});
