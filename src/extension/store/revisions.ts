import { migrateCapability } from '../../capability/migrate.ts';
import { updateCapability } from './capabilities.ts';
import { getDatabase } from './database.ts';
import { migrateRecord } from './migrate.ts';
import type { Revision } from './records.ts';

const migrateRevision = (revision: Revision): Revision => ({
  ...migrateRecord(revision),
  before: migrateCapability(revision.before),
  after: migrateCapability(revision.after),
});

/** Lists revisions, newest first. Changes are broadcast on the `capabilities` topic. */
export async function listRevisions(capabilityId: string): Promise<Revision[]> {
  const revisions = await (await getDatabase()).getAllFromIndex('revisions', 'capability', capabilityId);
  return revisions.map(migrateRevision).sort((a, b) => b.at - a.at);
}

/** Restores the revision's `before` state, keeping the current name. The revert is saved as a new revision. */
export async function revertRevision({ capabilityId, before }: Revision): Promise<void> {
  await updateCapability(capabilityId, ({ name }) => ({ ...before, name }), { reason: 'revert' });
}
