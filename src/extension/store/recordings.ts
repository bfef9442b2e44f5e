import browser from 'webextension-polyfill';
import { migrateFingerprints, migrateStepPosition } from '../../capability/migrate.ts';
import type { Observation } from '../../record/observation.ts';
import { broadcastChange } from './changes.ts';
import { getDatabase } from './database.ts';
import type { StoredObservation, StoredRecording } from './records.ts';

/** Sorts one document's observations in emission order. */
export const compareByKey = (a: { key: string }, b: { key: string }): number =>
  a.key.localeCompare(b.key, 'en', { numeric: true });

const OVERFLOW_KEY_PREFIX = 'observation:';

async function readOverflowObservations(): Promise<StoredObservation[]> {
  const entries = Object.entries(await browser.storage.session.get(null));
  return entries
    .flatMap(([name, value]) => (name.startsWith(OVERFLOW_KEY_PREFIX) ? (value as StoredObservation) : []))
    .sort(compareByKey);
}

export async function getRecording(): Promise<StoredRecording | undefined> {
  const [recording] = await (await getDatabase()).getAll('recordings');
  if (!recording?.into) return recording;
  return { ...recording, into: { capabilityId: recording.into.capabilityId, ...migrateStepPosition(recording.into) } };
}

/** Keys from a page have the form `<documentId>:<sequence number>`. */
export const parseDocumentId = (key: string): string | undefined => key.split(':')[0];

/** Maps the id of each document that sent an observation to its tab. */
export async function getTabsByDocument(recordingId: string): Promise<Map<string | undefined, string>> {
  const records = await (await getDatabase()).getAllFromIndex('observations', 'recording', recordingId);
  return new Map(records.map(({ key, observation }) => [parseDocumentId(key), observation.tab]));
}

/** Pass the result to `toCapability` for the steps so far; its `notes` list what could not be recorded. */
export async function listObservations(recordingId: string): Promise<Observation[]> {
  const records = await (await getDatabase()).getAllFromIndex('observations', 'recording', recordingId);
  return [
    ...new Map(
      [...records, ...(await readOverflowObservations())].map(({ key, observation }) => [key, observation]),
    ).values(),
  ].map(migrateFingerprints);
}

export async function putRecording(recording: StoredRecording): Promise<void> {
  await (await getDatabase()).put('recordings', recording);
  broadcastChange('recording');
}

/** If the IndexedDB write fails, saves `record` to `storage.session` and rethrows the error. */
export async function addObservation(record: StoredObservation): Promise<void> {
  try {
    await (await getDatabase()).add('observations', record);
  } catch (error) {
    await browser.storage.session.set({ [OVERFLOW_KEY_PREFIX + record.key]: record });
    throw error;
  } finally {
    broadcastChange('observations');
  }
}

/** Deletes the recording and its observations. */
export async function clearRecording(): Promise<void> {
  const tx = (await getDatabase()).transaction(['recordings', 'observations'], 'readwrite');
  await Promise.all([tx.objectStore('recordings').clear(), tx.objectStore('observations').clear(), tx.done]);
  await browser.storage.session.remove((await readOverflowObservations()).map(({ key }) => OVERFLOW_KEY_PREFIX + key));
  broadcastChange('recording');
}
