import { describe, expect, test } from 'vitest';
import { launchLocatorFixture } from '../support/locate.ts';
import {
  renderBlankRows,
  renderBoxes,
  renderButtons,
  renderCaptionedFields,
  renderCards,
  renderDefinitions,
  renderDialog,
  renderFields,
  renderFrames,
  renderGrid,
  renderIconButtons,
  renderLinks,
  renderMainButton,
  renderOptions,
  renderSections,
  renderSuggestions,
  renderSvgButtons,
  renderTable,
  wrapInLayout,
} from '../support/markup.ts';

const { relocateMarked, locateMarked, page, setHtml, describeMarked } = await launchLocatorFixture();

type RelocationCase = [name: string, before: string, after: string, expected: string];
const testRelocations = (cases: RelocationCase[], purpose?: 'read') =>
  test.each(cases)('%s', async (_, before, after, expected) => {
    expect(await relocateMarked(before, after, { purpose })).toBe(expected);
  });

describe('an irrelevant change is a cache hit', () => {
  testRelocations([
    [
      'state classes',
      '<button class="tab" it>Mail</button>',
      '<button class="tab is-active wide" it>Mail</button>',
      'cache',
    ],
    ['a counter', renderButtons('*Inbox (3)', 'Sent'), renderButtons('*Inbox (12)', 'Sent'), 'cache'],
    [
      'a badge',
      renderButtons('*Cart <span class="badge">2</span>'),
      renderButtons('*Cart <span class="badge">5</span>'),
      'cache',
    ],
    ['an amount', renderButtons('*Pay $10.00'), renderButtons('*Pay $24.50'), 'cache'],
    [
      'times and states in a row',
      renderTable('Ada,1 day ago,Open', '*Grace,5 minutes ago,Pending'),
      renderTable('Ada,2 days ago,Open', '*Grace,2031-03-10 09:15,Approved'),
      'cache',
    ],
    [
      'counts in a row',
      renderTable('Ada,1 comment,4', '*Grace,1 comment,7'),
      renderTable('Ada,1 comment,4', '*Grace,3 comments,8'),
      'cache',
    ],
    [
      'a number in the heading',
      '<h1>Order 1001</h1><button it>Approve</button>',
      '<h1>Order 1002</h1><button it>Approve</button>',
      'cache',
    ],
    ['another number in a cell', renderGrid('Bolt,12', '*Hinge,30'), renderGrid('Bolt,12', '*Hinge,45'), 'cache'],
    [
      'a blank row among blank rows',
      `${renderBlankRows('', '*', '')}<p>Total 0`,
      `${renderBlankRows('', '*', '')}<p>Total 12`,
      'cache',
    ],
    ['a revealed password', '<input type="password" aria-label="PIN" it>', '<input aria-label="PIN" it>', 'cache'],
    ['hidden and disabled', renderButtons('*Save'), '<div><button hidden disabled it>Save</button></div>', 'cache'],
    ['a hidden file input', '<input type="file" hidden it>', '<input type="file" hidden it>', 'cache'],
    [
      'controls that appear on hover',
      renderTable('Ada', '*Grace,<a href="#">Pin it</a>'),
      renderTable('Ada', '*Grace,<a href="#" hidden>Pin it</a>'),
      'cache',
    ],
    [
      "Rote's overlay",
      renderButtons('*Save'),
      `<rote-overlay>${renderButtons('Save')}</rote-overlay>${renderButtons('*Save')}`,
      'cache',
    ],
    [
      'a custom select showing another choice',
      '<p>Size <button aria-haspopup="listbox" it>Small</button>',
      '<p>Size <button aria-haspopup="listbox" it>Large</button>',
      'cache',
    ],
    [
      'an error beside a field',
      renderFields('*Email', 'Phone'),
      renderFields('*Email', 'Phone').replace('</label>', '</label> Required'),
      'cache',
    ],
  ]);
});

