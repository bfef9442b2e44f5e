import type { Page } from 'playwright-core';
import { loadSample } from '../../../demo/samples.js';
import { type DemoFixture, findMember } from './demo-fixture.ts';
import {
  changeField,
  chooseMenuItem,
  clickButton,
  expectUi,
  fillFields,
  getButton,
  getField,
  getListItem,
  getStatus,
  getSteps,
  openTab,
  runFromEditor,
  startRecording,
  toggleRow,
  uploadCsv,
  waitForPopupClose,
  waitForReopenedPopup,
} from './page-objects.ts';

export type ScreenVisitor = (name: string, screen: Page) => Promise<unknown>;

const CSV_ROWS = [
  'Member number,From account,Amount,Memo',
  '10004,Checking,120.00,Holiday fund',
  '10017,Checking,45.50,Round-up',
  '99999,Savings,80.00,Closed account',
  '10023,Savings,300.00,Rent',
  '10031,Checking,25.00,Pocket money',
];

async function visitPopupScreens({ rote, page, demo }: DemoFixture, name: string, visit: ScreenVisitor) {
  let popup = await rote.openPopup();
  await expectUi(popup.getByText('Do it once')).toBeVisible();
  await visit('popup-empty', popup);
  await startRecording(popup);
  await findMember(page, '10003');
  popup = await rote.openPopup();
  await expectUi(getSteps(popup)).toHaveCount(2);
  await visit('popup-recording', popup);
  await clickButton(popup, 'Stop');
  await changeField(popup, 'Call it', 'Find a member');
  await expectUi(getListItem(popup, 'Find a member')).toBeVisible();
  await visit('popup-saved', popup);
  await clickButton(popup, 'Dismiss');

  await clickButton(popup, 'Import');
  await expectUi(popup.getByRole('dialog')).toBeVisible();
  await visit('popup-import', popup);
  const samples = [loadSample('read-balance', demo.url), { ...loadSample('transfer', demo.url), name }];
  await getField(popup, 'Or paste the JSON').fill(JSON.stringify(samples));
  await expectUi(popup.getByText('Acts on')).toHaveCount(2);
  await visit('popup-import-summary', popup);
  await clickButton(popup.getByRole('dialog'), 'Import');
  await clickButton(popup, 'Dismiss');

  const balanceItem = getListItem(popup, samples[0].name);
  await clickButton(balanceItem, 'Run');
  await fillFields(balanceItem, { 'Member number': '10042' });
  await visit('popup-form', popup);
  await waitForPopupClose(popup, clickButton(balanceItem, 'Run'));
  popup = await waitForReopenedPopup(rote);
  await expectUi(getStatus(popup)).toContainText('Success');
  await visit('popup-result', popup);
  await clickButton(getListItem(popup, name), 'More');
  await visit('popup-menu', popup);
  await clickButton(getListItem(popup, name), 'Rename');
  await clickButton(popup, 'Cancel');
  await clickButton(getListItem(popup, name), 'Share JSON');
  await expectUi(getButton(popup, 'Download')).toBeVisible();
  await visit('popup-share', popup);
  await popup.close();
}

async function visitEditorScreens(panel: Page, { demo }: DemoFixture, visit: ScreenVisitor) {
  await runFromEditor(panel, { 'Member number': '10042', Amount: '250.00', Memo: 'Roof repairs' });
  await expectUi(getStatus(panel)).toContainText('Success');
  await visit('panel-result', panel);
  await clickButton(getStatus(panel), 'Dismiss');
  await visit('panel-steps', panel);
  await toggleRow(getSteps(panel).first());
  await visit('panel-step', panel);
  await toggleRow(getSteps(panel).first());
  await chooseMenuItem(panel, 'More', 'Details');
  await visit('panel-details', panel);
  await clickButton(panel, 'Cancel');

  await openTab(panel, 'Inputs');
  await toggleRow(getListItem(panel, 'memberNumber'));
  await visit('panel-inputs', panel);
  await openTab(panel, 'Checks');
  await visit('panel-checks', panel);
  await clickButton(panel, 'Add an outcome');
  await expectUi(getField(panel, 'Code')).toBeVisible();
  await visit('panel-outcome', panel);
  await clickButton(panel, 'Cancel');

  await runFromEditor(panel, {}, async (form) => {
    await getField(form, 'Pace').selectOption('Step by step');
    await visit('panel-run-form', panel);
  });
  await expectUi(getButton(panel, 'Next step')).toBeVisible();
  await visit('panel-takeover', panel);
  demo.state.redesign = true;
  await clickButton(panel, 'Finish');
  await expectUi(getStatus(panel)).toContainText('healed');
  await clickButton(getStatus(panel), 'Details');
  await expectUi(getSteps(panel).first()).toBeVisible();
  await visit('panel-evidence', panel);
  await clickButton(panel, 'Back');
  await panel.getByRole('button', { name: /^Healed/ }).click();
  await visit('panel-history', panel);
}

async function visitBatchScreens(panel: Page, visit: ScreenVisitor) {
  await openTab(panel, 'Batch');
  await visit('panel-batch', panel);
  await uploadCsv(panel, 'transfers.csv', CSV_ROWS);
  await expectUi(getButton(panel, 'Run 5 rows')).toBeEnabled();
  await visit('panel-batch-preview', panel);
  await clickButton(panel, 'Run 5 rows');
  await expectUi(getStatus(panel)).toContainText('Finished', { timeout: 120_000 });
  await expectUi(getListItem(panel, 'Row 6')).toContainText('Done');
  await visit('panel-batch-done', panel);
}

/** Drives the UI from an empty profile and calls `visit` on every screen. `name` names the transfer sample. */
export async function visitAllScreens(fixture: DemoFixture, name: string, visit: ScreenVisitor) {
  const { rote } = fixture;
  await visitPopupScreens(fixture, name, visit);
  const panel = await rote.openPanel();
  await expectUi(getListItem(panel, name)).toBeVisible();
  await visit('panel-home', panel);
  await clickButton(getListItem(panel, name), 'Edit');
  await visitEditorScreens(panel, fixture, visit);
  await visitBatchScreens(panel, visit);
  const settings = await rote.openPage(`${rote.origin}/src/extension/ui/settings.html`);
  await expectUi(getField(settings, 'Address')).toBeVisible();
  await visit('settings', settings);
}
