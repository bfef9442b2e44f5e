/** Rows and switches whose identity or state is in no text, in a replay and in the export. */
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { record, replay, toPlaywright } from '../../../src/node/index.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';

const STYLE = '<style>#it { display: inline-block; min-width: 40px; min-height: 20px; background: grey }</style>';
const withSave = (control: string, state: string) =>
  `${STYLE}<p>Sicherung ${control}</p><p id="note"></p><button id="save" onclick="log('state ' + ${state})">Speichern</button>`;
const renderClassSwitch = (classes: string) =>
  withSave(
    `<span id="it" class="k ${classes}" onmouseenter="classList.add('h')" onmouseleave="classList.remove('h')" onclick="classList.toggle('z')"></span>`,
    "it.classList.contains('z')",
  );
const renderDataSwitch = (state: string) =>
  withSave(
    `<button id="it" data-s="${state}" onclick="dataset.s = dataset.s === 'an' ? 'aus' : 'an'">Täglich</button>`,
    'it.dataset.s',
  );
const renderTrack = (attributes: string, classes: string) =>
  withSave(
    `<span id="it" tabindex="0" class="k ${classes}" onfocus="classList.add('f')" ${attributes}="classList.toggle('z')"></span>`,
    "it.classList.contains('z')",
  );
const renderPressedButton = (isPressed: boolean) =>
  withSave(
    `<button id="it" aria-pressed="${isPressed}" onclick="ariaPressed = ariaPressed !== 'true'">Täglich</button>`,
    'it.ariaPressed',
  );
const renderMultiSelect = (isSelected: boolean) =>
  withSave(
    `<ul role="listbox" aria-multiselectable="true" onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
      <li role="option" aria-selected="false">Montag<li id="it" role="option" aria-selected="${isSelected}">Freitag</ul>`,
    'it.ariaSelected',
  );
const KEY_HANDLERS = `onkeydown="event.key === ' ' && click()" onclick`;
const renderChip = (classes: string) =>
  withSave(
    `<button id="it" class="k ${classes}" onclick="note.textContent = classList.toggle('z')">Täglich</button>`,
    "it.classList.contains('z')",
  );
const renderRows = (renderCell: (value: string) => string, ...values: string[]) =>
  `<table>${values.map((value) => `<tr><td>${renderCell(value)}<td><button data-v="${value}" onclick="log('${value}')">Entfernen</button>`).join('')}</table>`;
const renderSelect = (value: string) =>
  `<select>${['5', '10', '25'].map((option) => `<option ${option === value ? 'selected' : ''}>${option}`).join('')}</select>`;
const renderImage = (value: string) => `<img alt="${value}" width="20" height="20">`;
const SWITCH_CLICKS = ['#it', '#save'];

