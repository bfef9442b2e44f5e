/** Saves a run's artifacts: the result and screenshot of a failure, and heals. */
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Heal } from '../../capability/heals.ts';
import { VALUE_TRANSFORMS } from '../../capability/text.ts';
import type { RunResult } from '../../replay/run-types.ts';
import { type CapabilityLocation, saveHealsToFile } from '../capability-file.ts';
import { describeFileError } from '../file-errors.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { printWarning } from './terminal.ts';

export type JsonResult = Omit<RunResult, 'capability' | 'checkpoint' | 'screenshot'>;

/** Returns the result without `capability`, `checkpoint` and `screenshot`. */
export function toJsonResult({
  capability: _,
  checkpoint: _checkpoint,
  screenshot: _screenshot,
  ...result
}: RunResult): JsonResult {
  return result;
}

/** Writes a failed run's result and screenshot, and returns their directory. A write error is only a warning. */
export async function saveFailureArtifacts(
  root: string | false,
  label: string,
  result: RunResult,
): Promise<string | undefined> {
  if (!root || result.status !== 'failed') return undefined;
  const directory = path.join(root, VALUE_TRANSFORMS.slug(label).slice(-80));
  const screenshotPath = path.join(directory, 'screenshot.jpg');
  try {
    await writeFileAtomic(path.join(directory, 'result.json'), `${JSON.stringify(toJsonResult(result), null, 2)}\n`);
    await (result.screenshot
      ? writeFileAtomic(screenshotPath, Buffer.from(result.screenshot, 'base64'))
      : rm(screenshotPath, { force: true }));
    return directory;
  } catch (error) {
    printWarning(`Cannot keep evidence in ${directory}. ${describeFileError(error)}`);
    return undefined;
  }
}

/** For `--update`. Returns the path that was written. A failure is only a warning, since the task itself succeeded. */
export function updateCapabilityFile(location: CapabilityLocation, heals: Heal[]): Promise<string | undefined> {
  return saveHealsToFile(location, heals).catch((error) => {
    printWarning(`The heals of ${location.file} were not saved. ${describeFileError(error)}`);
    return undefined;
  });
}
