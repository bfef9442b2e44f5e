import { existsSync } from 'node:fs';
import { mkdir, readdir, stat } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { OFFLINE_ARGS } from '../../support/browser.ts';
import { createCliFixture } from '../../support/cli-fixture.ts';
import { waitUntil } from '../../support/extension.ts';
import { BOOKING_PAGE, EXPECTED_BOOKING, IMPORT_FORMATS, PASSWORD } from '../../support/import-formats.ts';
import { pickCandidate } from '../../support/model-server.ts';
import { serveSite } from '../../support/site.ts';

let variant = { wrapped: false, button: 'Place order' };
const buildPages = () => {
  const form = `<form onsubmit="return false"><label>Customer <input id="who"></label>
    <label>PIN <input id="pin" type="password"></label><button type="button" onclick="order()">${variant.button}</button></form>`;
  return {
    '/': `${variant.wrapped ? `<div>${form}</div>` : form}<p id="note"></p><script>function order() {
      if (who.value === 'Nobody') return note.textContent = 'No such customer';
      if (confirm('Order now?')) log([who.value, pin.value, document.cookie].filter(Boolean).join('|'));
    }</script>`,
    '/inn': BOOKING_PAGE,
    '/files': `<label>Scan <input type="file" onchange="files[0].text().then(log)"></label>
      <a href="data:text/plain,total" download="report.txt">Get report</a>`,
  };
};

const SECRET_ENV = { ROTE_SECRET_PIN: 'z9-marker' };
let cli: Awaited<ReturnType<typeof createCliFixture>>;
let site: Awaited<ReturnType<typeof serveSite>>;
let recorded: { code: number; stdout: string; log: string[] };
const runCli = (...args: string[]) => cli.run(['run', ...args], SECRET_ENV);
const copyCapability = async (name, overrides = {}) =>
  cli.write(name, { ...JSON.parse(await cli.read('order.json')), ...overrides });

beforeAll(async () => {
  [cli, site] = await Promise.all([createCliFixture(), serveSite(buildPages)]);
  const result = await cli.record([site.url, '-o', 'order.json'], async (page) => {
    // Simulates a user's delay, during which the CLI must not handle the dialog.
    page.on('dialog', (dialog) => setTimeout(() => dialog.accept(), 300));
    await page.getByLabel('Customer').pressSequentially('Noor');
    await page.getByLabel('PIN').pressSequentially('z9-marker');
    await page.getByRole('button').click();
    await waitUntil(() => site.log.length);
  });
  recorded = { ...result, log: [...site.log] };
  await copyCapability('outcome.json', {
    outcomes: [{ code: 'NO_CUSTOMER', when: { kind: 'text', text: 'No such customer' } }],
  });
});

beforeEach(() => {
  variant = { wrapped: false, button: 'Place order' };
  site.log.length = 0;
  cli.model.requests.length = 0;
});

afterAll(async () => {
  site.close();
  await cli.close();
});

describe('record', () => {
  test('saves when the window is closed, and does not handle dialogs', async () => {
    expect(recorded).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('to order.json'),
      log: ['Noor|z9-marker'],
    });
    expect(await cli.read('order.json')).not.toContain('z9-marker');
  });

  test('saves on Ctrl-C, and a file input and a download replay', async () => {
    await cli.write('a.txt', 'first');
    await cli.write('b.txt', 'second');
    const performActions = async (page) => {
      await page.getByLabel('Scan').setInputFiles(cli.resolvePath('a.txt'));
      await page.getByRole('link').click();
      await waitUntil(() => site.log.length);
      await page.waitForTimeout(300);
    };
    const args = [`${site.url}files`, '-o', 'files.json', '--save-storage', 'saved.json'];
    expect(await cli.record(args, performActions, 'interrupt')).toMatchObject({ code: 0 });
    expect((await stat(cli.resolvePath('saved.json'))).mode & 0o077).toBe(0);
    expect(await runCli('files.json', '--input', 'scan=b.txt')).toMatchObject({ code: 0 });
    expect(site.log).toEqual(['first', 'second']);
    expect(await cli.read('downloads/report.txt')).toBe('total');
  });
});

