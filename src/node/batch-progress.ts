/** A batch's progress file: a header, then one line of JSON for each change to a row. The last line for a row counts. */
import { mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { matchRows, type SavedRow } from '../batch/row-matching.ts';
import { type BatchRow, ROW_STATUSES } from '../batch/rows.ts';
import { UsageError } from '../capability/errors.ts';
import { writeFileAtomic } from './write-atomic.ts';

/** Whose progress it is. One file holds one capability's rows, separately for each origin. */
export interface ProgressScope {
  capabilityId: string;
  origin: string;
  /** `origin` replaces the capability's own. */
  isRebased?: boolean;
}

export interface ProgressFile extends AsyncDisposable {
  /** The planned rows, merged with their saved state. */
  rows: BatchRow[];
  /** How the rows that did not run on this origin were treated. */
  notes: string[];
  save(row: BatchRow, index: number): Promise<void>;
}

/** `key` is unique among the rows of `origin`. Version 1 stored no origin. */
type Entry = SavedRow & { key: string; origin?: string };

const VERSION = 2;
const headerSchema = z.object({
  format: z.literal('rote-batch'),
  version: z.literal([1, VERSION]),
  capability: z.string(),
});
const entrySchema = z.looseObject({
  key: z.string(),
  origin: z.string().optional(),
  number: z.int(),
  inputs: z.record(z.string(), z.string()),
  status: z.enum(ROW_STATUSES),
  submitted: z.boolean().optional(),
  removed: z.boolean().optional(),
});

function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Locks `file`, since two batches that share it would each run every row. Returns the release function. */
async function acquireLock(file: string): Promise<() => Promise<void>> {
  const lockFile = `${file}.lock`;
  const ownerPid = Number(await readFile(lockFile, 'utf8').catch(() => ''));
  if (ownerPid && !isProcessAlive(ownerPid)) await rm(lockFile, { force: true });
  await writeFile(lockFile, String(process.pid), { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EEXIST')
      throw new UsageError(`Cannot keep progress in ${file}: ${error.message}`, 'FILE_ERROR');
    throw new UsageError(`Another batch is using ${file}. If none is running, delete ${lockFile}.`, 'CONFLICT');
  });
  return () => rm(lockFile, { force: true });
}

async function readEntries(file: string, capabilityId: string): Promise<Entry[]> {
  const text = await readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return '';
    throw new UsageError(`Cannot read ${file}: ${error.message}`, 'FILE_ERROR');
  });
  if (!text) return [];
  const parseLine = <Shape>(schema: z.ZodType<Shape>, line: string, lineNumber: number): Shape => {
    try {
      return schema.parse(JSON.parse(line));
    } catch {
      throw new UsageError(
        `${file} is not a batch's progress file, or line ${lineNumber} of it is damaged.`,
        'INVALID_CHECKPOINT',
      );
    }
  };
  const [header = '', ...lines] = text.split('\n');
  if (parseLine(headerSchema, header, 1).capability !== capabilityId)
    throw new UsageError(
      `${file} holds the progress of another capability. Name another progress file.`,
      'INVALID_CHECKPOINT',
    );
  // A last line with no newline was truncated by a crash, so the run never proceeded past that write.
  const entries = lines.slice(0, -1).map((line, index) => parseLine(entrySchema, line, index + 2));
  return [...new Map(entries.map((entry) => [`${entry.origin} ${entry.key}`, entry])).values()];
}

const serializeLine = (data: object): string => `${JSON.stringify(data)}\n`;

function writeEntries(file: string, capabilityId: string, entries: Entry[]): Promise<void> {
  const header = { format: 'rote-batch', version: VERSION, capability: capabilityId };
  return writeFileAtomic(file, [header, ...entries].map(serializeLine).join(''));
}

/** The entries that a batch in `scope` must leave in the file. The capability's own origin takes over version 1 entries. */
const selectOtherEntries = (entries: Entry[], { origin, isRebased }: ProgressScope): Entry[] =>
  entries.filter((entry) => (entry.origin === undefined ? isRebased : entry.origin !== origin));

function describeOtherOrigins(file: string, otherEntries: Entry[], { origin }: ProgressScope): string[] {
  const origins = new Set(otherEntries.filter(({ status }) => status !== 'pending').map((entry) => entry.origin));
  return [...origins].map((other) =>
    other === undefined
      ? `${file} has rows with no origin, from an earlier version of Rote. They count as having run on ${origin} too.`
      : `${file} also has rows that ran on ${other}. They do not count for ${origin}.`,
  );
}

/** Removes the progress of `scope`, and the file too unless it holds that of another origin. */
export async function deleteProgress(file: string, scope: ProgressScope): Promise<void> {
  const release = await acquireLock(file);
  try {
    const otherEntries = selectOtherEntries(await readEntries(file, scope.capabilityId), scope);
    await (otherEntries.length ? writeEntries(file, scope.capabilityId, otherEntries) : rm(file, { force: true }));
  } finally {
    await release();
  }
}

/** Opens or starts a progress file, and locks it. Each `save` is flushed to disk before it resolves. */
export async function openProgressFile(
  file: string,
  scope: ProgressScope,
  plannedRows: BatchRow[],
): Promise<ProgressFile> {
  const { capabilityId, origin } = scope;
  await mkdir(path.dirname(file), { recursive: true });
  const release = await acquireLock(file);
  try {
    const entries = await readEntries(file, capabilityId);
    const entriesByOrigin = Map.groupBy(entries, (entry) => entry.origin);
    // A version 1 row may have run on any origin, so it is repeated on none.
    const ownEntries = entriesByOrigin.get(origin) ?? entriesByOrigin.get(undefined) ?? [];
    const savedRows = ownEntries.map(({ key: _key, origin: _origin, ...row }): SavedRow => row);
    const { rows, removedRows } = matchRows(plannedRows, savedRows);
    const toEntry = (row: SavedRow, index: number): Entry => ({ key: String(index), origin, ...row });
    const otherEntries = selectOtherEntries(entries, scope);
    await writeEntries(file, capabilityId, [...otherEntries, ...[...rows, ...removedRows].map(toEntry)]);
    const handle = await open(file, 'a');
    let writeQueue: Promise<void> = Promise.resolve();
    return {
      rows,
      notes: describeOtherOrigins(file, otherEntries, scope),
      save(row, index) {
        writeQueue = writeQueue
          .then(() => handle.appendFile(serializeLine(toEntry(row, index))))
          .then(() => handle.datasync());
        return writeQueue;
      },
      [Symbol.asyncDispose]: () => handle.close().finally(release),
    };
  } catch (error) {
    await release();
    throw error;
  }
}
