import { deleteBatch, listBatches } from './batches.ts';
import { DAY_MS, getDatabase } from './database.ts';
import { deleteRuns, listActiveRuns } from './runs.ts';
import { getSettings } from './settings.ts';

const UNDO_DELETE_MS = 7 * DAY_MS;
/** Caps the run history, so that a long batch cannot fill the disk before its runs expire. */
const MAX_RUN_COUNT = 5000;

/** Purges capabilities that were soft-deleted at least UNDO_DELETE_MS ago. No other capability is ever removed. */
async function purgeDeleted(now: number): Promise<void> {
  const tx = (await getDatabase()).transaction(['entries', 'capabilities', 'files', 'revisions'], 'readwrite');
  for (const { id, deletedAt } of await tx.objectStore('entries').getAll()) {
    if (!deletedAt || now - deletedAt < UNDO_DELETE_MS) continue;
    const revisionIds = await tx.objectStore('revisions').index('capability').getAllKeys(id);
    await Promise.all([
      ...(['entries', 'capabilities', 'files'] as const).map((name) => tx.objectStore(name).delete(id)),
      ...revisionIds.map((key) => tx.objectStore('revisions').delete(key)),
    ]);
  }
  await tx.done;
}

/** Deletes runs, screenshots and revisions older than `keepDays`, and old `done` batches with no `review` rows. */
export async function deleteExpiredData(now: number = Date.now()): Promise<void> {
  const db = await getDatabase();
  const cutoff = now - (await getSettings()).keepDays * DAY_MS;
  const expiredRange = IDBKeyRange.upperBound(cutoff);

  const activeIds = new Set((await listActiveRuns()).map(({ id }) => id));
  const runIdsOldestFirst = await db.getAllKeysFromIndex('runs', 'startedAt');
  const expiredCount = Math.max(
    await db.countFromIndex('runs', 'startedAt', expiredRange),
    runIdsOldestFirst.length - MAX_RUN_COUNT,
  );
  if (expiredCount) await deleteRuns(runIdsOldestFirst.slice(0, expiredCount).filter((id) => !activeIds.has(id)));

  await Promise.all(
    (await db.getAllKeysFromIndex('revisions', 'at', expiredRange)).map((id) => db.delete('revisions', id)),
  );
  for (const { id, status, counts, updatedAt } of await listBatches())
    if (status === 'done' && !counts.review && updatedAt < cutoff) await deleteBatch(id);
  await purgeDeleted(now);
}
