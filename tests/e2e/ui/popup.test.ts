import type { Page } from 'playwright-core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { parseCapability } from '../../../src/formats/parse.ts';
import { serveModel } from '../../support/model-server.ts';
import { type DemoFixture, launchDemoFixture } from './demo-fixture.ts';
import {
  captureDownload,
  chooseMenuItem,
  clickButton,
  expectUi,
  fillFields,
  getButton,
  getField,
  getListItem,
  getStatus,
  runFromList,
  waitForPopupClose,
  waitForReopenedPopup,
} from './page-objects.ts';

let fixture: DemoFixture;

beforeEach(async () => {
  fixture = await launchDemoFixture({ Balance: 'read-balance' });
});
afterEach(() => fixture.close());

const getCapabilityNames = (popup: Page) => popup.getByRole('listitem').getByRole('heading');

test("lists the current site's capabilities first, searches, renames, and deletes with undo", async () => {
  const [balance] = await fixture.readCapabilities();
  await fixture.rote.seedCapability({
    ...balance!,
    id: 'other',
    name: '<b>Payroll</b>',
    origins: ['https://pay.example'],
  });
  const popup = await fixture.rote.openPopup();
  await expectUi(getCapabilityNames(popup)).toHaveText(['Balance', '<b>Payroll</b>']);
  await getField(popup, 'Search').fill('PAY.exam');
  await expectUi(getCapabilityNames(popup)).toHaveText(['<b>Payroll</b>']);
  await getField(popup, 'Search').clear();

  await chooseMenuItem(getListItem(popup, 'Balance'), 'More', 'Rename');
  await getField(popup, 'Name').fill('Savings');
  await clickButton(popup, 'Save');
  await chooseMenuItem(getListItem(popup, 'Savings'), 'More', 'Delete');
  await expectUi(getCapabilityNames(popup)).toHaveText(['<b>Payroll</b>']);
  await clickButton(popup, 'Undo');
  await expectUi(getCapabilityNames(popup)).toHaveText(['Savings', '<b>Payroll</b>']);
});

