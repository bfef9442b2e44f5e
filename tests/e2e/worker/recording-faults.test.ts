import { expect, test } from 'vitest';
import { closePage } from '../../support/browser.ts';
import { matchError } from '../../support/errors.ts';
import { waitUntil } from '../../support/extension.ts';
import { waitForOverlayText } from '../../support/overlay.ts';
import { dismissDebugger, reloadExtension } from './faults.ts';
import { expectCompleteRecording, servePayments, startPartialRecording } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

async function expectSaved(id: string, reason: string) {
  expect((await waitUntil(() => rote.getCapability(id))).steps).toHaveLength(2);
  expect(await waitUntil(async () => (await rote.readSessionStorage()).backgroundError)).toContain(reason);
  expect([await rote.extension.readStore('recordings'), await rote.getBadgeText()]).toEqual([[], '']);
}

test('the worker is stopped: the recording continues', async () => {
  const recording = await startPartialRecording(rote);
  await rote.extension.stopWorker();
  await recording.bank.submitDetails(recording.page);
  await waitForOverlayText(recording.page, '5 steps');
  await rote.extension.stopWorker();
  expect((await expectCompleteRecording(rote, recording)).steps).toHaveLength(5);
});

test('the browser is killed: the recorded steps are saved', async () => {
  const { id } = await startPartialRecording(rote);
  await rote.extension.restart({ kill: true });
  await expectSaved(id, 'restarted');
});

test('the extension is reloaded: the recorded steps are saved, and the overlay is removed', async () => {
  const { id, page, bank, tabId } = await startPartialRecording(rote);
  await reloadExtension(rote.extension);
  await expectSaved(id, 'restarted');
  await page.locator('rote-overlay').waitFor({ state: 'detached' });
  await rote.send({ type: 'record', tabId });
  await bank.submitDetails(page);
  expect((await rote.stopRecording()).steps).toHaveLength(3);
});

test('the tab is closed: the recorded steps are saved', async () => {
  const { id, page } = await startPartialRecording(rote);
  await closePage(page);
  await expectSaved(id, 'closed');
});

test('the tab crashes: the recorded steps are saved, with a note', async () => {
  const { page } = await startPartialRecording(rote);
  await Promise.all([page.waitForEvent('crash'), page.goto('chrome://crash').catch(() => {})]);
  await waitUntil(async () => (await rote.dumpDatabase()).includes('crashed'));
  const capability = await rote.stopRecording();
  expect(capability.steps).toHaveLength(2);
  expect(capability.notes?.join()).toContain('crashed');
});

test('the user enters a URL, goes back and reloads: the replay reaches the same page, and pays once', async () => {
  const recording = await startPartialRecording(rote);
  const { bank, page } = recording;
  await page.goto(`${bank.url}elsewhere`);
  await page.goBack();
  await page.reload();
  await bank.submitDetails(page);
  const capability = await rote.stopRecording();
  bank.paid.length = 0;
  const run = await rote.run(capability, recording.tabId, { payee: 'Ada', amount: '75' });
  expect([run.status, bank.paid, bank.site.log], run.message).toEqual(['success', ['Ada 75 Rent'], []]);
});

test('the network fails: the recording continues after the user reloads', async () => {
  const recording = await startPartialRecording(rote);
  recording.bank.network.down = true;
  await recording.page.reload().catch(() => {});
  recording.bank.network.down = false;
  await waitUntil(() => recording.page.reload().catch(() => {}));
  await recording.bank.submitDetails(recording.page);
  await expectCompleteRecording(rote, recording);
});

test('the debugger infobar is dismissed: the recording continues detached, with a warning', async () => {
  const recording = await startPartialRecording(rote);
  await dismissDebugger(rote.extension, recording.tabId);
  await waitForOverlayText(recording.page, 'dismissed');
  await recording.bank.submitDetails(recording.page);
  expect(await rote.isDebuggerAttached(recording.tabId)).toBe(false);
  await expectCompleteRecording(rote, recording);
});

test('two recordings start concurrently: one is accepted, and records every step', async () => {
  const bank = await servePayments(rote);
  const [first, second] = [await rote.openTab(bank.url), await rote.openTab(bank.url)];
  const starts = await Promise.allSettled([first, second].map(({ tabId }) => rote.send({ type: 'record', tabId })));
  expect(starts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  const acceptedTab = starts[0]!.status === 'fulfilled' ? first : second;
  await bank.submitPayee(acceptedTab.page);
  await bank.submitDetails(acceptedTab.page);
  expect((await expectCompleteRecording(rote, { bank, ...acceptedTab })).steps).toHaveLength(5);
});

test('a second recording, or a run in the recorded tab, is rejected', async () => {
  const capability = await (await servePayments(rote)).record();
  const { tabId } = await startPartialRecording(rote);
  await expect(rote.send({ type: 'record', tabId })).rejects.toThrow(matchError('CONFLICT'));
  await expect(rote.startRun(capability, tabId)).rejects.toThrow(matchError('CONFLICT'));
});
