import { describe, expect, test } from 'vitest';
import { launchLocatorFixture } from '../support/locate.ts';
import { createListRenderer } from '../support/markup.ts';

const { relocateMarked } = await launchLocatorFixture();

const VALUES = ['5', '10', '25', '30', '50'];
const renderSelect = (value: string) =>
  `<select>${VALUES.map((option) => `<option ${option === value ? 'selected' : ''}>${option}`).join('')}</select>`;
const FIELDS = {
  'a short number': (value) => `<input value="${value}">`,
  'a choice': renderSelect,
  'a later field': (value) => `<input value="Bolzen"><td>${renderSelect('5')}<td><input value="M${value}">`,
  'a radio button': (value) =>
    VALUES.map((option) => `<input type="radio" ${option === value ? 'checked' : ''}>`).join(''),
  'a custom select': (value) => `<div role="combobox">${value}</div>`,
};

describe.each(Object.entries(FIELDS))('rows that differ only in %s', (_, renderField) => {
  const createRenderer = (renderControl: (marker: string) => string) =>
    createListRenderer(([value], marker) => `<tr><td>${renderField(value)}<td>${renderControl(marker)}`, 'table');

  test.each(['Remove', 'Entfernen', '删除'])(
    'the button %s follows its row, and is missing without it',
    async (name) => {
      const render = createRenderer((marker) => `<button ${marker}>${name}</button>`);
      const before = render('10', '*25', '50');
      expect(await relocateMarked(before, before)).toBe('cache');
      expect(await relocateMarked(before, render('5', '10', '*25', '50'))).toBe('local');
      expect(await relocateMarked(before, render('*25'))).toBe('local');
      expect(await relocateMarked(before, render('5', '30'))).toBe('missing');
    },
  );

  test('a field follows its row, and is missing if the list has lost only that row', async () => {
    const render = createRenderer((marker) => `<input aria-label="Preis" ${marker}>`);
    const before = render('10', '*25', '50');
    expect(await relocateMarked(before, render('5', '10', '*25', '50'))).toBe('local');
    expect(await relocateMarked(before, render('10', '30', '50'))).toBe('missing');
  });
});

const renderShifts = createListRenderer(
  ([day, hour], marker) =>
    `<tr><td><input value="${day}"><td><input value="${hour}"><td><button ${marker}>Supprimer</button>`,
  'table',
);

test('another field decides between rows that now share the key, or the search is ambiguous', async () => {
  const before = renderShifts('lundi,9', '*vendredi,9');
  expect(await relocateMarked(before, renderShifts('lundi,9', 'vendredi,14', '*vendredi,9'))).toBe('local');
  expect(await relocateMarked(before, renderShifts('lundi,9', 'vendredi,14', 'vendredi,15'))).toBe('ambiguous');
});

test('rows are distinguished under a heading that follows an input', async () => {
  const before = `<h1>Grace</h1>${renderShifts('lundi,9', '*vendredi,9')}`;
  const after = `<h1>Ann</h1>${renderShifts('*vendredi,9', 'lundi,9')}`;
  expect(await relocateMarked(before, after, { input: ['Grace', 'Ann'] })).toBe('cache');
});

test('a short value in a row does not follow an unrelated input that equals it', async () => {
  const rows = renderShifts('lundi,9', '*lundi,14');
  expect(await relocateMarked(rows, rows, { input: ['14', '9'] })).toBe('cache');
});
