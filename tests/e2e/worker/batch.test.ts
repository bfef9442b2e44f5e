import { expect, test } from 'vitest';
import { closePage } from '../../support/browser.ts';
import { matchError } from '../../support/errors.ts';
import { waitUntil } from '../../support/extension.ts';
import { dismissDebugger, reloadExtension } from './faults.ts';
import { ALL_PAYMENTS, buildRows, servePayments, startBlockedBatch } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

test('a batch pauses between rows, and resumes', async () => {
  const { bank, tabId, batchId } = await startBlockedBatch(rote);
  await rote.send({ type: 'pause-batch', batchId });
  bank.gates.pay.open();
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'paused', counts: { success: 2, pending: 2 } });
  await rote.send({ type: 'resume-batch', batchId, tabId });
  await expect(rote.send({ type: 'resume-batch', batchId, tabId })).rejects.toThrow(matchError('CONFLICT'));
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'done', counts: { success: 4 } });
  expect(bank.paid).toEqual(ALL_PAYMENTS);
});

test('the worker is stopped after a payment: the row resumes from its checkpoint', async () => {
  const { bank, page, tabId, batchId } = await startBlockedBatch(rote);
  await rote.extension.stopWorker();
  bank.gates.pay.open();
  await page.getByRole('status').waitFor();
  await rote.wakeWorker();
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'paused', counts: { success: 1, paused: 1 } });
  await expect(rote.send({ type: 'record', tabId })).rejects.toThrow(matchError('CONFLICT'));
  await rote.send({ type: 'resume-batch', batchId, tabId });
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'done', counts: { success: 4 } });
  expect(bank.paid).toEqual(ALL_PAYMENTS);
});

test.each([
  ['the browser is killed', () => rote.extension.restart({ kill: true })],
  ['the extension is reloaded', () => reloadExtension(rote.extension)],
])('%s after a payment: that row is marked for review, and is not resubmitted', async (_, injectFault) => {
  const { bank, batchId } = await startBlockedBatch(rote);
  await injectFault();
  bank.gates.pay.open();
  await rote.wakeWorker();
  expect(await rote.getBatch(batchId)).toMatchObject({
    status: 'paused',
    counts: { success: 1, review: 1, pending: 2 },
  });
  await rote.send({ type: 'resume-batch', batchId, tabId: (await rote.openTab(bank.url)).tabId });
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'done', counts: { success: 3, review: 1 } });
  expect(bank.paid).toEqual(ALL_PAYMENTS);
  await rote.send({ type: 'mark-rows', batchId, indexes: [0, 1], as: 'success' });
  expect((await rote.getBatch(batchId)).counts).toMatchObject({ success: 4, review: 0 });
});

test('the tab is closed after a payment: the batch pauses with that row for review', async () => {
  const { bank, page, batchId } = await startBlockedBatch(rote);
  await closePage(page);
  await waitUntil(async () => (await rote.getBatch(batchId)).counts.review);
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'paused', counts: { review: 1, pending: 2 } });
  expect(bank.paid).toEqual(ALL_PAYMENTS.slice(0, 2));
});

test('the debugger infobar is dismissed after a payment: the batch pauses, and resumes the row', async () => {
  const { bank, page, tabId, batchId } = await startBlockedBatch(rote);
  await dismissDebugger(rote.extension, tabId);
  bank.gates.pay.open();
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'paused', counts: { success: 1, paused: 1 } });
  await page.getByRole('status').waitFor();
  await rote.send({ type: 'resume-batch', batchId, tabId });
  expect([(await rote.waitForBatch(batchId)).counts.success, bank.paid]).toEqual([4, ALL_PAYMENTS]);
});

test('the network fails: the failed rows are rerun, and each is paid once', async () => {
  const { bank, tabId, batchId } = await startBlockedBatch(rote);
  bank.network.down = true;
  bank.gates.pay.open();
  expect((await rote.waitForBatch(batchId)).counts).toMatchObject({ success: 2, pending: 0 });
  bank.network.down = false;
  await rote.send({ type: 'mark-rows', batchId, indexes: [0, 1, 2, 3], as: 'pending' });
  await rote.send({ type: 'resume-batch', batchId, tabId });
  expect([(await rote.waitForBatch(batchId)).counts.success, bank.paid]).toEqual([4, ALL_PAYMENTS]);
});

test('one invalid row rejects the batch before any row runs', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  await rote.extension.seedCapability({
    ...capability,
    inputs: capability.inputs.map((input) => ({ ...input, required: true })),
  });
  const { tabId } = await rote.openTab(bank.url);
  const rows = buildRows(['Ada', '']);
  await expect(
    rote.send({ type: 'start-batch', capabilityId: capability.id, tabId, source: 'Test', rows }),
  ).rejects.toThrow(matchError('INVALID_INPUT', /Row 3.*payee/));
  expect([bank.paid, await rote.getBadgeText()]).toEqual([[], '']);
});
