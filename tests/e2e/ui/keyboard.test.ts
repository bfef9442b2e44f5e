import { expect, onTestFinished, test } from 'vitest';
import { OVERLAY_TAG } from '../../../src/page/locate/shadow.ts';
import { findMember, launchDemoFixture } from './demo-fixture.ts';
import { createKeyboardActions, expectFocusVisible, tabTo } from './keyboard-actions.ts';
import { expectUi, getButton, getField, getListItem, getStatus, getSteps } from './page-objects.ts';

const LONG_TIMEOUT = { timeout: 180_000 };

/** Opens the side panel at its minimum width, with a height that makes its screens scroll. */
async function launchNarrowPanel() {
  const fixture = await launchDemoFixture({ Transfer: 'transfer' });
  onTestFinished(fixture.close);
  const panel = await fixture.rote.openPanel();
  await panel.setViewportSize({ width: 320, height: 520 });
  const keys = createKeyboardActions(panel);
  await keys.activate('Edit');
  await expectUi(panel.getByRole('heading', { name: 'Transfer', level: 1 })).toBeFocused();
  return { ...fixture, panel, keys, dialog: panel.getByRole('dialog') };
}

test(
  'steps, inputs, checks and revisions are edited by keyboard, and the focus is never lost',
  LONG_TIMEOUT,
  async () => {
    const { panel, keys, dialog, readCapabilities } = await launchNarrowPanel();
    const [original] = await readCapabilities();
    await keys.chooseMenuItem('More for step 6', 'Move up');
    await expectUi(getSteps(panel).nth(4)).toContainText('Memo');
    await expectUi(getButton(panel, 'More for step 5')).toBeFocused();
    await keys.activate('More for step 5');
    await expectUi(getButton(panel, 'Move up')).toBeFocused();
    await keys.activate('More for step 6', 'Shift');
    await expectUi(getButton(panel, 'Move up')).toBeHidden();
    await keys.chooseMenuItem('More for step 5', 'Delete');
    await expectUi(getButton(panel, 'Undo')).toBeFocused();
    // The undo message must not cover any control.
    await tabTo(getButton(panel, 'More for step 1'));
    await tabTo(getButton(panel, 'Record more'));
    await keys.activate('Undo');
    await expectUi(getSteps(panel)).toHaveCount(8);
    await expectFocusVisible(panel);

    await keys.activate(getSteps(panel).nth(4).getByRole('button').first());
    await keys.fillField('Value', 'Dues');
    await keys.activate('Make an input');
    await keys.expectHidden(getButton(panel, 'Make an input'), getSteps(panel).nth(4));
    await keys.activate(panel.getByLabel('Optional'), 'Space');
    await keys.activate('Check after');
    await expectUi(getField(dialog, 'What must be true')).toBeFocused();
    await panel.keyboard.press('ArrowDown');
    await keys.fillField('Text', 'Amount', 'Tab');
    await keys.activate(getButton(dialog, 'Add'));
    await expectUi(getButton(panel, 'Check after')).toBeFocused();
    await keys.activate('Remove');
    await keys.expectHidden(getButton(panel, 'Remove'), getSteps(panel).nth(4));
    await keys.chooseMenuItem('More', 'Details');
    await expectUi(getField(dialog, 'Start address')).toBeFocused();
    await panel.keyboard.press('Escape');
    await expectUi(getButton(panel, 'More')).toBeFocused();

    await keys.openTab('Inputs');
    await keys.activate(getListItem(panel, 'amount').getByRole('button').first());
    await keys.fillField('Name', 'sum');
    await expectUi(getField(getListItem(panel, 'sum'), 'Name')).toBeFocused();
    await keys.activate('Make constant');
    await expectUi(getListItem(panel, 'sum')).toBeHidden();
    await keys.activate('Undo', 'Escape');
    await keys.expectHidden(getButton(panel, 'Undo'), panel.getByRole('region', { name: 'Inputs' }));

    await keys.openTab('Checks');
    await keys.activate(getButton(panel, 'Remove').last());
    await keys.activate('Undo');
    await keys.expectHidden(getButton(panel, 'Undo'), panel.getByRole('region', { name: 'Outcomes' }));

    await keys.openTab('History');
    const revisions = panel.getByRole('region', { name: 'Revisions' });
    const showMoreButton = revisions.getByRole('button', { name: /^Show more/ });
    await keys.activate(showMoreButton);
    await keys.expectHidden(showMoreButton, revisions);
    await keys.activate(revisions.getByRole('button').last());
    await keys.activate(revisions.getByRole('button', { name: /^Revert this/ }));
    await keys.expectHidden(revisions.getByRole('button', { name: /^Revert this/ }), revisions);
    expect(await readCapabilities()).toEqual([original]);

    await keys.chooseMenuItem('More', 'Delete');
    await keys.activate('Undo');
    await expectUi(getListItem(panel, 'Transfer')).toBeVisible();
    await expectFocusVisible(panel);
  },
);