describe('a changed page is healed', () => {
  testRelocations([
    ['a new layout', renderFields('Town', '*County'), wrapInLayout(renderFields('Town', '*County')), 'local'],
    [
      'a shadow root',
      renderFields('*Town'),
      `<x-form><template shadowrootmode="open">${renderFields('*Town')}</template></x-form>`,
      'local',
    ],
    [
      'a decoy',
      renderLinks('Profile', '*Billing', 'Help'),
      renderLinks('Profile', 'Billing history', '*Billing', 'Help'),
      'local',
    ],
    ['reordered rows', renderTable('Ada', '*Grace', 'Linus'), renderTable('Linus', 'Ada', '*Grace'), 'local'],
    ['reordered boxes', renderBoxes('Ada', '*Grace'), renderBoxes('*Grace', 'Ada'), 'local'],
    ['the only remaining box', renderBoxes('Ada', '*Grace'), renderBoxes('*Grace'), 'local'],
    ['a single box with new siblings', renderBoxes('*Grace'), renderBoxes('Ada', '*Grace'), 'local'],
    [
      'cards with new descriptions',
      renderCards('Attic,Cosy', '*Barn,Large'),
      renderCards('*Barn,Now with a stove', 'Attic,Cosy'),
      'local',
    ],
    ['a table changed to cards', renderTable('Ada', '*Grace'), renderBoxes('*Grace', 'Ada'), 'local'],
    [
      'rows distinguished by date',
      renderTable('Rent,2031-01-01', '*Rent,2031-02-01'),
      renderTable('*Rent,2031-02-01', 'Rent,2031-03-01'),
      'local',
    ],
    ['swapped captions', renderCaptionedFields('*From', 'To'), renderCaptionedFields('To', '*From'), 'local'],
    ['a caption changed to a label', renderCaptionedFields('*From', 'To'), renderFields('To', '*From'), 'local'],
    [
      'another section first',
      renderSections('*Billing address', 'Work address'),
      renderSections('Home address', '*Billing address'),
      'local',
    ],
    [
      'a reworded section',
      renderSections('*Billing address', 'Work address'),
      renderSections('Work address', '*Billing details'),
      'local',
    ],
    [
      'a link changed to a button',
      '<p><a href="#" it>Download invoice</a>',
      '<p><button it>Download the invoice</button>',
      'local',
    ],
    ['a synonym', renderButtons('*Log in', 'Help'), renderButtons('*Sign in', 'Help'), 'local'],
    ['a longer name', renderMainButton('Save'), renderMainButton('Save project'), 'local'],
    ['a relabelled field', renderFields('*Postcode,zip', 'Town'), renderFields('Town', '*ZIP code,zip'), 'local'],
    ['icon fonts', renderIconButtons('pen', '*trash'), renderIconButtons('*trash', 'pen'), 'local'],
    ['SVG icons', renderSvgButtons('1 2', '*3 4'), renderSvgButtons('*3 4', '1 2'), 'local'],
    ['frames', renderFrames('*/club?v=1'), renderFrames('/offers', '*/club?v=2'), 'local'],
    ['a canvas', '<canvas it></canvas>', wrapInLayout('<canvas it></canvas>'), 'local'],
    [
      'a part of a chart',
      '<svg><rect width="9" height="9" it><title>May</title></rect></svg>',
      '<svg><rect width="9" height="9"><title>April</title></rect><rect width="9" height="9" it><title>May</title></rect></svg>',
      'local',
    ],
    [
      'an editor with other text',
      '<p>Notes<div contenteditable it>old</div>',
      wrapInLayout('<p>Notes<div contenteditable it>new</div>'),
      'local',
    ],
    ['blank rows in a new layout', renderBlankRows('', '*', ''), wrapInLayout(renderBlankRows('', '*', '')), 'local'],
    ['a clickable box', renderSuggestions('Tea', '*Coffee'), renderSuggestions('*Coffee', 'Tea'), 'local'],
    ['names in another script', renderButtons('取消', '*保存'), renderButtons('*保存', '取消'), 'local'],
  ]);

  test('a visible duplicate is preferred to the hidden original', async () => {
    const query = { ...(await describeMarked(renderButtons('*Save'))), keys: [] };
    await setHtml(`<div hidden><button>Save</button></div>${wrapInLayout(renderButtons('*Save'))}`);
    const found = await page.evaluate((pageQuery) => {
      const result = locate.findElement(pageQuery, { purpose: 'act', heal: true });
      return result.status === 'found' && result.element === locate.getMarkedElement();
    }, query);
    expect(found).toBe(true);
  });
});