test('paginates 1,000 capabilities, and searches all of them', async () => {
  const [balance] = await fixture.readCapabilities();
  const capabilities = Array.from({ length: 999 }, (_, n) => ({ ...balance, id: `task-${n}`, name: `Task ${n}` }));
  const popup = await fixture.rote.openPopup();
  await clickButton(popup, 'Import');
  const file = { name: 'all.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(capabilities)) };
  await getField(popup, 'Choose a file').setInputFiles(file);
  await clickButton(popup.getByRole('dialog'), 'Import');
  await expectUi(getCapabilityNames(popup)).toHaveCount(15);
  await clickButton(popup, 'Dismiss');
  await clickButton(popup, 'Show more (985 left)');
  await expectUi(getCapabilityNames(popup)).toHaveCount(45);
  await getField(popup, 'Search').fill('task 998');
  await expectUi(getCapabilityNames(popup)).toHaveText(['Task 998']);
});

test('disables Record with an explanation on a restricted page', async () => {
  await fixture.rote.openPage('chrome://version');
  const popup = await fixture.rote.openPopup();
  await expectUi(popup.getByText('does not let extensions work')).toBeVisible();
  await expectUi(getButton(popup, 'Record')).toBeDisabled();
});

test('Edit opens the side panel on that capability', async () => {
  const opened = fixture.rote.context.waitForEvent('page', (page) => page.url().includes('panel.html'));
  const popup = await fixture.rote.openPopup();
  await waitForPopupClose(popup, clickButton(getListItem(popup, 'Balance'), 'Edit'));
  await expectUi((await opened).getByRole('heading', { level: 1 })).toHaveText('Balance');
});

test('runs, renames, deletes and undoes by keyboard alone', async () => {
  let popup = await fixture.rote.openPopup();
  async function tabTo(name: string) {
    const focusedButton = getButton(popup, name).and(popup.locator(':focus'));
    await expectUi(getButton(popup, name)).toBeVisible();
    for (let presses = 0; presses < 25 && !(await focusedButton.count()); presses++) await popup.keyboard.press('Tab');
    await expectUi(focusedButton).toBeVisible();
    await popup.keyboard.press('Enter');
  }
  await tabTo('Run');
  await expectUi(getField(popup, 'Member number')).toBeFocused();
  await popup.keyboard.type('10077');
  await waitForPopupClose(popup, popup.keyboard.press('Enter'));
  popup = await waitForReopenedPopup(fixture.rote);
  await expectUi(getStatus(popup)).toContainText(`savingsBalance${fixture.getSavingsBalance('10077')}`);

  await tabTo('More');
  await tabTo('Rename');
  await expectUi(getField(popup, 'Name')).toBeFocused();
  await popup.keyboard.type('Savings');
  await popup.keyboard.press('Enter');
  await expectUi(getButton(getListItem(popup, 'Savings'), 'More')).toBeFocused();
  await popup.keyboard.press('Enter');
  await expectUi(getButton(popup, 'Batch from a spreadsheet')).toBeFocused();
  await popup.keyboard.press('ArrowUp');
  await popup.keyboard.press('Enter');
  await expectUi(getButton(popup, 'Undo')).toBeFocused();
  await popup.keyboard.press('Enter');
  await expectUi(getListItem(popup, 'Savings')).toBeVisible();
});

test("a menu's toggle event does not move the focus from an already focused item", async () => {
  const popup = await fixture.rote.openPopup();
  const focused = await getButton(popup, 'More').evaluate(async (moreButton: HTMLButtonElement) => {
    const menu = moreButton.popoverTargetElement!;
    const toggled = new Promise((resolve) => menu.addEventListener('toggle', resolve));
    moreButton.click();
    for (let ticks = 0; ticks < 100 && !menu.children.length; ticks++) await null;
    [...menu.querySelectorAll('button')].find(({ textContent }) => textContent === 'Rename')!.focus();
    await toggled;
    return document.activeElement!.textContent;
  });
  expect(focused).toBe('Rename');
  await popup.keyboard.press('Escape');
});

test('exports a Playwright test', async () => {
  const popup = await fixture.rote.openPopup();
  const { name, text } = await captureDownload(popup, () => clickButton(popup, 'Export to Playwright'));
  expect(name).toBe('balance.spec.ts');
  expect(text).toContain("from '@playwright/test'");
  expect(text).toContain('Member number');
});

test('shares JSON without recorded values, which imports as a copy and runs', async () => {
  const [original] = await fixture.readCapabilities();
  let popup = await fixture.rote.openPopup();
  await clickButton(popup, 'Share JSON');
  await expectUi(popup.getByRole('dialog')).toContainText(original!.inputs[0]!.default!);
  await popup.getByLabel('Include the recorded values').uncheck();
  const { name, text } = await captureDownload(popup, () => clickButton(popup, 'Download'));
  expect(parseCapability(text).inputs[0]).not.toHaveProperty('default');

  popup = await fixture.rote.openPopup();
  await clickButton(popup, 'Import');
  const dialog = popup.getByRole('dialog');
  await getField(dialog, 'Choose a file').setInputFiles({
    name,
    mimeType: 'application/json',
    buffer: Buffer.from(text),
  });
  await expectUi(dialog).toContainText(`Acts on${fixture.demo.url}`);
  await expectUi(dialog).toContainText('You already have “Balance”');
  await clickButton(dialog, 'Import');
  await runFromList(popup, 'Balance (copy)', { 'Member number': '10009' });
  popup = await waitForReopenedPopup(fixture.rote);
  await expectUi(getStatus(popup)).toContainText(`savingsBalance${fixture.getSavingsBalance('10009')}`);
  expect(await fixture.readCapabilities()).toContainEqual(original);
});

test('rejects a malformed, newer or unsafe file with the reason, and stores nothing', async () => {
  const before = await fixture.readCapabilities();
  const popup = await fixture.rote.openPopup();
  await clickButton(popup, 'Import');
  const dialog = popup.getByRole('dialog');
  const invalidFiles = {
    'line 1, column': '{"format": }',
    'Update Rote': JSON.stringify({ ...before[0], version: 3 }),
    'not an http or https address': JSON.stringify({ ...before[0], startUrl: 'javascript:alert(1)' }),
  };
  for (const [expectedError, text] of Object.entries(invalidFiles)) {
    await getField(dialog, 'Or paste the JSON').fill(text);
    await expectUi(dialog.getByRole('alert')).toContainText(expectedError);
    await expectUi(getButton(dialog, 'Import')).toBeDisabled();
  }
  const buffer = Buffer.from(JSON.stringify({ ...before[0], name: 'Café' }), 'latin1');
  await getField(dialog, 'Choose a file').setInputFiles({ name: 'old.json', mimeType: 'application/json', buffer });
  await expectUi(dialog.getByRole('alert')).toContainText('not UTF-8');
  expect(await fixture.readCapabilities()).toEqual(before);
});

test('the settings page tests and saves a model', async ({ onTestFinished }) => {
  const model = await serveModel(() => ({ status: 401 }));
  onTestFinished(model.close);
  const settings = await fixture.rote.openPage(`${fixture.rote.origin}/src/extension/ui/settings.html`);
  await fillFields(settings, { Address: model.baseURL, Key: 'made-up-key', 'Default model': 'small-one' });
  await clickButton(settings, 'Test');
  await expectUi(getStatus(settings)).toContainText('key');
  model.script = () => '{"candidate":1}';
  await clickButton(settings, 'Test');
  await expectUi(getStatus(settings).locator('.good')).toBeVisible();
  expect(model.requests.at(-1)).toMatchObject({ model: 'small-one', headers: { authorization: 'Bearer made-up-key' } });
  await clickButton(settings, 'Save');
  await expectUi(getStatus(settings)).toHaveText('Saved.');
  await settings.reload();
  await expectUi(getField(settings, 'Address')).toHaveValue(model.baseURL);
});
