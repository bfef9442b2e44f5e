import { existsSync } from 'node:fs';
import { access, constants, mkdir, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { UsageError } from '../../capability/errors.ts';
import type { Capability } from '../../capability/schema.ts';
import { serialize } from '../../capability/serialize.ts';
import { hasConvertedFile, readCapabilityFile } from '../capability-file.ts';
import { describeFileError } from '../file-errors.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { printWarning } from './terminal.ts';

export const getFileStem = (file: string): string => path.basename(file).replace(/(\.rote)?\.json$/i, '');

async function findJsonFiles(directory: string): Promise<string[]> {
  const entries = (await readdir(directory, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  const found = entries.map(async (entry) => {
    const file = path.join(directory, entry.name);
    if (/^(\.|node_modules$|test-results$|package(-lock)?\.json$)/.test(entry.name)) return [];
    if (entry.isDirectory()) return findJsonFiles(file);
    return /\.json$/i.test(entry.name) && !hasConvertedFile(file) ? [file] : [];
  });
  return (await Promise.all(found)).flat();
}

/** The files that the paths name, each once, in the same order on every machine. */
export async function listFiles(paths: string[], excludedFile?: string): Promise<string[]> {
  const files = new Map<string, string>();
  for (const inputPath of paths) {
    const isDirectory = (await stat(inputPath).catch(() => undefined))?.isDirectory();
    const found = isDirectory ? await findJsonFiles(inputPath) : [inputPath];
    const isExcluded = (file: string): boolean =>
      Boolean(isDirectory && excludedFile && path.resolve(file) === path.resolve(excludedFile));
    if (found.every(isExcluded)) throw new UsageError(`${inputPath} holds no capability.`, 'NOT_FOUND');
    for (const file of found) if (!isExcluded(file)) files.set(path.resolve(file), file);
  }
  return [...files.values()];
}

export async function readSingleCapability(file: string): Promise<Capability> {
  const [first, ...others] = (await readCapabilityFile(file)).capabilities;
  if (first && !others.length) return first;
  throw new UsageError(
    `${file} holds ${others.length + 1} capabilities, and this command takes one.`,
    'INVALID_ARGUMENT',
  );
}

/** Throws if `file` cannot be written. Call it before the work whose result is saved there. */
export async function assertWritable(file: string, mayReplace: boolean | undefined): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  if (existing?.isDirectory()) throw new UsageError(`${file} is a folder. Name a file.`, 'FILE_ERROR');
  if (existing?.size && !mayReplace)
    throw new UsageError(`${file} exists. Name another file, or add --force.`, 'FILE_ERROR');
  if (existing && !existing.isFile()) return;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await access(path.dirname(file), constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write ${file}. ${describeFileError(error)}`, 'FILE_ERROR');
  }
}

/** A report replaces the last one, but never a capability or a file that the command reads. */
export async function assertReportPath(
  option: string,
  file: string | undefined,
  inputPaths: (string | undefined)[],
): Promise<void> {
  if (!file) return;
  const isInputFile = inputPaths.some((other) => other && path.resolve(other) === path.resolve(file));
  // An option whose value was forgotten takes the first file of `*.json`.
  if (isInputFile || (/\.json$/i.test(file) && existsSync(file)))
    throw new UsageError(`${option} would replace ${file}. Name another file.`, 'FILE_ERROR');
  await assertWritable(file, true);
}

/** Writes the text to the file, or without one prints it. */
export async function writeOutput(text: string, file: string | undefined, mayReplace?: boolean): Promise<void> {
  if (!file) return void process.stdout.write(text);
  await assertWritable(file, mayReplace);
  await writeFileAtomic(file, text);
}

/** Saves a recorded or discovered capability. If the write fails, prints it to stdout so that it is not lost. */
export async function saveCapability(capability: Capability, file: string): Promise<void> {
  const text = serialize(capability);
  await writeFileAtomic(file, text).catch((error) => {
    process.stdout.write(text);
    throw new Error(`Cannot write ${file}, so the capability was printed. ${describeFileError(error)}`);
  });
  for (const note of capability.notes ?? []) printWarning(`Note: ${note}`);
}