describe('a different element is never matched', () => {
  testRelocations([
    ...['Delete', 'Save all', 'Save as draft', "Don't save", 'Publish', 'Speichern'].map(
      (name): RelocationCase => [
        `Save is not ${name}`,
        renderMainButton('Save'),
        renderMainButton(name, ''),
        'missing',
      ],
    ),
    ['Submit is not SubmitAll', renderMainButton('Submit'), renderMainButton('SubmitAll', ''), 'missing'],
    ['Subscribe is not Unsubscribe', renderMainButton('Subscribe'), renderMainButton('Unsubscribe', ''), 'missing'],
    ['Pay now is not Pay later', renderMainButton('Pay now'), renderMainButton('Pay later', ''), 'missing'],
    ['another invoice', renderMainButton('Open invoice 1001'), renderMainButton('Open invoice 1002', ''), 'missing'],
    [
      'another amount among amounts',
      renderButtons('*Give $10', 'Give $20'),
      renderButtons('Give $50', 'Give $20'),
      'missing',
    ],
    [
      'a sibling at the recorded position',
      renderButtons('Reply', '*Archive', 'Forward'),
      renderButtons('Reply', 'Forward'),
      'missing',
    ],
    [
      'a longer name',
      renderLinks('Profile', '*Billing', 'Help'),
      renderLinks('Profile', 'Billing history', 'Help'),
      'missing',
    ],
    [
      'a link with a shorter name and a different URL',
      renderLinks('Home', '*Men grooming'),
      renderLinks('Home', 'Men'),
      'missing',
    ],
    ['a synonym that existed when recording', renderButtons('*Save', 'Apply'), renderButtons('Apply'), 'missing'],
    ['a deleted row', renderTable('Ada', '*Grace', 'Linus'), renderTable('Ada', 'Linus'), 'missing'],
    ['a single row for a different record', renderTable('*Grace,Admin'), renderTable('Ada,Admin'), 'missing'],
    ['a single box for a different record', renderBoxes('*Grace'), renderBoxes('Ada'), 'missing'],
    ['a row with the same first name', renderTable('*Grace,Hopper'), renderTable('Grace,Kelly'), 'missing'],
    ['another street number', renderTable('*3 Elm Street'), renderTable('5 Elm Street'), 'missing'],
    ['another order', renderTable('*Order 1001,Tea'), renderTable('Order 1002,Tea'), 'missing'],
    [
      'another month',
      renderTable('Rent,2031-01-01', '*Rent,2031-02-01'),
      renderTable('Rent,2031-01-01', 'Rent,2031-03-01'),
      'missing',
    ],
    ['another card', renderCards('*Barn,Large'), renderCards('Attic,Large'), 'missing'],
    ['another section', renderSections('*Billing address'), renderSections('Home address'), 'missing'],
    ['another dialog', renderDialog('Keep the changes?'), renderDialog('Empty the bin?', ''), 'missing'],
    ['another field under the same name', renderFields('*Email,contact'), renderFields('Phone,contact'), 'missing'],
    ['another caption', renderCaptionedFields('*From'), renderCaptionedFields('To'), 'missing'],
    ['another icon', renderIconButtons('*pen'), renderIconButtons('trash'), 'missing'],
    ['another frame', renderFrames('*/club'), renderFrames('/offers'), 'missing'],
    ["another row's cell", renderGrid('Bolt,12', '*Hinge,30'), renderGrid('Bolt,12', 'Washer,30'), 'missing'],
    ['a heading with the same text', renderLinks('*Billing'), '<h2>Billing</h2>', 'missing'],
    [
      'two rows, one nearer the heading',
      `<h1>Staff</h1>${renderButtons('*Remove')}`,
      `<h1>Staff</h1>${renderTable('Ada', 'Linus')}`,
      'ambiguous',
    ],
    ['two equally good matches', '<p><button it>Remove</button>', renderTable('Ada', 'Linus'), 'ambiguous'],
    [
      'blank rows that moved and increased in number',
      renderBlankRows('', '*'),
      wrapInLayout(renderBlankRows('', '', '')),
      'ambiguous',
    ],
  ]);
});

