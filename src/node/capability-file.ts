/** Reads capability files, and saves heals to them. */
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { getErrorCode, UsageError } from '../capability/errors.ts';
import { applyHeals, type Heal } from '../capability/heals.ts';
import { type Capability, LIMITS } from '../capability/schema.ts';
import { serialize } from '../capability/serialize.ts';
import { decodeUtf8 } from '../formats/decode.ts';
import { parseCapabilities } from '../formats/parse.ts';
import { createFileTooLargeError } from '../formats/parse-json.ts';
import { describeFileError } from './file-errors.ts';
import { writeFileAtomic } from './write-atomic.ts';

export interface CapabilityFile {
  file: string;
  text: string;
  capabilities: Capability[];
}

/** A capability in a file. `index` selects among several with the same `id`. */
export interface CapabilityLocation {
  file: string;
  id: string;
  index?: number;
}

/** The path of the healed copy of another tool's file, which is never rewritten. */
const getConvertedPath = (file: string): string => `${file.replace(/\.json$/i, '')}.rote.json`;

export const hasConvertedFile = (file: string): boolean => existsSync(getConvertedPath(file));

export async function readCapabilityFile(file: string): Promise<CapabilityFile> {
  try {
    if ((await stat(file)).size > LIMITS.fileBytes) throw createFileTooLargeError();
    const text = decodeUtf8(await readFile(file), 'Save it as UTF-8.');
    return { file, text, capabilities: parseCapabilities(text) };
  } catch (error) {
    throw new UsageError(`${file}: ${describeFileError(error)}`, getErrorCode(error, 'FILE_ERROR'));
  }
}

async function writeHeals({ file, id, index = 0 }: CapabilityLocation, heals: readonly Heal[]): Promise<string> {
  const { text, capabilities } = await readCapabilityFile(file);
  const data = JSON.parse(text);
  const isRoteFormat = [data].flat().every((entry) => entry.format === 'rote');
  const outputFile = isRoteFormat ? file : getConvertedPath(file);
  if (!isRoteFormat && hasConvertedFile(file)) return writeHeals({ file: outputFile, id, index }, heals);
  const currentIndex = capabilities[index]?.id === id ? index : capabilities.findIndex((entry) => entry.id === id);
  const current = capabilities[currentIndex];
  if (!current) throw new Error(`${file} does not hold the capability that ran.`);
  const healed = applyHeals(current, heals);
  if (healed === current) throw new Error(`The healed targets have been changed in ${file}.`);
  await writeFileAtomic(outputFile, serialize(Array.isArray(data) ? capabilities.with(currentIndex, healed) : healed));
  return outputFile;
}

/** One write at a time, since concurrent runs may heal capabilities of one file. */
let writeQueue: Promise<unknown> = Promise.resolve();

/**
 * Applies `heals` to the capability as the file holds it now, so that edits made during the run are kept. Another
 * tool's file is left as it is, and the result goes to `NAME.rote.json`. Returns the path that was written, and rejects
 * if no heal was saved.
 */
export function saveHealsToFile(location: CapabilityLocation, heals: readonly Heal[]): Promise<string> {
  const written = writeQueue.then(() => writeHeals(location, heals));
  writeQueue = written.catch(() => {});
  return written;
}
