import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindDescription } from '../../../src/capability/bind.ts';
import { getReferences } from '../../../src/capability/text.ts';
import { parseCapability } from '../../../src/formats/parse.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { buildCapability, STORED_V1 } from '../../support/capabilities.ts';
import { DIALOG_CASES, DIALOG_VALUES } from '../../support/dialogs.ts';
import { BOOKING_PAGE, EXPECTED_BOOKING, IMPORT_FORMATS, PASSWORD } from '../../support/import-formats.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';
import describer from './describe-entry.ts?source';

const CLICK_LOGGER = `<script>addEventListener('click', (event) => {
  const hit = event.composedPath().find((node) => node.dataset?.t);
  event.preventDefault();
  log(hit?.dataset.t ?? 'nothing');
})</script>`;

const SPECIAL_CHARACTERS = `it's "odd" \\ \`\${process.exit(1)}\` */ >> (a|b)`;

/** For each element with `data-t`, a naive locator would also match another element. */
const AMBIGUOUS_PAGE = `<style>.icon::before { content: '\\f00c' } .needed::after { content: '*' }</style>
  <button data-t="save">Save</button> <button data-t="draft">Save draft</button> <button hidden>Save</button>
  <button data-t="icon"><i class="icon"></i> Publish</button> <a data-t="anchor">No address</a>
  <label class="needed">Name <input data-t="name"></label> <label>Last name <input data-t="last"></label>
  <input data-t="placeholder" placeholder="Postcode"> <label>Size <select data-t="size"><option>Small</select></label>
  <button data-t="odd">${SPECIAL_CHARACTERS.replaceAll('>', '&gt;')}</button> <details><summary data-t="summary">More</summary></details>
  <fieldset><legend>Billing</legend><label>City <input data-t="billing"></label></fieldset>
  <fieldset><legend>Shipping</legend><label>City <input data-t="shipping"></label></fieldset>
  <table><tr><td>Pears<td><button data-t="pears">Remove</button><tr><td>Pears, red<td><button data-t="red">Remove</button></table>
  <p><button data-t="test-id" data-testid="close">×</button><button data-t="id" id="dismiss">×</button></p>
  <x-search placeholder="Find files"><template shadowrootmode="open"><input data-t="wrapped" placeholder="Find files"></template></x-search>
  <div data-t="text">Plain <div>text</div></div>
  <svg width="40" height="20"><rect width="9" height="9"/><rect data-t="svg" x="20" width="9" height="9"/></svg>
  <p><span>+</span><span data-t="twin">+</span></p>${CLICK_LOGGER}`;

const NAMES = ['Ivo', "D'Arcy (2)", "D'Arcy (2) Lee"];
const renderRows = (renderRow) =>
  NAMES.map((name) => renderRow(name, `<button data-t="${name}">Edit</button>`)).join('');
const LIST_PAGES = {
  table: `<table>${renderRows((name, editButton) => `<tr><td>${name}<td>${editButton}`)}</table>`,
  'nested table': `<table><tr><td><table>${renderRows((name, editButton) => `<tr><td>${name}<td>${editButton}`)}</table></table>`,
  list: `<ul>${renderRows((name, editButton) => `<li>${name}${editButton}`)}</ul>`,
  cards: renderRows((name, editButton) => `<div class="card"><div><b>${name}</b></div><div>${editButton}</div></div>`),
  links: NAMES.map((name) => `<p><a href="/x" data-t="${name}">Open ${name}</a>`).join(''),
};

const ACCOUNT_PAGE = `<h1>Account of Noor Vale</h1><p>Total: <b id="total">1.234,50 €</b></p><p id="code">AB-12</p>
  <table id="lines"><tr><th>Item<th>Count<tr><td>Pears<td>2</table>
  <label>Code <input id="copy" oninput="log(value)"></label><label>Size <select id="size"><option value="s">Small</select></label>
  <label><input id="gift" type="checkbox" hidden onchange="log('gift')"> Gift</label>
  <button id="find" onclick="setTimeout(() => note.textContent = 'No member found', 200)">Find</button><p id="note"></p>
  <button id="save" onclick="fetch('/refuse', { method: 'POST' })">Save</button>
  <button id="drop" onclick="log(confirm('Delete everything?'))">Drop</button>`;

const EDITOR_PAGE = `<details open><summary>Query</summary><pre contenteditable onkeyup="log(textContent)">old</pre></details>
  <button aria-pressed="false" onclick="ariaPressed = true; log('wrap')">Wrap</button>`;

const sites: Record<string, Awaited<ReturnType<typeof serveSite>>> = {};
let result: Awaited<ReturnType<typeof runPlaywrightTests>>;
let ambiguousIds: string[];

