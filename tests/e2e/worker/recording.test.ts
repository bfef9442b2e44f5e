import { expect, test } from 'vitest';
import { matchError } from '../../support/errors.ts';
import { waitUntil } from '../../support/extension.ts';
import { clickAtElement, clickOverlayButton, readOverlay, waitForOverlayText } from '../../support/overlay.ts';
import { servePayments } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();
const getRegisteredScripts = async () =>
  (await rote.extension.getExtensionPage()).evaluate(() => chrome.scripting.getRegisteredContentScripts());

test('the badge and the overlay show a recording, and Stop in the overlay saves it and cleans up', async () => {
  const bank = await servePayments(rote);
  const { page, tabId } = await rote.openTab(bank.url);
  await rote.send({ type: 'record', tabId });
  const [{ id }] = await rote.extension.readStore('recordings');
  expect(await rote.getBadgeText()).toBe('REC');
  await bank.submitPayee(page);
  await waitForOverlayText(page, 'Recording · 2 steps');
  await bank.submitDetails(page);
  await clickOverlayButton(page, 'Stop');

  const capability = await waitUntil(() => rote.getCapability(id));
  expect(capability.name).toBe('Payments');
  expect(capability.steps).toHaveLength(5);
  await expect.poll(() => rote.extension.readStore('observations')).toEqual([]);
  expect(await page.locator('rote-overlay').count()).toBe(0);
  expect([await rote.getBadgeText(), await rote.isDebuggerAttached(tabId), await getRegisteredScripts()]).toEqual([
    '',
    false,
    [],
  ]);
});

test('another tab is not recorded, and shows no overlay', async () => {
  const bank = await servePayments(rote);
  const { page, tabId } = await rote.openTab(bank.url);
  await rote.send({ type: 'record', tabId });
  const otherTab = await rote.openTab(bank.url);
  await otherTab.page.getByLabel('Payee').fill('Private matter');
  await otherTab.page.getByRole('button').click();
  await page.bringToFront();
  await bank.submitPayee(page);
  await waitForOverlayText(page, '2 steps');
  expect(await otherTab.page.locator('rote-overlay').count()).toBe(0);
  expect(await rote.dumpDatabase()).not.toContain('Private');
});

test('the overlay works over a modal dialog, and its events do not reach the page', async () => {
  const site = await rote.serve(
    () => `<button onclick="box.showModal()">Open</button><dialog id="box"><input aria-label="Note"></dialog>
      <script>for (const type of ['pointerdown', 'click']) document.addEventListener(type, () => log(type))</script>`,
  );
  const { page, tabId } = await rote.openTab(site.url);
  await rote.send({ type: 'record', tabId });
  await page.getByRole('button').click();
  await clickOverlayButton(page, 'Stop');
  await expect.poll(() => rote.extension.readStore('recordings')).toEqual([]);
  expect(site.log).toEqual(['pointerdown', 'click']);
});

test('Check and Read in the overlay add steps, also in a cross-site frame, without clicking the element', async () => {
  const site = await rote.serve((state) => ({
    '/': `<h1 onclick="log('pressed')">Account summary</h1><iframe title="Balances" src="${state.crossSiteOrigin}/inner"></iframe>`,
    '/inner': `<dl><dt>Balance</dt><dd onclick="log('pressed')">${state.changed ? '$7.25' : '$1,200.50'}</dd></dl>`,
  }));
  const capability = await rote.record(site.url, async (page) => {
    await clickOverlayButton(page, 'Check');
    await waitForOverlayText(page, 'Point at what to check');
    await clickAtElement(page.getByRole('heading'));
    await clickOverlayButton(page, 'Read');
    await waitForOverlayText(page, 'Point at what to read');
    await clickAtElement(page.frameLocator('iframe').locator('dd'));
    await waitForOverlayText(page, '2 steps');
  });
  expect(capability.steps.map((step) => step.actions[0]?.type)).toEqual(['check', 'read']);
  site.state.changed = true;
  const run = await rote.run(capability, (await rote.openTab(site.url)).tabId);
  expect([run.status, run.outputs, site.log]).toEqual(['success', { balance: 7.25 }, []]);
});

test('the picker returns a target inside nested frames and a shadow root, and highlight locates it', async () => {
  const site = await rote.serve((state) => ({
    '/': `<iframe title="Advert" srcdoc="<button>Save</button>"></iframe><div></div><script>
      document.querySelector('div').attachShadow({ mode: 'open' }).innerHTML =
        '<iframe title="Outer" width="500" height="300" src="${state.crossSiteOrigin}/outer"></iframe>'</script>`,
    '/outer': '<iframe title="Inner" src="/inner"></iframe>',
    '/inner': `<button onclick="log('pressed')"><b>Save</b></button>`,
  }));
  const { page, tabId } = await rote.openTab(site.url);
  const inner = page.frameLocator('[title=Outer]').frameLocator('iframe');
  const pickResult = rote.send({ type: 'point', tabId, purpose: 'act', prompt: 'Point at Save' });
  await inner.locator('rote-overlay').waitFor({ state: 'attached' });
  await clickAtElement(inner.locator('b'));
  const { target } = (await pickResult)!;
  expect(target.frames?.map((frame) => frame.fingerprint?.name)).toEqual(['Outer', 'Inner']);
  expect(target.fingerprint).toMatchObject({ tag: 'button', name: 'Save' });
  expect([site.log, await page.locator('rote-overlay').count()]).toEqual([[], 0]);

  expect(await rote.send({ type: 'highlight', tabId, target })).toEqual({ status: 'found' });
  await inner.locator('button').evaluate((button) => button.remove());
  expect(await rote.send({ type: 'highlight', tabId, target })).toEqual({ status: 'missing' });

  const cancelled = rote.send({ type: 'point', tabId, purpose: 'read', prompt: 'Point again' });
  await clickOverlayButton(page, 'Cancel');
  expect(await cancelled).toBeNull();
  expect((await readOverlay(page)).text).toBe('');
});

test('more steps are recorded into the middle of a capability', async () => {
  const bank = await servePayments(rote);
  const capability = await rote.record(bank.url, async (page) => {
    await bank.submitPayee(page);
    await page.getByRole('button', { name: 'Pay' }).click();
    await page.getByRole('status').waitFor();
  });
  const { page, tabId } = await rote.openTab(`${bank.url}details?payee=Grace`);
  await rote.send({ type: 'record', tabId, into: { capabilityId: capability.id, afterNodeId: 's2' } });
  await page.getByLabel('Amount').fill('40');
  expect((await rote.stopRecording()).id).toBe(capability.id);
  expect((await rote.run(capability, tabId, { amount: '41' })).status).toBe('success');
  expect(bank.paid.at(-1)).toBe('Grace 41 ');
});

test('recording on a chrome:// page is rejected, but a run can start from one', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const { tabId } = await rote.openTab('chrome://version');
  await expect(rote.send({ type: 'record', tabId })).rejects.toThrow(matchError('PAGE_UNAVAILABLE'));
  expect((await rote.run(capability, tabId)).status).toBe('success');
  expect(bank.paid).toEqual(['Grace 250 Rent']);
});