describe('run', () => {
  test('accepts inputs and secrets, and prints only JSON', async () => {
    const { code, stdout, stderr } = await runCli('order.json', '--input', 'customer=a=b', '--json');
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(JSON.parse(stdout)).toMatchObject({ status: 'success', modelCalls: 0 });
    expect(stdout).not.toContain('z9-marker');
    expect(site.log).toEqual(['a=b|z9-marker']);
  });

  test.each([
    ['INVALID_INPUT', ['order.json', '--input', 'costumer=Ada']],
    ['INVALID_ARGUMENT', ['order.json', '--report', 'report.csv']],
    ['FILE_ERROR', ['missing.json']],
  ])('prints the usage error %s as JSON', async (errorCode, args) => {
    const { code, stdout } = await runCli(...args, '--json');
    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toEqual({ status: 'failed', code: errorCode, message: expect.any(String) });
  });

  test('exits with code 3 on an outcome', async () => {
    expect(await runCli('outcome.json', '-i', 'customer=Nobody')).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('NO_CUSTOMER'),
    });
  });

  test('--strict fails on a changed page and keeps evidence; --update saves the heal', async () => {
    await copyCapability('heal.json');
    variant.wrapped = true;
    const failed = await runCli('heal.json', '--strict', '--timeout', '500', '--update', '--junit', 'out/results.xml');
    expect(failed.code).toBe(1);
    expect(await readdir(cli.resolvePath('test-results/rote/heal-json'))).toEqual(['result.json', 'screenshot.jpg']);
    expect(await cli.read('out/results.xml')).toMatch(
      /tests="1" failures="1".*<failure type="failed" message="Step 1/s,
    );
    expect(site.log).toEqual([]);
    expect((await runCli('heal.json', '--update')).stdout).toContain('Updated heal.json');
    expect((await runCli('heal.json', '--strict')).code).toBe(0);
    expect(site.log).toHaveLength(2);
  });

  test('--model selects the model used for healing', async () => {
    variant.button = 'Off we go';
    cli.model.script = pickCandidate('Off we go');
    const { code, stdout } = await runCli('order.json', '--model', 'named-model', '--approve');
    expect(code, stdout).toBe(0);
    expect(cli.model.requests.map(({ model }) => model)).toEqual(['named-model']);
  });

  test('--base-url and --storage-state', async () => {
    const staging = await serveSite(buildPages);
    const cookie = { name: 'seat', value: '7', url: staging.url };
    await cli.write('state.json', { cookies: [cookie], origins: [] });
    await runCli('order.json', '--base-url', staging.url, '--storage-state', 'state.json');
    staging.close();
    expect([site.log, staging.log]).toEqual([[], ['Noor|z9-marker|seat=7']]);
  });

  test('--cdp uses a running browser and leaves it running', async () => {
    const profile = cli.resolvePath('.profile');
    const args = [...OFFLINE_ARGS, '--remote-debugging-port=0'];
    const remote = await chromium.launchPersistentContext(profile, { executablePath: findBrowser(), args });
    remote.on('dialog', () => {});
    const [port] = (await cli.read('.profile/DevToolsActivePort')).split('\n');
    const result = await cli.run(['run', 'order.json', '--cdp', `http://127.0.0.1:${port}`], {
      ...SECRET_ENV,
      ROTE_BROWSER: 'none',
    });
    expect(await remote.pages()[0].evaluate(() => 'alive')).toBe('alive');
    await remote.close();
    expect(result).toMatchObject({ code: 0 });
    expect(site.log).toHaveLength(1);
  });

  test('--shard runs each file of a directory once, with several workers', async () => {
    await mkdir(cli.resolvePath('suite/more'), { recursive: true });
    const { inputs } = JSON.parse(await cli.read('order.json'));
    for (const name of ['a', 'b', 'more/c'])
      await copyCapability(`suite/${name}.json`, { inputs: [{ ...inputs[0], default: name }, inputs[1]] });
    const first = await runCli('suite', '--shard', '1/2', '--workers', '2', '--json');
    expect(JSON.parse(first.stdout).map(({ file }) => file)).toEqual(['suite/a.json', 'suite/more/c.json']);
    expect((await runCli('suite', '--shard', '2/2')).stdout).toContain('1 succeeded, 0 failed');
    expect(await runCli('suite', '--shard', '4/4', '--json')).toMatchObject({ code: 0, stdout: '[]\n' });
    expect(site.log.sort()).toEqual(['a', 'b', 'more/c'].map((name) => `${name}|z9-marker`));
  });

  test('--csv runs each row, and reports it', async () => {
    await cli.write('rows.csv', 'Customer\nIvo\nNobody\n007\n');
    const { code, stdout } = await runCli(
      'outcome.json',
      '--csv',
      'rows.csv',
      '--workers',
      '2',
      '--json',
      '--report',
      'done.csv',
    );
    expect(code).toBe(3);
    expect(JSON.parse(stdout).rows.map(({ status }) => status)).toEqual(['success', 'outcome', 'success']);
    expect(await cli.read('done.csv')).toContain('NO_CUSTOMER');
    expect(site.log.sort()).toEqual(['007|z9-marker', 'Ivo|z9-marker']);
    expect(existsSync(cli.resolvePath('rows.csv.progress'))).toBe(false);
  });

  test('the same --csv command after Ctrl-C repeats no row', async () => {
    const names = Array.from({ length: 12 }, (_, index) => `Guest${index}`);
    await cli.write('many.csv', ['customer', ...names].join('\n'));
    const args = ['run', 'order.json', '--csv', 'many.csv', '-i', 'pin=1'];
    const { child, exited } = cli.start(args);
    await waitUntil(() => site.log.length > 1);
    child.kill('SIGINT');
    expect((await exited).code).toBe(1);
    const { rows } = JSON.parse((await cli.run([...args, '--json'])).stdout);
    expect(new Set(site.log).size).toBe(site.log.length);
    expect(rows.filter(({ status }) => status === 'success').length).toBeGreaterThanOrEqual(11);
  });

  test('--update never overwrites a third-party file', async () => {
    const text = JSON.stringify(IMPORT_FORMATS.HyperAgent(`${site.url}inn`));
    await cli.write('inn.json', text);
    expect((await cli.run(['run', 'inn.json', '--update'], { ROTE_SECRET_PASSWORD: PASSWORD })).code).toBe(0);
    expect(site.log).toEqual([EXPECTED_BOOKING]);
    expect(await cli.read('inn.json')).toBe(text);
    expect(await cli.read('inn.rote.json')).toContain('"fingerprint"');
  });
});

