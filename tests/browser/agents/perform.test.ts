import { execFile } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startDemo } from '../../../demo/server.js';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { launchBrowser as connect } from '../../../src/node/launch.ts';
import { type PerformOptions, perform } from '../../../src/node/perform.ts';
import { buildToolCall, createAgentScript, findMemberTurn, readBalanceTurn } from '../../support/agent.ts';
import { launchTestBrowser, OFFLINE_ARGS } from '../../support/browser.ts';
import { serveModel } from '../../support/model-server.ts';
import { serveSite } from '../../support/site.ts';

let browser: Browser;
let demo: Awaited<ReturnType<typeof startDemo>>;
let model: Awaited<ReturnType<typeof serveModel>>;
let cacheDir: string;

beforeAll(async () => {
  browser = await launchTestBrowser();
});
afterAll(() => browser.close());
beforeEach(async () => {
  [demo, model] = await Promise.all([startDemo(), serveModel(createAgentScript(findMemberTurn, readBalanceTurn))]);
  cacheDir = await mkdtemp(path.join(tmpdir(), 'rote-cache-'));
});
afterEach(() => Promise.all([demo.close(), model.close(), rm(cacheDir, { recursive: true })]));

async function performTask(url: string, options: PerformOptions, targetBrowser: Pick<Browser, 'newPage'> = browser) {
  const page = await targetBrowser.newPage();
  await page.goto(url);
  const defaults = { cacheDir, modelBaseUrl: model.baseURL, fallbackToLLM: false, timeout: 2000 };
  return perform(page, 'Do the task', { ...defaults, ...options }).finally(() => page.context().close());
}
const readBalance = (member: string, targetBrowser?: Pick<Browser, 'newPage'>) =>
  performTask(`${demo.url}/members`, { inputs: { member } }, targetBrowser);
const getExpectedOutputs = (member: string) => ({ balance: demo.state.members.get(member)!.balances.Savings / 100 });

test('the first call discovers, later ones replay, and heals are written back', async () => {
  const first = await readBalance('10003');
  expect(first, first.message).toMatchObject({ status: 'success', source: 'discovery', modelCalls: 2 });
  expect(await readBalance('10042')).toMatchObject({
    source: 'cache',
    modelCalls: 0,
    outputs: getExpectedOutputs('10042'),
  });
  const before = await readFile(first.file, 'utf8');
  demo.state.redesign = true;
  expect(await readBalance('10007')).toMatchObject({ source: 'cache', outputs: getExpectedOutputs('10007') });
  expect(await readFile(first.file, 'utf8')).not.toBe(before);
  expect([model.requests.length, await readdir(cacheDir)]).toEqual([2, [path.basename(first.file)]]);
});

test('a nonexistent member does not evict the cache entry, and an invalid entry is rediscovered', async () => {
  const { file } = await readBalance('10003');
  expect(await readBalance('99999')).toMatchObject({ status: 'failed', source: 'cache' });
  expect(await readBalance('10004')).toMatchObject({ status: 'success', source: 'cache' });
  await writeFile(file, '{"format":"ro');
  expect(await readBalance('10005')).toMatchObject({ source: 'discovery', outputs: getExpectedOutputs('10005') });
});

test('concurrent calls write one valid cache entry', async () => {
  const results = await Promise.all(['10003', '10004'].map((member) => readBalance(member)));
  expect(results.map(({ outputs }) => outputs)).toEqual([getExpectedOutputs('10003'), getExpectedOutputs('10004')]);
  expect(await readdir(cacheDir)).toHaveLength(1);
  expect((await readBalance('10005')).source).toBe('cache');
});

async function discoverThenChangeSite(firstControl: string) {
  const site = await serveSite(
    ({ changed }) => `${firstControl}<p id="out"></p>
    ${changed ? '<p><a href="#" onclick="out.textContent = \'All set\'">Wrap up</a>' : '<button onclick="out.textContent = \'All set\'">Preview</button>'}`,
  );
  onTestFinished(site.close);
  model.script = createAgentScript((ref) => [
    /input/.test(firstControl)
      ? buildToolCall('fill', { ref: ref('textbox'), text: 'draft' })
      : buildToolCall('click', { ref: ref('"Book"') }),
    buildToolCall('click', { ref: ref(/Preview|Wrap up/) }),
    buildToolCall('finish', { name: 'Task', checks: [{ kind: 'text', text: 'All set' }] }),
  ]);
  const run = () => performTask(site.url, { approve: () => true });
  expect((await run()).status).toBe('success');
  site.state.changed = true;
  return { site, run };
}

test('a stale cache entry is rediscovered on a reloaded page', async () => {
  const { run } = await discoverThenChangeSite('<label>Note <input></label>');
  expect(await run()).toMatchObject({ status: 'success', source: 'discovery' });
  expect(model.requests.at(-1)!.raw).not.toContain('value=\\"draft');
  expect((await run()).source).toBe('cache');
});

test('a stale cache entry is not rediscovered in a call whose replay may have submitted', async () => {
  const { site, run } = await discoverThenChangeSite(
    `<button onclick="log('booked'); fetch('/', { method: 'POST' })">Book</button>`,
  );
  expect(await run()).toMatchObject({
    status: 'failed',
    source: 'cache',
    submitted: true,
    message: expect.stringMatching(/may have been done/),
  });
  expect([site.log.length, model.requests.length]).toEqual([2, 1]);
  expect(await run()).toMatchObject({ status: 'success', source: 'discovery' });
});

async function launchRemoteBrowser() {
  const profile = path.join(cacheDir, 'profile');
  const remoteContext = await chromium.launchPersistentContext(profile, {
    executablePath: findBrowser(),
    args: [...OFFLINE_ARGS, '--remote-debugging-port=0'],
  });
  onTestFinished(() => remoteContext.close());
  const [port] = (await readFile(path.join(profile, 'DevToolsActivePort'), 'utf8')).split('\n');
  return { remoteContext, cdp: `http://127.0.0.1:${port}` };
}

test('a capability discovered over CDP replays locally, without the remote browser or the model', async () => {
  const { remoteContext, cdp } = await launchRemoteBrowser();
  const remote = await connect({ cdp });
  expect(await readBalance('10003', remote)).toMatchObject({ status: 'success', source: 'discovery' });
  await remote[Symbol.asyncDispose]();
  await remoteContext.close();
  model.close();
  expect(await readBalance('10042')).toMatchObject({ source: 'cache', outputs: getExpectedOutputs('10042') });
});

test('the output of rote discover --cdp replays in rote run, without the remote browser or the model', async () => {
  const { remoteContext, cdp } = await launchRemoteBrowser();
  const file = path.join(cacheDir, 'balance.json');
  const env = { ...process.env, OPENAI_BASE_URL: model.baseURL, OPENAI_API_KEY: '' };
  const runCli = (...args: string[]) => promisify(execFile)(process.execPath, ['dist/node/cli.js', ...args], { env });
  await runCli(
    'discover',
    `${demo.url}/members`,
    'Read the balance',
    '--input',
    'member=10003',
    '--cdp',
    cdp,
    '-o',
    file,
  );
  await remoteContext.close();
  const { stdout } = await runCli('run', file, '--input', 'member=10042', '--json');
  expect(stdout).toContain(String(getExpectedOutputs('10042').balance));
  expect(model.requests).toHaveLength(2);
});