/** `log` is empty where the run must stop. */
const CASES = [
  {
    name: 'a switch that is off',
    before: renderClassSwitch(''),
    after: renderClassSwitch(''),
    clicks: SWITCH_CLICKS,
    log: ['state true'],
  },
  {
    name: 'a switch that is already on',
    before: renderClassSwitch(''),
    after: renderClassSwitch('z'),
    clicks: SWITCH_CLICKS,
    log: ['state true'],
  },
  {
    name: 'a switch that is already off',
    before: renderClassSwitch('z'),
    after: renderClassSwitch(''),
    clicks: SWITCH_CLICKS,
    log: ['state false'],
  },
  ...['onmousedown', 'onmouseup'].map((handler) => ({
    name: `a switch that is already on, and changes ${handler}`,
    before: renderTrack(handler, ''),
    after: renderTrack(handler, 'z'),
    clicks: SWITCH_CLICKS,
    log: ['state true'],
  })),
  ...['', 'z'].map((classes) => ({
    name: `a switch with the classes "${classes}" that was recorded by key`,
    before: renderTrack(KEY_HANDLERS, ''),
    after: renderTrack(KEY_HANDLERS, classes),
    key: 'Space',
    clicks: ['#save'],
    log: ['state true'],
  })),
  {
    name: 'a pressed button that was recorded by key',
    before: renderPressedButton(false),
    after: renderPressedButton(true),
    key: 'Enter',
    clicks: ['#save'],
    log: ['state true'],
  },
  ...[false, true].map((isSelected) => ({
    name: `an option of a multi-select (selected: ${isSelected})`,
    before: renderMultiSelect(false),
    after: renderMultiSelect(isSelected),
    clicks: SWITCH_CLICKS,
    log: isSelected ? [] : ['state true'],
  })),
  {
    name: 'a state in a data attribute',
    before: renderDataSwitch('aus'),
    after: renderDataSwitch('an'),
    clicks: SWITCH_CLICKS,
    log: ['state an'],
  },
  {
    name: 'a possible command in its result state',
    before: renderChip(''),
    after: renderChip('z'),
    clicks: SWITCH_CLICKS,
    log: [],
  },
  {
    name: 'a command that lost a class, after a redesign that has no such class',
    before: withSave(
      `<span role="button" id="it" class="k z" onclick="classList.remove('z'); note.textContent = 'gewählt'">Wählen</span>`,
      'note.textContent',
    ),
    after: withSave(
      `<button id="it" class="k" onclick="note.textContent = 'gewählt'">Wählen</button>`,
      'note.textContent',
    ),
    clicks: SWITCH_CLICKS,
    log: ['state gewählt'],
  },
  {
    name: 'a moved row',
    before: renderRows(renderSelect, '10', '25'),
    after: renderRows(renderSelect, '5', '10', '25'),
    clicks: ['[data-v="25"]'],
    log: ['25'],
  },
  {
    name: 'a removed row',
    before: renderRows(renderSelect, '10', '25'),
    after: renderRows(renderSelect, '5', '10'),
    clicks: ['[data-v="25"]'],
    log: [],
  },
  {
    name: 'a row named by an image',
    before: renderRows(renderImage, 'Ann', 'Bob'),
    after: renderRows(renderImage, 'Ann', 'Bob'),
    clicks: ['[data-v=Bob]'],
    log: ['Bob'],
  },
  {
    name: 'a replaced row named by an image',
    before: renderRows(renderImage, 'Ann', 'Bob'),
    after: renderRows(renderImage, 'Ann', 'Cyd'),
    clicks: ['[data-v=Bob]'],
    log: [],
  },
];

const browser = await launchTestBrowser();
const sites: Record<string, Awaited<ReturnType<typeof serveSite>>> = {};
const replays: Record<string, { passed: boolean; log: string[] }> = {};
let exported: Awaited<ReturnType<typeof runPlaywrightTests>>;

beforeAll(async () => {
  const page = await browser.newPage();
  const sources: Record<string, string> = {};
  for (const { name, before, after, key, clicks, log } of CASES) {
    let html = before;
    const site = await serveSite(() => html);
    sites[name] = site;
    await page.goto(site.url);
    const recording = await record(page, { name });
    if (key) await page.press('#it', key);
    for (const selector of clicks) await page.click(selector);
    await vi.waitUntil(() => site.log.length, 10_000);
    const capability = await recording.stop();
    [html, site.log.length] = [after, 0];
    const { status } = await replay(page, capability, {
      start: 'fresh',
      timeout: log.length ? 10_000 : 1000,
      fallbackToLLM: false,
    });
    if (status === 'success') await vi.waitUntil(() => site.log.length, 10_000);
    replays[name] = { passed: status === 'success', log: site.log.splice(0) };
    sources[name] = toPlaywright(capability);
  }
  exported = await runPlaywrightTests(sources, {}, 2000);
}, 240_000);
afterAll(async () => {
  for (const site of Object.values(sites)) site.close();
  await browser.close();
});

test('every export type-checks', () => {
  expect(exported.typeErrors).toBe('');
});

test.for(CASES)('$name', ({ name, log }) => {
  const expected = { passed: log.length > 0, log };
  expect(replays[name]).toEqual(expected);
  const { status, error } = exported.testResults[name];
  expect({ passed: status === 'passed', log: sites[name].log }, error).toEqual(expected);
});
