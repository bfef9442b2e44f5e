import { getDatabase } from './database.ts';
import type { FilesByInput } from './records.ts';

/** A capability's files are those uploaded while recording. They are the defaults for a run's file inputs. */
export async function getFiles(ownerId: string): Promise<FilesByInput> {
  return (await (await getDatabase()).get('files', ownerId)) ?? {};
}

/** Replaces all of the owner's files. When a file input is renamed, its files must be put under the new name. */
export async function putFiles(ownerId: string, files: FilesByInput): Promise<void> {
  const db = await getDatabase();
  await (Object.keys(files).length ? db.put('files', files, ownerId) : db.delete('files', ownerId));
}