beforeAll(async () => {
  const browser = await launchTestBrowser();
  const page = await browser.newPage();
  const sources: Record<string, string> = {};
  const describeTarget = async (selector, purpose = 'act', inputs = {}) =>
    bindDescription(
      await page.locator(selector).evaluate((element, pagePurpose) => describeElement(element, pagePurpose), purpose),
      {
        inputs,
        outputs: {},
      },
    );
  const buildClick = async (selector, effects?) => ({ type: 'click', target: await describeTarget(selector), effects });
  async function addExport(name, html, createCapability) {
    sites[name] = await serveSite(() => ({
      '/': html,
      '/refuse': (_, response) => void response.writeHead(500).end(),
    }));
    await page.goto(sites[name].url);
    await page.evaluate(describer);
    sources[name] = toPlaywright({ startUrl: sites[name].url, ...(await createCapability(sites[name].url)) });
  }

  await addExport('tricky', AMBIGUOUS_PAGE, async () => {
    ambiguousIds = await page
      .locator('[data-t]')
      .evaluateAll((elements) => elements.map((element) => element.dataset.t));
    return buildCapability(await Promise.all(ambiguousIds.map((name) => buildClick(`[data-t="${name}"]`))));
  });
  for (const [name, html] of Object.entries(LIST_PAGES)) {
    await addExport(name, html + CLICK_LOGGER, async () =>
      buildCapability([{ type: 'click', target: await describeTarget('[data-t=Ivo]', 'act', { who: 'Ivo' }) }], {
        inputs: [{ name: 'who', type: 'text', default: "d'arcy (2)" }],
      }),
    );
  }
  await addExport('outputs', ACCOUNT_PAGE, async () => {
    const buildRead = async (output) => ({ type: 'read', output, target: await describeTarget(`#${output}`, 'read') });
    const copy = {
      type: 'fill',
      target: await describeTarget('#copy'),
      value: [{ output: 'code', as: 'lower' }, SPECIAL_CHARACTERS],
    };
    const banner = { type: 'click', target: { xpath: '/html[1]/body[1]/aside[1]' } };
    const gift = { type: 'toggle', target: await describeTarget('#gift'), checked: true };
    const capability = buildCapability(
      [banner, ...(await Promise.all(['total', 'code', 'lines'].map(buildRead))), copy, gift],
      {
        outputs: [
          { name: 'total', type: 'money' },
          { name: 'code', type: 'text' },
          { name: 'lines', type: 'table' },
        ],
        checks: [
          { kind: 'text', target: await describeTarget('h1', 'read'), text: 'noor vale' },
          { kind: 'text', text: 'Noo', not: true },
          { kind: 'text', text: [{ output: 'total' }] },
          { kind: 'value', target: await describeTarget('#size', 'read'), value: 'Small' },
          { kind: 'visible', target: await describeTarget('#find') },
          { kind: 'absent', target: banner.target },
          { kind: 'url', url: '127.0.0.1' },
        ],
        outcomes: [{ code: 'NOT_FOUND', when: { kind: 'text', text: 'No member found' } }],
      },
    );
    capability.steps[0].optional = true;
    return capability;
  });
  await addExport('editor', EDITOR_PAGE, async () => {
    const effects = { requests: [{ method: 'PUT', path: '/layout', late: true }] };
    return buildCapability([
      { type: 'toggle', target: await describeTarget('summary'), checked: true },
      { type: 'toggle', target: await describeTarget('button'), checked: true },
      await buildClick('pre', effects),
      await buildClick('pre', effects),
      { type: 'fill', target: await describeTarget('pre'), value: 'new' },
    ]);
  });
  await addExport('outcome', ACCOUNT_PAGE, async () =>
    buildCapability([await buildClick('#find'), { type: 'click', target: { xpath: '/html[1]/body[1]/a[1]' } }], {
      outcomes: [{ code: 'MEMBER_NOT_FOUND', when: { kind: 'text', text: 'No member found' } }],
    }),
  );
  await addExport('refused', ACCOUNT_PAGE, async () =>
    buildCapability([await buildClick('#save', { requests: [{ method: 'POST', path: '/refuse' }] })]),
  );
  const undoPage = `<button id="send" onclick="note.textContent = 'Sending'; setTimeout(() => { note.textContent = ''; log('sent'); fetch('/', { method: 'POST' }) }, 3500)">Send</button><p id="note"></p>`;
  await addExport('undo period', undoPage, async () => {
    const requests = [{ method: 'POST', path: '/', late: true, delayMs: 3500 }];
    return buildCapability([await buildClick('#send', { requests, confirmation: 'Sending' })]);
  });
  await addExport('unconfirmed', ACCOUNT_PAGE, async () =>
    buildCapability([await buildClick('#find', { confirmation: 'Member 17 found' })]),
  );
  await addExport('other dialog', ACCOUNT_PAGE, async () =>
    buildCapability([
      await buildClick('#drop', { dialogs: [{ type: 'confirm', message: 'Delete one?', accept: true }] }),
    ]),
  );
  for (const [index, [type, message, actualMessage]] of DIALOG_CASES.entries()) {
    const html = `<button onclick="log(${type}(title) ?? true)" title='${actualMessage}'>Go</button>`;
    await addExport(`dialog ${index}`, html, async () =>
      buildCapability([await buildClick('button', { dialogs: [{ type, message, accept: true }] })], {
        inputs: getReferences(message).map(({ input }) => ({
          name: input,
          type: 'text',
          default: DIALOG_VALUES[input],
        })),
      }),
    );
  }
  await addExport('unclear', ACCOUNT_PAGE, async () =>
    buildCapability([{ type: 'toggle', target: await describeTarget('#gift'), checked: [{ input: 'gift' }] }], {
      inputs: [{ name: 'gift', type: 'text', default: 'perhaps' }],
    }),
  );
  await addExport('unsupported', ACCOUNT_PAGE, async () =>
    buildCapability([{ type: 'press', key: 'BrowserHome' }, await buildClick('#drop')]),
  );
  await addExport('every field', '', (url) => ({ ...parseCapability(STORED_V1), startUrl: url }));
  for (const name of ['HyperAgent', 'Stagehand agent', 'Recorder']) {
    await addExport(name, BOOKING_PAGE, (url) => parseCapability(JSON.stringify(IMPORT_FORMATS[name](url))));
  }
  await browser.close();
  result = await runPlaywrightTests(sources, { ROTE_SECRET_PASSWORD: PASSWORD }, 3000);
}, 240_000);

