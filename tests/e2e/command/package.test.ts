import { glob, readFile, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { utils, write } from '@e965/xlsx';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { loadSample } from '../../../demo/samples.js';
import { startDemo } from '../../../demo/server.js';
import { dependencies, version } from '../../../package.json';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { createAgentScript, findMemberTurn, readBalanceTurn } from '../../support/agent.ts';
import { createCliFixture } from '../../support/cli-fixture.ts';
import { BOOKING_PAGE, EXPECTED_BOOKING, IMPORT_FORMATS, PASSWORD } from '../../support/import-formats.ts';
import { INSTALLERS } from '../../support/install.ts';
import { pickCandidate } from '../../support/model-server.ts';
import { createTempDirectory, runProcess, runTypeCheck } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';

/** Type-checked and run in the install, with the consumer's own `playwright-core`. */
const CONSUMER_SOURCE = `import { chromium, type Page } from 'playwright-core';
import { batch, type Capability, discover, findBrowser, parseCapability, perform, record, replay, serialize, toPlaywright } from 'rote';

function checkTypes(capability: Capability, olderPage: Omit<Page, 'addLocatorHandler' | 'clock' | 'requestGC'>) {
  // @ts-expect-error The types are real ones, and not \`any\`.
  capability.steps[0].actions[0].type === 'juggle';
  // @ts-expect-error A context is not a page.
  replay(olderPage.context(), capability);
  return [record(olderPage), replay(olderPage, capability), batch([olderPage], capability, {}), discover(olderPage, ''), perform(olderPage, '')];
}

const [siteUrl, demoUrl] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: findBrowser() });
async function openPage(url: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}
const page = await openPage(siteUrl);
const recording = await record(page);
await page.getByLabel('Guest').fill('Ada');
await page.getByRole('button').click();
const capability = parseCapability(serialize(await recording.stop()));
const goal = 'Read the balance';
const options = { inputs: { member: '10003' } };
const results = [
  await replay(await openPage(siteUrl), capability, { inputs: { guest: 'Ivo' } }),
  await batch(await openPage(siteUrl), capability, { file: 'guests.xlsx' }),
  await discover(await openPage(demoUrl), goal, options),
  await perform(await openPage(demoUrl), goal, options),
];
await browser.close();
console.log(JSON.stringify({ statuses: results.map(({ status }) => status), script: toPlaywright(capability) }));`;

const renderForm = ({ changed }) => `<label>Guest <input id="guest"></label>
  <label>Voucher <input id="voucher" type="file" onchange="log(files[0].type)"></label>
  <p><button onclick="log(guest.value)">${changed ? 'Weiter' : 'Next'}</button></p>`;

/** `npm run check:install` sets the mode. */
const installerNames = import.meta.env.MODE === 'registry' ? ['tarball', 'git'] : ['offline'];

describe.each(installerNames)('the %s install outside the checkout', (installerName) => {
  let cli: Awaited<ReturnType<typeof createCliFixture>>;
  let demo: Awaited<ReturnType<typeof startDemo>>;
  const cliPath = 'node_modules/rote/dist/node/cli.js';

  async function startSite(pages: Parameters<typeof serveSite>[0]) {
    const site = await serveSite(pages);
    onTestFinished(site.close);
    return site;
  }

  async function writeGuests(bookType: 'xlsx' | 'xls' | 'ods' | 'csv') {
    const book = utils.book_new(utils.aoa_to_sheet([['guest'], [`Guest ${bookType}`]]));
    await writeFile(cli.resolvePath(`guests.${bookType}`), write(book, { bookType, type: 'buffer' }));
  }

  beforeAll(async () => {
    [cli, demo] = await Promise.all([createCliFixture(cliPath, findBrowser()), startDemo()]);
    // An inherited NODE_PATH could supply an undeclared package.
    Object.assign(cli.env, { NODE_PATH: '' });
    await INSTALLERS[installerName](cli.cwd);
  }, 600_000);
  beforeEach(() => {
    cli.model.script = createAgentScript(findMemberTurn, readBalanceTurn);
  });
  afterAll(() => Promise.all([cli.close(), demo.close()]));

  test('imports only built-ins and declared dependencies', async () => {
    const imported = new Set<string>();
    for await (const file of glob(cli.resolvePath('node_modules/rote/dist/node/**/*.{js,ts}'))) {
      const source = await readFile(file, 'utf8');
      const imports =
        /(?:^import (?:[^\n"']* from )?|^export [^\n"']* from |\bimport\()["']((?:@[\w.-]+\/)?\w[\w:.-]*)/gm;
      for (const [, name] of source.matchAll(imports)) if (!isBuiltin(name)) imported.add(name);
    }
    // The exporter's template contains this import as text.
    imported.delete('@playwright/test');
    expect(Object.keys(dependencies)).toEqual(expect.arrayContaining([...imported]));
    expect(imported).toContain('fflate');
  });

  test('imports, validates, exports and replays a foreign file', async () => {
    const site = await startSite(() => BOOKING_PAGE);
    await cli.write('cache.json', IMPORT_FORMATS.HyperAgent(site.url));
    expect(await cli.run(['import', 'cache.json', '-o', 'inn.json'])).toMatchObject({ code: 0 });
    expect(await cli.run(['validate', 'inn.json'])).toMatchObject({ code: 0 });
    expect((await cli.run(['script', 'inn.json'])).stdout).toContain('@playwright/test');
    expect(await cli.run(['run', 'inn.json'], { ROTE_SECRET_PASSWORD: PASSWORD })).toMatchObject({ code: 0 });
    expect(site.log).toEqual([EXPECTED_BOOKING]);
  });

  test('records, uploads, runs each table format, and heals with the model', async () => {
    const site = await startSite(renderForm);
    await cli.write('voucher.pdf', 'A voucher');
    const recorded = await cli.record([site.url, '-o', 'guest.json'], async (page) => {
      await page.getByLabel('Guest').fill('Ada');
      await page.getByLabel('Voucher').setInputFiles(cli.resolvePath('voucher.pdf'));
      await page.getByRole('button', { name: 'Next' }).click();
    });
    expect(recorded).toMatchObject({ code: 0 });
    const args = ['run', 'guest.json', '-i', 'voucher=voucher.pdf'];
    for (const format of ['xlsx', 'xls', 'ods', 'csv'] as const) {
      await writeGuests(format);
      site.log.length = 0;
      expect(await cli.run([...args, '--csv', `guests.${format}`])).toMatchObject({ code: 0 });
      expect(site.log).toEqual(['application/pdf', `Guest ${format}`]);
    }
    site.state.changed = true;
    cli.model.script = pickCandidate('Weiter');
    const healed = await cli.run([...args, '-i', 'guest=Ivo', '--json']);
    expect(JSON.parse(healed.stdout)).toMatchObject({ status: 'success', modelCalls: 1 });
    expect(site.log.at(-1)).toBe('Ivo');
  }, 180_000);

  test('discovers a capability, and serves it over MCP beside one with an input pattern', async () => {
    const args = [
      'discover',
      `${demo.url}/members`,
      'Read the balance',
      '-i',
      'member=10003',
      '-o',
      'tools/found.json',
    ];
    expect(await cli.run(args)).toMatchObject({ code: 0 });
    await cli.write('tools/sample.json', loadSample('read-balance', demo.url));
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    const { cwd, env } = cli;
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [cliPath, 'mcp', 'tools'], cwd, env }),
    );
    const callTool = async (name, inputs) => (await client.callTool({ name, arguments: inputs })).structuredContent;
    const balance = demo.state.members.get('10042').balances.Savings / 100;
    expect(await callTool('found', { member: '10042' })).toMatchObject({ outputs: { balance } });
    expect(await callTool('sample', { memberNumber: '10042' })).toMatchObject({ outputs: { savingsBalance: balance } });
  }, 120_000);

  test("the library's types and functions accept the consumer's own Page", async () => {
    const site = await startSite(
      () => `<label>Guest <input id="guest"></label><button onclick="log(guest.value)">Next</button>`,
    );
    await writeGuests('xlsx');
    await cli.write('consumer.mts', CONSUMER_SOURCE);
    // The old Playwright's own declarations use `module` for `namespace`, which TypeScript 7 rejects.
    const flags = installerName === 'offline' ? [] : ['--skipLibCheck'];
    expect(await runTypeCheck(cli.cwd, ['consumer.mts'], ...flags)).toMatchObject({ code: 0, stdout: '' });
    const { cwd, env } = cli;
    const result = await runProcess(process.execPath, ['consumer.mts', site.url, `${demo.url}/members`], { cwd, env });
    expect(result).toMatchObject({ code: 0 });
    expect(JSON.parse(result.stdout)).toEqual({
      statuses: ['success', 'done', 'success', 'success'],
      script: expect.stringContaining('@playwright/test'),
    });
    expect(site.log).toEqual(['Ada', 'Ivo', 'Guest xlsx']);
  }, 120_000);
});

test('the zip contains the manifest at its root, and every file that the manifest references', async () => {
  const directory = await createTempDirectory();
  onTestFinished(() => rm(directory, { recursive: true }));
  const zipPath = path.join(directory, 'store.zip');
  await runProcess(process.execPath, ['scripts/zip.js', zipPath]);
  const files = unzipSync(await readFile(zipPath));
  const manifest = strFromU8(files['manifest.json']);
  expect(JSON.parse(manifest)).toMatchObject({ manifest_version: 3, version });
  expect(JSON.parse(manifest)).not.toHaveProperty('key');
  expect(Object.keys(files)).toEqual(expect.arrayContaining(manifest.match(/[\w/.-]+\.(js|html|png)(?=")/g)));
});
