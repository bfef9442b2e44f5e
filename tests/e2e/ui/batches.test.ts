import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as XLSX from '@e965/xlsx';
import Papa from 'papaparse';
import { expect, onTestFinished, test } from 'vitest';
import { DJANGO_ADMIN, hasDjango, startDjango } from '../../support/django.ts';
import { launchExtension } from '../../support/extension.ts';
import { launchEditorFixture } from './editor-fixture.ts';
import {
  captureDownload,
  clickButton,
  dragFile,
  expectUi,
  getButton,
  getField,
  getListItem,
  getStatus,
  openTab,
  startRecording,
  uploadCsv,
} from './page-objects.ts';

const createRange = (length: number) => Array.from({ length }, (_, index) => index + 1);
const LONG_TIMEOUT = { timeout: 300_000 };

test('an invalid cell or an unmapped column blocks the batch before any row runs', async () => {
  const { panel, rote } = await launchEditorFixture();
  await uploadCsv(panel, 'june.csv', ['Member number;Sum;Memo', '10001;5;a', '10002;five;b']);
  await expectUi(panel.getByRole('alert')).toContainText('"amount" has no column');
  await getField(panel, 'Column for amount').selectOption('Sum');
  await expectUi(panel.getByRole('alert')).toContainText('Row 3, "Sum": "five" is not a number');
  await expectUi(getButton(panel, 'Run 2 rows')).toBeDisabled();
  expect(await rote.readStore('runs')).toEqual([]);
});

test('pasted cells run row by row, each waiting for its approval', async () => {
  const { panel, demo } = await launchEditorFixture(({ steps }) => Object.assign(steps.at(-2)!, { approval: true }));
  await openTab(panel, 'Batch');
  await getField(panel, 'Or paste cells, with their headings').evaluate((textBox) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'Member number\tAmount\n10001\t1\n10002\t2\n');
    textBox.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await getField(panel, 'Memo').fill('For everyone');
  await clickButton(panel, 'Run 2 rows');
  for (const [transferCount, row] of ['Row 2', 'Row 3'].entries()) {
    await expectUi(getListItem(panel, row)).toContainText('Needs you');
    expect(demo.state.transfers).toHaveLength(transferCount);
    await clickButton(panel, 'Approve');
  }
  await expectUi(getStatus(panel)).toContainText('2 done.');
  expect(demo.state.transfers).toMatchObject([
    { member: '10001', memo: 'For everyone' },
    { member: '10002', memo: 'For everyone' },
  ]);
});

test('a dropped Excel workbook runs the sheet whose columns match the inputs', async () => {
  const { panel, demo, rote } = await launchEditorFixture();
  const workbook = XLSX.utils.book_new(XLSX.utils.aoa_to_sheet([['Notes'], ['Paid monthly']]), 'Cover');
  const rows = [['June'], [], ['Member number', 'From account', 'Amount', 'Memo'], [10001, 'savings', 12.5, 'Café']];
  XLSX.utils.book_append_sheet(workbook, XLSX.utils.aoa_to_sheet(rows), 'Payments');
  const file = path.join(rote.profile, 'june.xlsx');
  await writeFile(file, XLSX.write(workbook, { type: 'buffer' }));
  await openTab(panel, 'Batch');
  await dragFile(panel.getByText('Drop a CSV'), file);
  await expectUi(getField(panel, 'Sheet')).toBeVisible();
  await clickButton(panel, 'Run 1 row');
  await expectUi(getStatus(panel)).toContainText('1 done.');
  expect(demo.state.transfers).toMatchObject([{ member: '10001', cents: 1250, memo: 'Café' }]);
});

test('after a restart, a batch prompts again for its shared secret', async () => {
  let { panel, demo, rote } = await launchEditorFixture(({ inputs }) => {
    inputs[3] = { name: 'memo', type: 'secret', secret: true, label: 'Memo' };
  });
  await uploadCsv(panel, 'two.csv', ['Member number,Amount', '10001,1', '10002,2']);
  await getField(panel, 'Memo').fill('MARKER-first');
  const killed = new Promise((resolve) => {
    demo.state.onTransfer = () => demo.state.transfers.length === 1 && rote.restart({ kill: true }).then(resolve);
  });
  await clickButton(panel, 'Run 2 rows');
  await killed;

  await rote.openPage(demo.url);
  panel = await rote.openPanel();
  await panel.getByRole('button', { name: /Batch: Transfer/ }).click();
  await expectUi(getField(panel, 'memo')).toBeVisible();
  await clickButton(panel, 'Resume in this tab');
  await expectUi(panel.getByRole('alert')).toContainText('memo');
  await getField(panel, 'memo').fill('MARKER-again');
  await clickButton(panel, 'Resume in this tab');
  await expectUi(getStatus(panel)).toContainText('1 done, 1 to review');
  expect(demo.state.transfers).toMatchObject([{ memo: 'MARKER-first' }, { memo: 'MARKER-again' }]);
});

