import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Fingerprint } from '../../src/capability/fingerprint.ts';
import type { ElementTraits, EntityKey } from '../../src/capability/query.ts';
import { compareRows } from '../../src/match/context-similarity.ts';
import { ElementMatcher } from '../../src/match/element-matcher.ts';
import { isGeneratedIdentifier } from '../../src/match/generated-ids.ts';
import { compareNames } from '../../src/match/name-comparison.ts';
import { compareKinds } from '../../src/match/scoring.ts';
import { computeTextSimilarity, containsWords } from '../../src/util/text-matching.ts';

const PROPERTY_OPTIONS = { seed: 4, numRuns: 300 };

test.each([
  ['Ann Lee', 'ann', true],
  ['Anna', 'Ann', false],
  ['Joann', 'Ann', false],
  ['Anna and Ann.', 'Ann', true],
  ['Zoë', 'Zo', false],
  ['O’Brien', "o'brien", true],
  ['a\u00a0 b', 'a b', true],
  ['Total (1+1)', '(1+1)', true],
  ['user0421', 'user042', false],
  ['東京都港区', '港区', true],
  ['anything', '', false],
])('%j contains the words %j: %s', (text, value, expected) => {
  expect(containsWords(text, value)).toBe(expected);
});

test.each([
  ['Sign in', 'SIGN-IN!', 'same'],
  ['Inbox (3)', 'Inbox', 'countChanged'],
  ['Delete 2 items', 'Delete 5 items', 'countChanged'],
  ['Save', 'Save changes', 'sameStems'],
  ['Log out', 'Sign out', 'synonym'],
  ['Room 12 view', 'Room 13 view', 'renumbered'],
  ['Size 1.5', 'Size 15', 'renumbered'],
  ['Billing', 'Billing history', 'reworded'],
  ['Help', 'Hilfe', 'unrelated'],
  ['Log in', 'Log out', 'opposed'],
  ['Lock account', 'Unlock account', 'opposed'],
  ['Leeds to York', 'York to Leeds', 'opposed'],
  ['First name', 'Last name', 'opposed'],
  ['C', 'C++', 'opposed'],
  ['‹', '›', 'opposed'],
])('%j and %j: %s', (a, b, relation) => {
  expect([compareNames(a, b).relation, compareNames(b, a).relation]).toEqual([relation, relation]);
});

test.each([
  ['Ann | 3 Mar 2031 | $4.00', 'Ann | yesterday | $19.50', 'steady'],
  ['Ann | Sales', 'Ann | Oslo | Sales', 'steady'],
  ['Ann | Sales | Oslo', 'Ann | Sales | Lima', 'changed'],
  ['1 | Ann', '2 | Ann', 'changed'],
  ['Ann | Sales | Oslo', 'Anna | Sales | Oslo', 'other'],
  ['Ann | Tea | A-1001', 'Ann | Tea | A-1002', 'other'],
  ['Ann | Sales | Oslo | ann@a.test', 'Ann | Sales | Oslo | lee@a.test', 'other'],
  ['Room 12', 'Room 13', 'other'],
])('the rows %j and %j: %s', (a, b, expected) => {
  expect(compareRows(a, b)).toBe(expected);
});

test('distinguishes generated identifiers from authored ones', () => {
  const generated = [
    'ember123',
    'mui-12345',
    'mat-input-0',
    ':r1:',
    'react-select-2-input',
    'field-42',
    'css-9xk2qd',
    'a3f9c2e1',
  ];
  expect(generated.filter((id) => !isGeneratedIdentifier(id))).toEqual([]);
  expect(['tab1', 'id_first_name', 'address2', 'items[1][qty]', 'submit-all'].filter(isGeneratedIdentifier)).toEqual(
    [],
  );
});

test('similarity is symmetric, within 0 and 1, and 1 for the same text', async () => {
  const text = fc.string({ unit: 'grapheme' });
  await fc.assert(
    fc.property(text, text, (a, b) => {
      expect(computeTextSimilarity(a, b)).toBe(computeTextSimilarity(b, a));
      expect(Math.min(1, Math.max(0, computeTextSimilarity(a, b)))).toBe(computeTextSimilarity(a, b));
      expect(computeTextSimilarity(a, a)).toBe(1);
    }),
    PROPERTY_OPTIONS,
  );
});

describe('in any list of names', () => {
  const nameArbitrary = fc.stringMatching(/^Q[a-c]{1,3}( Z[a-c]{1,2})?$/);
  const namesArbitrary = fc.uniqueArray(nameArbitrary, { minLength: 1, maxLength: 12 });
  const buildButtonTraits = (name: string, command = 'Remove'): ElementTraits => ({
    tag: 'button',
    role: 'button',
    name: command,
    row: `${name} | ${command}`,
  });
  const buildXPath = (index: number) => `/html[1]/body[1]/ul[1]/li[${index + 1}]/button[1]`;
  function findMatchingName(fingerprint: Fingerprint, keys: EntityKey[], names: string[]) {
    const matcher = new ElementMatcher({ xpath: buildXPath(0), fingerprint, keys }, 'act', {
      hasSection: () => true,
      areSeparateContainers: () => false,
      hasRepeatedLinks: () => false,
      showsValue: () => false,
      showsBehindDialog: () => false,
    });
    const candidates = names.map((name, index) => ({
      name,
      traits: buildButtonTraits(name, fingerprint.name),
      visible: true,
      xpath: buildXPath(index),
    }));
    const result = matcher.selectBestMatch(candidates, () => false);
    return result.status === 'found' ? result.candidate.name : undefined;
  }

  test('matches the recorded row if it is present, and no row otherwise', async () => {
    await fc.assert(
      fc.property(namesArbitrary, namesArbitrary, ([target = '', ...others], currentNames) => {
        const fingerprint = {
          ...buildButtonTraits(target),
          lookAlikes: others.slice(0, 5).map((name) => buildButtonTraits(name)),
        };
        expect(findMatchingName(fingerprint, [], currentNames)).toBe(
          currentNames.includes(target) ? target : undefined,
        );
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('a key selects its exact match, or else a unique partial match if not destructive, in any order', async () => {
    await fc.assert(
      fc.property(nameArbitrary, namesArbitrary, fc.constantFrom('Open', 'Remove'), (value, currentNames, command) => {
        const partialMatches = currentNames.filter((name) => containsWords(name, value));
        const expected = currentNames.includes(value)
          ? value
          : partialMatches.length === 1 && command === 'Open'
            ? partialMatches[0]
            : undefined;
        for (const names of [currentNames, currentNames.toReversed()]) {
          expect(findMatchingName(buildButtonTraits(value, command), [{ field: 'row', value }], names)).toBe(expected);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });
});

test('a button and a script-clickable element are similar kinds, unlike a button and a field', () => {
  const button = { tag: 'button', role: 'button' };
  expect(compareKinds(button, { tag: 'div' })).toBe('similar');
  expect(compareKinds(button, { tag: 'input', role: 'textbox' })).toBe('other');
});
