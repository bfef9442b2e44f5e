import { stripTypeScriptTypes } from 'node:module';
import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { HELPER_SOURCES } from '../../src/formats/playwright/helpers.ts';
import { CALENDAR_LOCALES, parseDateValue } from '../../src/util/dates.ts';
import {
  containsPhrase,
  findTextBeforeValue,
  findValueOccurrences,
  findValueSpans,
  showsValue,
} from '../../src/util/value-matching.ts';
import { VALUE_CASES } from '../support/value-cases.ts';

const PROPERTY_OPTIONS = { seed: 15, numRuns: 600 };
const locales = fc.constantFrom(...CALENDAR_LOCALES, 'de-CH', 'en-IN', 'ar-EG', 'ja', 'ko', 'zh');
const days = fc.integer({ min: 0, max: 3000 }).map((offset) => new Date(Date.UTC(2024, 0, 1 + offset)));
const toIsoDate = (date: Date) => date.toISOString().slice(0, 10);

test.each(VALUE_CASES)('the key %j in %j with notation %s: %s', (value, text, notation, isMatch) => {
  const occurrences = findValueOccurrences(text, value, notation);
  expect(occurrences.some(({ isPartial, isNegated }) => !isPartial && !isNegated)).toBe(isMatch);
});

test.each([
  ['120', '120.50', false],
  ['1015', '10150', false],
  ['30', 'Balance -30', false],
  ['30', '30,00-', false],
  ['30', 'Rent - 30', true],
  ['30', 'Transfer ($30.00)', true],
  ['1250', '1.250 of 3.50', false],
  ['123456', '1234.56', false],
  ['123456', '-123,456', false],
  ['12.345', '$12.35', true],
  ['12.34', '$12.35', false],
  ['1200', '1\t200', false],
  ['200', '1\t200', true],
  ['3', 'Page 3/5', true],
  ['3', '3/5/2027', false],
  ['5550100', '555-0100', true],
  ['2027-03-04', '03/04/2027', true],
  ['2027-03-04', '03/04/2027 to 25/04/2027', false],
  ['2027-03-04', 'mar 4 mai 2027', false],
  ['2027-03-04', 'Due 4 Mar', true],
  ['Order 12', 'Order 12.5', false],
  ['ann', 'jo.ann@example.test', false],
  ['Quarterly rent for the shop', 'Quarterly rent…', true],
])('%j is shown in %j: %s', (value, text, isShown) => expect(showsValue(text, value)).toBe(isShown));

test('the text before a value is normalized', () => {
  expect(findTextBeforeValue('Amount:  $30.00', '30')).toBe('amount: $');
});

test.each([
  ['Total $3400', 'Total $3,400.00 due', true],
  ['Total $3400', 'Total $3,400.50 due', false],
  ['Total $3400', 'Total $3400.50', false],
  ['Booked for 2027-03-04', 'Booked for 4 March 2027.', true],
  ['', 'anything', false],
])('the phrase %j is in %j: %s', (phrase, text, isFound) => expect(containsPhrase(text, phrase)).toBe(isFound));

test.each([
  ['1200', '$1,200.00', 'decimalPoint'],
  ['1200', '1.200 €', 'decimalComma'],
  ['2027-03-04', '04/03/2027', 'dayFirst'],
  ['2027-03-14', '03/14/2027', 'monthFirst'],
  ['14/03/2027', '14 March 2027', 'dayFirst'],
  ['2027-03-03', '03/03/2027', 'unknown'],
])('%j shown as %j has the notation %s', (value, text, notation) => {
  expect(findValueSpans(text, value)).toMatchObject([{ notation }]);
});

test('an amount in any locale shows its own value and no other', () => {
  const cents = fc.integer({ min: -1e9, max: 1e9 });
  return fc.assert(
    fc.property(cents, cents, locales, fc.constantFrom('USD', 'EUR'), (shown, other, locale, currency) => {
      const text = (shown / 100).toLocaleString(locale, { style: 'currency', currency });
      for (const candidate of [shown, other, -shown, shown + 1, shown * 10, shown * 100, Math.trunc(shown / 100) * 100])
        expect(showsValue(text, String(candidate / 100)), `${candidate / 100} in ${text}`).toBe(candidate === shown);
    }),
    PROPERTY_OPTIONS,
  );
});

test('a date in any locale shows its own day and no other, in the notation learned from another date', () => {
  const styles = fc.constantFrom<Intl.DateTimeFormatOptions>({}, { dateStyle: 'medium' }, { dateStyle: 'long' });
  return fc.assert(
    fc.property(days, days, locales, styles, (shown, other, locale, style) => {
      const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
      const [recorded] = findValueSpans(format.format(Date.UTC(2027, 0, 25)), '2027-01-25');
      const [year, month, day] = toIsoDate(shown).split('-');
      const text = format.format(shown);
      for (const value of [
        toIsoDate(shown),
        toIsoDate(other),
        `${year}-${day}-${month}`,
        `${+year + 1}-${month}-${day}`,
      ])
        expect(findValueSpans(text, value, recorded?.notation).length, `${value} in ${text}`).toBe(
          Number(value === toIsoDate(shown)),
        );
    }),
    PROPERTY_OPTIONS,
  );
});

test('the helpers of an exported test agree with replay', () => {
  const names = [
    'toPattern',
    'matchWholeWords',
    'buildNumberPattern',
    'buildDatePattern',
    'matchNumber',
    'matchDate',
  ] as const;
  const source = stripTypeScriptTypes(names.map((name) => HELPER_SOURCES[name]).join('\n'));
  const { matchNumber, matchDate } = runInNewContext(`${source}; ({ matchNumber, matchDate })`);
  for (const [value, text, notation, isMatch] of VALUE_CASES) {
    const pattern = (parseDateValue(value) ? matchDate : matchNumber)(value, notation);
    expect.soft(pattern.test(text), `${value} in ${text} (${notation})`).toBe(isMatch);
  }
});
