import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { launchDemoFixture } from './demo-fixture.ts';
import { visitAllScreens } from './visit-screens.ts';

const LONG_NAME = `Quarterly_reconciliation_${'of_'.repeat(12)}accounts, ${'and a very long name '.repeat(8)}`.trim();
const MIN_VIEWPORT = { width: 320, height: 720 };

async function getAxeViolations(screen: Page) {
  if (!(await screen.evaluate('window.axe !== undefined'))) await screen.evaluate(axe.source);
  const results = await screen.evaluate<axe.AxeResults>("axe.run({ resultTypes: ['violations'] })");
  return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}

/** Returns the class names of the containers that overflow horizontally, excluding tables. */
const findOverflowingElements = (screen: Page) =>
  screen.evaluate(() =>
    [...document.querySelectorAll('html, .content, .bar, .tabs, .card:not(.table)')]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.className),
  );

test('every screen passes axe in both themes, fits 320 px with a long name, and logs no error', {
  timeout: 600_000,
}, async () => {
  const fixture = await launchDemoFixture();
  onTestFinished(fixture.close);
  const errors: string[] = [];
  fixture.rote.context.on('weberror', (error) => errors.push(error.error().message));
  fixture.rote.context.on('console', (message) => {
    if (message.type() === 'error' && message.location().url.includes('/assets/')) errors.push(message.text());
  });
  await visitAllScreens(fixture, LONG_NAME, async (name, screen) => {
    if (name.startsWith('panel')) await screen.setViewportSize(MIN_VIEWPORT);
    for (const colorScheme of ['dark', 'light'] as const) {
      await screen.emulateMedia({ colorScheme });
      expect.soft(await getAxeViolations(screen), `${name}, ${colorScheme}`).toEqual([]);
    }
    expect.soft(await findOverflowingElements(screen), name).toEqual([]);
  });
  expect(errors).toEqual([]);
});
