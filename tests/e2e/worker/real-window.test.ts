/** Headless mode has no debugger infobar, and both it and Playwright make every tab behave as visible. */
import { expect, test } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import { waitUntil } from '../../support/extension.ts';
import { INPUTS, SINGLE_PAYMENT, servePayments } from './payments.ts';
import { hasVirtualDisplay, launchHeadedBrowser } from './real-window.ts';
import { useExtension } from './support.ts';

const rote = useExtension();
const INFOBAR_HEIGHT_PX = 40;
const headedTest = test.skipIf(!hasVirtualDisplay && !process.env.CI);

/** Launches a headed browser, opens `tab`, and stores `capability` if it is given. */
async function openWindow(tab: { url: string; active: boolean }, capability?: Capability) {
  const window = await launchHeadedBrowser();
  if (capability) {
    await window.readStore('capabilities', capability);
    await window.readStore(
      'entries',
      (await rote.extension.readStore('entries')).find(({ id }) => id === capability.id),
    );
  }
  const tabId: number = await window.evaluate(async (properties) => (await chrome.tabs.create(properties)).id, tab);
  const getTab = () => window.evaluate((id) => chrome.tabs.get(id), tabId);
  await waitUntil(async () => (await getTab()).status === 'complete');
  const { height } = await getTab();

  /** The infobar is just above the viewport. The x position of Cancel depends on the font, so this scans for it. */
  async function clickInfobarCancel() {
    const isAttached = () =>
      window.evaluate(
        async (id) => (await chrome.debugger.getTargets()).find((target) => target.tabId === id)?.attached,
        tabId,
      );
    // Until the infobar has finished animating in, the address bar is at that position.
    await waitUntil(async () => (await getTab()).height < height - INFOBAR_HEIGHT_PX);
    let x = 0;
    await waitUntil(async () => {
      const bottom = await window.evaluate(async () => (await chrome.windows.getCurrent()).height);
      x = (x + 40) % 880;
      window.xdotool('mousemove', 200 + x, bottom - (await getTab()).height - 28, 'click', 1);
      return !(await isAttached());
    }, 'Cancel to be pressed');
  }
  return { ...window, tabId, getTab, clickInfobarCancel };
}

headedTest('a run succeeds in a tab that has never been visible', async () => {
  const site = await rote.serve((view) => ({
    '/': `<script>log(document.visibilityState)</script><label>Name <input></label>
      <button onclick="log('saved ' + document.querySelector('input').value)">Save</button><a href="/next">Next</a>`,
    '/next': `<iframe title="Confirm" src="${view.crossSiteOrigin}/inner"></iframe>`,
    '/inner': `<button onclick="requestAnimationFrame(() => log('confirmed'))">Confirm</button>`,
  }));
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('Name').fill('Grace');
    await page.getByRole('button').click();
    await page.getByRole('link').click();
    await page.frameLocator('iframe').getByRole('button').click();
    await waitUntil(() => site.log.includes('confirmed'));
  });
  site.log.length = 0;

  const { sendCommand, waitForRun, tabId, getTab } = await openWindow({ url: site.url, active: false }, capability);
  await sendCommand({ type: 'run', capabilityId: capability.id, tabId, inputs: { name: 'Ada' } });
  expect([(await waitForRun()).status, (await getTab()).active]).toEqual(['success', false]);
  expect(site.log).toEqual(['hidden', 'saved Ada', 'confirmed']);
});

headedTest('Cancel in the debugger infobar pauses a run, which then finishes in a background tab', async () => {
  const bank = await servePayments(rote);
  const capability = await bank.record();
  const window = await openWindow({ url: bank.url, active: true }, capability);
  const { sendCommand, waitForRun, tabId, getTab } = window;
  const settings = { slowMs: 60_000 };
  const { runId } = await sendCommand({ type: 'run', capabilityId: capability.id, tabId, inputs: INPUTS, settings });
  await waitUntil(async () => (await window.readStore('runs'))[0].checkpoint);
  await window.clickInfobarCancel();
  expect([(await waitForRun()).need, bank.paid]).toEqual(['interrupted', []]);
  await window.evaluate(() => chrome.tabs.create({ url: 'about:blank' }));
  await sendCommand({ type: 'resume', runId, settings: { slowMs: 0 } });
  expect([(await waitForRun()).status, (await getTab()).active, bank.paid]).toEqual(['success', false, SINGLE_PAYMENT]);
});

headedTest('a recording continues after Cancel in the infobar, and after its tab was in the background', async () => {
  const site = await rote.serve(
    () => `<button style="position: fixed; inset: 50% 0 0" onclick="log('sent')">Send</button>`,
  );
  const { sendCommand, evaluate, readStore, tabId, clickInfobarCancel, xdotool } = await openWindow({
    url: site.url,
    active: true,
  });
  await sendCommand({ type: 'record', tabId });
  await clickInfobarCancel();
  await evaluate(() => chrome.tabs.create({ url: 'about:blank' }));
  await evaluate((id) => chrome.tabs.update(id, { active: true }), tabId);
  await waitUntil(async () => {
    if (site.log.length) return true;
    xdotool('mousemove', 25, 600, 'click', 1, 'sleep', 0.5);
  });
  await sendCommand({ type: 'stop-recording' });
  const [{ steps, notes }] = await readStore('capabilities');
  expect(steps.at(-1).actions).toMatchObject([{ type: 'click', target: { fingerprint: { name: 'Send' } } }]);
  expect(notes.join()).toContain('dismissed');
});
