import { expect, test } from 'vitest';
import { createCliFixture } from '../../support/cli-fixture.ts';
import { waitUntil } from '../../support/extension.ts';
import { useExtension } from '../worker/support.ts';

const rote = useExtension();

async function setUp() {
  const cli = await createCliFixture();
  rote.afterTest(cli.close);
  const site = await rote.serve(
    () =>
      `<title>Guests</title><label>Guest <input id="guest"></label><button onclick="log(guest.value)">Check in</button>`,
  );
  async function performActions(page) {
    await page.getByLabel('Guest').pressSequentially('Noor');
    await page.getByRole('button', { name: 'Check in' }).click();
    await waitUntil(() => site.log.length);
  }
  return { cli, site, performActions };
}

test('a capability recorded in the extension runs in the CLI', async () => {
  const { cli, site, performActions } = await setUp();
  await rote.record(site.url, performActions);
  const page = await rote.extension.openPage(`${rote.extension.origin}/src/extension/ui/popup.html`);
  await page.getByRole('listitem', { name: 'Guests' }).getByRole('button', { name: 'Share JSON' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download' }).click();
  await (await download).saveAs(cli.resolvePath('shared.json'));
  expect(await cli.run(['run', 'shared.json', '--input', 'guest=Ivo', '--strict'])).toMatchObject({ code: 0 });
  expect(site.log).toEqual(['Noor', 'Ivo']);
});

test('a capability recorded in the CLI runs in the extension, in another profile', async () => {
  const { cli, site, performActions } = await setUp();
  await cli.record([site.url, '-o', 'arrival.json'], performActions);
  const { id } = JSON.parse(await cli.read('arrival.json'));
  const page = await rote.extension.openPage(`${rote.extension.origin}/src/extension/ui/popup.html`);
  await page.getByRole('button', { name: 'Import' }).first().click();
  await page.locator('input[type=file]').setInputFiles(cli.resolvePath('arrival.json'));
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click();
  const { tabId } = await rote.openTab(site.url);
  const run = await rote.run(await waitUntil(() => rote.getCapability(id)), tabId, { guest: 'Ivo' }, { strict: true });
  expect(run.status, run.message).toBe('success');
  expect(site.log).toEqual(['Noor', 'Ivo']);
});
