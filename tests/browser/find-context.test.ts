import { describe, expect, test } from 'vitest';
import { launchLocatorFixture } from '../support/locate.ts';

const { relocateMarked } = await launchLocatorFixture();
const input = ['10150', '10151'];

describe.each([
  ['Löschen', 'Entwurf', 'Kundenkonto'],
  ['删除', '草稿', '客户'],
  ['Удалить', 'Черновик', 'Клиент'],
  ['Terminate', 'Trial', 'Contract'],
])('a lone button %s', (name, first, second) => {
  const renderHeading = (text, footer = '') => `<h1>${text}</h1><button id="main" it>${name}</button>${footer}`;
  const renderEntry = (text) => `<div><span>${text}</span><button it>${name}</button></div>`;

  test('is not matched under another heading or beside another entry', async () => {
    expect(await relocateMarked(renderHeading(first), renderHeading(second))).toBe('missing');
    expect(await relocateMarked(renderEntry(first), renderEntry(second))).toBe('missing');
    expect(await relocateMarked(renderHeading(first), renderHeading(second), { input })).toBe('missing');
  });

  test("is matched under the heading of the record that shows this run's value", async () => {
    const [before, after] = [renderHeading(first, '<p>10150'), renderHeading(second, '<p>10151')];
    expect(await relocateMarked(before, after, { input })).toBe('cache');
  });
});

const renderDialog = (text, background = '') =>
  `<p>${background}</p><div role="dialog"><p>${text}</p><button>×</button><button id="ok" it>OK</button></div>`;

test.each([
  ['Möchten Sie den Entwurf archivieren?', 'Möchten Sie den Entwurf löschen?', 'missing'],
  ['Möchten Sie den Entwurf löschen?', 'Möchten Sie den Kunden löschen?', 'missing'],
  ['确定要归档吗？', '确定要删除吗？', 'missing'],
  ['Voulez-vous archiver Ann Lee ?', 'Voulez-vous supprimer Bo Ray ?', 'missing'],
  ['Voulez-vous archiver Ann Lee ?', 'Voulez-vous archiver Cy Orr ?', 'missing'],
  ['Voulez-vous archiver Ann Lee ?', 'Voulez-vous archiver Bo Ray ?', 'cache'],
  ['Удалить счёт 10150 от 3.4.2031?', 'Удалить счёт 10151 от 9.5.2031?', 'cache'],
])('a dialog with no heading that changes from %j to %j is %s', async (before, after, expected) => {
  expect(await relocateMarked(renderDialog(before, 'Ann Lee'), renderDialog(after, 'Bo Ray'), { input })).toBe(
    expected,
  );
});

test.each([
  ['Name', 'Name des Ehepartners', 'missing'],
  ['Adresse de facturation', 'Adresse', 'missing'],
  ['电话', '紧急联系人电话', 'missing'],
  ['Сумма', 'Сумма комиссии', 'missing'],
  ['Nummer', 'Nummer Vertrag', 'local'],
])('a text field with the same id whose caption changes from %j to %j is %s', async (before, after, expected) => {
  const renderField = (caption) => `<h1>Vertrag</h1><label>${caption} <input id="field" it></label>`;
  expect(await relocateMarked(renderField(before), renderField(after))).toBe(expected);
});
