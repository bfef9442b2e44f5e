import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  bindTarget,
  deleteAction,
  deleteStep,
  moveStep,
  parseText,
  replaceTarget,
  setActionValue,
  updateStep,
} from '../../src/capability/edit.ts';
import { extractInput, renameVariable, unbindInput, updateInputDeclaration } from '../../src/capability/edit-inputs.ts';
import { spliceRecording } from '../../src/capability/edit-splice.ts';
import { assignNodeIds } from '../../src/capability/node-ids.ts';
import { type Action, type Capability, capabilitySchema, type Text } from '../../src/capability/schema.ts';
import { formatText } from '../../src/capability/text.ts';
import { getStepTitle } from '../../src/capability/titles.ts';
import { getVariableUsages } from '../../src/capability/usages.ts';
import { matchError } from '../support/errors.ts';

const buildTarget = (name: Text, row?: Text) => ({
  xpath: '/html[1]/body[1]/a[1]',
  fingerprint: { tag: 'a', name, ...(row && { row }) },
});
const buildSteps = (...actions: Action[]) => assignNodeIds(actions.map((action) => ({ actions: [action] })));
const member = { input: 'member' };

const createCapability = (overrides: Partial<Capability>): Capability =>
  capabilitySchema.parse({
    format: 'rote',
    version: 2,
    id: 'one',
    name: 'One',
    origins: ['https://bank.test'],
    inputs: [],
    outputs: [],
    steps: [],
    checks: [],
    outcomes: [],
    ...overrides,
  });

const lookupCapability = createCapability({
  startUrl: ['https://bank.test/?q=', { ...member, as: 'url' }],
  inputs: [
    { name: 'member', type: 'text', default: 'Ada Byron' },
    { name: 'pin', type: 'secret', secret: true },
    { name: 'receipt', type: 'file' },
  ],
  outputs: [{ name: 'balance', type: 'money' }],
  steps: buildSteps(
    { type: 'fill', target: buildTarget('Member'), value: [member] },
    { type: 'click', target: buildTarget('Open', [member]) },
    { type: 'fill', target: buildTarget('PIN'), value: [{ input: 'pin' }] },
    { type: 'read', target: buildTarget('Balance'), output: 'balance' },
    { type: 'fill', target: buildTarget('Amount'), value: [{ output: 'balance' }] },
    { type: 'upload', input: 'receipt' },
    { type: 'toggle', target: buildTarget('Send a letter'), checked: true },
  ),
  checks: [{ kind: 'text', text: ['Paid ', member] }],
});
const getTitles = (capability: Capability) => capabilitySchema.parse(capability).steps.map(getStepTitle);
const getVariableNames = (capability: Capability) =>
  [...capability.inputs, ...capability.outputs].map(({ name }) => name);