test('40 transfers with the browser killed halfway: no duplicates, each done or in review', LONG_TIMEOUT, async () => {
  // Page loads dominate the time per row, so each row starts at the form.
  let { demo, rote, panel } = await launchEditorFixture((transfer) => {
    transfer.startUrl = [`${transfer.startUrl}/`, { input: 'memberNumber' }, '/transfer'];
    transfer.steps.splice(0, 3);
  });
  // Worst case: the server has committed the transfer, and the browser has not received the response.
  const killed = new Promise((resolve) => {
    demo.state.onTransfer = () => demo.state.transfers.length === 20 && rote.restart({ kill: true }).then(resolve);
  });
  const rows = createRange(40).map((n) => `${10000 + n},Checking,${n}.25,Payment ${n}`);
  await uploadCsv(panel, 'payments.csv', ['Member number,From account,Amount,Memo', ...rows]);
  await clickButton(panel, 'Run 40 rows');
  await expectUi(panel.getByText(/about .* to go/)).toBeVisible();
  await killed;

  await rote.openPage(demo.url);
  panel = await rote.openPanel();
  await panel.getByRole('button', { name: /Batch: Transfer/ }).click();
  await expectUi(getListItem(panel, 'Row 21')).toContainText('To review');
  await clickButton(panel, 'Resume in this tab');
  await expectUi(getStatus(panel)).toContainText('39 done, 1 to review', LONG_TIMEOUT);

  expect(demo.state.transfers).toMatchObject(
    createRange(40).map((n) => ({ member: `${10000 + n}`, cents: n * 100 + 25, memo: `Payment ${n}` })),
  );
  const report = await captureDownload(panel, () => clickButton(panel, 'Download the report'));
  expect(Papa.parse(report.text, { header: true, skipEmptyLines: true }).data).toMatchObject(
    createRange(40).map((n) =>
      n === 20 ? { status: 'review' } : { status: 'success', reference: demo.state.transfers[n - 1].reference },
    ),
  );
  await clickButton(getListItem(panel, 'Row 21'), 'It is done');
  await expectUi(getStatus(panel)).toContainText('40 done');
});

test("Five rows run from the side panel are saved in Django's database", LONG_TIMEOUT, async ({ skip }) => {
  skip(!hasDjango() && !process.env.CI, 'Django is not installed. On Debian: apt-get install python3-django');
  const django = await startDjango();
  onTestFinished(django.close);
  const rote = await launchExtension();
  onTestFinished(rote.close);
  const page = await rote.openPage(django.url);
  await page.getByLabel('Username').fill(DJANGO_ADMIN.username);
  await page.getByLabel('Password').fill(DJANGO_ADMIN.password);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('link', { name: 'Users' }).click();
  await page.waitForURL(/auth\/user/);

  const panel = await rote.openPanel();
  await startRecording(panel);
  await page.locator('#searchbar').click();
  await page.keyboard.type('user040');
  await page.keyboard.press('Enter');
  await page.waitForURL(/\?q=/);
  await page.getByRole('link', { name: 'user040' }).click();
  await page.getByLabel('First name').click();
  await page.keyboard.type('Margaret');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await page.getByText('was changed successfully').waitFor();
  await clickButton(panel, 'Stop');
  await clickButton(panel, 'Add this check');

  const [searchInput] = (await rote.readStore('capabilities'))[0].inputs;
  const users = createRange(5).map((n) => [`user${String(n).padStart(3, '0')}`, `Zoë O'Name ${n}`]);
  await uploadCsv(panel, 'names.csv', ['Login,First name', ...users.map((user) => user.join())]);
  await getField(panel, `Column for ${searchInput.name}`).selectOption('Login');
  await clickButton(panel, 'Run 5 rows');
  await expectUi(getStatus(panel)).toContainText('Finished', LONG_TIMEOUT);
  await expectUi(getStatus(panel)).toContainText('5 done.');
  expect(await django.query("select username, first_name from auth_user where first_name != '' order by 1")).toEqual([
    ...users,
    ['user040', 'Margaret'],
  ]);
  expect(await django.query('select count(*) from django_admin_log')).toEqual([[6]]);
});