describe('a parameterized target resolves', () => {
  const renderLists = (pending: string[], approved: string[]) =>
    `<h2>Pending</h2>${renderTable(...pending)}<h2>Approved</h2>${renderTable(...approved)}`;
  test.each<[...RelocationCase, string?]>([
    ['to another row', renderTable('*Grace,Admin', 'Linus,Admin'), renderTable('Linus,Admin', '*Ann,Guest'), 'cache'],
    [
      'to the exact match among longer names',
      renderLinks('*Grace'),
      renderLinks('Anna', 'Joann', 'Ann Lee', '*Ann'),
      'cache',
    ],
    ['to a longer name if it is the only one', renderLinks('*Grace'), renderLinks('Anna', '*Ann Lee'), 'cache'],
    [
      'regardless of the surrounding text',
      renderOptions('*Grace (LIS)', 'Bo (CAT)'),
      renderOptions('Cy (TRF)', '*Ann (OR)'),
      'cache',
    ],
    ['to a recorded look-alike', renderTable('Ann', '*Grace'), renderTable('*Ann', 'Grace'), 'cache'],
    ['in its own column', renderTable('*Grace,Bo', 'Cy,Di'), renderTable('Bo,Ann', '*Ann,Cy'), 'cache'],
    ['from many results to one', renderBoxes('Bo', '*Grace'), renderBoxes('*Ann'), 'cache'],
    ['from one result to many', renderBoxes('*Grace'), renderBoxes('Bo', '*Ann'), 'cache'],
    ['to another card', renderCards('Bo,Tall', '*Grace,Short'), renderCards('*Ann,Kind', 'Bo,Tall'), 'cache'],
    [
      'to another checkbox',
      '<label><input type="checkbox" it> Grace</label>',
      '<label><input type="checkbox"> Bo</label><label><input type="checkbox" it> Ann</label>',
      'cache',
    ],
    ['into a new layout', renderTable('*Grace', 'Bo'), wrapInLayout(renderBoxes('Bo', '*Ann')), 'local'],
    [
      'to the recorded one of two matches',
      renderOptions('Grace (CDG)', '*Grace (ORY)'),
      renderOptions('Grace (CDG)', '*Grace (ORY)'),
      'cache',
      'Grace',
    ],
    ['not to one of two', renderTable('*Grace,Admin', 'Bo,Guest'), renderTable('Ann,Admin', 'Ann,Guest'), 'ambiguous'],
    ['not to one of two longer names', renderLinks('*Grace Lee'), renderLinks('Ann Lee', 'Ann Roe'), 'ambiguous'],
    ['not to the recorded one', renderLinks('*Grace'), renderLinks('Grace', 'Anna'), 'missing'],
    ['not to a longer username', renderLinks('*Grace'), renderLinks('jo.ann', 'ann-2'), 'missing'],
    [
      'not to a row that only mentions it',
      renderTable('*Grace,Zed', 'Cy,Bo'),
      renderTable('Grace,Zed', 'Cy,Ann'),
      'missing',
    ],
    [
      'into a column that has moved',
      renderTable('*Grace,Admin', 'Ann,Guest'),
      renderTable('Admin,Grace', '*Guest,Ann'),
      'cache',
    ],
    [
      'not to the Remove button of a longer name',
      renderTable('*Grace', 'Bo'),
      renderTable('Grace', 'Ann backup'),
      'missing',
    ],
    ['not to a status message', renderSuggestions('*Grace'), renderSuggestions('No results for Ann'), 'missing'],
    ['not to a mention', renderLinks('*Grace'), '<h1>Ann</h1><p>Ann</p>', 'missing'],
    ['not to another command', renderButtons('*Edit Grace'), renderButtons('Delete Ann'), 'missing'],
    ['not into another list', renderLists(['*Grace'], ['Bo']), renderLists(['Bo'], ['Ann']), 'missing'],
  ])('%s', async (_, before, after, expected, currentValue = 'Ann') => {
    expect(await relocateMarked(before, after, { input: ['Grace', currentValue] })).toBe(expected);
  });
});

