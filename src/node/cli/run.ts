import { stat } from 'node:fs/promises';
import { getCurrentStepIndex } from '../../capability/checkpoint.ts';
import { type ErrorReport, getErrorCode, getErrorMessage, toErrorReport, UsageError } from '../../capability/errors.ts';
import type { Capability } from '../../capability/schema.ts';
import { getStepTitle } from '../../capability/titles.ts';
import { validateReads } from '../../capability/validate-reads.ts';
import { formatSeconds } from '../../replay/errors.ts';
import { type CapabilityFile, readCapabilityFile } from '../capability-file.ts';
import { type LaunchedBrowser, launchBrowser } from '../launch.ts';
import { type ReplayOptions, replay } from '../replay.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { type JsonResult, saveFailureArtifacts, toJsonResult, updateCapabilityFile } from './artifacts.ts';
import { assertReportPath, listFiles } from './files.ts';
import {
  type CliInputs,
  getCapabilityInputs,
  type InputArguments,
  parseInputArguments,
  validateInputNames,
  validateInputValues,
} from './inputs.ts';
import { buildJUnitReport, type JUnitCase } from './junit.ts';
import type { RunFlags } from './options.ts';
import { buildReplayOptions } from './settings.ts';
import { openBaseUrl } from './start-page.ts';
import {
  createInterruptSignal,
  formatPlural,
  getExitCode,
  printJson,
  printLine,
  printWarning,
  showProgress,
} from './terminal.ts';

interface Job {
  source: CapabilityFile;
  /** The capability's index in its file. */
  index: number;
  capability: Capability;
  inputs: CliInputs;
}

type JobReport = { file: string; name: string; evidence?: string; updated?: string } & Pick<
  JsonResult,
  'status' | 'message'
> &
  Partial<Omit<JsonResult, 'code'>> & { code?: JsonResult['code'] | ErrorReport['code'] };

const BATCH_FLAGS = ['report', 'progress', 'retryFailed', 'sheet', 'dateOrder', 'decimal'] as const;

function createJobs(sources: CapabilityFile[], inputArguments: InputArguments, { shard }: RunFlags): Job[] {
  return sources
    .flatMap((source) => source.capabilities.map((capability, index) => ({ source, index, capability })))
    .filter((_, position) => !shard || position % shard.count === shard.index - 1)
    .map((job) => {
      try {
        const inputs = getCapabilityInputs(job.capability, inputArguments);
        validateReads(job.capability);
        validateInputValues(job.capability, inputs);
        return { ...job, inputs };
      } catch (error) {
        throw new UsageError(`${job.source.file}: ${getErrorMessage(error)}`, getErrorCode(error, 'INVALID_INPUT'));
      }
    });
}

async function runJob(
  job: Job,
  launched: LaunchedBrowser,
  replayOptions: ReplayOptions,
  flags: RunFlags,
): Promise<JobReport> {
  const { source, index, capability, inputs } = job;
  const { name, steps } = capability;
  const { file } = source;
  const page = await launched.newPage();
  try {
    await openBaseUrl(page, capability, flags.baseUrl);
    const result = await replay(page, capability, {
      ...replayOptions,
      inputs,
      onProgress(checkpoint) {
        const step = getCurrentStepIndex(checkpoint);
        const currentStep = steps[step];
        if (currentStep) showProgress(`${name}: step ${step + 1} of ${steps.length}, ${getStepTitle(currentStep)}`);
      },
    });
    const report: JobReport = { file, name, ...toJsonResult(result) };
    report.evidence = await saveFailureArtifacts(
      flags.evidence,
      source.capabilities.length > 1 ? `${file} ${index + 1}` : file,
      result,
    );
    if (flags.update && result.heals.length)
      report.updated = await updateCapabilityFile({ file, id: capability.id, index }, result.heals);
    return report;
  } finally {
    await page
      .context()
      .close()
      .catch(() => {});
  }
}

function printReport(report: JobReport, { update }: RunFlags): void {
  const {
    file,
    name,
    status,
    outcome,
    message,
    outputs = {},
    downloads = [],
    heals = [],
    modelCalls,
    evidence,
  } = report;
  const healCount = heals.filter(({ by: resolvedBy }) => resolvedBy !== 'cache').length;
  const details = [
    status === 'success'
      ? message
      : [outcome && !message.includes(outcome) && `${outcome}:`, message].filter(Boolean).join(' '),
    ...Object.entries(outputs).map(
      ([key, value]) => `${key} = ${typeof value === 'object' ? JSON.stringify(value) : value}`,
    ),
    ...downloads.map((download) => `Downloaded ${download.path ?? download.name}`),
    healCount > 0 &&
      `Healed ${formatPlural(healCount, 'target')} with ${formatPlural(modelCalls ?? 0, 'model call')}.${update ? '' : ' --update saves that.'}`,
    report.updated && `Updated ${report.updated}`,
    evidence && `Evidence: ${evidence}`,
  ];
  printLine(`${status.padEnd(8)} ${name} (${file}, ${formatSeconds(report.durationMs ?? 0)})`);
  for (const line of details) if (line) printLine(`         ${line}`);
}

