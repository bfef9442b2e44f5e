import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { closePage } from '../../support/browser.ts';
import { matchError } from '../../support/errors.ts';
import { waitUntil } from '../../support/extension.ts';
import { clickOverlayButton, waitForOverlayText } from '../../support/overlay.ts';
import { dismissDebugger, reloadExtension } from './faults.ts';
import { INPUTS, SINGLE_PAYMENT, servePayments, startBlockedRun } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

test('the worker is stopped after a payment: the run pauses, and resumes without paying again', async () => {
  const { bank, page, tabId, runId, gate } = await startBlockedRun(rote, 'pay');
  await rote.extension.stopWorker();
  gate.open();
  await rote.wakeWorker();
  expect(await rote.waitForRun(runId)).toMatchObject({ status: 'paused', need: 'interrupted' });
  expect([await rote.isDebuggerAttached(tabId), await rote.getBadgeText()]).toEqual([false, '!']);
  await waitForOverlayText(page, 'Resume to go on');
  await rote.extension.stopWorker();
  await clickOverlayButton(page, 'Resume');
  await waitUntil(async () => (await rote.getRun(runId)).status === 'success');
  expect(bank.paid).toEqual(SINGLE_PAYMENT);
});

test('the worker is stopped before a payment: Resume pays once', async () => {
  const { bank, page, runId, gate } = await startBlockedRun(rote, 'details');
  await rote.extension.stopWorker();
  gate.open();
  await page.getByLabel('Amount').waitFor();
  await rote.wakeWorker();
  expect([(await rote.waitForRun(runId)).need, bank.paid]).toEqual(['interrupted', []]);
  expect([(await rote.resume(runId)).status, bank.paid]).toEqual(['success', SINGLE_PAYMENT]);
});

test.each([
  ['the browser is killed', () => rote.extension.restart({ kill: true })],
  ['the extension is reloaded', () => reloadExtension(rote.extension)],
])('%s after a payment: the run fails, and warns that it may have been submitted', async (_, injectFault) => {
  const { bank, runId, gate } = await startBlockedRun(rote, 'pay');
  await injectFault();
  gate.open();
  const run = await rote.waitForRun(runId);
  expect(run.status).toBe('failed');
  expect(run.message).toMatch(/restarted.*step 5 of 5.*may have been submitted/);
  await expect(rote.resume(runId)).rejects.toThrow(matchError('CONFLICT'));
  expect([bank.paid, await rote.getBadgeText()]).toEqual([SINGLE_PAYMENT, '']);
});

test('the tab is closed: the run fails', async () => {
  const { bank, page, runId } = await startBlockedRun(rote, 'details');
  await closePage(page);
  const run = await rote.waitForRun(runId);
  expect([run.status, run.checkpoint, bank.paid]).toEqual(['failed', undefined, []]);
  expect(run).toEqual(matchError('TAB_LOST', 'closed'));
  await expect.poll(rote.getBadgeText).toBe('');
});

test('the tab crashes: the run reports the crash, and detaches the debugger', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const { page, tabId } = await rote.openTab(bank.url);
  const runId = await rote.startRun(capability, tabId, INPUTS, { slowMs: 1000 });
  await waitUntil(async () => (await rote.getRun(runId)).checkpoint);
  await page.goto('chrome://crash').catch(() => {});
  expect(await rote.waitForRun(runId)).toEqual(matchError('TAB_LOST', 'crashed'));
  expect([bank.paid, await rote.isDebuggerAttached(tabId)]).toEqual([[], false]);
});

test('the user navigates to another page with a same-named field: the run pauses, and types nothing', async () => {
  const { bank, page, runId } = await startBlockedRun(rote, 'details');
  await page.goto(`${bank.url}elsewhere`);
  expect(await rote.waitForRun(runId)).toMatchObject({
    status: 'paused',
    message: expect.stringContaining('another page'),
  });
  expect([bank.paid, bank.site.log, await page.getByLabel('Amount').inputValue()]).toEqual([[], [], '']);
});

test.each([
  ['reloads', (page: Page) => page.reload()],
  ['goes back from', (page: Page) => page.goBack()],
])('the user %s a partly filled form: the run pauses, and refills it on Resume', async (_, navigate) => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const { page, tabId } = await rote.openTab(bank.url);
  const runId = await rote.startRun(capability, tabId, INPUTS, { slowMs: 800 });
  await waitUntil(async () => (await rote.getRun(runId)).step === 3);
  await navigate(page);
  expect([(await rote.waitForRun(runId)).need, bank.paid]).toEqual(['interrupted', []]);
  await rote.send({ type: 'resume', runId, settings: { slowMs: 0 } });
  const resumed = await rote.waitForRun(runId);
  expect([resumed.status, bank.paid], `${resumed.code}: ${resumed.message}`).toEqual(['success', SINGLE_PAYMENT]);
});

