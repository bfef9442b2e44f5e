import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadSample } from '../../../demo/samples.js';
import { startDemo } from '../../../demo/server.js';
import { bindDescription } from '../../../src/capability/bind.ts';
import { getPayloadInputs } from '../../../src/capability/payloads.ts';
import { type Capability, parseCapability, record, replay, toPlaywright } from '../../../src/node/index.ts';
import { selectByTyping } from '../../conformance/user-actions.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import describer from '../formats/describe-entry.ts?source';

/** Longer than the text that a fingerprint keeps of a row. */
const LONG_MEMO = 'Quarterly contribution to the renovation of the community hall, as agreed in spring. '
  .repeat(2)
  .trim();
const capabilities: Record<string, Capability> = {};
let browser: Browser;
let demo: Awaited<ReturnType<typeof startDemo>>;

async function recordTransfer() {
  const page = await browser.newPage();
  await page.goto(capabilities.sample.startUrl);
  const recording = await record(page, { name: 'Transfer' });
  await page.getByLabel('Member number').pressSequentially('10003');
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('link', { name: 'New transfer' }).click();
  await selectByTyping(page.getByLabel('From account'), 'Checking');
  await page.getByLabel('Amount').pressSequentially('25.00');
  await page.getByLabel('Memo').pressSequentially('Rainy day');
  await page.getByRole('button', { name: 'Send transfer' }).click();
  await page.getByText('Transfer complete').waitFor();
  const capability = await recording.stop();
  await page.evaluate(describer);
  const description = await page.getByText('T-7001').evaluate((element) => describeElement(element, 'read'));
  const inputs = Object.fromEntries(capability.inputs.map((input) => [input.name, input.default]));
  const target = bindDescription(description, { inputs, outputs: {} });
  capability.outputs.push({ name: 'reference', type: 'text' });
  capability.steps.push({ id: 'read', kind: 'step', actions: [{ type: 'read', target, output: 'reference' }] });
  await page.context().close();
  return capability;
}

/** Version 1 bound every value in the receipt, and stored no notation. */
function toVersion1(capability: Capability) {
  const steps = capability.steps.map(({ id: _id, kind: _kind, ...step }) => step);
  const omitted = ['notation', 'derived', 'shows', 'signature'];
  return JSON.stringify({ ...capability, version: 1, steps }, (key, value) =>
    omitted.includes(key) ? undefined : value,
  );
}

beforeAll(async () => {
  [browser, demo] = await Promise.all([launchTestBrowser(), startDemo()]);
  capabilities.sample = loadSample('transfer', demo.url);
  capabilities.recording = await recordTransfer();
  capabilities['version 1 recording'] = parseCapability(toVersion1(capabilities.recording));
}, 60_000);
afterAll(() => Promise.all([browser.close(), demo.close()]));

test('the account, the amount and the memo are payloads of the receipt, and the member number is its key', () => {
  const { recording } = capabilities;
  const payloads = getPayloadInputs(recording, recording.steps.at(-1).actions[0].target);
  expect(payloads.map(({ name }) => name)).toEqual(['fromAccount', 'amount', 'memo']);
});

test.for([
  ['sample', '30', 'Rent'],
  ['recording', '30', 'Rent'],
  ['recording', '1.5', LONG_MEMO],
  ['version 1 recording', '30', LONG_MEMO],
])('the %s reads the reference of a transfer of %s', async ([name, amount, memo]) => {
  const page = await browser.newPage();
  const inputs = { memberNumber: '10042', amount, memo };
  const result = await replay(page, capabilities[name], { inputs, fallbackToLLM: false, strict: true });
  await page.context().close();
  const transfer = demo.state.transfers.at(-1);
  expect(transfer).toMatchObject({ member: '10042', cents: amount * 100, memo });
  expect([result.status, result.outputs], result.message).toEqual(['success', { reference: transfer.reference }]);
});

test('the export reads the reference of a transfer of 30', { timeout: 120_000 }, async () => {
  const inputs = { memberNumber: '10042', amount: '30', memo: 'Rent' };
  const names = Object.keys(capabilities);
  const exportWithInputs = (capability: Capability) =>
    toPlaywright({
      ...capability,
      inputs: capability.inputs.map((input) => ({ ...input, default: inputs[input.name] ?? input.default })),
    });
  const sources = Object.fromEntries(names.map((name) => [name, exportWithInputs(capabilities[name])]));
  const { typeErrors, testResults } = await runPlaywrightTests(sources);
  expect(typeErrors).toBe('');
  for (const { error, source } of Object.values(testResults)) expect(error, source).toBe('');
  expect(names.map((name) => JSON.parse(atob(testResults[name].attachments[0].body)).reference)).toEqual(
    demo.state.transfers.slice(-names.length).map(({ reference }) => reference),
  );
});
