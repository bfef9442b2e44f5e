import { expect, test } from 'vitest';
import { loadSample } from '../../demo/samples.js';
import { deleteStep, moveStep, updateStep } from '../../src/capability/edit.ts';
import { diffCapabilities } from '../../src/extension/ui/history/capability-diff.ts';

const balance = loadSample('read-balance', 'https://bank.test');

test('deleting a step does not mark later steps as changed', () => {
  expect(diffCapabilities(balance, deleteStep(balance, 's2'))).toEqual({
    before: [{ text: 'Step 2: Click "Search"' }],
    after: [],
  });
});

test('a changed step is shown before and after', () => {
  expect(diffCapabilities(balance, updateStep(balance, 's2', { approval: true }))).toEqual({
    before: [{ text: 'Step 2: Click "Search"' }],
    after: [{ text: 'Step 2: Click "Search" · needs approval' }],
  });
});

test('reordering lists the steps that moved', () => {
  const { after } = diffCapabilities(balance, moveStep(balance, 's2', {}));
  expect(after.map(({ text }) => text)).toEqual([
    'Step 1: Click "Search"',
    'Step 2: Fill "Member number" with {memberNumber}',
  ]);
});
