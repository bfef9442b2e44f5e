import { expect, test } from 'vitest';
import { loadSample } from '../../../demo/samples.js';
import { startDemo } from '../../../demo/server.js';
import { updateInputDeclaration } from '../../../src/capability/edit-inputs.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';

test('exported demo samples preserve their outputs, checks and outcomes', { timeout: 180_000 }, async ({
  onTestFinished,
}) => {
  const demo = await startDemo();
  onTestFinished(() => demo.close());
  const exportSample = async (sample, member) =>
    toPlaywright(updateInputDeclaration(await loadSample(sample, demo.url), 'memberNumber', { default: member }));
  const savings = demo.state.members.get('10042').balances.Savings / 100;
  const { typeErrors, testResults } = await runPlaywrightTests({
    balance: await exportSample('read-balance', '10042'),
    nobody: await exportSample('read-balance', '99999'),
    transfer: await exportSample('transfer', '10077'),
  });
  expect(typeErrors).toBe('');
  for (const { error, source } of [testResults.balance, testResults.transfer]) expect(error, source).toBe('');
  expect(JSON.parse(atob(testResults.balance.attachments[0].body))).toEqual({ savingsBalance: savings });
  expect(testResults.nobody.error).toContain('outcome MEMBER_NOT_FOUND');
  expect(demo.state.transfers).toMatchObject([{ member: '10077' }]);
});
