import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bindText, bindUrl } from '../../src/capability/bind.ts';
import { formatText, resolveText } from '../../src/capability/text.ts';
import { parseDate, parseNumber } from '../../src/capability/values.ts';
import { parseOutput } from '../../src/replay/outputs.ts';

const PROPERTY_OPTIONS = { seed: 11, numRuns: 300 };
const buildValues = (value: string) => ({ inputs: { value }, outputs: {} });

test('an amount parses to the same number in every locale', async () => {
  await fc.assert(
    fc.property(
      fc.integer({ min: -1e9, max: 1e9 }),
      fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN'),
      (cents, locale) => {
        const parsed = parseNumber((cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }));
        expect('value' in parsed && Number(parsed.value)).toBe(cents / 100);
      },
    ),
    PROPERTY_OPTIONS,
  );
});

test.for([
  ['2031/4/5', '2031-04-05'],
  ['25.12.2031', '2031-12-25'],
  ['12/25/2031', '2031-12-25'],
  ['5 Apr 2031', '2031-04-05'],
  ['April 5, 2031', '2031-04-05'],
])('the date %s is %s', ([text, value]) => expect(parseDate(text!)).toEqual({ value }));

test('ambiguous or invalid dates and numbers are rejected', () => {
  expect([parseDate('04/05/2031'), parseDate('2031-02-30'), parseNumber('1,250')]).toEqual([
    { error: expect.stringContaining('day first or month first') },
    { error: expect.stringContaining('not a day') },
    { error: expect.stringContaining('1250 or 1.250') },
  ]);
});

test.for([
  ['Balance: $1,250', 'money', 'en', 1250],
  ['(1.250,75 €) on 3 accounts', 'money', 'de', -1250.75],
  ['-$12.40', 'money', 'en', -12.4],
  ['1.250 items', 'number', 'de', 1250],
  ['1.250 kg', 'number', 'en', 1.25],
] as const)('the output "%s" as %s in %s is %d', ([text, type, language, value]) => {
  expect(parseOutput({ visible: true, filled: false, loadedAt: 0, text, language }, { name: 'amount', type })).toEqual({
    value,
  });
});

test.for([
  ['Ann', 'Ann, Anna and Joann', '{value}, Anna and Joann'],
  ['120', '120.50 for room 120', '120.50 for room {value}'],
  ['1', 'Page 1', 'Page 1'],
  ['京都', '京都駅へ', '{value}駅へ'],
])('%s in "%s" is bound as whole words', ([value, text, expected]) =>
  expect(formatText(bindText(text!, buildValues(value!)))).toBe(expected),
);

test('a URL that is bound and resolved with the same value is unchanged', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 12 }), fc.webPath(), (value, path) => {
      const url = `https://desk.test${path}/${encodeURIComponent(value)}?${new URLSearchParams({ q: value })}`;
      expect(resolveText(bindUrl(url, buildValues(value)), buildValues(value))).toBe(url);
    }),
    PROPERTY_OPTIONS,
  );
});
