import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { Capability } from '../../capability/schema.ts';
import type {
  Batch,
  CapabilityEntry,
  FilesByInput,
  Revision,
  Settings,
  StoredObservation,
  StoredRecording,
  StoredRow,
  StoredRun,
} from './records.ts';

export interface DatabaseSchema extends DBSchema {
  capabilities: { key: string; value: Capability };
  /** One small record for each capability, so that a listing reads no steps. */
  entries: { key: string; value: CapabilityEntry };
  revisions: { key: string; value: Revision; indexes: { capability: string; at: number } };
  runs: { key: string; value: StoredRun; indexes: { capability: [string, number]; status: string; startedAt: number } };
  /** A JPEG in base64, by run id. */
  screenshots: { key: string; value: string };
  /** By the id of the capability, run or batch that they belong to. */
  files: { key: string; value: FilesByInput };
  recordings: { key: string; value: StoredRecording };
  observations: {
    key: number;
    value: StoredObservation;
    indexes: { recording: string };
  };
  batches: { key: string; value: Batch };
  rows: { key: [batchId: string, index: number]; value: StoredRow };
  settings: { key: 'settings'; value: Partial<Settings> };
}

type Database = IDBPDatabase<DatabaseSchema>;

/** Existing databases must migrate: a new version appends a step to `upgrade` and never edits an earlier step. */
const DATABASE_VERSION = 1;

function upgrade(db: Database, oldVersion: number): void {
  if (oldVersion < 1) {
    db.createObjectStore('capabilities', { keyPath: 'id' });
    db.createObjectStore('entries', { keyPath: 'id' });
    const revisions = db.createObjectStore('revisions', { keyPath: 'id' });
    revisions.createIndex('capability', 'capabilityId');
    revisions.createIndex('at', 'at');
    const runs = db.createObjectStore('runs', { keyPath: 'id' });
    runs.createIndex('capability', ['capabilityId', 'startedAt']);
    runs.createIndex('status', 'status');
    runs.createIndex('startedAt', 'startedAt');
    db.createObjectStore('screenshots');
    db.createObjectStore('files');
    db.createObjectStore('recordings', { keyPath: 'id' });
    db.createObjectStore('observations', { autoIncrement: true }).createIndex('recording', 'recordingId');
    db.createObjectStore('batches', { keyPath: 'id' });
    db.createObjectStore('rows');
    db.createObjectStore('settings');
  }
}

let connection: Promise<Database> | undefined;

export function getDatabase(): Promise<Database> {
  const resetConnection = (): void => {
    connection = undefined;
  };
  connection ??= openDB<DatabaseSchema>('rote', DATABASE_VERSION, {
    upgrade,
    terminated: resetConnection,
    blocking(_currentVersion, _blockedVersion, event): void {
      (event.target as IDBDatabase).close();
      resetConnection();
    },
  }).catch((error: unknown) => {
    resetConnection();
    throw error;
  });
  return connection;
}

/** Returns the range of all `[id, number]` keys. */
export const createPrefixRange = (id: string): IDBKeyRange => IDBKeyRange.bound([id, -Infinity], [id, Infinity]);

export const DAY_MS = 86_400_000;
