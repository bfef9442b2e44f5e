/** Release 0.1 wrote these fixtures. They are never edited: every later release must resume them, and repeat no commit. */
import { copyFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { batch, parseCapability, type ReplayOptions, replay } from '../../src/node/index.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { createTempDirectory } from '../support/playwright-test.ts';
import { serveTransfers } from '../support/transfer-site.ts';

const PAYMENT = 'pay Ada 75 REF-1042';
const EMAIL = 'email Ada';
const FILLED_FORM = { Amount: '75', Memo: 'REF-1042' };

let browser: Awaited<ReturnType<typeof launchTestBrowser>>;
beforeAll(async () => {
  browser = await launchTestBrowser();
});
afterAll(() => browser.close());

async function openSite() {
  const site = await serveTransfers();
  const page = await browser.newPage();
  onTestFinished(() => page.context().close().finally(site.close));
  return { site, page };
}

/** Opens a stored checkpoint with its capability, on the page at `urlPath` with `fields` filled. */
async function openCheckpoint(name: string, urlPath: string, fields?: Record<string, string>) {
  const { site, page } = await openSite();
  const stored = JSON.parse(await site.readFixture(`checkpoint-${name}-v1.json`));
  // A run that reads the output again, and not from its checkpoint, sends this value.
  site.state.reference = 'REF-9999';
  await site.restorePage(page, urlPath, fields);
  const resumeRun = (resume: Partial<ReplayOptions['resume']> = {}) =>
    replay(page, stored.capability, {
      inputs: stored.inputs,
      fallbackToLLM: false,
      resume: { checkpoint: stored.checkpoint, ...resume },
    });
  async function resumeToEnd(resume?: Partial<ReplayOptions['resume']>) {
    const result = await resumeRun(resume);
    expect(result, result.message).toMatchObject({
      status: 'success',
      proven: true,
      outputs: { reference: 'REF-1042' },
    });
    return result;
  }
  return { site, page, resumeRun, resumeToEnd };
}

test('a checkpoint between steps resumes with its output, and its pending heal is saved', async () => {
  const { site, page, resumeToEnd } = await openCheckpoint('paused', '/details?payee=Ada');
  const { capability, heals } = await resumeToEnd();
  expect(site.commits).toEqual([PAYMENT, EMAIL]);
  expect(heals).toHaveLength(1);
  // `strict` forbids healing, so only the healed target finds the moved button.
  site.state.isRedesigned = true;
  const result = await replay(page, capability, { strict: true, fallbackToLLM: false });
  expect(result.status, result.message).toBe('success');
});

test('a checkpoint that waits for approval commits only once approved', async () => {
  const { site, resumeRun, resumeToEnd } = await openCheckpoint('approval', '/details?payee=Ada', FILLED_FORM);
  expect([(await resumeRun()).need, site.commits]).toEqual(['approval', []]);
  await resumeToEnd({ answer: { kind: 'approve' } });
  expect(site.commits).toEqual([PAYMENT, EMAIL]);
});

test('a checkpoint in a sent commit continues after it when the page shows the receipt', async () => {
  const { site, resumeToEnd } = await openCheckpoint('sent', '/receipt?payee=Ada');
  await resumeToEnd();
  expect(site.commits).toEqual([EMAIL]);
});

test('a checkpoint in a sent commit stops when the page does not show its result', async () => {
  const { site, page, resumeRun, resumeToEnd } = await openCheckpoint('sent', '/details?payee=Ada', FILLED_FORM);
  const { need, checkpoint } = await resumeRun();
  expect([need, site.commits]).toEqual(['unsure', []]);
  await site.restorePage(page, '/receipt?payee=Ada');
  await resumeToEnd({ checkpoint, answer: { kind: 'skip' } });
  expect(site.commits).toEqual([EMAIL]);
});

test('a checkpoint inside a step runs only the remaining actions', async () => {
  const { site, resumeToEnd } = await openCheckpoint('mid-step', '/receipt?payee=Ada');
  await resumeToEnd();
  expect(site.commits).toEqual([EMAIL]);
});

test('a checkpoint at the success checks evaluates them again, and runs no action', async () => {
  const { site, resumeToEnd } = await openCheckpoint('success-check', '/done');
  await resumeToEnd();
  expect(site.commits).toEqual([]);
});

test('the progress file of an interrupted batch repeats neither its finished row nor its submitted row', async () => {
  const { site, page } = await openSite();
  const directory = await createTempDirectory();
  onTestFinished(() => rm(directory, { recursive: true }));
  const progress = path.join(directory, 'batch.progress');
  await copyFile('tests/fixtures/stored/batch-v1.progress', progress);
  const capability = parseCapability(await site.readFixture('batch-capability-v1.json'));
  const options = { file: 'tests/fixtures/stored/batch-v1.csv', progress, fallbackToLLM: false };

  const { rows } = await batch(page, capability, options);
  expect(rows.map(({ status }) => status)).toEqual(['success', 'failed', 'review', 'success']);
  expect(rows[0]!.outputs).toEqual({ reference: 'REF-1042' });
  expect(site.commits.splice(0)).toEqual(['pay Tomas 40 REF-1042', 'email Tomas']);

  await batch(page, capability, { ...options, retryFailed: true });
  expect(site.commits).toEqual(['pay Lin 20 REF-1042', 'email Lin']);
});
