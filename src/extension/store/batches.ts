import { UsageError } from '../../capability/errors.ts';
import { broadcastChange } from './changes.ts';
import { createPrefixRange, getDatabase } from './database.ts';
import { migrateRecord } from './migrate.ts';
import type { Batch, StoredRow } from './records.ts';

export async function getBatch(id: string): Promise<Batch | undefined> {
  return (await getDatabase()).get('batches', id);
}

/** Lists the batches of `capabilityId`, or all batches if it is undefined, newest first. */
export async function listBatches(capabilityId?: string): Promise<Batch[]> {
  const batches = await (await getDatabase()).getAll('batches');
  return batches
    .filter((batch) => capabilityId === undefined || batch.capabilityId === capabilityId)
    .sort((a, b) => b.createdAt - a.createdAt);
}

/** Lists rows in order. Use `startIndex` and `limit` to paginate. */
export async function listBatchRows(batchId: string, startIndex: number = 0, limit?: number): Promise<StoredRow[]> {
  const range = IDBKeyRange.bound([batchId, startIndex], [batchId, Infinity]);
  return (await (await getDatabase()).getAll('rows', range, limit)).map(migrateRecord);
}

/** Worker only. Writes `batch` and `rows` in one transaction and resolves once they are flushed to disk. */
export async function putBatch(batch: Batch, rows: Iterable<[index: number, row: StoredRow]> = []): Promise<void> {
  const tx = (await getDatabase()).transaction(['batches', 'rows'], 'readwrite', { durability: 'strict' });
  await Promise.all([
    tx.objectStore('batches').put({ ...batch, updatedAt: Date.now() }),
    ...Array.from(rows, ([index, row]) => tx.objectStore('rows').put(row, [batch.id, index])),
    tx.done,
  ]);
  broadcastChange('batches', batch.id);
}

/** Removes a batch that is not running, with its rows. */
export async function deleteBatch(id: string): Promise<void> {
  if ((await getBatch(id))?.status === 'running')
    throw new UsageError('Pause the batch before you delete it.', 'CONFLICT');
  const tx = (await getDatabase()).transaction(['batches', 'rows', 'files'], 'readwrite');
  await Promise.all([
    tx.objectStore('batches').delete(id),
    tx.objectStore('rows').delete(createPrefixRange(id)),
    tx.objectStore('files').delete(id),
    tx.done,
  ]);
  broadcastChange('batches', id);
}
