import { randomUUID } from 'node:crypto';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Writes `file` atomically, through a temporary file and a rename. Creates missing directories. */
export async function writeFileAtomic(file: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const target = await realpath(file).catch(() => path.resolve(file));
  const existing = await stat(target).catch(() => undefined);
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  if (existing && !existing.isFile()) return writeFile(target, content);
  await mkdir(path.dirname(target), { recursive: true });
  const temporaryPath = path.join(path.dirname(target), `.${randomUUID()}.tmp`);
  try {
    await writeFile(temporaryPath, content, { mode: mode ?? existing?.mode, flush: true });
    await rename(temporaryPath, target);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}
