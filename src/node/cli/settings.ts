import { createInterface } from 'node:readline/promises';
import type { ApprovalRequest } from '../../replay/run-types.ts';
import type { ReplayOptions } from '../replay.ts';
import type { RunFlags } from './options.ts';
import { printWarning } from './terminal.ts';

let promptQueue: Promise<unknown> = Promise.resolve();

/** Describes the step, the record that the page shows and the run's inputs. */
export function formatApprovalQuestion({ title, reason, record, inputs }: ApprovalRequest): string {
  const formatSection = (heading: string, lines: string[]): string[] =>
    lines.length ? [heading, ...lines.map((line) => `  ${line.replace(/\s+/g, ' ')}`)] : [];
  const inputLines = Object.entries(inputs).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return [
    `"${title}" needs approval: ${reason}`,
    ...formatSection('The page shows:', record),
    ...formatSection('Inputs:', inputLines),
  ].join('\n');
}

async function promptForApproval(question: string, signal: AbortSignal): Promise<boolean> {
  printWarning(question);
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const answer = await prompt.question('Allow it? [y/N] ', { signal }).catch(() => '');
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Approves everything with `--approve`, prompts on a TTY, and otherwise returns undefined. */
export function createApprover(approveAll: boolean | undefined, signal: AbortSignal): ReplayOptions['approve'] {
  if (approveAll) return () => true;
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return (request) => {
    const answer = promptQueue.then(() => promptForApproval(formatApprovalQuestion(request), signal));
    promptQueue = answer;
    return answer;
  };
}

/** Converts command-line flags to replay options. */
export function buildReplayOptions(
  flags: RunFlags,
  signal: AbortSignal,
): Omit<ReplayOptions, 'onProgress' | 'shouldPause'> {
  const { timeout, strict, model, baseUrl } = flags;
  return {
    timeout,
    strict,
    model,
    baseUrl,
    signal,
    downloadDirectory: flags.downloads,
    fallbackToLLM: flags.llm,
    allowOrigins: flags.allowOrigin,
    screenshot: flags.evidence !== false,
    approve: createApprover(flags.approve, signal),
  };
}
