import { expect, test } from 'vitest';
import { createWriteHandler, renderTransferForm, sendTransfer } from '../../support/transfer-form.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

test('a write for another member is not sent, and a refusal is quoted', async () => {
  const received: string[] = [];
  const state = { isMixedUp: false, response: { ok: true, why: 'marker-response' } };
  const site = await rote.serve(({ crossSiteOrigin }) => ({
    '/': `<iframe src="${crossSiteOrigin}/form" width="600"></iframe>`,
    '/form': renderTransferForm(`post('/transfer', { member, amount, token: 'marker-request' })`, state.isMixedUp),
    '/transfer': createWriteHandler(received, () => state.response),
  }));
  const { page, tabId } = await rote.openTab(site.url);
  await rote.send({ type: 'record', tabId });
  await sendTransfer(page.frameLocator('iframe'), 400);
  expect(await rote.dumpDatabase()).toContain('body.token');
  expect(await rote.dumpDatabase()).not.toContain('marker');
  const capability = await rote.stopRecording();
  const runTransfer = async () => rote.run(capability, (await rote.openTab(site.url)).tabId, { member: '10150' });

  expect((await runTransfer()).status).toBe('success');
  state.response = { ok: false, why: 'Limit reached' };
  expect((await runTransfer()).message).toMatch(/refused by the server.*Limit reached/);
  state.isMixedUp = true;
  expect((await runTransfer()).message).toMatch(/was not sent: its body field member held "10151"/);
  expect(received.map((request) => /\d{5}/.exec(request)?.[0])).toEqual(['10064', '10150', '10150']);
});
