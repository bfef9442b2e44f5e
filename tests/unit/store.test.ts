import 'fake-indexeddb/auto';
import { beforeEach, expect, test, vi } from 'vitest';
import { countRows } from '../../src/batch/rows.ts';
import type { Capability } from '../../src/capability/schema.ts';
import { listBatches, putBatch } from '../../src/extension/store/batches.ts';
import * as capabilities from '../../src/extension/store/capabilities.ts';
import { onStoreChange } from '../../src/extension/store/changes.ts';
import { DAY_MS, getDatabase } from '../../src/extension/store/database.ts';
import { deleteExpiredData } from '../../src/extension/store/expiry.ts';
import type { Batch, StoredRun } from '../../src/extension/store/records.ts';
import { listRevisions, revertRevision } from '../../src/extension/store/revisions.ts';
import { getScreenshot, listRuns, putRun } from '../../src/extension/store/runs.ts';

const { deleteCapability, getCapability, getCapabilityEntry, listCapabilities, saveCapabilities, updateCapability } =
  capabilities;

const createCapability = (id: string): Capability => ({
  format: 'rote',
  version: 2,
  id,
  name: id,
  origins: [],
  inputs: [],
  outputs: [],
  steps: [{ id: 's1', kind: 'step', actions: [{ type: 'history', go: 'reload' }] }],
  checks: [],
  outcomes: [],
});
const clearSteps = (current: Capability) => ({ ...current, steps: [] });
const getIds = (records: { id: string }[]) => records.map(({ id }) => id).sort();

beforeEach(async () => {
  const db = await getDatabase();
  for (const name of db.objectStoreNames) await db.clear(name);
  await saveCapabilities([createCapability('a'), createCapability('b')], 'import');
});

test('an edit is a revision that can be reverted, and a rename is not', async () => {
  await updateCapability('a', clearSteps);
  await updateCapability('a', (current) => ({ ...current, name: 'Renamed' }));
  const revisions = await listRevisions('a');
  expect(revisions).toMatchObject([{ reason: 'edit', before: createCapability('a'), after: { steps: [] } }]);
  await revertRevision(revisions[0]!);
  expect(await getCapability('a')).toEqual({ ...createCapability('a'), name: 'Renamed' });
});

test('concurrent edits are both saved, and one that throws changes nothing', async () => {
  const throwError = () => {
    throw new Error('Refused');
  };
  const edits = [clearSteps, throwError, (current: Capability) => ({ ...current, model: 'small' })];
  const results = await Promise.allSettled(edits.map((edit) => updateCapability('a', edit)));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(await getCapability('a')).toMatchObject({ steps: [], model: 'small' });
});

test('a deletion notifies listeners, and can be undone', async () => {
  const listener = vi.fn();
  const unsubscribe = onStoreChange(listener);
  await deleteCapability('a');
  await vi.waitFor(() => expect(listener).toHaveBeenCalledWith({ topic: 'capabilities', id: 'a' }));
  unsubscribe();
  expect([getIds(await listCapabilities()), await getCapability('a')]).toEqual([['b'], undefined]);
  await deleteExpiredData();
  await capabilities.restoreCapability('a');
  expect(await getCapability('a')).toEqual(createCapability('a'));
});

test('a capability is stale after three consecutive failures, or too many days without a success', async () => {
  const getStalenessAfter = async (days = 0) =>
    capabilities.getStaleness((await getCapabilityEntry('a'))!, 60, Date.now() + days * DAY_MS);
  const actual = [];
  for (const passed of [false, false, false, true]) {
    await capabilities.updateRunStats('a', passed);
    actual.push(await getStalenessAfter());
  }
  expect([...actual, await getStalenessAfter(61)]).toEqual([undefined, undefined, 'failing', undefined, 'old']);
});

test("evidence expires, but not a user's capability, a paused run or a batch with rows to review", async () => {
  const buildRun = (id: string, status: StoredRun['status']) =>
    ({ id, capabilityId: 'a', steps: [], status, startedAt: Date.now() }) as StoredRun;
  const buildBatch = (status: 'success' | 'review') =>
    ({ id: status, status: 'done', counts: countRows([{ number: 2, inputs: {}, status }]) }) as Batch;
  await putRun(buildRun('failed', 'failed'), 'AAAA');
  await putRun(buildRun('paused', 'paused'));
  await Promise.all([putBatch(buildBatch('success')), putBatch(buildBatch('review'))]);
  await updateCapability('a', clearSteps);
  await deleteCapability('b');

  await deleteExpiredData(Date.now() + 6 * DAY_MS);
  expect([(await listRuns('a')).length, (await listRevisions('a')).length]).toEqual([2, 1]);
  await deleteExpiredData(Date.now() + 1000 * DAY_MS);
  expect([getIds(await listRuns()), getIds(await listBatches())]).toEqual([['paused'], ['review']]);
  expect([await getScreenshot('failed'), await listRevisions('a')]).toEqual([undefined, []]);
  expect(await (await getDatabase()).getAllKeys('capabilities')).toEqual(['a']);
});