describe('a read target is identified by caption and position', () => {
  testRelocations(
    [
      [
        'another value',
        renderDefinitions('*Balance,40', 'Limit,90'),
        renderDefinitions('*Balance,7', 'Limit,10'),
        'cache',
      ],
      ['reordered', renderDefinitions('*Balance,40', 'Limit,90'), renderDefinitions('Limit,40', '*Balance,7'), 'local'],
      ['removed', renderDefinitions('*Balance,40', 'Limit,90'), renderDefinitions('Limit,40'), 'missing'],
      ['with its caption inside', '<p it>Balance: 40<p>Limit: 9', '<p>Limit: 40<p it>Balance: 7', 'local'],
      ['after another value', '<p>Ann<p class="sum" it>40', '<p>Bo<p class="sum" it>7', 'cache'],
      ['a heading', '<h1 it>Ann</h1><p>Oslo', '<h1 it>Bo</h1><p>Lima', 'cache'],
      [
        'a table',
        '<h2>Parts</h2><table it><tr><td>Bolt</table>',
        wrapInLayout('<h2>Parts</h2><table it><tr><td>Nut<tr><td>Pin</table>'),
        'local',
      ],
      ['a cell', renderGrid('Bolt,12', '*Hinge,30'), renderGrid('*Hinge,2', 'Bolt,30'), 'local'],
      ["the only result's cell", renderGrid('*Hinge,30'), renderGrid('*Bolt,2'), 'cache'],
      ['under another tag', '<span id="sum" it>40</span>', wrapInLayout('<strong id="sum" it>7</strong>'), 'local'],
    ],
    'read',
  );
});

describe('an imported step', () => {
  const xpath = '/html[1]/body[1]/div[1]/button[1]';
  const recorderSelectors = [['aria/Save[role="button"]'], ['div > button:nth-of-type(1)'], ['text/Save']];
  test.each([
    ['by its XPath alone', { xpath }, renderButtons('*Save'), 'cache'],
    ['by any XPath', { xpath: '//button[.="Save"]' }, renderButtons('Help', '*Save'), 'cache'],
    ['confirmed by its hint', { xpath, hint: 'Click the save button' }, renderButtons('*Save'), 'cache'],
    ['with an uninformative hint', { xpath, hint: 'Click the first result' }, renderButtons('*Tea'), 'cache'],
    ['healed from its hint', { xpath, hint: 'Click Save' }, renderButtons('Cancel', '*Save'), 'local'],
    ['healed to the row in its hint', { xpath, hint: 'Click Remove for Grace' }, renderTable('Ada', '*Grace'), 'local'],
    [
      'healed ignoring the value in its hint',
      { xpath, hint: 'Type Town into the county field' },
      renderFields('Town', '*County'),
      'local',
    ],
    ['rejected by its hint', { xpath, hint: 'Click Save' }, renderButtons('Save all'), 'missing'],
    [
      'not healed to a word of its hint',
      { xpath, hint: 'Click Save to store the profile' },
      renderButtons('Help', 'Profile store keeper'),
      'missing',
    ],
    ['confirmed by its selectors', { xpath, selectors: recorderSelectors }, renderButtons('*Save'), 'cache'],
    ['healed from its selectors', { xpath, selectors: recorderSelectors }, renderButtons('Cancel', '*Save'), 'local'],
    ['rejected by its selectors', { xpath, selectors: recorderSelectors }, renderButtons('Delete'), 'missing'],
    [
      'through a shadow root',
      { xpath: '', selectors: [['x-box', '#go'], ['>>bad']] },
      '<x-box><template shadowrootmode="open"><button id="go" it>Go</button></template></x-box>',
      'cache',
    ],
    [
      'with selectors that match two elements',
      { xpath: '', selectors: [['text/Remove']] },
      renderTable('Ada', 'Grace'),
      'ambiguous',
    ],
    [
      'by a keyed name alone',
      { xpath: '', fingerprint: { tag: '', name: 'Open Ann' }, keys: [{ field: 'name' as const, value: 'Ann' }] },
      renderButtons('Open Bo', '*Open Ann'),
      'cache',
    ],
  ])('%s', async (_, query, html, expected) => {
    expect(await locateMarked(html, { keys: [], ...query })).toBe(expected);
  });
});

