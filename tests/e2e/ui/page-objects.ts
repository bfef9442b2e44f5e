/** Locators and actions for the popup and the side panel, by accessible name. */
import { readFile } from 'node:fs/promises';
import { expect as playwrightExpect } from '@playwright/test';
import type { Locator, Page } from 'playwright-core';
import { type Extension, waitUntil } from '../../support/extension.ts';
import { clickAtElement, readOverlay } from '../../support/overlay.ts';

/** Playwright's auto-waiting `expect`, with a 30 s timeout. */
export const expectUi = playwrightExpect.configure({ timeout: 30_000 });

type Scope = Page | Locator;

export const getButton = (scope: Scope, name: string) => scope.getByRole('button', { name, exact: true });
export const clickButton = (scope: Scope, name: string) => getButton(scope, name).click();
export const getListItem = (scope: Scope, name: string) => scope.getByRole('listitem', { name, exact: true });
export const getField = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });
export const getStatus = (screen: Page) => screen.getByRole('status');
export const openTab = (panel: Page, name: string) => panel.getByRole('tab', { name }).click();
export const getSteps = (panel: Page) => panel.getByRole('list', { name: 'Steps' }).locator('> li');

/** Expands or collapses the row of a step or an input. */
export const toggleRow = (row: Locator) => row.getByRole('button').first().click();

export async function fillFields(scope: Scope, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await getField(scope, label).fill(value);
}

/** Fills and blurs a field that saves automatically. */
export async function changeField(scope: Scope, label: string, value: string) {
  await getField(scope, label).fill(value);
  await getField(scope, label).blur();
}

export async function chooseMenuItem(scope: Scope, menu: string, menuItem: string) {
  await clickButton(scope, menu);
  await clickButton(scope.getByRole('group', { name: menu }), menuItem);
}

/** Chrome closes the popup at a run's first click, which may happen before `action` resolves. */
export async function waitForPopupClose(popup: Page, action: Promise<unknown>) {
  await Promise.all([popup.waitForEvent('close'), action.catch((error) => popup.isClosed() || Promise.reject(error))]);
}

/** Waits for the popup that Rote reopens to show the result of a run. */
export const waitForReopenedPopup = (rote: Extension) =>
  waitUntil(() => rote.context.pages().find((page) => page.url().endsWith('/popup.html')), 'the popup to reopen');

/** Runs a capability from the popup's list. `values` is keyed by field label. */
export async function runFromList(screen: Page, name: string, values: Record<string, string> = {}) {
  await clickButton(getListItem(screen, name), 'Run');
  const form = getListItem(screen, name).getByRole('form');
  await fillFields(form, values);
  await waitForPopupClose(screen, clickButton(form, 'Run'));
}

/** Runs the capability that is open in `panel`. */
export async function runFromEditor(
  panel: Page,
  values: Record<string, string> = {},
  setOptions?: (form: Locator) => unknown,
) {
  await clickButton(panel, 'Run');
  const form = panel.getByRole('dialog');
  await fillFields(form, values);
  if (setOptions) {
    await form.getByText('Options').click();
    await setOptions(form);
  }
  await clickButton(form, 'Run');
  await expectUi(form).toBeHidden();
}

/** Opens the capability `name` in the side panel, and returns the panel. */
export async function openEditor(rote: Extension, name: string) {
  const panel = await rote.openPanel();
  await clickButton(getListItem(panel, name), 'Edit');
  return panel;
}

/** Clicks the button `name`, and waits until recording has started. */
export async function startRecording(screen: Page, name = 'Record') {
  await clickButton(screen, name);
  await expectUi(getButton(screen, 'Stop')).toBeVisible();
}

const isPicking = async (page: Page) => (await readOverlay(page)).text.includes('Enter picks');

/** Calls `startPicker`, clicks `element`, and waits until the picker has closed. */
export async function pickElement(element: Locator, startPicker: () => Promise<unknown>) {
  await startPicker();
  await waitUntil(() => isPicking(element.page()), 'the picker');
  await clickAtElement(element);
  await waitUntil(async () => !(await isPicking(element.page())), 'the picker to close');
}

/** Picks `element` from the open dialog, and returns the dialog. */
export async function pickFromDialog(panel: Page, element: Locator) {
  const dialog = panel.getByRole('dialog');
  await pickElement(element, () => clickButton(dialog, 'Point at it'));
  return dialog;
}

/** Returns the name and text of the file that `action` downloads. */
export async function captureDownload(screen: Page, action: () => Promise<unknown>) {
  const [download] = await Promise.all([screen.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), 'utf8') };
}

export async function uploadCsv(panel: Page, name: string, rows: string[]) {
  await openTab(panel, 'Batch');
  await getField(panel, 'Choose a file').setInputFiles({
    name,
    mimeType: 'text/csv',
    buffer: Buffer.from(rows.join('\n')),
  });
}

/** Simulates dragging `file` from the desktop onto `element`. */
export async function dragFile(element: Locator, file: string) {
  const { x, y } = (await element.boundingBox())!;
  const session = await element.page().context().newCDPSession(element.page());
  const data = { items: [], files: [file], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: x + 4, y: y + 4, data });
}
