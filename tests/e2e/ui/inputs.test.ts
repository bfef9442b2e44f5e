import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchExtension } from '../../support/extension.ts';
import { serveSite } from '../../support/site.ts';
import {
  clickButton,
  expectUi,
  fillFields,
  getField,
  getStatus,
  getSteps,
  runFromEditor,
  startRecording,
} from './page-objects.ts';

const CLAIM_PAGE = `<title>Claim</title><form onsubmit="event.preventDefault(); send(this)">
  <p><label>Password <input name="password" type="password"></label>
  <p><label>Reason <textarea name="reason"></textarea></label>
  <p><label>Receipt <input name="receipt" type="file"></label>
  <p><label>Code <input name="code" autocomplete="one-time-code"></label>
  <p><button>Send</button></form>
  <script>
    async function send({ password, reason, receipt, code }) {
      log([password.value, reason.value, await receipt.files[0].text(), code.value].join('|'));
      document.body.innerHTML = '<p role="status">Claim sent</p>';
    }
  </script>`;

test('the run form accepts a secret, multiline text and a file, and prompts mid-run for a one-time code', {
  timeout: 120_000,
}, async () => {
  const site = await serveSite(() => CLAIM_PAGE);
  onTestFinished(site.close);
  const rote = await launchExtension();
  onTestFinished(rote.close);
  const page = await rote.openPage(site.url);
  const panel = await rote.openPanel();
  const receiptPath = join(rote.profile, 'taxi.txt');
  await writeFile(receiptPath, 'taxi');
  await startRecording(panel);
  await fillFields(page, { Password: 'MARKER-one', Reason: 'Late\nflight' });
  await getField(page, 'Receipt').setInputFiles(receiptPath);
  await getField(page, 'Code').fill('111111');
  await clickButton(page, 'Send');
  await expectUi(getSteps(panel).last()).toContainText('Send');
  await expectUi(getStatus(page)).toBeVisible();
  await clickButton(panel, 'Stop');

  await page.reload();
  await clickButton(panel, 'Run');
  const form = panel.getByRole('dialog');
  await clickButton(form, 'Run');
  await expectUi(getField(form, 'Password')).toBeFocused();
  await expectUi(form.getByRole('alert')).toHaveText('Fill this in.');
  await getField(form, 'Password').fill('MARKER-two');
  await clickButton(form, 'Run');
  await expectUi(panel.getByRole('alert')).toContainText('One-time code needed');
  await getField(panel, 'code').fill('222222');
  await clickButton(panel, 'Resume');
  await expectUi(getStatus(panel)).toContainText('Success');

  await page.reload();
  await runFromEditor(panel, { Password: 'MARKER-three', Code: '333333' }, (options) =>
    getField(options, 'Receipt').setInputFiles({
      name: 'hotel.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('hôtel'),
    }),
  );
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(site.log.slice(1)).toEqual(['MARKER-two|Late\nflight|taxi|222222', 'MARKER-three|Late\nflight|hôtel|333333']);
  expect(JSON.stringify([await rote.readStore('capabilities'), await rote.readStore('runs')])).not.toContain('MARKER');
});
