import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type DemoFixture, findMember, getDefinitionValue, launchDemoFixture } from './demo-fixture.ts';
import {
  changeField,
  clickButton,
  expectUi,
  getField,
  getListItem,
  getStatus,
  getSteps,
  openTab,
  pickElement,
  pickFromDialog,
  runFromEditor,
  startRecording,
  toggleRow,
} from './page-objects.ts';

// These tests share one capability, which `beforeAll` creates entirely through the side panel.
let fixture: DemoFixture;
let panel: Page;
const lookUpMember = (member: string) => runFromEditor(panel, { 'Member number': member });

beforeAll(async () => {
  fixture = await launchDemoFixture();
  const { page, rote } = fixture;
  panel = await rote.openPanel();
  await startRecording(panel);
  await findMember(page, '10003');
  await expectUi(getSteps(panel)).toHaveText([/Fill "Member number" with memberNumber/, /Click "Search"/]);
  await pickElement(getDefinitionValue(page, 'Savings balance'), () => clickButton(panel, 'Read a value'));
  await expectUi(getSteps(panel)).toHaveCount(3);
  await clickButton(panel, 'Stop');

  await changeField(panel, 'Call it', 'Read a balance');
  await expectUi(panel.getByRole('heading', { level: 1 })).toHaveText('Read a balance');
  await openTab(panel, 'Checks');
  await clickButton(panel, 'Add a success check');
  const dialog = await pickFromDialog(panel, getDefinitionValue(page, 'Member number'));
  await expectUi(getField(dialog, 'Text')).toHaveValue('{memberNumber}');
  await clickButton(dialog, 'Add');
  await expectUi(dialog).toBeHidden();
});
afterAll(() => fixture.close());

test('reads the balance of another member, and the success check passes', async () => {
  await lookUpMember('10042');
  await expectUi(getStatus(panel)).toContainText('Proven by a check');
  await expectUi(getStatus(panel)).toContainText(`savingsBalance${fixture.getSavingsBalance('10042')}`);
  await expectUi(panel.getByText('Passed just now')).toBeVisible();
});

test('fails when the app shows the wrong member, and saves a screenshot', async () => {
  fixture.demo.state.wrongMember = true;
  await fixture.rote.putRecord('settings', { timeout: 3000 }, 'settings');
  await lookUpMember('10050');
  await expectUi(getStatus(panel)).toContainText('Failed');
  await expectUi(getStatus(panel)).toContainText('the page shows "10051" where "10050" should be');
  await expectUi(getStatus(panel)).not.toContainText('Read before it failed');
  fixture.demo.state.wrongMember = false;
  await clickButton(getStatus(panel), 'Details');
  await expectUi(panel.getByRole('img', { name: 'The page when the run stopped' })).toBeVisible();
  await clickButton(panel, 'Back');
});

test('"No member found" can be picked after a failure, and later runs report it as an outcome', async () => {
  await lookUpMember('99999');
  await clickButton(panel, 'Name this outcome');
  const dialog = await pickFromDialog(panel, fixture.page.getByText('No member found'));
  await expectUi(getField(dialog, 'Code')).toHaveValue('NO_MEMBER_FOUND');
  await getField(dialog, 'Code').fill('MEMBER_NOT_FOUND');
  await clickButton(dialog, 'Add');
  await expectUi(dialog).toBeHidden();

  await lookUpMember('88888');
  await expectUi(getStatus(panel)).toContainText('Outcome: MEMBER_NOT_FOUND');
  await lookUpMember('10007');
  await expectUi(getStatus(panel)).toContainText('Success');
});

test('an input pattern rejects a value before the run starts', async () => {
  await openTab(panel, 'Inputs');
  await toggleRow(getListItem(panel, 'memberNumber'));
  await changeField(panel, 'Pattern', '\\d{5}');
  await expect.poll(async () => (await fixture.readCapabilities())[0]!.inputs[0]!.pattern).toBe('\\d{5}');
  const runCount = (await fixture.rote.readStore('runs')).length;
  await clickButton(panel, 'Run');
  const form = panel.getByRole('dialog');
  await getField(form, 'Member number').fill('12');
  await clickButton(form, 'Run');
  await expectUi(form.getByRole('alert')).toContainText('does not match the pattern');
  await clickButton(form, 'Cancel');
  expect(await fixture.rote.readStore('runs')).toHaveLength(runCount);
});

test('after a redesign, a strict run fails, a default run heals, and the heal can be reverted', async () => {
  const [before] = await fixture.readCapabilities();
  fixture.demo.state.redesign = true;
  await runFromEditor(panel, {}, (form) => form.getByLabel('Strict').check());
  await expectUi(getStatus(panel)).toContainText('Failed');
  expect(await fixture.readCapabilities()).toEqual([before]);

  await lookUpMember('10011');
  await expectUi(getStatus(panel)).toContainText(/\d steps? healed/);
  await expectUi(getStatus(panel)).toContainText(`savingsBalance${fixture.getSavingsBalance('10011')}`);
  await openTab(panel, 'History');
  await panel.getByRole('button', { name: /^Healed/ }).click();
  const revisions = panel.getByRole('region', { name: 'Revisions' });
  await expectUi(revisions).toContainText(/Step 1 · Healed locally\s*Before.*After/);
  await clickButton(revisions, 'Revert');
  await expect.poll(fixture.readCapabilities).toEqual([before]);
});
