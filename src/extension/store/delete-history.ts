import { deleteBatch, listBatches } from './batches.ts';
import { broadcastChange } from './changes.ts';
import { createPrefixRange, getDatabase } from './database.ts';
import { listRevisions } from './revisions.ts';
import { deleteRuns, listRuns } from './runs.ts';

/** The earlier defaults of the input `name`, and its values in the runs whose pages a revision may have copied. */
export async function listPastValues(capabilityId: string, name: string): Promise<string[]> {
  const [revisions, runs] = await Promise.all([listRevisions(capabilityId), listRuns(capabilityId, Infinity)]);
  const defaults = revisions.map(({ before }) => before.inputs.find((input) => input.name === name)?.default);
  const sourceRuns = revisions.map(({ at, runId }) =>
    runs.find((run) => (runId ? run.id === runId : run.startedAt < at)),
  );
  return [...new Set([...defaults, ...sourceRuns.map((run) => run?.inputs[name])].flatMap((value) => value || []))];
}

/** Deletes a capability's runs, batches and revisions, which contain past input values. */
export async function deleteCapabilityHistory(capabilityId: string): Promise<void> {
  const db = await getDatabase();
  const revisionIds = await db.getAllKeysFromIndex('revisions', 'capability', capabilityId);
  await Promise.all(revisionIds.map((id) => db.delete('revisions', id)));
  await deleteRuns(await db.getAllKeysFromIndex('runs', 'capability', createPrefixRange(capabilityId)));
  for (const batch of await listBatches(capabilityId)) await deleteBatch(batch.id);
  broadcastChange('capabilities', capabilityId);
}
