import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { serveSite } from '../tests/support/site.ts';
import { runWithPlaywright, runWithRawEvents } from './baselines.ts';
import { useHosts, waitForIdle } from './hosts.ts';
import { getQuantile, runInterleaved, saveSamples } from './statistics.ts';
import { createClickTask } from './tasks.ts';

const hosts = useHosts();

/** Renders a table with ten elements per row, three of them controls. */
function renderFillerTable(elementCount: number) {
  const renderRow = (n: number) =>
    `<tr><td>${n}<td><a href="/members/${n}">Member ${n}</a><td><span>${(n * 37) % 1000}.00</span><td><input type="checkbox"><td><button>Edit</button>`;
  return `<table>${Array.from({ length: elementCount / 10 }, (_, n) => renderRow(n)).join('')}</table>`;
}

test('a cache hit', async () => {
  const variants: Parameters<typeof runInterleaved>[1] = {};
  const sites = [];
  for (const [size, html] of [
    ['100', ''],
    ['10,000', renderFillerTable(10_000)],
  ] as const) {
    const task = createClickTask(html);
    const site = await task.start();
    sites.push(site);
    const capability = await hosts.record(site.url, (page) => runWithPlaywright(page, task.operations(0)));
    await site.verify(0);
    for (const [name, run] of Object.entries({
      'Rote library': async () => (await hosts.replayInLibrary(site.url, capability)).ms,
      'Rote extension': async () => (await hosts.replayInExtension(site.url, capability)).ms,
      'Bare events': () => hosts.withPage(site.url, (page) => runWithRawEvents(page, task.operations(0))),
    })) {
      variants[`${name}, ${size} elements`] = async () => {
        const ms = await run();
        await site.verify(0);
        return ms / 100;
      };
    }
  }
  await runInterleaved('A cache hit, ms a click', variants);
  for (const site of sites) site.close();
});

test.for([10_000, 100_000])('a local heal among %i elements', async (elementCount) => {
  const control = `<button onclick="log('exported')">Export statement</button>`;
  const site = await serveSite(
    ({ changed }) =>
      (changed ? `<header><div><button>Print</button>${control}</div></header>` : `<p>${control}</p>`) +
      renderFillerTable(elementCount),
  );
  const capability = await hosts.record(site.url, (page) => page.locator('p > button').click());
  site.state.changed = true;
  const createVariant = (replay: typeof hosts.replayInLibrary) => async () => {
    site.log.length = 0;
    const [step] = (await replay(site.url, capability)).steps;
    expect([step!.resolvedBy, site.log]).toEqual(['local', ['exported']]);
    return step!.durationMs;
  };
  await runInterleaved(
    `A local heal among ${elementCount.toLocaleString('en')} elements, ms`,
    { 'Rote library': createVariant(hosts.replayInLibrary), 'Rote extension': createVariant(hosts.replayInExtension) },
    3,
  );
  site.close();
});

test('recording', async () => {
  // The recorder's listeners run between these two, which the page adds first.
  const timingScript = `<script>const spent = { press: [], key: [] }; let began;
    for (const [kind, types] of [['press', ['pointerdown']], ['key', ['keydown', 'beforeinput', 'input']]]) for (const type of types) {
      addEventListener(type, () => { began = performance.now(); if (type === types[0]) spent[kind].push(0) }, true);
      document.addEventListener(type, () => spent[kind].push(spent[kind].pop() + performance.now() - began), true);
    }</script>`;
  const site = await serveSite(
    () => `${timingScript}<label>Remark <input id="remark"></label>${renderFillerTable(10_000)}`,
  );
  async function performActions(page: Page) {
    await waitForIdle();
    for (let row = 1; row <= 60; row++) await page.locator(`tr:nth-child(${row * 16}) button`).click();
    await page.locator('#remark').click();
    await page.keyboard.type('Call the member back about the standing order. '.repeat(3), { delay: 20 });
    return page.evaluate<{ press: number[]; key: number[] }>('spent');
  }
  let libraryTimings!: Awaited<ReturnType<typeof performActions>>;
  const { steps } = await hosts.record(site.url, async (page) => {
    libraryTimings = await performActions(page);
  });
  expect(steps).toHaveLength(61);
  const extensionTimings = await hosts.withPage(
    site.url,
    async (page) => {
      await hosts.getExtension().send({ type: 'record', tabId: await hosts.getExtension().getTabId(page) });
      const timings = await performActions(page);
      await hosts.getExtension().send({ type: 'stop-recording', discard: true });
      return timings;
    },
    true,
  );
  for (const kind of ['press', 'key'] as const) {
    saveSamples(`Recording among 10,000 elements, ms added to a ${kind} at p95`, {
      'Rote library': [getQuantile(libraryTimings[kind], 0.95)],
      'Rote extension': [getQuantile(extensionTimings[kind], 0.95)],
    });
  }
  site.close();
});
