import type { Page } from 'playwright-core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { makeTransfer } from '../../../demo/bank.js';
import { loadSample } from '../../../demo/samples.js';
import type { StoredRun } from '../../../src/extension/store/records.ts';
import { type DemoFixture, launchDemoFixture } from './demo-fixture.ts';
import { clickButton, expectUi, getButton, getField, getStatus, openEditor, runFromEditor } from './page-objects.ts';

let fixture: DemoFixture;
const TRANSFER_INPUTS = { 'Member number': '10064', Amount: '30', Memo: 'Rent' };

beforeEach(async () => {
  fixture = await launchDemoFixture();
  await fixture.rote.putRecord('settings', { timeout: 4000 }, 'settings');
});
afterEach(() => fixture.close());

/** Stores the sample transfer without its checks, so that only the recorded evidence applies, and opens its editor. */
async function openTransfer({ approval }: { approval: boolean }) {
  const sample = loadSample('transfer', fixture.demo.url);
  const steps = sample.steps.map(({ before: _, ...step }) =>
    step.actions[0].effects?.signature ? { ...step, approval } : step,
  );
  await fixture.rote.seedCapability({ ...sample, name: 'Transfer', steps, checks: [] });
  return openEditor(fixture.rote, 'Transfer');
}

async function runUntilApproval() {
  const panel = await openTransfer({ approval: true });
  await runFromEditor(panel, TRANSFER_INPUTS);
  await expectUi(getButton(panel, 'Approve')).toBeVisible();
  return panel;
}

/** Books a transfer outside the run, and opens its receipt in the run's tab. */
async function openOldReceipt(memberNumber: string, amount: string, memo: string) {
  const { state, url } = fixture.demo;
  const { reference } = makeTransfer(state, state.members.get(memberNumber), { from: 'Checking', amount, memo });
  await fixture.page.goto(`${url}/transfers/${reference}`);
}

const readRun = async () => (await fixture.rote.readStore<StoredRun>('runs'))[0]!;

/** Clicks `buttonName`, and returns the stored run once it has stopped for another reason than before. */
async function continueRun(panel: Page, buttonName: string) {
  const { message } = await readRun();
  await clickButton(panel, buttonName);
  await expect
    .poll(readRun, { timeout: 30_000 })
    .toSatisfy((run: StoredRun) => run.status !== 'running' && run.message !== message);
  return readRun();
}

test('the approval card shows the record and the values, and the stored run drops them when it continues', async () => {
  const panel = await runUntilApproval();
  for (const screen of [panel, await fixture.rote.openPopup()]) {
    await expectUi(screen.getByRole('region', { name: 'The page shows' })).toContainText('Member number: 10064');
    const values = screen.getByRole('region', { name: 'Values' }).getByRole('definition');
    await expectUi(values).toHaveText(['10064', 'Checking', '30', 'Rent']);
  }
  const run = await continueRun(panel, 'Approve');
  expect([run.status, run.approval, run.commit], run.message).toEqual(['success', undefined, undefined]);
  expect(fixture.demo.state.transfers).toMatchObject([{ member: '10064', cents: 3000, memo: 'Rent' }]);
});

test("Approve pays nobody after the user has opened another member's form", async () => {
  const { page, demo } = fixture;
  const panel = await runUntilApproval();
  await page.goto(`${demo.url}/members/10099/transfer`);
  await page.getByLabel('From account').selectOption('Checking');
  await page.getByLabel('Amount').fill('30');
  await page.getByLabel('Memo').fill('Rent');
  const run = await continueRun(panel, 'Approve');
  expect([run.code, run.approval], run.message).toEqual(['RECORD_MISMATCH', undefined]);
  await expectUi(panel.getByText('shows "10099" where "10064" should be')).toBeVisible();
  expect(demo.state.transfers).toEqual([]);
});

const OLD_RECEIPTS = [
  ['another transfer', ['10099', '5', 'Gift']],
  ['an equal transfer', ['10064', '30', 'Rent']],
] as const;

test.for(OLD_RECEIPTS)('Approve on the old receipt of %s reports no success', async ([, transfer]) => {
  const panel = await runUntilApproval();
  await openOldReceipt(...transfer);
  const run = await continueRun(panel, 'Approve');
  expect([run.status, run.outputs], run.message).toEqual([expect.stringMatching(/paused|failed/), {}]);
  expect(fixture.demo.state.transfers).toHaveLength(1);
});

test.for(OLD_RECEIPTS)('Resume on the old receipt of %s reports no success', async ([, transfer]) => {
  const panel = await openTransfer({ approval: false });
  await runFromEditor(panel, TRANSFER_INPUTS, (form) => getField(form, 'Pace').selectOption('Step by step'));
  await expectUi(getButton(panel, 'Next step')).toBeVisible();
  while (!(await readRun()).steps[(await readRun()).step]!.title.includes('Send transfer'))
    await continueRun(panel, 'Next step');
  await openOldReceipt(...transfer);
  const run = await continueRun(panel, 'Finish');
  expect([run.status, run.outputs], run.message).toEqual([expect.stringMatching(/paused|failed/), {}]);
  expect(fixture.demo.state.transfers).toHaveLength(1);
});

test('with "Mix up members" on, the transfer pays nobody', async () => {
  fixture.demo.state.wrongMember = true;
  const panel = await openTransfer({ approval: false });
  await runFromEditor(panel, TRANSFER_INPUTS);
  await expectUi(getStatus(panel)).toContainText('Failed');
  expect((await readRun()).code).toBe('RECORD_MISMATCH');
  expect(fixture.demo.state.transfers).toEqual([]);
});
