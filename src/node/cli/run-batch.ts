import { BatchPlanError } from '../../batch/plan.ts';
import type { BatchRow } from '../../batch/rows.ts';
import { getSecretEnvName } from '../../capability/env-variables.ts';
import { isSecret } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import { type BatchOptions, batch, getProgressScope, readBatch } from '../batch.ts';
import { deleteProgress } from '../batch-progress.ts';
import type { CapabilityFile } from '../capability-file.ts';
import { launchBrowser } from '../launch.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { saveFailureArtifacts, updateCapabilityFile } from './artifacts.ts';
import { getCapabilityInputs, type InputArguments } from './inputs.ts';
import { buildJUnitReport, type JUnitCase } from './junit.ts';
import type { RunFlags } from './options.ts';
import { buildReplayOptions } from './settings.ts';
import { openBaseUrl } from './start-page.ts';
import { createInterruptSignal, getExitCode, printJson, printLine, printWarning, showProgress } from './terminal.ts';

function formatRow({ number, status, outcome, message, outputs = {} }: BatchRow): string {
  const outputsJson = Object.keys(outputs).length ? JSON.stringify(outputs) : '';
  return `${status.padEnd(8)} row ${number} ${status === 'success' ? outputsJson : (outcome ?? message)}`.trimEnd();
}

/** Runs one capability for each row of a table. */
export async function runBatchCommand(
  source: CapabilityFile,
  file: string,
  inputArguments: InputArguments,
  flags: RunFlags,
): Promise<number> {
  const capability = source.capabilities[0] as Capability;
  const { sheet, dateOrder, decimal, shard, retryFailed, report, json } = flags;
  const tableOptions: BatchOptions = {
    file,
    sheet,
    dateOrder,
    decimal,
    shard,
    baseUrl: flags.baseUrl,
    inputs: getCapabilityInputs(capability, inputArguments),
  };
  const plan = await readBatch(capability, tableOptions).catch((error: unknown) => {
    if (!(error instanceof BatchPlanError)) throw error;
    const isMissing = (name: string): boolean =>
      tableOptions.inputs?.[name] === undefined &&
      error.problems.some(({ input, row }) => input === name && row === undefined);
    for (const { name } of capability.inputs.filter(isSecret))
      if (isMissing(name)) error.message += `\nSet ${getSecretEnvName(name)} for "${name}".`;
    throw error;
  });
  for (const note of [...(capability.notes ?? []), ...plan.notes]) printWarning(`Note: ${note}`);
  // On by default: without it, the same command after a crash would submit the finished rows again.
  const shardSuffix = shard ? `.${shard.index}-of-${shard.count}` : '';
  const progress = flags.progress ?? `${file}${shardSuffix}.progress`;

  await using launched = await launchBrowser({ ...flags, ownSignals: true });
  const signal = createInterruptSignal();
  const workerCount = Math.max(1, Math.min(flags.workers, plan.rows.length));
  const pages = await Promise.all(Array.from({ length: workerCount }, launched.newPage));
  for (const page of pages) await openBaseUrl(page, capability, flags.baseUrl);
  const result = await batch(pages, capability, {
    ...buildReplayOptions(flags, signal),
    ...tableOptions,
    progress,
    retryFailed,
    async onRun(run, row) {
      await saveFailureArtifacts(flags.evidence, `${source.file} row ${row.number}`, run);
    },
    async onHeal(run) {
      if (flags.update) await updateCapabilityFile({ file: source.file, id: capability.id }, run.heals);
    },
    onProgress({ row, total, counts, msLeft }) {
      if (!json && row.status !== 'running' && row.status !== 'pending') printLine(formatRow(row));
      const timeLeft = msLeft === undefined ? '' : `, about ${Math.ceil(msLeft / 1000)} s left`;
      showProgress(`${total - counts.pending - counts.running} of ${total} rows${timeLeft}`);
    },
  });
  const { status, message, counts, rows } = result;
  for (const note of result.notes.slice(plan.notes.length)) printWarning(`Note: ${note}`);
  if (json) printJson({ status, message, counts, rows });
  else printLine(`\n${message}`);
  if (report) await writeFileAtomic(report, result.report);
  const cases = rows.map(
    (row): JUnitCase => ({ ...row, suite: source.file, name: `Row ${row.number}`, status: row.outcome ?? row.status }),
  );
  if (flags.junit) await writeFileAtomic(flags.junit, buildJUnitReport(cases));
  if (counts.success + counts.outcome < rows.length) {
    const retryAdvice = counts.failed ? ' Add --retry-failed to run the failed rows again.' : '';
    printWarning(`Progress is kept in ${progress}, so the same command repeats no row.${retryAdvice}`);
  } else if (!flags.progress) await deleteProgress(progress, getProgressScope(capability, tableOptions, ''));
  return getExitCode(rows.map((row) => row.status));
}
