import { expect, test } from 'vitest';
import { applyHeals, type Heal } from '../../src/capability/heals.ts';
import { buildCapability, buildClick, buildTarget, cloneJson } from './replay/helpers.ts';

const capability = buildCapability([
  buildClick('Save'),
  { actions: [buildClick('Save'), { type: 'drag', target: buildTarget('Save'), to: buildTarget('Save') }] },
]);
const [before, after] = [buildTarget('Save'), buildTarget('Store')];
const heal: Heal = { nodeId: 's2', actionIndex: 1, field: 'to', before, after, by: 'local' };

test('a heal replaces one target of the step with its id, in a copy', () => {
  const reordered = { ...capability, steps: capability.steps.toReversed() };
  const original = cloneJson(reordered);
  const healed = applyHeals(reordered, [heal]);
  expect(healed.steps[0]?.actions).toEqual([buildClick('Save'), { type: 'drag', target: before, to: after }]);
  expect(healed.steps[1]).toBe(reordered.steps[1]);
  expect(reordered).toEqual(original);
});

test('both targets of one action are healed', () => {
  const healed = applyHeals(capability, [heal, { ...heal, field: 'target' }]);
  expect(healed.steps[1]?.actions[1]).toEqual({ type: 'drag', target: after, to: after });
});

test('the key order of `before` does not matter', () => {
  const reordered = { fingerprint: { name: 'Save', tag: 'button' }, xpath: before.xpath };
  expect(applyHeals(capability, [{ ...heal, before: reordered }]).steps[1]?.actions[1]).toMatchObject({ to: after });
});

test.each<[string, Partial<Heal>]>([
  ['its step was deleted', { nodeId: 's3' }],
  ['its action was deleted', { actionIndex: 2 }],
  ['its action lacks the field', { actionIndex: 0 }],
  ['its target was edited', { before: buildTarget('Other') }],
])('a heal is skipped if %s', (_, overrides) => {
  expect(applyHeals(capability, [{ ...heal, ...overrides }])).toBe(capability);
});
