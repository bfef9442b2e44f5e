import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Capability, type RunEvent, record, replay } from '../../../src/node/index.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { serveSite } from '../../support/site.ts';

const renderList = (names: string[], command = 'Remove') =>
  `<h1>Members</h1><table>${names.map((name) => `<tr><td>${name}<td><button>${command}</button>`).join('')}</table>`;
const getButtonPath = (rowNumber: number) => `/html[1]/body[1]/table[1]/tbody[1]/tr[${rowNumber}]/td[2]/button[1]`;

let html = renderList(['Ann', 'Bob', 'Cyd']);
const site = await serveSite(() => html);
const browser = await launchTestBrowser();
const page = await browser.newPage();
let capability: Capability;

beforeAll(async () => {
  await page.goto(site.url);
  const recording = await record(page, { name: 'Remove Bob' });
  await page.getByRole('button').nth(1).click();
  capability = await recording.stop();
});
afterAll(() => browser.close().finally(site.close));

/** Replays on `pageHtml`, and returns the last `target-searched` event. */
async function getLastSearch(pageHtml: string) {
  html = pageHtml;
  const events: RunEvent[] = [];
  const onEvent = (event: RunEvent) => events.push(event);
  await replay(page, capability, { start: 'fresh', timeout: 800, fallbackToLLM: false, onEvent });
  return events.findLast((event) => event.type === 'target-searched');
}

test('a cache hit reports no candidates', async () => {
  expect(await getLastSearch(renderList(['Ann', 'Bob', 'Cyd']))).toMatchObject({ result: 'found', rejected: [] });
});

test('a heal reports the element at the recorded path first', async () => {
  expect(await getLastSearch(renderList(['Bob', 'Dee', 'Cyd']))).toMatchObject({
    result: 'found',
    healing: true,
    rejected: [
      { description: 'button "Remove" in "Dee | Remove"', xpath: getButtonPath(2), reason: 'other-row' },
      { xpath: getButtonPath(3), reason: 'other-row' },
    ],
  });
});

test('a missing target reports at most five candidates', async () => {
  const search = await getLastSearch(renderList(['Ann', 'Cyd', 'Dee', 'Eve', 'Fay', 'Gus', 'Hal']));
  expect(search).toMatchObject({ result: 'missing', rejected: Array(5).fill({ reason: 'other-row' }) });
});

test('a renamed control is reported, although no search scores it', async () => {
  expect(await getLastSearch(renderList(['Ann', 'Bob', 'Cyd'], 'Promote'))).toMatchObject({
    result: 'missing',
    rejected: [{ xpath: getButtonPath(2), reason: 'other-meaning' }],
  });
});

test('an ambiguous search reports the candidates that tied', async () => {
  const search = await getLastSearch(`<div>${renderList(['Ann', 'Bob', 'Cyd', 'Ann', 'Bob', 'Cyd'])}</div>`);
  expect(search?.result).toBe('ambiguous');
  expect(search?.rejected.map(({ reason }) => reason).slice(0, 3)).toEqual(['tied', 'tied', 'other-row']);
});
