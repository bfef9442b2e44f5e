import { describe, expect, test } from 'vitest';
import { launchLocatorFixture } from '../support/locate.ts';
import { renderButtons, renderLinks, renderTable } from '../support/markup.ts';

const { relocateMarked, locateMarked } = await launchLocatorFixture();

const DIFFERENT_COMMANDS = [
  ['Speichern', 'Nicht speichern'],
  ['Löschen', 'Alle löschen'],
  ['Sperren', 'Entsperren'],
  ['删除', '全部删除'],
  ['删除所选订单', '不删除所选订单'],
  ['保存する', '保存しない'],
  ['저장', '저장 안 함'],
  ['Удалить', 'Удалить все'],
  ['حذف', 'حذف الكل'],
  ['Tallenna', 'Älä tallenna'],
  ['Supprimer ce message de la liste des envois', 'Supprimer tout message de la liste des envois'],
  ['Archive', 'Archive both'],
];
const ICON = '<i class="fa fa-bolt"></i>';

describe.each(
  Object.entries({
    'a button': (name) => `<button id="main" class="primary" it>${name}</button>`,
    'a menu item': (name) => `<div role="menuitem" data-testid="main" it>${name}</div>`,
    'a clickable box': (name) => `<div id="main" class="action" it>${name}</div>`,
    'a checkbox': (name) => `<label><input type="checkbox" id="main" name="main" it> ${name}</label>`,
    'a radio button': (name) => `<label><input type="radio" id="main" name="main" it> ${name}</label>`,
    'a scripted link': (name) => `<a href="#" it>${name}</a>`,
    'a link with an address': (name) => `<a id="main" href="/items/action" it>${name}</a>`,
    'an icon button': (name) => `<button id="main" class="tool" aria-label="${name}" it>${ICON}</button>`,
    'a symbol button': (name) => `<button id="main" aria-label="${name}" it>×</button>`,
    'a button with a fixed aria-label': (name) =>
      `<button id="main" aria-label="Aktion" it>${name.slice(0, 30)}</button>`,
  }),
)('%s with unchanged markup', (_, renderControl) => {
  const renderPage = (name) => `<h1>Alle Kunden</h1><p>Oslo</p><div>${renderControl(name)}</div><p>Lima</p>`;

  test.each(DIFFERENT_COMMANDS)('%j is not %j, nor the reverse', async (first, second) => {
    expect(await relocateMarked(renderPage(first), renderPage(second))).toBe('missing');
    expect(await relocateMarked(renderPage(second), renderPage(first))).toBe('missing');
  });

  test('is found under its own name in a new layout', async () => {
    expect(await relocateMarked(renderPage('全部删除'), `<main>${renderPage('全部删除')}</main>`)).toBe('local');
  });
});

test('a button without words is not taken for one with a command', async () => {
  const renderButton = (name) => `<button id="main" it>${name}</button>`;
  expect(await relocateMarked(renderButton(''), renderButton('Löschen'))).toBe('missing');
});

test.each([
  [renderButtons('*Grace bearbeiten'), renderButtons('*Ann bearbeiten'), 'cache'],
  [renderButtons('*Grace Hopper bearbeiten'), renderButtons('*Ann de Vries'), 'missing'],
  [renderButtons('*Grace Hopper bearbeiten'), renderButtons('*Ann Lee bearbeiten'), 'cache'],
  [renderButtons('*Grace Hopper'), renderButtons('*Ann Lee'), 'cache'],
  [renderButtons('*Grace bearbeiten'), renderButtons('*Ann löschen'), 'missing'],
  [renderButtons('*Grace löschen'), renderButtons('*Ann nicht löschen'), 'missing'],
  [renderButtons('*Grace Bearbeiten', 'Bo Bearbeiten'), renderButtons('*Ann Löschen'), 'missing'],
  [renderButtons('*Изменить Grace'), renderButtons('*Удалить Ann'), 'missing'],
  [renderButtons('*编辑 Grace'), renderButtons('*删除 Ann'), 'missing'],
  [renderLinks('*Grace bearbeiten', 'Bo bearbeiten'), renderLinks('Bo bearbeiten', '*Ann bearbeiten'), 'cache'],
  [renderLinks('*Grace bearbeiten', 'Bo bearbeiten'), renderLinks('Bo bearbeiten', '*Ann löschen'), 'missing'],
  [renderLinks('*Grace goes home', 'Bo is late'), renderLinks('*Ann was here'), 'cache'],
  [
    renderTable('*Grace', 'Bo').replaceAll('Remove', 'Löschen'),
    renderTable('Grace', '*Ann backup').replaceAll('Remove', 'Löschen'),
    'missing',
  ],
])('a target that follows an input: %s to %s is %s', async (before, after, expected) => {
  expect(await relocateMarked(before, after, { input: ['Grace', 'Ann'] })).toBe(expected);
});

test("an imported step's hint does not confirm a command with more words", async () => {
  const query = { xpath: '/html[1]/body[1]/div[1]/button[1]', hint: 'Click Speichern', keys: [] };
  expect(await locateMarked(renderButtons('*Speichern'), query)).toBe('cache');
  expect(await locateMarked(renderButtons('*Nicht speichern'), query)).toBe('missing');
});

test.each([
  ['Choose selected groups', 'local'],
  ['Choose all groups', 'missing'],
  ['Choose selected permissions', 'missing'],
])('"Choose" with the id groups_add becomes %j: %s', async (name, expected) => {
  const renderPage = (text) => `<p>Available</p><div><button id="groups_add" it>${text}</button></div><p>Chosen</p>`;
  expect(await relocateMarked(renderPage('Choose'), renderPage(name))).toBe(expected);
});

test.each([
  ['Änderungen übernehmen', 'local'],
  ['Änderungen verwerfen', 'missing'],
])('an icon button with the tooltip "Änderungen übernehmen" is renamed %j: %s', async (name, expected) => {
  const renderButton = (label) => `<button title="Änderungen übernehmen" aria-label="${label}" it>${ICON}</button>`;
  expect(await relocateMarked(renderButton('Fertig'), renderButton(name))).toBe(expected);
});
