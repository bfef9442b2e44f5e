/** Saves the downloads of a Playwright page, which deletes its own copies when its context closes. */
import { mkdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Download as PlaywrightDownload } from 'playwright-core';
import type { Download } from '../capability/checkpoint.ts';
import { describeFileError } from './file-errors.ts';

/** Creates an empty file for `fileName` in `directory`, with a number in its name if that is taken. Returns its path. */
async function createUniqueFile(directory: string, fileName: string): Promise<string> {
  const { name, ext } = path.parse(path.basename(fileName).replace(/^\.+/, '') || 'download');
  await mkdir(directory, { recursive: true });
  for (let number = 1; ; number++) {
    const file = path.join(directory, number > 1 ? `${name} (${number})${ext}` : name + ext);
    try {
      await writeFile(file, '', { flag: 'wx' });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

/** Waits for `download` and, with a `directory`, saves it there. Rejects if either fails. */
export async function receiveDownload(download: PlaywrightDownload, directory: string | undefined): Promise<Download> {
  const name = download.suggestedFilename();
  const failure = await download.failure();
  if (failure) throw new Error(failure);
  // A remote browser's download has no local path.
  if (directory === undefined) return { name, path: await download.path().catch(() => undefined) };
  let file: string | undefined;
  try {
    file = await createUniqueFile(directory, name);
    await download.saveAs(file);
    return { name, path: file };
  } catch (error) {
    if (file) await rm(file, { force: true });
    throw new Error(`"${name}" cannot be saved in ${directory}. ${describeFileError(error).replace(/\.$/, '')}`);
  }
}
