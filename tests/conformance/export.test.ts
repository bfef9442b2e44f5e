import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { renameVariable } from '../../src/capability/edit-inputs.ts';
import { getInputEnvName, getSecretEnvName } from '../../src/capability/env-variables.ts';
import { type Capability, record, toPlaywright } from '../../src/node/index.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { waitUntil } from '../support/extension.ts';
import { runPlaywrightTests } from '../support/playwright-test.ts';
import { serveSite } from '../support/site.ts';
import { startTiddlyWiki, writeNote } from '../support/tiddlywiki.ts';
import { type Flow, getFlowInputs } from './flow.ts';
import { flows } from './flows.ts';

const sites = new Map<Flow, Awaited<ReturnType<typeof serveSite>>>();
const env: Record<string, string> = {};
let wiki: Awaited<ReturnType<typeof startTiddlyWiki>>;
let result: Awaited<ReturnType<typeof runPlaywrightTests>>;

/** Exports `recorded` with `values` as its inputs. The tests share one environment, so variable names are unique. */
function exportWithInputs(recorded: Capability, values: Record<string, string>) {
  let capability = structuredClone(recorded);
  for (const input of capability.inputs)
    if (input.default !== undefined) input.default = values[input.name] ?? input.default;
  for (const { name, secret } of capability.inputs.filter((input) => input.default === undefined)) {
    const uniqueName = `${name}${Object.keys(env).length}`;
    capability = renameVariable(capability, 'inputs', name, uniqueName);
    env[(secret ? getSecretEnvName : getInputEnvName)(uniqueName)] = secret ? values[name] : path.resolve(values[name]);
  }
  return toPlaywright(capability);
}

beforeAll(async () => {
  const browser = await launchTestBrowser();
  const sources: Record<string, string> = {};
  async function recordAndExport(url, flow, isDone) {
    const page = await browser.newPage();
    await page.goto(url);
    const recording = await record(page, { name: flow.name });
    await flow.performActions(page);
    await waitUntil(isDone, `the recording of "${flow.name}"`);
    const capability = await recording.stop();
    await page.context().close();
    sources[flow.name] = exportWithInputs(capability, getFlowInputs(flow, capability));
  }
  for (const flow of flows) {
    const site = await serveSite(flow.pages);
    sites.set(flow, site);
    await recordAndExport(site.url, flow, () => site.log.length >= (flow.recordedLog ?? flow.log).length);
    site.log.length = 0;
  }
  wiki = await startTiddlyWiki();
  const performActions = (page) => writeNote(page, { title: 'Groceries', text: 'Pears and oats' });
  const inputs = { Groceries: 'Errands', 'Pears and oats': 'Post the parcel' };
  await recordAndExport(
    wiki.url,
    { name: 'TiddlyWiki', performActions, inputs },
    async () => (await wiki.readNotes()).Groceries,
  );
  await browser.close();
  result = await runPlaywrightTests(sources, env, 10_000);
}, 480_000);

afterAll(async () => {
  for (const site of sites.values()) site.close();
  await wiki?.close();
});

function expectPassed(name: string) {
  const { status, error, source } = result.testResults[name];
  expect(status, `${error}\n${source.split('\n});')[0]}`).toBe('passed');
}

test('every export type-checks', () => {
  expect(result.typeErrors).toBe('');
});

test.for(flows)('$name produces the same log as a replay', (flow) => {
  expectPassed(flow.name);
  expect(sites.get(flow)?.log).toEqual(flow.log);
  expect(result.testResults[flow.name].attachments.map(({ name }) => name)).toEqual(flow.downloads ?? []);
});

test('the TiddlyWiki task writes the new note', async () => {
  expectPassed('TiddlyWiki');
  expect(await wiki.readNotes()).toEqual({ Groceries: 'Pears and oats', Errands: 'Post the parcel' });
});
