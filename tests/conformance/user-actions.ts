import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';

/** Simulates a user's delay between actions, during which the recorder observes each action's effects. */
export const pause = (ms = 60) => sleep(ms);

export const getButton = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true });

export async function clickElement(locator: Locator, options?: Parameters<Locator['click']>[0]) {
  await locator.click({ delay: 20, ...options });
  await pause();
}

export async function pressKeys(page: Page, ...keys: string[]) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await pause();
  }
}

export async function typeKeys(page: Page, text: string) {
  await page.keyboard.type(text, { delay: 5 });
  await pause();
}

export async function typeInto(locator: Locator, text: string) {
  await clickElement(locator);
  await typeKeys(locator.page(), text);
}

export async function selectByTyping(select: Locator, label: string) {
  await select.focus();
  await typeKeys(select.page(), label);
}

export async function getCenter(locator: Locator) {
  const { x, y, width, height } = (await locator.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

export async function dragMouse(page: Page, from: { x: number; y: number }, to: { x: number; y: number }) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 10 });
  await pause();
  await page.mouse.up();
  await pause();
}
