/** Brings stored records to the current format as they are read. The database is never rewritten in bulk. */
import type { Checkpoint } from '../../capability/checkpoint.ts';
import type { Heal } from '../../capability/heals.ts';
import { migrateCheckpoint, migrateHeal } from '../../capability/migrate.ts';

/** For a run, a revision or a batch row. */
export const migrateRecord = <T extends { checkpoint?: Checkpoint; heals?: Heal[] }>(record: T): T => ({
  ...record,
  ...(record.checkpoint && { checkpoint: migrateCheckpoint(record.checkpoint) }),
  ...(record.heals && { heals: record.heals.map(migrateHeal) }),
});