test('a value is picked, and a run is stepped through, by keyboard', LONG_TIMEOUT, async () => {
  const { panel, page, keys, dialog, demo, getSavingsBalance } = await launchNarrowPanel();
  const initialBalance = getSavingsBalance('10020');
  await findMember(page, '10001');
  await keys.chooseMenuItem('More for step 2', 'Read a value after this');
  await keys.activate('Point at it');
  await page.locator(OVERLAY_TAG).first().waitFor({ state: 'attached' });
  // Tab reaches the link; the arrow keys move from there to non-focusable text.
  await page.getByRole('link', { name: 'New transfer' }).focus();
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expectUi(getField(dialog, 'Name')).toHaveValue('savingsBalance');
  await keys.fillField('Name', 'seen');
  await expectUi(getButton(panel, 'More for step 2')).toBeFocused();

  await keys.activate('Run');
  await keys.fillField('Member number', '10020', 'Tab');
  await keys.activate(dialog.getByText('Options'));
  await keys.activate(getField(dialog, 'Pace'), 'End');
  await keys.activate(getButton(dialog, 'Run'));
  await keys.activate('Next step');
  for (const stepNumber of [3, 4]) {
    await expectUi(panel.getByRole('img', { name: `Step ${stepNumber}: Waiting` })).toBeAttached();
    await expectUi(getButton(panel, 'Next step')).toBeFocused();
    await panel.keyboard.press('Enter');
  }
  await expectUi(panel.getByRole('img', { name: 'Step 5: Waiting' })).toBeAttached();
  await keys.activate('Finish');
  await expectUi(getStatus(panel)).toContainText(`seen${initialBalance}`);
  await keys.expectHidden(getButton(panel, 'Finish'));
  expect(demo.state.transfers).toMatchObject([{ member: '10020' }]);
  await keys.activate('Details');
  await expectUi(panel.getByRole('region', { name: 'Evidence' })).toBeVisible();
  await keys.activate('Back');
  await expectUi(panel.getByRole('tab', { name: 'History', selected: true })).toBeVisible();
  await expectFocusVisible(panel);

  await keys.activate('Back');
  await keys.activate('Dismiss');
  await keys.expectHidden(getButton(panel, 'Dismiss'));
  await keys.activate('Record');
  await expectUi(panel.getByRole('heading', { name: 'Recording' })).toBeFocused();
  await keys.chooseMenuItem('Add a check', 'The address is this one');
  await expectUi(getSteps(panel)).toHaveCount(1);
  await keys.activate('Discard');
  await keys.activate(getButton(dialog, 'Discard'));
  await expectUi(panel.getByRole('heading', { name: 'Rote', level: 1 })).toBeFocused();
});

test('a batch is typed, run and deleted by keyboard', LONG_TIMEOUT, async () => {
  const { panel, keys, dialog, demo } = await launchNarrowPanel();
  await keys.openTab('Batch');
  await Promise.all([panel.waitForEvent('filechooser'), keys.activate(getField(panel, 'Choose a file'), 'Space')]);
  await keys.fillField('Or paste cells, with their headings', 'Member number,Amount\n10001,1\n10002,2', 'Shift+Tab');
  await keys.expectHidden(getField(panel, 'Choose a file'));
  await keys.activate('Run 2 rows');
  await expectUi(getStatus(panel)).toContainText('2 done.');
  expect(demo.state.transfers).toHaveLength(2);
  await keys.activate(getListItem(panel, 'Row 3').getByRole('button'));
  await expectUi(panel.getByRole('region', { name: 'Evidence' })).toBeVisible();
  await keys.activate('Back');
  await Promise.all([panel.waitForEvent('download'), keys.activate('Download the report')]);
  await keys.activate('Delete this batch');
  await keys.activate(getButton(dialog, 'Delete'));
  await expectUi(panel.getByRole('heading', { name: 'Transfer', level: 1 })).toBeFocused();
});

test('the settings are changed, and a capability shared and imported, by keyboard', LONG_TIMEOUT, async () => {
  const { rote, readCapabilities, close } = await launchDemoFixture({ Transfer: 'transfer' });
  onTestFinished(close);
  const settings = await rote.openPage(`${rote.origin}/src/extension/ui/settings.html`);
  const [keys, dialog] = [createKeyboardActions(settings), settings.getByRole('dialog')];
  await keys.fillField('Default model', 'small');
  await expectUi(getStatus(settings)).toContainText('Saved');
  await keys.fillField('Days to keep history', '7');
  await expect.poll(() => rote.readStore('settings')).toMatchObject([{ keepDays: 7, model: { model: 'small' } }]);

  await keys.activate('Share all as JSON');
  await keys.activate(dialog.getByRole('checkbox').last(), 'Space');
  await Promise.all([settings.waitForEvent('download'), keys.activate('Download')]);
  await expectUi(getButton(settings, 'Share all as JSON')).toBeFocused();
  await keys.activate('Import');
  await tabTo(getField(dialog, 'Or paste the JSON'));
  await settings.keyboard.insertText(JSON.stringify(await readCapabilities()));
  await keys.expectHidden(getField(dialog, 'Or paste the JSON'), dialog);
  await keys.activate(getButton(dialog, 'Import'));
  await expectUi(settings.getByText('2 capabilities')).toBeVisible();
  await keys.activate('Clear the run history');
  await expectUi(getButton(dialog, 'Cancel')).toBeFocused();
  await keys.activate('Clear');
  await expectUi(getButton(settings, 'Clear the run history')).toBeFocused();
});
