import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { loadSample } from '../../demo/samples.js';
import { startDemo } from '../../demo/server.js';
import { batch } from '../../src/node/batch.ts';
import { parseCapability, serialize, withoutValues } from '../../src/node/index.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { matchError } from '../support/errors.ts';

let browser: Browser;
let demo: Awaited<ReturnType<typeof startDemo>>;
let directory: string;

beforeEach(async () => {
  [browser, demo, directory] = await Promise.all([
    launchTestBrowser(),
    startDemo(),
    mkdtemp(path.join(tmpdir(), 'rote-batch-')),
  ]);
});
afterEach(() => Promise.all([browser.close(), demo.close(), rm(directory, { recursive: true })]));

const runTransferBatch = async (options: Parameters<typeof batch>[2], pageCount = 1) =>
  batch(
    await Promise.all(Array.from({ length: pageCount }, () => browser.newPage())),
    loadSample('transfer', demo.url),
    {
      progress: path.join(directory, 'progress'),
      fallbackToLLM: false,
      ...options,
    },
  );
const buildCsv = (count: number) =>
  [
    'member number,from account,amount,memo',
    ...Array.from({ length: count }, (_, index) => `${10001 + index},Savings,${index + 1},Row ${index}`),
  ].join('\n');
const getTransferMembers = () => demo.state.transfers.map(({ member }) => member);

test('the sample CSV produces transfers, outcomes and a report, and a second call runs no row', async () => {
  const { message, report } = await runTransferBatch({ file: 'demo/transfers.csv' }, 2);
  expect(message, report).toBe('8 done, 2 with an outcome.');
  const rent = demo.state.transfers.find(({ member }) => member === '10021');
  expect(rent).toMatchObject({ from: 'Savings', cents: 7525, memo: 'Rent, March' });
  expect(report).toContain(`"5","success","","10021","Savings","75.25","Rent, March","${rent.reference}"`);
  expect(report).toMatch(/"6","outcome","MEMBER_NOT_FOUND".*"8","outcome","INSUFFICIENT_FUNDS"/s);
  expect((await runTransferBatch({ file: 'demo/transfers.csv' })).report).toBe(report);
  expect(getTransferMembers()).toHaveLength(8);
});

test('one invalid row rejects the batch before any row runs', async () => {
  await expect(runTransferBatch({ cells: `${buildCsv(2)}\n10003,Savings,ten,x` })).rejects.toThrow(
    matchError('INVALID_TABLE', /Row 4, "amount"/),
  );
  expect(getTransferMembers()).toEqual([]);
});

test('if the browser is killed during a transfer, that row is marked for review and none is repeated', async () => {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  demo.state.onTransfer = async ({ member }) => {
    if (member !== '10003') return;
    const disconnected = new Promise((resolve) => browser.once('disconnected', resolve));
    process.kill(processInfo.find(({ type }) => type === 'browser')!.id, 'SIGKILL');
    await disconnected;
  };
  expect((await runTransferBatch({ cells: buildCsv(6) })).counts).toMatchObject({ success: 2, review: 1, pending: 3 });
  browser = await launchTestBrowser();
  expect((await runTransferBatch({ cells: buildCsv(6), retryFailed: true })).message).toBe('5 done, 1 to review.');
  expect(getTransferMembers()).toEqual(['10001', '10002', '10003', '10004', '10005', '10006']);
});

test('an expired session pauses the batch without failing a row', async () => {
  const paused = await runTransferBatch({
    cells: buildCsv(3),
    onProgress: ({ counts }) => counts.success === 1 && demo.expireLogin(),
  });
  expect(paused).toMatchObject({ status: 'paused', need: 'login', counts: { success: 1, pending: 2 } });
});

test('after a redesign only the first row heals', async () => {
  demo.state.redesign = true;
  let healCount = 0;
  const { message, report } = await runTransferBatch({ cells: buildCsv(3), onHeal: () => void healCount++ });
  expect([message, healCount], report).toEqual(['3 done.', 1]);
});

test('a secret column reaches the page, and neither the progress file nor the report', async () => {
  const [file, progress] = [path.join(directory, 'logins.csv'), path.join(directory, 'progress')];
  await writeFile(file, 'username,password\nteller,harbor-demo');
  const result = await batch(await browser.newPage(), loadSample('sign-in', demo.url), {
    file,
    progress,
    fallbackToLLM: false,
  });
  expect(result.message).toBe('1 done.');
  expect(JSON.stringify(result) + (await readFile(progress, 'utf8'))).not.toContain('harbor-demo');
});

test('of the rows Ann, Bob, Ann, deleting the finished first row does not skip the last', async () => {
  const [header, ann, bob] = buildCsv(2).split('\n');
  await runTransferBatch({
    cells: [header, ann, bob, ann].join('\n'),
    shouldPause: () => getTransferMembers().length > 0,
  });
  expect((await runTransferBatch({ cells: [header, bob, ann].join('\n') })).message).toBe('2 done.');
  expect(getTransferMembers()).toEqual(['10001', '10002', '10001']);
});

test("the sample transfer, shared without its values, holds no member's name or balance and still runs", async () => {
  const shared = serialize(withoutValues(loadSample('transfer', demo.url)));
  expect(shared.match(/.{0,60}(Chiara|Castell|10003|2,913|12,386|Rainy|25\.00).{0,20}/gi)).toBeNull();
  const result = await batch(await browser.newPage(), parseCapability(shared), {
    cells: buildCsv(2),
    fallbackToLLM: false,
  });
  expect([result.message, getTransferMembers()]).toEqual(['2 done.', ['10001', '10002']]);
});