afterAll(() => {
  for (const site of Object.values(sites)) site.close();
});

function getPassedTestLog(name) {
  const { status, error, source } = result.testResults[name];
  expect(status, `${error}\n${source}`).toBe('passed');
  return sites[name].log;
}

test('waits for a postponed write, after the message that precedes it', () => {
  expect(getPassedTestLog('undo period')).toEqual(['sent']);
});

test('every export type-checks', () => {
  expect(result.typeErrors).toBe('');
});

test('locators are unique under Playwright’s rules, and use a path only as a last resort', () => {
  expect(getPassedTestLog('tricky')).toEqual(ambiguousIds);
  expect(result.testResults.tricky.source.match(/locator\('(xpath=\/)?html/g)).toHaveLength(2);
});

test.each(Object.keys(LIST_PAGES))('the input selects the row in a %s', (name) => {
  expect(getPassedTestLog(name)).toEqual(["D'Arcy (2)"]);
});

test('outputs are read, used and attached, checks pass, and an absent optional step is skipped', () => {
  expect(getPassedTestLog('outputs')).toEqual([`ab-12${SPECIAL_CHARACTERS}`, 'gift']);
  const [{ body }] = result.testResults.outputs.attachments;
  expect(JSON.parse(atob(body))).toEqual({ total: 1234.5, code: 'AB-12', lines: [{ Item: 'Pears', Count: '2' }] });
});

test('toggles reach their state, background saves are not awaited, and an editor gets a key event', async () => {
  await expect.poll(() => getPassedTestLog('editor')).toEqual(['wrap', 'new']);
});

test.each(['HyperAgent', 'Stagehand agent', 'Recorder'])('an imported %s file exports without a prior run', (name) => {
  expect(getPassedTestLog(name)).toEqual([EXPECTED_BOOKING]);
});

test.each([...DIALOG_CASES.entries()])('dialog %i is matched as in a replay: %j', (index, [type, , , isMatch]) => {
  expect(result.testResults[`dialog ${index}`].status).toBe(isMatch ? 'passed' : 'failed');
  expect(sites[`dialog ${index}`].log).toEqual([String(isMatch || type === 'alert')]);
});

describe('the exported test fails', () => {
  test.each([
    ['outcome', 'The run ended with the outcome MEMBER_NOT_FOUND', []],
    ['refused', 'The response to /refuse', []],
    ['unconfirmed', 'toBeVisible', []],
    ['other dialog', 'Delete everything?', ['false']],
    ['unclear', '"perhaps" is neither yes nor no', []],
    ['unsupported', 'could not be exported', []],
    ['every field', 'Set the environment variable ROTE_INPUT_RECEIPT', []],
  ])('%s', (name, error, log) => {
    expect(result.testResults[name]).toMatchObject({ status: 'failed', error: expect.stringContaining(error) });
    expect(sites[name].log).toEqual(log);
  });
});
