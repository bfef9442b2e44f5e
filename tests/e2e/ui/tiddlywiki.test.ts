import { expect, onTestFinished, test } from 'vitest';
import { launchExtension } from '../../support/extension.ts';
import { startTiddlyWiki, writeNote } from '../../support/tiddlywiki.ts';
import {
  clickButton,
  expectUi,
  getStatus,
  startRecording,
  waitForPopupClose,
  waitForReopenedPopup,
} from './page-objects.ts';

test('a task recorded in the popup replays with new inputs after a browser restart', {
  timeout: 120_000,
}, async () => {
  const wiki = await startTiddlyWiki();
  onTestFinished(wiki.close);
  const rote = await launchExtension();
  onTestFinished(rote.close);

  const page = await rote.openPage(wiki.url);
  await startRecording(await rote.openPopup());
  await writeNote(page, { title: 'Minutes', text: 'Budget approved' });
  let popup = await rote.openPopup();
  await clickButton(popup, 'Stop');
  await expectUi(popup.getByRole('listitem')).toHaveCount(1);

  await rote.restart();
  await rote.openPage(wiki.url);
  popup = await rote.openPopup();
  const savedItem = popup.getByRole('listitem');
  await clickButton(savedItem, 'Run');
  const [title, text] = [savedItem.getByRole('textbox').nth(0), savedItem.getByRole('textbox').nth(1)];
  await expectUi(title).toHaveValue('Minutes');
  await expectUi(text).toHaveValue('Budget approved');
  await title.fill('Agenda for May');
  await text.fill('Roof repairs, then lunch');
  await waitForPopupClose(popup, clickButton(savedItem, 'Run'));

  await expectUi(getStatus(await waitForReopenedPopup(rote))).toContainText('Success');
  await expect
    .poll(wiki.readNotes, { timeout: 30_000 })
    .toEqual({ Minutes: 'Budget approved', 'Agenda for May': 'Roof repairs, then lunch' });
  expect(await rote.readStore('runs')).toMatchObject([{ modelCalls: 0 }]);
});