function toJUnitCase({
  file,
  name,
  status,
  outcome,
  code,
  message,
  durationMs,
  steps = [],
  evidence,
}: JobReport): JUnitCase {
  const lines = steps.map((step, index) => `${index + 1}. ${step.title}: ${step.status}`);
  const details = [...lines, ...(evidence ? [`Evidence: ${evidence}`] : [])].join('\n');
  return { suite: file, name, status: outcome ?? status, code, message, durationMs, details };
}

async function runJobs(jobs: Job[], flags: RunFlags): Promise<JobReport[]> {
  if (!jobs.length) return [];
  await using launched = await launchBrowser({ ...flags, ownSignals: true });
  const signal = createInterruptSignal();
  const replayOptions = buildReplayOptions(flags, signal);
  const reports: JobReport[] = [];
  const queue = jobs.entries();
  async function runWorker(): Promise<void> {
    for (const [position, job] of queue) {
      const createFailureReport = (failure: Pick<JobReport, 'code' | 'message'>): JobReport => ({
        file: job.source.file,
        name: job.capability.name,
        status: 'failed',
        ...failure,
      });
      for (const note of job.capability.notes ?? []) printWarning(`Note on ${job.source.file}: ${note}`);
      const report = signal.aborted
        ? createFailureReport({ code: 'ABORTED', message: 'Not run: the command was interrupted.' })
        : await runJob(job, launched, replayOptions, flags).catch((error) => createFailureReport(toErrorReport(error)));
      reports[position] = report;
      if (!flags.json) printReport(report, flags);
    }
  }
  await Promise.all(Array.from({ length: flags.workers }, runWorker));
  return reports;
}

export async function main(paths: string[], flags: RunFlags): Promise<number> {
  const sources: CapabilityFile[] = [];
  for (const file of await listFiles(paths, flags.storageState)) sources.push(await readCapabilityFile(file));
  const capabilities = sources.flatMap((source) => source.capabilities);
  const inputArguments = parseInputArguments(flags.input);
  validateInputNames(inputArguments, capabilities);
  const sourceWithoutStartUrl = sources.find((source) =>
    source.capabilities.some(({ startUrl }) => startUrl === undefined),
  );
  if (sourceWithoutStartUrl && !flags.baseUrl)
    throw new UsageError(
      `${sourceWithoutStartUrl.file} has no start page. Name one with --base-url.`,
      'INVALID_ARGUMENT',
    );
  const inputPaths = [...paths, flags.csv, flags.progress, flags.storageState];
  await assertReportPath('--junit', flags.junit, inputPaths);
  await assertReportPath('--report', flags.report, inputPaths);

  if (flags.csv !== undefined) {
    const [source] = sources;
    if (!source || capabilities.length > 1)
      throw new UsageError(`--csv takes one capability, not ${capabilities.length}.`, 'INVALID_ARGUMENT');
    return (await import('./run-batch.ts')).runBatchCommand(source, flags.csv, inputArguments, flags);
  }
  const batchOnlyFlag = BATCH_FLAGS.find((flag) => flags[flag] !== undefined);
  if (batchOnlyFlag)
    throw new UsageError(`--${batchOnlyFlag.replace(/[A-Z]/, '-$&').toLowerCase()} needs --csv.`, 'INVALID_ARGUMENT');

  const reports = await runJobs(createJobs(sources, inputArguments, flags), flags);
  const statuses = reports.map(({ status }) => status);
  const isSingleRun =
    capabilities.length === 1 && paths.length === 1 && !flags.shard && !(await stat(paths[0] ?? '')).isDirectory();
  if (flags.json) printJson(isSingleRun ? reports[0] : reports);
  else if (!isSingleRun) {
    const countStatus = (status: string): number => statuses.filter((other) => other === status).length;
    printLine(
      `\n${countStatus('success')} succeeded, ${countStatus('failed')} failed, ${countStatus('outcome')} with an outcome.`,
    );
  }
  if (flags.junit) await writeFileAtomic(flags.junit, buildJUnitReport(reports.map(toJUnitCase)));
  return getExitCode(statuses);
}
