import { expect, onTestFinished, test, vi } from 'vitest';
import { startDemo } from '../../demo/server.js';
import { runDemo } from '../../scripts/show-headless.js';
import { findBrowser } from '../../src/node/find-browser.ts';

test('with no display, npm start prints a balance, an outcome and a heal', async () => {
  const demo = await startDemo();
  onTestFinished(demo.close);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await runDemo(findBrowser(), demo);
  const printed = log.mock.calls.join('\n');
  expect(printed).toContain(`savingsBalance = ${demo.state.members.get('10042')!.balances.Savings / 100}`);
  expect(printed).toMatch(/outcome: MEMBER_NOT_FOUND.*healed locally/s);
});
