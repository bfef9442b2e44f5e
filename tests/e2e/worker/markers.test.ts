import { expect, test } from 'vitest';
import { serialize } from '../../../src/capability/serialize.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { withoutValues } from '../../../src/formats/share.ts';
import { waitUntil } from '../../support/extension.ts';
import { clickAtElement, waitForOverlayText } from '../../support/overlay.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

const dumpStorage = async () => (await rote.dumpDatabase()) + JSON.stringify(await rote.readSessionStorage());

test('a recording stores no generated key, no credential from a plain field and no stock password', async () => {
  const key = 'Zp4WmTn8BvCx1LsKdJf7HgQaYeUr';
  const site = await rote.serve(() => ({
    '/': `<form action="/created" method="post"><label>Address <input></label>
      <label>Facal-faire <input type="password"></label><button>Next</button></form>`,
    '/created': `<table><tr><th>Ainm<th>Facal-faire<th>Eochair<th>
      <tr><td>ci<td>welcome<td>${key}<td><button>Finish</button></table><p>Facal markerhorse</p>`,
  }));
  let stored = '';
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('Address').pressSequentially('ftp://app:markerhorse@db.example');
    await page.getByLabel('Facal-faire').fill('welcome');
    await page.getByRole('button', { name: 'Next' }).click();
    await expect.poll(rote.dumpDatabase).toContain('Eochair');
    await page.getByRole('button', { name: 'Finish' }).click();
    await waitForOverlayText(page, '4 steps');
    stored = await dumpStorage();
  });
  stored += (await dumpStorage()) + serialize(capability) + toPlaywright(capability);
  expect(stored.match(/.{0,80}(app:m|marker|welcome|Zp\d?WmT).{0,40}/gi)).toBeNull();
});

test("a target that the user points at during a run holds none of the run's secrets or values", async () => {
  await rote.setSettings({ timeout: 1500 });
  const site = await rote.serve(
    ({ changed }) => `<label>Memo <input oninput="note.textContent = 'Note ' + value"></label>
      <label>PIN <input type="password" oninput="echo.textContent = 'Signed ' + value"></label>
      <p id="note"></p><p id="echo"></p>
      <button onclick="log('clicked')">${changed ? 'Past activity' : 'Show history'}</button> <button>Help</button>`,
  );
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('Memo').fill('Grace');
    await page.getByLabel('PIN').fill('marker-recorded');
    await page.getByRole('button').first().click();
  });
  site.state.changed = true;
  const { page, tabId } = await rote.openTab(site.url);
  const run = await rote.run(capability, tabId, { memo: 'plain-run-value', pin: 'marker-replayed' });
  expect(run.need).toBe('target');

  const editorPick = rote.send({ type: 'point', tabId, purpose: 'read', prompt: 'Point at a text' });
  await waitForOverlayText(page, 'Point at a text');
  await clickAtElement(page.locator('#echo'));
  expect(JSON.stringify(await editorPick)).toContain('Signed •••');
  expect(JSON.stringify(await editorPick)).not.toContain('marker');

  await rote.send({ type: 'point-and-resume', runId: run.id });
  await waitForOverlayText(page, 'Point at "Show history"');
  await clickAtElement(page.getByRole('button').first());
  await waitUntil(async () => (await rote.getRun(run.id)).status === 'success');
  const healed = await rote.getCapability(capability.id);
  const revisions = JSON.stringify(await rote.extension.readStore('revisions'));
  const files = serialize(healed) + serialize(withoutValues(healed)) + toPlaywright(healed);
  expect(revisions).toContain('Past activity');
  expect(revisions + files).not.toContain('plain-run-value');
  expect((await dumpStorage()) + files).not.toContain('marker');
});