describe('invalid input exits with code 2, before launching a browser', () => {
  test.each([
    ['run missing.json', 'missing.json: There is no such file'],
    ['run order.json', 'set ROTE_SECRET_PIN'],
    ['run order.json -i custmer=Ivo', 'There is no input "custmer"; the inputs are: customer, pin'],
    ['run order.json -i z9-marker', 'is not written as NAME=VALUE'],
    ['run order.json --shard 3/2', 'Write it like 2/4'],
    ['run order.json --report r.csv', '--report needs --csv'],
    ['run --junit order.json order.json', '--junit would replace order.json'],
    ['run order.json --csv t.csv --report ./t.csv', '--report would replace ./t.csv'],
    ['run order.json --csv missing.csv', 'Cannot read missing.csv'],
    ['run order.json -i pin=1 --storage-state order.json', 'not a usable storage state'],
    ['run order.json -i pin=1', 'There is no browser at none'],
    ['record javascript:alert(1) -o new.json', 'must start with http'],
    ['record http://127.0.0.1 -o order.json', 'order.json exists'],
    ['scirpt order.json', 'Did you mean script?'],
  ])('rote %s', async (commandLine, message) => {
    const { code, stdout, stderr } = await cli.run(commandLine.split(' '), { ROTE_BROWSER: 'none' });
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
    expect(stderr).not.toContain('z9-marker');
  });
});

test('a CSV without a required secret reports the environment variable to set', async () => {
  await cli.write('names.csv', 'customer\nIvo\n');
  expect((await cli.run(['run', 'order.json', '--csv', 'names.csv'])).stderr).toContain('Set ROTE_SECRET_PIN');
});

test('an empty recording does not overwrite the output file', async () => {
  await copyCapability('kept.json');
  const before = await cli.read('kept.json');
  const { stdout } = await cli.record([site.url, '-o', 'kept.json', '--force'], async () => {});
  expect([stdout, await cli.read('kept.json')]).toEqual([expect.stringContaining('unchanged'), before]);
});

test('script, import and validate need no browser', async () => {
  const runWithoutBrowser = (...args) => cli.run(args, { ROTE_BROWSER: 'none' });
  expect((await runWithoutBrowser('script', 'order.json')).stdout).toContain(
    "getByRole('button', { name: 'Place order' }).click()",
  );
  await cli.write('flow.json', IMPORT_FORMATS.Recorder(site.url));
  expect((await runWithoutBrowser('import', 'flow.json', '-o', 'checked/good.json')).stderr).toContain('setViewport');
  expect(await runWithoutBrowser('validate', 'checked')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('unverified'),
  });
  await copyCapability('checked/bad.json', { version: 9 });
  expect(await runWithoutBrowser('validate', 'checked')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/bad\.json: .*version 9/),
  });
});