describe('inputs', () => {
  test('lists each use once', () => {
    expect(getVariableUsages(lookupCapability).inputs.get('member')).toEqual([
      { kind: 'url' },
      { nodeId: 's1', actionIndex: 0, kind: 'value' },
      { nodeId: 's2', actionIndex: 0, kind: 'target' },
      { kind: 'check' },
    ]);
  });

  test('renaming updates URLs, values, targets, checks, uploads and reads', () => {
    const renamed = renameVariable(
      renameVariable(renameVariable(lookupCapability, 'inputs', 'member', 'who'), 'inputs', 'receipt', 'scan'),
      'outputs',
      'balance',
      'funds',
    );
    expect(JSON.stringify(renamed)).not.toMatch(/"(member|receipt|balance)"/);
    expect(renamed.startUrl).toEqual(['https://bank.test/?q=', { input: 'who', as: 'url' }]);
    expect(getVariableNames(renamed)).toEqual(['who', 'pin', 'scan', 'funds']);
  });

  test.each(['pin', 'balance', '1st', 'two words', ''])('rejects the name "%s"', (name) => {
    expect(() => renameVariable(lookupCapability, 'inputs', 'member', name)).toThrow(matchError('INVALID_EDIT'));
  });

  test('unbinding one use leaves the others', () => {
    const edited = unbindInput(lookupCapability, 'member', { nodeId: 's2', actionIndex: 0, kind: 'target' });
    expect(edited.steps[1]?.actions[0]).toMatchObject({ target: { fingerprint: { row: 'Ada Byron' } } });
    expect(getVariableUsages(edited).inputs.get('member')).toHaveLength(3);
  });

  test('a constant is encoded for each use, and its input is removed', () => {
    const edited = unbindInput(lookupCapability, 'member');
    expect(edited.startUrl).toBe('https://bank.test/?q=Ada%20Byron');
    expect(edited.checks).toEqual([{ kind: 'text', text: 'Paid Ada Byron' }]);
    expect(getVariableNames(edited)).toEqual(['pin', 'receipt', 'balance']);
  });

  test('a secret becomes neither a constant nor plain text', () => {
    expect(() => unbindInput(lookupCapability, 'pin')).toThrow(matchError('INVALID_EDIT', '"pin"'));
    expect(() => updateInputDeclaration(lookupCapability, 'pin', { type: 'text' })).toThrow(matchError('INVALID_EDIT'));
  });

  test('making an input secret deletes its default', () => {
    expect(JSON.stringify(updateInputDeclaration(lookupCapability, 'member', { type: 'secret' }))).not.toContain('Ada');
  });

  test('rejects an invalid pattern, and constraints that the default violates', () => {
    expect(() => updateInputDeclaration(lookupCapability, 'member', { pattern: '(' })).toThrow(
      matchError('INVALID_EDIT'),
    );
    expect(() => updateInputDeclaration(lookupCapability, 'member', { type: 'number' })).toThrow(
      matchError('INVALID_EDIT', '"Ada Byron"'),
    );
  });

  test('a checkbox converts to a boolean input, and back to a constant', () => {
    const withInput = extractInput(lookupCapability, { nodeId: 's7', actionIndex: 0 });
    expect(withInput.inputs.at(-1)).toEqual({
      name: 'sendLetter',
      type: 'boolean',
      default: 'true',
      label: 'Send a letter',
    });
    expect(unbindInput(withInput, 'sendLetter')).toEqual(lookupCapability);
  });
});

describe('steps', () => {
  test('moves a step', () => {
    expect(getTitles(moveStep(lookupCapability, 's3', {})).slice(0, 2)).toEqual([
      'Fill "PIN" with {pin}',
      'Fill "Member" with {member}',
    ]);
  });

  test('deleting the last use of an input removes the input', () => {
    expect(getVariableNames(deleteStep(lookupCapability, 's3'))).toEqual(['member', 'receipt', 'balance']);
    expect(getVariableNames(deleteAction(lookupCapability, { nodeId: 's1', actionIndex: 0 }))).toContain('member');
  });

  test('rejects an edit that uses an output before it is read', () => {
    expect(() => moveStep(lookupCapability, 's4', { afterNodeId: 's5' })).toThrow(
      matchError('INVALID_EDIT', /Step 4.*\{balance\}/),
    );
    expect(() => deleteStep(lookupCapability, 's4')).toThrow(matchError('INVALID_EDIT', '{balance}'));
    expect(deleteStep(deleteStep(lookupCapability, 's5'), 's4').outputs).toEqual([]);
  });

  test('an edit follows its step after a move, and is rejected after a deletion', () => {
    const moved = moveStep(lookupCapability, 's7', {});
    expect(getTitles(updateStep(moved, 's7', { title: 'Letter' }))[0]).toBe('Letter');
    expect(() => updateStep(deleteStep(moved, 's7'), 's7', { title: 'Letter' })).toThrow(matchError('CONFLICT'));
  });

  test('clearing a setting removes its key', () => {
    expect(
      updateStep(updateStep(lookupCapability, 's1', { optional: true }), 's1', { optional: undefined }),
    ).toStrictEqual(lookupCapability);
  });

  test('only existing names in a typed value become references', () => {
    const value = parseText(lookupCapability, 'For {member} {nobody} {}');
    expect(value).toEqual(['For ', member, ' {nobody} {}']);
    expect(getTitles(setActionValue(lookupCapability, { nodeId: 's5', actionIndex: 0 }, value))[4]).toBe(
      'Fill "Amount" with For {member} {nobody} {}',
    );
    expect(parseText(lookupCapability, formatText(lookupCapability.startUrl ?? ''), lookupCapability.startUrl)).toEqual(
      lookupCapability.startUrl,
    );
  });

  test('any typed text round-trips through parsing and formatting', async () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom('{member}', '{balance}', '{', '}', '{constructor}'));
    const property = fc.property(fc.array(piece), (pieces) => {
      expect(formatText(parseText(lookupCapability, pieces.join('')))).toBe(pieces.join(''));
    });
    await fc.assert(property, { seed: 1 });
  });

  test('a target bound to an input can be replaced only by one bound to the same input', () => {
    const location = { nodeId: 's2', actionIndex: 0, field: 'target' } as const;
    const bindPickedTarget = (row: string) =>
      bindTarget(buildTarget('View', row), { inputs: { member: 'Ada Byron' }, outputs: {} });
    expect(getTitles(replaceTarget(lookupCapability, location, bindPickedTarget('7 Ada Byron')))[1]).toBe(
      'Click "View" in the row of {member}',
    );
    expect(() => replaceTarget(lookupCapability, location, bindPickedTarget('8 Grace Hopper'))).toThrow(
      matchError('INVALID_EDIT', '{member}'),
    );
  });
});

