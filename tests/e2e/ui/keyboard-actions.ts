/** Keyboard-only UI actions. */
import type { Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { waitUntil } from '../../support/extension.ts';
import { expectUi, getButton, getField } from './page-objects.ts';

const MAX_TAB_PRESSES = 80;

/** Returns an error if the focus is lost, has no focus ring or is on a covered element; otherwise ''. */
function getFocusError() {
  const focused = document.activeElement!;
  const name = focused.outerHTML.slice(0, 120);
  if (focused === document.body || focused.matches(':disabled')) return 'The focus is on <body> or a disabled element';
  if (focused.matches('h1')) return '';
  const ringElement = focused.matches('.unseen') ? focused.parentElement! : focused;
  if (getComputedStyle(ringElement).outlineStyle === 'none') return `No focus ring on ${name}`;
  if (!focused.matches('button, input, select, textarea, summary')) return '';
  const { x, y, width, height } = ringElement.getBoundingClientRect();
  return ringElement.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? '' : `Covered: ${name}`;
}

export const expectFocusVisible = (screen: Page) => expect.poll(() => screen.evaluate(getFocusError)).toBe('');

/** Presses Tab until `control` is focused, asserting that the focus is visible at each tab stop. */
export async function tabTo(control: Locator) {
  const screen = control.page();
  await expectUi(control).toBeAttached();
  const isFocused = () => control.evaluate((element) => element === document.activeElement);
  const isAfterFocus = () =>
    control.evaluate((element) => {
      const position = document.activeElement!.compareDocumentPosition(element);
      return position & Node.DOCUMENT_POSITION_FOLLOWING;
    });
  for (let presses = 0; presses < MAX_TAB_PRESSES && !(await isFocused()); presses++) {
    await screen.keyboard.press((await isAfterFocus()) ? 'Tab' : 'Shift+Tab');
    await expectFocusVisible(screen);
  }
  await expectUi(control).toBeFocused();
}

export function createKeyboardActions(screen: Page) {
  const { keyboard } = screen;
  async function activate(control: string | Locator, key = 'Enter') {
    await tabTo(typeof control === 'string' ? getButton(screen, control) : control);
    await keyboard.press(key);
  }
  return {
    activate,
    async fillField(label: string, text: string, key = 'Enter') {
      await activate(getField(screen, label), 'ControlOrMeta+a');
      await keyboard.type(text);
      await keyboard.press(key);
    },
    async chooseMenuItem(menu: string, menuItem: string) {
      await activate(menu);
      await expectUi(screen.locator('.menu button').first()).toBeFocused();
      await activate(getButton(screen.getByRole('group', { name: menu }), menuItem));
    },
    async openTab(name: string) {
      const selected = screen.getByRole('tab', { selected: true });
      await tabTo(selected);
      await waitUntil(async () => (await selected.textContent()) === name || keyboard.press('ArrowRight'), name);
    },
    /** Waits until `element` is hidden, and asserts that the focus is visible and inside `container`. */
    async expectHidden(element: Locator, container = screen.getByRole('main')) {
      await expectUi(element).toBeHidden();
      await expectUi(container.and(screen.locator(':focus-within'))).toBeVisible();
      await expectFocusVisible(screen);
    },
  };
}
