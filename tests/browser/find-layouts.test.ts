import { describe, expect, test } from 'vitest';
import { launchLocatorFixture } from '../support/locate.ts';
import {
  createListRenderer,
  renderBoxes,
  renderFields,
  renderLinks,
  renderMainButton,
  renderSections,
  renderTable,
} from '../support/markup.ts';

const { relocateMarked, describeMarked } = await launchLocatorFixture();

const renderShadowRoot = (html: string) => `<template shadowrootmode="open">${html}</template>`;

/** Page layouts that repeat one control for each of several users. */
const LAYOUTS = {
  table: renderTable,
  boxes: renderBoxes,
  sections: renderSections,
  'icon buttons': createListRenderer(
    ([name], marker) =>
      `<div class="line"><span>${name}</span><div><button><i class="fa-pen"></i></button><button ${marker}><i class="fa-trash"></i></button></div></div>`,
  ),
  'boxes to tick': createListRenderer(
    ([name], marker) => `<tr><td><input type="checkbox" ${marker}><td>${name}`,
    'table',
  ),
  'buttons drawn by CSS': createListRenderer(
    ([name], marker) =>
      `<li><div><input type="checkbox"><label>${name}</label><button class="destroy" ${marker}></button></div>`,
    'ul',
  ),
  'fields in rows': createListRenderer(
    ([name], marker) => `<tr><td>${name}<td><input aria-label="Hours" ${marker}>`,
    'table',
  ),
  'radio buttons': createListRenderer(
    ([name], marker) =>
      `<div><p>${name}</p><label><input type="radio" ${marker}> Yes</label><label><input type="radio"> No</label></div>`,
    'form',
  ),
  fieldsets: createListRenderer(
    ([name], marker) => `<fieldset><legend>${name}</legend><label>Street <input ${marker}></label></fieldset>`,
    'form',
  ),
  'menus in rows': createListRenderer(
    ([name], marker) =>
      `<tr><td>${name}<td><ul role="menu"><li role="menuitem">Edit<li role="menuitem" ${marker}>Delete</ul>`,
    'table',
  ),
  'whole rows': createListRenderer(([name], marker) => `<tr ${marker}><td>${name}<td>Staff`, 'table'),
  'components as buttons': createListRenderer(
    ([name], marker) =>
      `<tr><td>${name}<td><x-button>${renderShadowRoot(`<button ${marker}><slot></slot></button>`)}Remove</x-button>`,
    'table',
  ),
  'components as rows': createListRenderer(
    ([name], marker) => `<x-row>${renderShadowRoot(`<span>${name}</span><button ${marker}>Remove</button>`)}</x-row>`,
  ),
  'no box around an entry': createListRenderer(
    ([name], marker) => `<span>${name}</span><button ${marker}>Remove</button>`,
  ),
  'names on a line above': createListRenderer(([name], marker) => `${name}<br><button ${marker}>Remove</button><br>`),
  'headings with no box': createListRenderer(([name], marker) => `<h3>${name}</h3><button ${marker}>Remove</button>`),
  'lines of text': createListRenderer(([name], marker) => `${name} <a href="#" ${marker}>Remove</a><br>`),
};

describe.each(Object.entries(LAYOUTS))('%s', (_, renderLayout) => {
  const before = renderLayout('Ada', '*Grace', 'Cy');
  test('the target is found after the entries are reordered', async () => {
    expect(await relocateMarked(before, renderLayout('*Grace', 'Cy', 'Ada'))).toBe('local');
  });
  test('the entry that replaced the target is not matched', async () => {
    expect(await relocateMarked(before, renderLayout('Ada', 'Bo', 'Cy'))).toBe('missing');
  });
  test('an input selects another entry, or none', async () => {
    const input = ['Grace', 'Ann'];
    expect(await relocateMarked(before, renderLayout('Anna', 'Grace', '*Ann'), { input })).toBe('cache');
    expect(await relocateMarked(before, renderLayout('Ada', 'Grace', 'Anna'), { input })).toBe('missing');
    expect(await relocateMarked(before, renderLayout('Ada', 'Ann', 'Ann'), { input })).toBe('ambiguous');
  });
});

const createNameListRenderer = (renderRow: (name: string, marker: string) => string, wrapperTag?: string) =>
  createListRenderer(([name], marker) => renderRow(name!, marker), wrapperTag);
const UNLABELLED_LAYOUTS = {
  'names in fields': createNameListRenderer(
    (name, marker) => `<tr><td><input aria-label="Name" value="${name}"><td><button ${marker}>Remove</button>`,
    'table',
  ),
  'names in fields, in boxes': createNameListRenderer(
    (name, marker) =>
      `<div class="line"><input aria-label="Name" value="${name}"><button ${marker}>Remove</button></div>`,
  ),
  'words after the button': createNameListRenderer(
    (name, marker) => `<button ${marker}>Remove</button><span>${name}</span>`,
  ),
  'lines that begin with a link': (...names: string[]) =>
    createNameListRenderer((name, marker) => `<br><a href="#" ${marker}>Remove</a> ${name}`)(...names).replace(
      '<br>',
      'Our people:<br>',
    ),
};

describe.each(Object.entries(UNLABELLED_LAYOUTS))('%s', (_, renderLayout) => {
  const before = renderLayout('Ada', '*Grace', 'Cy');
  test('the target is found after reordering, and its replacement is not matched', async () => {
    expect(await relocateMarked(before, before)).toBe('cache');
    expect(await relocateMarked(before, renderLayout('*Grace', 'Cy', 'Ada'))).toBe('local');
    expect(await relocateMarked(before, renderLayout('Ada', 'Bo', '*Grace', 'Cy'))).toBe('local');
    expect(await relocateMarked(before, renderLayout('Ada', 'Bo', 'Cy'))).toBe('missing');
  });
  test('an input selects another entry, or none', async () => {
    const input = ['Grace', 'Ann'];
    expect(await relocateMarked(before, renderLayout('Anna', 'Grace', '*Ann'), { input })).toBe('local');
    expect(await relocateMarked(before, renderLayout('Ada', 'Grace', 'Anna'), { input })).toBe('missing');
  });
});