test('the shortlist includes reworded controls, and excludes those known to be different', async () => {
  async function getShortlist(before: string, after: string) {
    const query = { ...(await describeMarked(before)), keys: [] };
    await setHtml(after);
    return page.evaluate(
      (pageQuery) => locate.buildShortlist(pageQuery, 'act').map((element) => element.textContent),
      query,
    );
  }
  const labels = Array.from({ length: 30 }, (_, index) => `Seite ${index}`);
  const translated = await getShortlist(renderButtons('*Save'), renderButtons('Speichern', ...labels));
  expect([translated[0], translated.length]).toEqual(['Speichern', 10]);
  expect(await getShortlist(renderButtons('*Save', 'Help'), renderButtons('Delete', 'Help'))).toEqual([]);
  expect(await getShortlist(renderTable('Ada', '*Grace'), renderTable('Ada', 'Linus'))).toEqual([]);
});

describe('a calendar day matches only in its month', () => {
  const renderDay = (n: number, isMarked: boolean) => `<td><a href="#" ${isMarked && n === 15 ? 'it' : ''}>${n}</a>`;
  const renderWeek = (first: number, isMarked: boolean) =>
    [0, 1, 2, 3, 4, 5, 6].map((n) => renderDay(first + n, isMarked)).join('');
  const renderCalendar = (title: string, isMarked = true) =>
    `<div><div><a href="#">Prev</a> ${title}</div><table>${[1, 8, 15, 22].map((first) => `<tr>${renderWeek(first, isMarked)}`).join('')}</table></div>`;
  const renderMonthSelects = (month: string) => `<select><option>${month}</select><select><option>2031</select>`;
  testRelocations([
    ['the same month', renderCalendar('February 2031'), renderCalendar('February 2031'), 'cache'],
    [
      'the next, which begins on the same weekday',
      renderCalendar('February 2031'),
      renderCalendar('March 2031', false),
      'missing',
    ],
    ['in Japanese', renderCalendar('2031年1月'), renderCalendar('2031年3月', false), 'missing'],
    [
      'with the month in select elements',
      renderCalendar(renderMonthSelects('Feb')),
      renderCalendar(renderMonthSelects('Mar'), false),
      'missing',
    ],
    [
      'beside an earlier month',
      renderCalendar('March 2031'),
      renderCalendar('February 2031', false) + renderCalendar('March 2031'),
      'local',
    ],
  ]);
});

describe.each(
  Object.entries({
    'a picture': (rows: string[][]) =>
      `<table>${rows.map(([name, removeButton]) => `<tr><td><img alt="${name}"><td>${removeButton}`).join('')}</table>`,
    'the row above': (rows: string[][]) =>
      `<table>${rows.map(([name, removeButton]) => `<tr><td>${name}<tr><td>Details<td>${removeButton}`).join('')}</table>`,
    'a pinned column': (rows: string[][]) =>
      `<div role="grid">${[0, 1].map((part) => `<div>${rows.map((row, index) => `<div role="row" aria-rowindex="${index + 1}">${row[part]}</div>`).join('')}</div>`).join('')}</div>`,
  }),
)('rows distinguished only by %s', (_, renderLayout) => {
  const renderRows = (...names: string[]) =>
    renderLayout(names.map((name) => [name, `<button ${name === 'Ada' ? 'it' : ''}>Remove</button>`]));
  testRelocations([
    ['unchanged', renderRows('Ada', 'Linus'), renderRows('Ada', 'Linus'), 'cache'],
    ['reordered', renderRows('Ada', 'Linus'), renderRows('Linus', 'Ada'), 'local'],
    ['with the target row deleted', renderRows('Ada', 'Linus'), renderRows('Linus'), 'missing'],
  ]);
});