test('the network fails: the run fails, and resumes after the page reloads', async () => {
  const { bank, page, runId, gate } = await startBlockedRun(rote, 'details');
  bank.network.down = true;
  gate.open();
  expect((await rote.waitForRun(runId)).status).toBe('failed');
  bank.network.down = false;
  await waitUntil(() => page.reload().catch(() => {}));
  expect((await rote.resume(runId)).status).toBe('success');
  expect(bank.paid).toEqual(SINGLE_PAYMENT);
});

test('the user types during a run: key events are blocked until the run ends', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const { page, tabId } = await rote.openTab(bank.url);
  const runId = await rote.startRun(capability, tabId, INPUTS, { slowMs: 150 });
  await waitUntil(async () => (await rote.getRun(runId)).checkpoint);
  while (!bank.paid.length && (await rote.getRun(runId)).status === 'running') await page.keyboard.press('x');
  expect((await rote.waitForRun(runId)).status).toBe('success');
  expect(bank.paid).toEqual(SINGLE_PAYMENT);
  await page.goto(bank.url);
  await page.getByLabel('Payee').press('x');
  expect(await page.getByLabel('Payee').inputValue()).toBe('x');
});

test('concurrent runs: a second run in the same tab is rejected, and one in another tab runs', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const [first, second] = [await rote.openTab(bank.url), await rote.openTab(bank.url)];
  bank.gates.details.closed = true;
  const starts = await Promise.allSettled([
    rote.startRun(capability, first.tabId, INPUTS),
    rote.startRun(capability, first.tabId, INPUTS),
    rote.startRun(capability, second.tabId, { ...INPUTS, payee: 'Lin' }),
  ]);
  bank.gates.details.open();
  expect(starts[1]).toMatchObject({ reason: { code: 'CONFLICT' } });
  for (const start of starts) if (start.status === 'fulfilled') await rote.waitForRun(start.value);
  expect(bank.paid.sort()).toEqual([...SINGLE_PAYMENT, 'Lin 75 Books']);
});

test('the debugger infobar is dismissed: the run pauses, and Resume finishes it', async () => {
  const { bank, page, tabId, runId, gate } = await startBlockedRun(rote, 'details');
  await dismissDebugger(rote.extension, tabId);
  gate.open();
  expect(await rote.waitForRun(runId)).toMatchObject({ status: 'paused', need: 'interrupted' });
  await waitForOverlayText(page, 'Rote was interrupted');
  expect([bank.paid, await rote.isDebuggerAttached(tabId)]).toEqual([[], false]);
  expect((await rote.resume(runId)).status).toBe('success');
  expect([bank.paid, await page.locator('rote-overlay').count()]).toEqual([SINGLE_PAYMENT, 0]);
});

test('Stop ends a run immediately, and detaches the debugger', async () => {
  const { bank, tabId, runId, gate } = await startBlockedRun(rote, 'details');
  await rote.send({ type: 'stop-run', runId });
  gate.open();
  expect((await rote.getRun(runId)).status).toBe('stopped');
  expect([bank.paid, await rote.isDebuggerAttached(tabId), await rote.getBadgeText()]).toEqual([[], false, '']);
});

test('Pause releases the tab; the run then resumes step by step, and cannot resume after an edit', async () => {
  const { bank, capability, page, runId, gate } = await startBlockedRun(rote, 'details');
  await rote.send({ type: 'pause', runId });
  gate.open();
  expect(await rote.waitForRun(runId)).toMatchObject({ status: 'paused', need: 'paused', step: 2 });
  await rote.send({ type: 'resume', runId, settings: { stepByStep: true } });
  expect(await rote.waitForRun(runId)).toMatchObject({ status: 'paused', step: 3 });
  expect(await page.getByLabel('Amount').inputValue()).toBe('75');

  const { tabId } = await rote.openTab(bank.url);
  await rote.send({ type: 'record', tabId, into: { capabilityId: capability.id } });
  await rote.extension.context.pages().at(-1)!.getByLabel('Payee').fill('Lin');
  await rote.stopRecording();
  await expect(rote.resume(runId)).rejects.toThrow(matchError('CONFLICT'));
  await closePage(page);
  await waitUntil(async () => (await rote.getRun(runId)).status === 'failed');
  expect(bank.paid).toEqual([]);
});

test('a page-initiated reload or back navigation does not pause the run', async () => {
  const site = await rote.serve(() => ({
    '/': `<a href="/edit">Edit</a> <button onclick="log('done')">Done</button>`,
    '/edit': `<button onclick="location.reload()">Refresh</button> <button onclick="history.back()">Close</button>`,
  }));
  const capability = await rote.record(site.url, async (page) => {
    for (const name of ['Edit', 'Refresh', 'Close'])
      await Promise.all([page.waitForEvent('load'), page.getByText(name).click()]);
    await page.getByText('Done').click();
  });
  const run = await rote.run(capability, (await rote.openTab(site.url)).tabId);
  expect([run.status, run.steps.length, site.log], run.message).toEqual(['success', 4, ['done', 'done']]);
});
