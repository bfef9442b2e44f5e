import { UsageError } from '../../capability/errors.ts';
import { migrateCapability } from '../../capability/migrate.ts';
import type { Capability } from '../../capability/schema.ts';
import { formatText } from '../../capability/text.ts';
import { isEqualJson } from '../../util/json.ts';
import { broadcastChange } from './changes.ts';
import { DAY_MS, getDatabase } from './database.ts';
import type { CapabilityEntry, Revision } from './records.ts';

/** Why a capability is being saved. */
export type SaveCause = Pick<Revision, 'reason' | 'heals' | 'runId'>;

const STALE_AFTER_FAILURES = 3;

/** Returns `failing` after STALE_AFTER_FAILURES consecutive failures, or `old` if no pass within `staleAfterDays`. */
export function getStaleness(
  entry: CapabilityEntry,
  staleAfterDays: number,
  now: number = Date.now(),
): 'failing' | 'old' | undefined {
  if (entry.failures >= STALE_AFTER_FAILURES) return 'failing';
  return now - (entry.lastPassedAt ?? entry.createdAt) > staleAfterDays * DAY_MS ? 'old' : undefined;
}

/** Lists non-deleted capabilities, most recently used first. */
export async function listCapabilities(): Promise<CapabilityEntry[]> {
  const getLastUseTime = (entry: CapabilityEntry): number => Math.max(entry.updatedAt, entry.lastRunAt ?? 0);
  const entries = await (await getDatabase()).getAll('entries');
  return entries.filter((entry) => !entry.deletedAt).sort((a, b) => getLastUseTime(b) - getLastUseTime(a));
}

export async function getCapabilityEntry(id: string): Promise<CapabilityEntry | undefined> {
  const entry = await (await getDatabase()).get('entries', id);
  return entry?.deletedAt ? undefined : entry;
}

/** Returns undefined if the capability is missing or soft-deleted. */
export async function getCapability(id: string): Promise<Capability | undefined> {
  const stored = (await getCapabilityEntry(id)) && (await (await getDatabase()).get('capabilities', id));
  return stored && migrateCapability(stored);
}

function buildEntry(
  capability: Capability,
  previous: CapabilityEntry | undefined,
  { reason }: SaveCause,
): CapabilityEntry {
  const { id, name, description, startUrl, origins, steps } = capability;
  return {
    createdAt: Date.now(),
    ...previous,
    id,
    name,
    description,
    startUrl: startUrl && formatText(startUrl),
    origins,
    stepCount: steps.length,
    updatedAt: Date.now(),
    failures: previous?.failures ?? 0,
    unreviewed: reason === 'recording' || previous?.unreviewed,
    deletedAt: undefined,
  };
}

/**
 * Applies `changes` in one transaction. Adds a revision for each existing capability that changes in more than its
 * name. If `change` returns undefined, that capability is not written.
 */
async function writeCapabilities(
  changes: [id: string, change: (current?: Capability, entry?: CapabilityEntry) => Capability | undefined][],
  cause: SaveCause,
): Promise<(Capability | undefined)[]> {
  const tx = (await getDatabase()).transaction(['capabilities', 'entries', 'revisions'], 'readwrite', {
    durability: 'strict',
  });
  const [capabilities, entries] = [tx.objectStore('capabilities'), tx.objectStore('entries')];
  const writes = changes.map(async ([id, change]) => {
    const [stored, entry] = await Promise.all([capabilities.get(id), entries.get(id)]);
    const before = stored && migrateCapability(stored);
    const after = change(before, entry);
    if (!after) return;
    await Promise.all([capabilities.put(after), entries.put(buildEntry(after, entry, cause))]);
    if (before && !isEqualJson({ ...before, name: after.name }, after)) {
      const revision = { id: crypto.randomUUID(), capabilityId: id, at: Date.now(), before, after, ...cause };
      await tx.objectStore('revisions').add(revision);
    }
    return after;
  });
  const [results] = await Promise.all([Promise.all(writes), tx.done]);
  broadcastChange('capabilities', changes.length === 1 ? changes[0]?.[0] : undefined);
  return results;
}

/**
 * Saves `capabilities` atomically. One with an existing id overwrites the stored version, which is kept as a revision:
 * callers should confirm with the user first, or assign a new id.
 */
export async function saveCapabilities(capabilities: Capability[], reason: SaveCause['reason']): Promise<void> {
  await writeCapabilities(
    capabilities.map((capability) => [capability.id, () => capability]),
    { reason },
  );
}

/**
 * Applies `change` to the currently stored version, so that it cannot overwrite a heal that was saved concurrently.
 * `change` must be synchronous. If it throws or returns undefined, nothing is written.
 */
export async function updateCapability(
  id: string,
  change: (current: Capability) => Capability | undefined,
  cause: SaveCause = { reason: 'edit' },
): Promise<Capability | undefined> {
  const changeIfPresent = (current?: Capability, entry?: CapabilityEntry): Capability | undefined => {
    if (!current || entry?.deletedAt) throw new UsageError('This capability has been deleted.', 'NOT_FOUND');
    return change(current);
  };
  return (await writeCapabilities([[id, changeIfPresent]], cause))[0];
}

async function updateEntry(id: string, change: (entry: CapabilityEntry) => Partial<CapabilityEntry>): Promise<void> {
  const tx = (await getDatabase()).transaction('entries', 'readwrite');
  const entry = await tx.store.get(id);
  await Promise.all([entry && tx.store.put({ ...entry, ...change(entry) }), tx.done]);
  broadcastChange('capabilities', id);
}

/** Soft-deletes the capability. `restoreCapability` undoes this until cleanup purges it, 7 days later. */
export const deleteCapability = (id: string): Promise<void> => updateEntry(id, () => ({ deletedAt: Date.now() }));

export const restoreCapability = (id: string): Promise<void> => updateEntry(id, () => ({ deletedAt: undefined }));

export const markReviewed = (id: string): Promise<void> => updateEntry(id, () => ({ unreviewed: false }));

/** Worker only. Updates the last-run times and failure count. A run that ends in an outcome counts as `passed`. */
export function updateRunStats(id: string, passed: boolean): Promise<void> {
  const lastRunAt = Date.now();
  return updateEntry(id, ({ failures }) =>
    passed ? { lastRunAt, lastPassedAt: lastRunAt, failures: 0 } : { lastRunAt, failures: failures + 1 },
  );
}
