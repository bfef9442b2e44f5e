import { serveMcp } from './mcp-server.ts';
import type { BrowserFlags, RunFlags } from './options.ts';
import { EXIT_CODES } from './terminal.ts';

type Flags = BrowserFlags &
  Pick<RunFlags, 'model' | 'llm' | 'timeout' | 'strict' | 'approve' | 'allowOrigin'> & { downloads?: string };

export async function main(
  directory: string,
  { llm, approve, allowOrigin, downloads, ...flags }: Flags,
): Promise<number> {
  // Standard input carries the protocol, so it cannot be used to prompt for approval.
  await serveMcp(directory, {
    ...flags,
    downloadDirectory: downloads,
    fallbackToLLM: llm,
    allowOrigins: allowOrigin,
    approve: approve ? () => true : undefined,
  });
  return EXIT_CODES.success;
}
