import { afterAll, expect, test } from 'vitest';
import { matchError } from '../../support/errors.ts';
import { waitUntil } from '../../support/extension.ts';
import { waitForOverlayText } from '../../support/overlay.ts';
import { clickButton, expectUi, getListItem, getStatus } from '../ui/page-objects.ts';
import { mockQuotaExceeded } from './faults.ts';
import {
  ALL_PAYMENTS,
  expectCompleteRecording,
  INPUTS,
  SINGLE_PAYMENT,
  startBlockedBatch,
  startBlockedRun,
  startPartialRecording,
} from './payments.ts';
import { canMount, createSmallDiskLauncher, fillDisk, fillLastBlock } from './small-disk.ts';
import { useExtension } from './support.ts';

const launcher = canMount ? createSmallDiskLauncher() : undefined;
afterAll(() => launcher?.remove());
const rote = useExtension(launcher && { executablePath: launcher.executablePath });

async function fillStorage({ slack = false } = {}) {
  const freeStorage = await (canMount ? fillDisk : mockQuotaExceeded)(rote.extension);
  rote.afterTest(freeStorage);
  if (canMount && !slack) await fillLastBlock(rote.extension);
  return freeStorage;
}
const waitForBackgroundError = () => waitUntil(async () => (await rote.readSessionStorage()).backgroundError);

test('a recording reports full storage to the user, and loses no step', async () => {
  const recording = await startPartialRecording(rote);
  const freeStorage = await fillStorage();
  await recording.bank.submitDetails(recording.page);
  await waitForOverlayText(recording.page, 'Storage is full');
  await expect(rote.stopRecording()).rejects.toThrow('kept but not saved. Storage is full');
  await freeStorage();
  await expect.poll(() => rote.extension.readStore('recordings')).toMatchObject([{ unsaved: true }]);
  expect((await expectCompleteRecording(rote, recording)).steps).toHaveLength(5);
});

test.skipIf(!canMount)('a recording loses no step if the worker stops while storage is full', async () => {
  const recording = await startPartialRecording(rote);
  const freeStorage = await fillStorage();
  await rote.extension.stopWorker();
  await recording.bank.submitDetails(recording.page);
  expect(await waitForBackgroundError()).toContain('Storage is full');
  await freeStorage();
  await waitForOverlayText(recording.page, '5 steps');
  await expectCompleteRecording(rote, recording);
});

test('a run fails before the payment, and reports full storage', async () => {
  const { bank, capability, tabId, runId, gate } = await startBlockedRun(rote, 'details');
  const freeStorage = await fillStorage();
  gate.open();
  expect(await waitForBackgroundError()).toContain('Storage is full');
  await expect(rote.startRun(capability, tabId)).rejects.toThrow(matchError('STORAGE_FULL'));
  await freeStorage();
  expect([(await rote.waitForRun(runId)).status, bank.paid]).toEqual(['failed', []]);
  expect((await rote.run(capability, tabId, INPUTS)).status).toBe('success');
  expect(bank.paid).toEqual(SINGLE_PAYMENT);
});

test.skipIf(!canMount)('a worker that starts on full storage recovers when space is freed', async () => {
  const { bank, runId, gate } = await startBlockedRun(rote, 'pay');
  const freeStorage = await fillStorage();
  await rote.extension.stopWorker();
  gate.open();
  await rote.wakeWorker();
  expect(await waitForBackgroundError()).toContain('Storage is full');
  await freeStorage();
  expect((await rote.waitForRun(runId)).need).toBe('interrupted');
  expect([(await rote.resume(runId)).status, bank.paid]).toEqual(['success', SINGLE_PAYMENT]);
});

test.each([false, true])(
  'a batch pauses with accurate row statuses (free space in the last block: %s)',
  async (slack) => {
    const { bank, batchId } = await startBlockedBatch(rote);
    const freeStorage = await fillStorage({ slack });
    bank.gates.pay.open();
    expect(await waitForBackgroundError()).toContain('Storage is full');
    const panel = await rote.extension.openPanel();
    rote.afterTest(() => panel.close());
    await expectUi(panel.getByText('Storage is full').first()).toBeVisible();
    await freeStorage();
    const { status, counts } = await rote.waitForBatch(batchId);
    expect([status, counts.success, counts.running]).toEqual(['paused', bank.paid.length, 0]);
    if (slack) return;
    await panel.getByRole('button', { name: /^Batch: .*Needs you/ }).click();
    await expectUi(getListItem(panel, 'Row 3')).toContainText('Done');
    await clickButton(panel, 'Resume in this tab');
    await expectUi(getStatus(panel)).toContainText('4 done');
    expect(bank.paid).toEqual(ALL_PAYMENTS);
  },
);
