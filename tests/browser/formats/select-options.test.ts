/** Every case runs twice, as a replay and as an exported test, on a list whose labels are other options' values. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Capability, parseCapability, record, replay, toPlaywright } from '../../../src/node/index.ts';
import { closePage, launchTestBrowser } from '../../support/browser.ts';
import { buildCachedAction, buildGoToAction } from '../../support/import-formats.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';

const PAGE = `<body onchange="log([...event.target.selectedOptions].map(({ value }) => value).join())">
  <select id="count" aria-label="Count"><option value="">None<option value="0">1<option value="1">2<option value="2">3</select>
  <select id="room" aria-label="Room"><option value="">None<option value="s">Single<option value="d">Double</select>
  <select id="floor" aria-label="Floor"><option value="">None<option value="1">0<option value="2">1</select>
  <select id="days" aria-label="Days" multiple><option value="1">0<option value="2">1<option value="3">2</select>`;
const COUNT = '/html[1]/body[1]/select[1]';
const ROOM = '/html[1]/body[1]/select[2]';

let browser: Awaited<ReturnType<typeof launchTestBrowser>>;

async function runCapability(capability: Capability, timeout?: number) {
  const page = await browser.newPage();
  return replay(page, capability, { timeout, fallbackToLLM: false }).finally(() => closePage(page));
}

const importFile = (file: object) => parseCapability(JSON.stringify(file));
const importRecorder = (url: string, ...steps: object[]) =>
  importFile({ title: 'Select', steps: [{ type: 'navigate', url }, ...steps] });
const buildChange = (selector: string, value: string) => ({ type: 'change', selectors: [[selector]], value });
const buildWait = (value: string) => ({ type: 'waitForElement', selectors: [['#count']], properties: { value } });
const buildCachedActions = (url: string, xpath: string, text: string) => [
  buildGoToAction(url),
  buildCachedAction('selectOptionFromDropdown', text, { xpath }),
];
const importStagehand = (url: string, xpath: string, text: string) =>
  importFile({
    version: 1,
    instruction: 'Select',
    url,
    actions: [{ selector: `xpath=${xpath}`, method: 'selectOptionFromDropdown', arguments: [text] }],
  });
/** An import as release 0.1 stored it. */
const removeBy = (capability: Capability): Capability =>
  JSON.parse(JSON.stringify(capability, (key, value) => (key === 'by' ? undefined : value)));

async function recordSelection(url: string, name: string, labels: string[]) {
  const page = await browser.newPage();
  await page.goto(url);
  const recording = await record(page, { name: 'Select' });
  await page.getByLabel(name).selectOption(labels.map((label) => ({ label })));
  return recording.stop().finally(() => closePage(page));
}

type Case = [build: (url: string) => Capability | Promise<Capability>, expectedLog: string[], expectedError?: RegExp];

const AMBIGUOUS = /offering "2" more than once \("2" with value "1", "3" with value "2"; set the action's "by"/;
const CASES: Record<string, Case> = {
  'Recorder selects by value': [(url) => importRecorder(url, buildChange('select#count', '2')), ['2']],
  'Recorder selects by value when no selector names the tag': [
    (url) => importRecorder(url, buildChange('#count', '2')),
    ['2'],
  ],
  'Recorder selects by value after the target gains a fingerprint': [
    async (url) => (await runCapability(importRecorder(url, buildChange('#count', '2'), buildWait('2')))).capability,
    ['2'],
  ],
  'Recorder selects by value in a multiple list': [(url) => importRecorder(url, buildChange('#days', '2')), ['2']],
  'Recorder accepts a label where no label is a value': [
    (url) => importRecorder(url, buildChange('#room', 'double')),
    ['d'],
  ],
  'Recorder does not read a missing value as a label': [
    (url) => importRecorder(url, buildChange('#count', '3')),
    [],
    /without an option "3"/,
  ],
  'a Recorder value check does not accept the label': [
    (url) => importRecorder(url, buildChange('#count', '1'), buildWait('2')),
    ['1'],
    /holds "2"/,
  ],
  'a stored Recorder fill selects by value': [
    (url) => removeBy(importRecorder(url, buildChange('#count', '2'))),
    ['2'],
  ],
  'a stored imported select stops when ambiguous': [
    (url) => removeBy(importRecorder(url, buildChange('select#count', '2'))),
    [],
    AMBIGUOUS,
  ],
  'an action cache stops when ambiguous': [
    (url) => importFile({ actions: buildCachedActions(url, COUNT, '2') }),
    [],
    AMBIGUOUS,
  ],
  'HyperAgent stops when ambiguous': [
    (url) => importFile({ taskId: 'task', steps: buildCachedActions(url, COUNT, '2') }),
    [],
    AMBIGUOUS,
  ],
  'HyperAgent selects by value in any case': [
    (url) => importFile({ taskId: 'task', steps: buildCachedActions(url, ROOM, 'D') }),
    ['d'],
  ],
  'Stagehand stops when ambiguous': [(url) => importStagehand(url, COUNT, '2'), [], AMBIGUOUS],
  'Stagehand selects by an unambiguous label': [(url) => importStagehand(url, COUNT, '3'), ['2']],
  'a recording selects by label': [(url) => recordSelection(url, 'Floor', ['1']), ['2']],
  'a recording selects by label in a multiple list': [(url) => recordSelection(url, 'Days', ['1', '2']), ['2,3']],
};

const prepared: Record<string, { site: Awaited<ReturnType<typeof serveSite>>; capability: Capability }> = {};

beforeAll(async () => {
  browser = await launchTestBrowser();
  for (const [name, [build]] of Object.entries(CASES)) {
    const site = await serveSite(() => PAGE);
    prepared[name] = { site, capability: await build(site.url) };
  }
});

afterAll(async () => {
  for (const { site } of Object.values(prepared)) site.close();
  await browser.close();
});

describe('replay', () => {
  test.each(Object.entries(CASES))('%s', async (name, [, expectedLog, expectedError]) => {
    const { site, capability } = prepared[name]!;
    site.log.length = 0;
    const { status, message } = await runCapability(capability, expectedError && 3000);
    expect([status, site.log], message).toEqual([expectedError ? 'failed' : 'success', expectedLog]);
    if (expectedError) expect(message).toMatch(expectedError);
  });
});

describe('export', () => {
  let result: Awaited<ReturnType<typeof runPlaywrightTests>>;

  beforeAll(async () => {
    for (const { site } of Object.values(prepared)) site.log.length = 0;
    const sources = Object.entries(prepared).map(([name, { capability }]) => [name, toPlaywright(capability)]);
    result = await runPlaywrightTests(Object.fromEntries(sources));
  }, 180_000);

  test('has no type errors', () => expect(result.typeErrors).toBe(''));

  test.each(Object.entries(CASES))('%s', (name, [, expectedLog, expectedError]) => {
    const { status, error } = result.testResults[name]!;
    expect([status, prepared[name]!.site.log], error).toEqual([expectedError ? 'failed' : 'passed', expectedLog]);
    if (expectedError) expect(error).toMatch(/The number of options that match|toHaveValue/);
  });
});
