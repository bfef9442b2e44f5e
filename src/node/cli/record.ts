import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { BrowserContext } from 'playwright-core';
import { getErrorMessage, UsageError } from '../../capability/errors.ts';
import { launchBrowser } from '../launch.ts';
import { record } from '../record.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { assertWritable, getFileStem, saveCapability } from './files.ts';
import type { BrowserFlags } from './options.ts';
import { openUrl, parseUrlArgument } from './start-page.ts';
import { createInterruptSignal, EXIT_CODES, formatPlural, printLine, printWarning } from './terminal.ts';

interface Flags extends BrowserFlags {
  output: string;
  name?: string;
  force?: boolean;
  saveStorage?: string;
}

/** Closing the last window leaves a launched browser running, so the tabs are what counts. */
function waitForAllPagesClosed(context: BrowserContext): Promise<void> {
  return new Promise((resolve) => {
    const resolveIfClosed = (): void => void (context.pages().length || resolve());
    for (const page of context.pages()) page.on('close', resolveIfClosed);
    context.on('page', (page) => page.on('close', resolveIfClosed));
    context.on('close', () => resolve());
  });
}

async function saveStorageState(context: BrowserContext, file: string): Promise<void> {
  try {
    await writeFileAtomic(file, JSON.stringify(await context.storageState()), 0o600);
  } catch (error) {
    throw new Error(
      `The storage state was not saved. End the recording with Ctrl-C to keep it. ${getErrorMessage(error)}`,
    );
  }
}

export async function main(urlArgument: string, flags: Flags): Promise<number> {
  const { output, name = getFileStem(output) } = flags;
  const url = parseUrlArgument(urlArgument);
  if (!name || name.length > 300) throw new UsageError('A name has 1 to 300 characters.', 'INVALID_ARGUMENT');
  await assertWritable(output, flags.force);
  if (flags.saveStorage) await assertWritable(flags.saveStorage, true);
  await using launched = await launchBrowser({ ...flags, headed: true, ownSignals: true });
  const signal = createInterruptSignal();
  const interrupted = once(signal, 'abort');
  const page = await launched.newPage();
  const context = page.context();
  // With no listener, Playwright would dismiss each dialog before the person sees it.
  context.on('dialog', () => {});
  const closed = waitForAllPagesClosed(context);
  await openUrl(page, url);
  const recording = await record(page, { name, onWarning: printWarning });
  printWarning('Recording. Close the window, or press Ctrl-C, to save.');
  await Promise.race([closed, interrupted]);
  const capability = await recording.stop();
  if (capability.steps.length || !existsSync(output)) {
    await saveCapability(capability, output);
    const inputs = capability.inputs.map((input) => input.name).join(', ');
    printLine(`Saved ${formatPlural(capability.steps.length, 'step')} to ${output}.${inputs && ` Inputs: ${inputs}.`}`);
  } else printLine(`Nothing was recorded, so ${output} is unchanged.`);
  if (flags.saveStorage) await saveStorageState(context, flags.saveStorage);
  return EXIT_CODES.success;
}
