import { migrateStepResults } from '../../capability/migrate.ts';
import { broadcastChange } from './changes.ts';
import { createPrefixRange, getDatabase } from './database.ts';
import { migrateRecord } from './migrate.ts';
import type { StoredRun } from './records.ts';

const migrateRun = (run: StoredRun): StoredRun => ({ ...migrateRecord(run), steps: migrateStepResults(run.steps) });

export async function getRun(id: string): Promise<StoredRun | undefined> {
  const stored = await (await getDatabase()).get('runs', id);
  return stored && migrateRun(stored);
}

/** Lists up to `limit` runs of `capabilityId`, or of all capabilities if it is undefined, newest first. */
export async function listRuns(capabilityId?: string, limit: number = 50): Promise<StoredRun[]> {
  const { store } = (await getDatabase()).transaction('runs');
  let cursor = await (capabilityId === undefined
    ? store.index('startedAt').openCursor(null, 'prev')
    : store.index('capability').openCursor(createPrefixRange(capabilityId), 'prev'));
  const runs: StoredRun[] = [];
  for (; cursor && runs.length < limit; cursor = await cursor.continue()) runs.push(migrateRun(cursor.value));
  return runs;
}

/** Lists the `running` and `paused` runs in all tabs. */
export async function listActiveRuns(): Promise<StoredRun[]> {
  const index = (await getDatabase()).transaction('runs').store.index('status');
  return (await Promise.all([index.getAll('running'), index.getAll('paused')])).flat().map(migrateRun);
}

/** Returns the run's failure screenshot as a data URL. */
export async function getScreenshot(runId: string): Promise<string | undefined> {
  const base64 = await (await getDatabase()).get('screenshots', runId);
  return base64 && `data:image/jpeg;base64,${base64}`;
}

/** Worker only. Uses relaxed durability, because a run cannot be resumed after a power failure anyway. */
export async function putRun(run: StoredRun, screenshot?: string): Promise<void> {
  const tx = (await getDatabase()).transaction(['runs', 'screenshots'], 'readwrite', { durability: 'relaxed' });
  await Promise.all([
    tx.objectStore('runs').put(run),
    screenshot && tx.objectStore('screenshots').put(screenshot, run.id),
    tx.done,
  ]);
  broadcastChange('runs', run.id);
}

/** Deletes runs with their screenshots and files. */
export async function deleteRuns(ids: string[]): Promise<void> {
  const stores = ['runs', 'screenshots', 'files'] as const;
  const tx = (await getDatabase()).transaction(stores, 'readwrite');
  await Promise.all([...ids.flatMap((id) => stores.map((name) => tx.objectStore(name).delete(id))), tx.done]);
  broadcastChange('runs');
}

/** Removes every run that has ended, to free space. Capabilities and batch reports stay. */
export async function clearRunHistory(): Promise<void> {
  const activeIds = new Set((await listActiveRuns()).map((run) => run.id));
  await deleteRuns((await (await getDatabase()).getAllKeys('runs')).filter((id) => !activeIds.has(id)));
}
