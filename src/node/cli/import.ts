import { serialize } from '../../capability/serialize.ts';
import { readSingleCapability, writeOutput } from './files.ts';
import { EXIT_CODES, printWarning } from './terminal.ts';

export async function main(file: string, { output, force }: { output?: string; force?: boolean }): Promise<number> {
  const capability = await readSingleCapability(file);
  await writeOutput(serialize(capability), output, force);
  for (const note of capability.notes ?? []) printWarning(`Note: ${note}`);
  return EXIT_CODES.success;
}
