import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { findMember, getDefinitionValue } from './demo-fixture.ts';
import { launchEditorFixture } from './editor-fixture.ts';
import {
  changeField,
  chooseMenuItem,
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

const getStep = (panel: Page, text: string) => getSteps(panel).filter({ hasText: text });

test('steps are moved, deleted with undo, and given another value', async () => {
  const { panel, demo } = await launchEditorFixture();
  const getTitles = () => getSteps(panel).locator('.expander > .grow').allTextContents();
  await expectUi(getStep(panel, '"Memo"')).toBeVisible();
  const before = await getTitles();
  const memoIndex = before.findIndex((title) => title.includes('"Memo"'));
  const swapped = before.toSpliced(memoIndex - 1, 2, before[memoIndex]!, before[memoIndex - 1]!);
  await chooseMenuItem(panel, `More for step ${memoIndex + 1}`, 'Move up');
  await expect.poll(getTitles).toEqual(swapped);
  await getSteps(panel)
    .nth(memoIndex - 1)
    .dragTo(getSteps(panel).nth(memoIndex));
  await expect.poll(getTitles).toEqual(before);
  await chooseMenuItem(panel, `More for step ${memoIndex + 1}`, 'Delete');
  await expectUi(getStep(panel, '"Memo"')).toHaveCount(0);
  await clickButton(panel, 'Undo');
  await expect.poll(getTitles).toEqual(before);

  await toggleRow(getStep(panel, '"Memo"'));
  await changeField(panel, 'Value', '{memo} for {memberNumber}');
  await expectUi(getStep(panel, '"Memo"')).toContainText('memo for memberNumber');
  await runFromEditor(panel, { 'Member number': '10033', Memo: 'Dues' });
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(demo.state.transfers).toMatchObject([{ member: '10033', memo: 'Dues for 10033' }]);
});

test('inputs are renamed, made constant and made secret', async () => {
  const { panel, demo, rote } = await launchEditorFixture();
  await openTab(panel, 'Inputs');
  await toggleRow(getListItem(panel, 'memberNumber'));
  await changeField(panel, 'Name', 'amount');
  await expectUi(panel.getByRole('alert')).toContainText('already called "amount"');
  await changeField(panel, 'Name', 'member');
  await expectUi(getListItem(panel, 'member').getByRole('list', { name: 'Uses' })).toContainText(
    'Step 1, as its value',
  );

  await toggleRow(getListItem(panel, 'amount'));
  await changeField(panel, 'Default value', '7');
  await expectUi(getListItem(panel, 'amount')).toContainText('· 7');
  await clickButton(panel, 'Make constant');
  await expectUi(getListItem(panel, 'amount')).toBeHidden();

  await toggleRow(getListItem(panel, 'memo'));
  await changeField(panel, 'Default value', 'MARKER-4417');
  await expectUi(getListItem(panel, 'memo')).toContainText('· MARKER-4417');
  await clickButton(panel, 'Make secret');
  await clickButton(panel, 'Make it secret');
  await expectUi(panel.getByRole('dialog')).toBeHidden();
  await runFromEditor(panel, { 'Member number': '10034', Memo: 'MARKER-4417' });
  await expectUi(getStatus(panel)).toContainText('Success');
  expect(demo.state.transfers).toMatchObject([{ member: '10034', cents: 700, memo: 'MARKER-4417' }]);
  // "Rainy day" was the default in the recording, whose receipt showed it.
  for (const store of ['capabilities', 'entries', 'revisions', 'runs'])
    expect(JSON.stringify(await rote.readStore(store))).not.toMatch(/MARKER|Rainy day/);
});

test('a target is re-picked, a read step is inserted, and more steps are recorded at the end', async () => {
  const { panel, page, demo } = await launchEditorFixture();
  await toggleRow(getStep(panel, '"Search"'));
  await pickElement(page.getByRole('button', { name: 'Clear' }), () => clickButton(panel, 'Re-pick'));
  await expectUi(getSteps(panel).nth(1)).toContainText('Click "Clear"');
  await pickElement(page.getByRole('button', { name: 'Search' }), () => clickButton(panel, 'Re-pick'));
  await expectUi(getSteps(panel).nth(1)).toContainText('Click "Search"');

  await findMember(page, '10001');
  await chooseMenuItem(panel, 'More for step 2', 'Read a value after this');
  const dialog = await pickFromDialog(panel, getDefinitionValue(page, 'Branch'));
  await expectUi(getField(dialog, 'Name')).toHaveValue('branch');
  await clickButton(dialog, 'Add');
  await runFromEditor(panel, { 'Member number': '10035' });
  await expectUi(getStatus(panel)).toContainText(`branch${demo.state.members.get('10035').town}`);

  await startRecording(panel, 'Record more');
  await page.getByRole('link', { name: 'Back to the member' }).click();
  await expectUi(getSteps(panel)).toHaveCount(1);
  await clickButton(panel, 'Stop');
  await expectUi(getSteps(panel).last()).toContainText('Click "Back to the member"');
  await openTab(panel, 'Checks');
  const checks = panel.getByRole('region', { name: 'Success checks' }).getByRole('listitem');
  for (let remaining = await checks.count(); remaining; remaining--) {
    await clickButton(checks.first(), 'Remove');
    await expectUi(checks).toHaveCount(remaining - 1);
  }
  await runFromEditor(panel, { 'Member number': '10036' });
  await expectUi(getStatus(panel)).toContainText('No success check');
  expect(page.url()).toBe(`${demo.url}/members/10036`);
});

test('one use of an input is unbound, and an optional step is skipped when its element is absent', async () => {
  const { panel, page, demo } = await launchEditorFixture(({ steps }) => {
    Object.assign(steps[5]!.actions[0]!, { value: ['Sum ', { input: 'amount' }] });
    // No step enters the input `memo` any more, so neither the request nor the receipt holds it.
    const { requests, signature } = steps[6]!.actions[0]!.effects!;
    requests![0]!.fields = requests![0]!.fields!.filter(({ path }) => path !== 'body.memo');
    signature!.shows = signature!.shows!.filter(({ caption }) => caption !== 'memo');
  });
  await openTab(panel, 'Inputs');
  await toggleRow(getListItem(panel, 'amount'));
  await clickButton(panel, 'Unbind: Step 6, as its value');
  await expectUi(getListItem(panel, 'amount')).toContainText('2 uses');
  await runFromEditor(panel, { Amount: '3' });
  await expectUi(getStatus(panel)).toContainText('Success');

  await toggleRow(getStep(panel, '"Memo"'));
  await panel.getByLabel('Optional').click();
  await expectUi(getStep(panel, '"Memo"').getByRole('button').first()).toContainText('Optional');
  await page.addInitScript(() =>
    addEventListener('DOMContentLoaded', () => document.querySelector('[name=memo]')?.remove()),
  );
  await runFromEditor(panel, { Amount: '4' });
  await clickButton(getStatus(panel), 'Details');
  await expectUi(panel.getByRole('img', { name: 'Step 6: Skipped' })).toBeVisible();
  expect(demo.state.transfers).toMatchObject([
    { cents: 300, memo: 'Sum 25.00' },
    { cents: 400, memo: '' },
  ]);
});
