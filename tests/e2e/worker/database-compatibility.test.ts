/** The fixtures are databases as release 0.1 wrote them. They are never edited: every later release must open them whole. */
import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { serveTransfers } from '../../support/transfer-site.ts';
import { servePayments } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

/** Leaves the worker stopped. */
async function replaceDatabase(fixture: any) {
  await rote.wakeWorker();
  await rote.extension.stopWorker();
  await (await rote.extension.getExtensionPage()).evaluate(async ({ version, stores }) => {
    const awaitRequest = (request: IDBRequest) =>
      new Promise((resolve) => request.addEventListener('success', resolve));
    await awaitRequest(indexedDB.deleteDatabase('rote'));
    const request = indexedDB.open('rote', version);
    request.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, records } of stores) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const [index, path] of indexes) store.createIndex(index, path);
        for (const [key, value] of records) store.put(value, keyPath ? undefined : key);
      }
    };
    await awaitRequest(request);
    request.result.close();
  }, fixture);
}

test('a database of version 1 opens whole, and its capability and its batch still run', async () => {
  const bank = await servePayments(rote);
  const text = await readFile('tests/fixtures/stored/database-v1.json', 'utf8');
  const fixture = JSON.parse(text.replaceAll('http://bank.test', new URL(bank.url).origin));
  await replaceDatabase(fixture);
  await rote.extension.restart();
  await rote.wakeWorker();

  const getFixtureRecords = (name: string) =>
    fixture.stores.find((store: any) => store.name === name).records.map(([, value]: unknown[]) => value);
  for (const name of ['revisions', 'runs', 'screenshots', 'files', 'rows', 'settings']) {
    expect(getFixtureRecords(name), name).not.toEqual([]);
    const getIds = (records: any[]) => records.map((record) => record.id ?? record);
    expect(getIds(await rote.extension.readStore(name)), name).toEqual(getIds(getFixtureRecords(name)));
  }
  // The recording that was in progress has been saved as a new capability.
  expect(await rote.extension.readStore('capabilities')).toEqual(
    expect.arrayContaining(getFixtureRecords('capabilities')),
  );
  expect((await rote.getCapability(getFixtureRecords('recordings')[0].id)).steps).toHaveLength(2);

  const [batch] = getFixtureRecords('batches');
  const { tabId } = await rote.openTab(bank.url);
  expect((await rote.run(await rote.getCapability(batch.capabilityId), tabId, { payee: 'Ida' })).status).toBe(
    'success',
  );
  await rote.send({ type: 'resume-batch', batchId: batch.id, tabId });
  expect((await rote.waitForBatch(batch.id)).counts.success).toBe(2);
  expect(bank.paid).toEqual(['Ida 250 Rent', 'Lin 250 Rent']);
});

/**
 * Restores a run that waits for approval with a pending heal, and a batch whose rows are done (Ada), for review (Lin),
 * paused after a payment (Noor) and pending (Tomas). The fixture holds the tab ids 900000001 and 900000002.
 */
async function restorePausedDatabase() {
  const site = await serveTransfers();
  rote.afterTest(site.close);
  site.state.isRedesigned = true;
  const [runTab, batchTab] = [await rote.openTab(site.url), await rote.openTab(site.url)];
  await site.restorePage(runTab.page, '/details?payee=Ida', { Amount: '75', Memo: 'REF-1042' });
  await site.restorePage(batchTab.page, '/receipt?payee=Noor');
  const text = await site.readFixture('database-paused-v1.json');
  const fixture = JSON.parse(
    text.replaceAll('900000001', `${runTab.tabId}`).replaceAll('900000002', `${batchTab.tabId}`),
  );
  await replaceDatabase(fixture);
  const getRecords = (name: string) =>
    fixture.stores.find((store: any) => store.name === name).records.map(([, value]: unknown[]) => value);
  const run = getRecords('runs').find(({ need }: any) => need === 'approval');
  return { site, run, batchId: getRecords('batches')[0].id, runTabId: runTab.tabId, batchTabId: batchTab.tabId };
}

test('a paused run of version 1 resumes, and saves its pending heal', async () => {
  const { site, run, runTabId } = await restorePausedDatabase();
  await rote.wakeWorker();
  const resumed = await rote.resume(run.id, 'approve');
  expect(resumed, resumed.message).toMatchObject({ status: 'success', outputs: { reference: 'REF-1042' } });
  expect(site.commits).toEqual(['pay Ida 75 REF-1042', 'email Ida']);
  // `strict` forbids healing, so only the healed target reaches the step that needs approval.
  const next = await rote.run(await rote.getCapability(run.capabilityId), runTabId, {}, { strict: true });
  expect(next.need, next.message).toBe('approval');
});

test('a paused batch of version 1 resumes inside its paused row, and repeats no payment', async () => {
  const { site, batchId, batchTabId } = await restorePausedDatabase();
  await rote.send({ type: 'resume-batch', batchId, tabId: batchTabId });
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'done', counts: { success: 3, review: 1 } });
  expect(site.commits).toEqual(['email Noor', 'pay Tomas 40 REF-1042', 'email Tomas']);
});

test('after a restart, the paused run of version 1 has ended and the paused row is for review', async () => {
  const { site, run, batchId } = await restorePausedDatabase();
  await rote.extension.restart();
  await rote.wakeWorker();
  expect((await rote.getRun(run.id)).status).toBe('failed');
  await rote.send({ type: 'resume-batch', batchId, tabId: (await rote.openTab(site.url)).tabId });
  expect(await rote.waitForBatch(batchId)).toMatchObject({ status: 'done', counts: { success: 2, review: 2 } });
  expect(site.commits).toEqual(['pay Tomas 40 REF-1042', 'email Tomas']);
});