describe('recording more', () => {
  const buildFillRecording = (value: string) =>
    createCapability({
      origins: ['https://mail.test'],
      inputs: [{ name: 'member', type: 'text', default: value }],
      steps: buildSteps({ type: 'fill', target: buildTarget('To'), value: [member] }),
    });

  test('shares an input only if its value is the same', () => {
    expect(
      getVariableNames(
        spliceRecording(lookupCapability, { afterNodeId: 's1' }, buildFillRecording('Ada Byron')).capability,
      ),
    ).toEqual(getVariableNames(lookupCapability));
    const { capability, renamed } = spliceRecording(
      lookupCapability,
      { afterNodeId: 's1' },
      buildFillRecording('Grace'),
    );
    expect(getTitles(capability).slice(0, 2)).toEqual(['Fill "Member" with {member}', 'Fill "To" with {member2}']);
    expect([...renamed]).toEqual([['member', 'member2']]);
    expect(capability.origins).toEqual(['https://bank.test', 'https://mail.test']);
  });

  test("a new target binds to an existing input, by its default or by the current run's value", () => {
    const buildClickRecording = (name: string) =>
      createCapability({ steps: buildSteps({ type: 'click', target: buildTarget(name) }) });
    expect(
      getTitles(
        spliceRecording(lookupCapability, { afterNodeId: 's1' }, buildClickRecording('Ada Byron')).capability,
      )[1],
    ).toBe('Click "{member}"');
    const { capability } = spliceRecording(lookupCapability, { afterNodeId: 's1' }, buildClickRecording('Grace'), {
      member: 'Grace',
    });
    expect(getTitles(capability)[1]).toBe('Click "{member}"');
  });

  test('appends the steps with a note if the step before them was deleted', () => {
    const { capability } = spliceRecording(lookupCapability, { afterNodeId: 'deleted' }, buildFillRecording('Grace'));
    expect(getTitles(capability).at(-1)).toBe('Fill "To" with {member2}');
    expect(capability.notes).toEqual([expect.stringContaining('added at the end')]);
  });

  test('tab indexes are renumbered in opening order', () => {
    const buildOpenTabClick = (tab?: number): Action => ({
      type: 'click',
      target: buildTarget('Open'),
      tab,
      effects: { opensTab: true },
    });
    const buildClickInTab = (tab: number): Action => ({ type: 'click', target: buildTarget('Go'), tab });
    const base = createCapability({
      steps: buildSteps(buildOpenTabClick(), buildClickInTab(1), buildOpenTabClick(1), buildClickInTab(2)),
    });
    const { capability } = spliceRecording(
      base,
      { afterNodeId: 's2' },
      createCapability({ steps: buildSteps(buildOpenTabClick(), buildClickInTab(1)) }),
    );
    expect(capability.steps.map(({ actions }) => actions[0]?.tab ?? 0)).toEqual([0, 1, 1, 2, 1, 3]);
  });
});