test("a field in a row is found by the row's name, or by position if every name differs", async () => {
  const renderRows = createNameListRenderer(
    (name, marker) => `<tr><td><input aria-label="Item" value="${name}"><td><input aria-label="Amount" ${marker}>`,
    'table',
  );
  const before = renderRows('Nails', '*Screws', 'Bolts');
  expect(await relocateMarked(before, renderRows('*Screws', 'Nails', 'Bolts'))).toBe('local');
  expect(await relocateMarked(before, renderRows('Glue', '*Tape', 'Wire'))).toBe('cache');
  expect(JSON.stringify(await describeMarked(before))).not.toMatch(/nails|screws/i);
});

test('a numbered row is not matched when it contains another name', async () => {
  const renderRows = createListRenderer(
    ([number, name], marker) => `<tr><td>${number}<td><input value="${name}"><td><button ${marker}>Remove</button>`,
    'table',
  );
  expect(await relocateMarked(renderRows('1,Ada', '*2,Grace', '3,Cy'), renderRows('1,Ada', '2,Cy'))).toBe('missing');
});

const renderQuestion = (text: string, marker = 'it') =>
  `<div role="alertdialog"><p>${text}</p><button>Cancel</button><button id="ok" ${marker}>OK</button></div>`;

test.each([
  ['Delete Ann Lee?', 'Delete Bo Ray?', 'missing'],
  ['Delete this draft?', 'Are you sure that you want to remove this draft?', 'cache'],
  ['Archive this draft?', 'Delete this draft?', 'missing'],
  ['Delete this draft?', 'Delete all drafts?', 'missing'],
  ['Ann Lee will be deleted.', 'Bo Ray will be deleted.', 'missing'],
  ['Keep the changes?', 'Empty the bin?', 'missing'],
])('an untitled dialog whose message changes from "%s" to "%s"', async (before, after, expected) => {
  expect(await relocateMarked(renderQuestion(before), renderQuestion(after, expected === 'missing' ? '' : 'it'))).toBe(
    expected,
  );
});

const renderAddress = (title: string, marker = '') =>
  `<fieldset><legend>${title}</legend><label>Street <input ${marker}></label></fieldset>`;
const renderClickableRows = createListRenderer((cells, marker) => `<tr ${marker}><td>${cells.join('<td>')}`, 'table');
const buildUserEntries = (firstNumber: number) =>
  Array.from({ length: 300 }, (_, index) => `${index + firstNumber === 200 ? '*' : ''}User ${index + firstNumber}`);
const menus = renderLinks('Home', 'News', 'Jobs', 'Shop').repeat(2);

test.each([
  [
    'the only address fieldset, with a different legend',
    renderAddress('Billing address', 'it'),
    renderAddress('Shipping address'),
    'missing',
  ],
  [
    'a field with a more specific label',
    renderFields('*Name', 'Town'),
    renderFields('Company name', 'Town'),
    'missing',
  ],
  [
    'the only icon button, for a different record',
    LAYOUTS['icon buttons']('*Grace'),
    LAYOUTS['icon buttons']('Bo'),
    'missing',
  ],
  ['a second command added', renderMainButton('Save'), renderMainButton('Save & publish', ''), 'missing'],
  [
    'a destructive verb with an added object',
    renderMainButton('Delete'),
    renderMainButton('Delete account', ''),
    'missing',
  ],
  [
    'a link that moved',
    `<nav>${renderLinks('Home', '*Billing')}</nav>`,
    `<nav>${renderLinks('Home')}</nav><aside>${renderLinks('Profile', '*Billing')}</aside>`,
    'local',
  ],
  [
    'a duplicate of a link, on a site that repeats links',
    `<nav>${renderLinks('Up', 'Top', '*Help', 'Map', 'Faq')}</nav>${menus}`,
    `${menus}<footer>${renderLinks('Legal', 'Terms', 'Help', 'Press', 'Blog')}</footer>`,
    'missing',
  ],
  [
    'a link in a parallel menu, while the recorded menu still exists',
    `<div id="top">${renderLinks('Up', '*Help', 'Map')}</div>${menus}`,
    `<div id="top">${renderLinks('Up', 'Map')}</div><div id="side">${renderLinks('Up', 'Help', 'Map')}</div>${menus}`,
    'missing',
  ],
  [
    'a reworded title',
    `<h1>Sign up</h1>${renderFields('*Email')}`,
    `<h1>Create your account</h1>${renderFields('*Email')}`,
    'local',
  ],
  [
    'an app-specific status text',
    renderTable('Ada,In review', '*Grace,In review'),
    renderTable('Ada,In review', '*Grace,Needs work'),
    'local',
  ],
  [
    'labelled counts',
    renderTable('Ada,Logins: 3', '*Grace,Logins: 4'),
    renderTable('Ada,Logins: 5', '*Grace,Logins: 1209'),
    'cache',
  ],
  [
    'the time in a row that is clicked',
    renderClickableRows('Ada,10:00', '*Grace,10:05'),
    renderClickableRows('Ada,10:00', '*Grace,11:30'),
    'cache',
  ],
  ['one row of hundreds', renderTable(...buildUserEntries(0)), renderTable(...buildUserEntries(1)), 'local'],
])('%s', async (_, before, after, expected) => {
  expect(await relocateMarked(before, after)).toBe(expected);
});
