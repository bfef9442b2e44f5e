import { exportPlaywrightTest } from '../../formats/playwright/export.ts';
import { readSingleCapability, writeOutput } from './files.ts';
import { EXIT_CODES, printWarning } from './terminal.ts';

export async function main(file: string, { output, force }: { output?: string; force?: boolean }): Promise<number> {
  const { source, problems } = exportPlaywrightTest(await readSingleCapability(file));
  await writeOutput(source, output, force || /\.[cm]?[jt]s$/.test(output ?? ''));
  for (const problem of problems) printWarning(`Not exported, so the test will fail. ${problem}`);
  return EXIT_CODES.success;
}
