import { expect, onTestFinished, test } from 'vitest';
import { launchExtension } from '../../support/extension.ts';
import { serveSite } from '../../support/site.ts';
import { clickButton, expectUi, getListItem, startRecording } from './page-objects.ts';

test('two recordings on pages with the same title get different names', { timeout: 90_000 }, async () => {
  const site = await serveSite(() => '<title>Stockroom</title><button>Count</button>');
  onTestFinished(site.close);
  const rote = await launchExtension();
  onTestFinished(rote.close);
  const page = await rote.openPage(site.url);
  const names = ['Stockroom', 'Stockroom (2)'];
  for (const name of names) {
    await startRecording(await rote.openPopup());
    await page.getByRole('button', { name: 'Count' }).click();
    const popup = await rote.openPopup();
    await clickButton(popup, 'Stop');
    await expectUi(getListItem(popup, name)).toBeVisible();
  }
  expect((await rote.readStore('capabilities')).map(({ name }) => name).sort()).toEqual(names);
});
