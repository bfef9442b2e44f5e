import { statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { assertRunnable, type BatchPlan, type PlanOptions, planBatch } from '../batch/plan.ts';
import { readTables } from '../batch/read-tables.ts';
import { buildCsvReport } from '../batch/report.ts';
import { retryRow } from '../batch/row-state.ts';
import type { BatchRow } from '../batch/rows.ts';
import { type BatchResult, type RunBatchOptions, runBatch } from '../batch/run.ts';
import { assertTableByteLimit } from '../batch/table.ts';
import { getErrorMessage, UsageError } from '../capability/errors.ts';
import { resolveInputs } from '../capability/inputs.ts';
import type { Capability } from '../capability/schema.ts';
import { resolveText } from '../capability/text.ts';
import { validateCapability } from '../capability/validate.ts';
import { validateReads } from '../capability/validate-reads.ts';
import { validateBaseUrl } from '../replay/policy.ts';
import type { RunResult } from '../replay/run-types.ts';
import { getUrlOrigin } from '../util/url-patterns.ts';
import { openProgressFile, type ProgressScope } from './batch-progress.ts';
import { validateModelOptions } from './model-settings.ts';
import type { PlaywrightPage } from './playwright-page.ts';
import { type ReplayOptions, replay } from './replay.ts';

export interface BatchOptions
  extends Omit<ReplayOptions, 'onProgress' | 'resume' | 'start' | 'shouldPause'>,
    Omit<PlanOptions, 'shared' | 'checkFile'>,
    Pick<RunBatchOptions, 'onProgress' | 'onHeal' | 'maxFailures' | 'shouldPause'> {
  /** The path of a CSV, TSV or workbook. A file that a cell names is looked for beside it. */
  file?: string;
  /** The table as text, in place of a file. */
  cells?: string;
  /** The path of a progress file. With it, a later call resumes where this one ended. */
  progress?: string;
  /** Runs the `failed` rows of an earlier call again. `review` rows never run again. */
  retryFailed?: boolean;
  /** Runs every `count`th row, beginning with row `index` of the data, which counts from 1. */
  shard?: { index: number; count: number };
  /** Called with each row's full result, including screenshot and downloads. An error here does not change the row. */
  onRun?(result: RunResult, row: BatchRow): void | Promise<void>;
}

export interface BatchReport extends BatchResult {
  /** A CSV with each row's status, outcome and outputs. */
  report: string;
  /** What was left out of the table or filled in, errors of `onRun`, and other origins in the progress file. */
  notes: string[];
}

const resolveCellPath = (name: string, { file = '.' }: BatchOptions): string => path.resolve(path.dirname(file), name);

async function readTableSource({ file, cells }: BatchOptions): Promise<Uint8Array | string> {
  if (cells !== undefined && file === undefined) return cells;
  if (cells !== undefined || file === undefined)
    throw new UsageError('A batch takes either a file or cells.', 'INVALID_ARGUMENT');
  try {
    assertTableByteLimit((await stat(file)).size);
    return await readFile(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${getErrorMessage(error)}`, 'FILE_ERROR');
  }
}

/** Reads the table and validates every row, with no browser. Throws a UsageError that lists the problems. */
export async function readBatch(capability: Capability, options: BatchOptions): Promise<BatchPlan> {
  validateModelOptions(options);
  validateBaseUrl(options.baseUrl);
  validateReads(capability);
  const shared = Object.fromEntries(Object.entries(options.inputs ?? {}).filter(([, value]) => value !== undefined));
  const plan = planBatch(capability, await readTables(await readTableSource(options)), {
    ...options,
    shared: Object.keys(shared),
    checkFile: (name) =>
      statSync(resolveCellPath(name, options), { throwIfNoEntry: false })?.isFile()
        ? undefined
        : `there is no file "${name}"`,
  });
  assertRunnable(plan);
  // Files are read as each row runs. Every other shared value is checked now.
  const fileInputNames = new Set(capability.inputs.flatMap((input) => (input.type === 'file' ? input.name : [])));
  const firstRowValues = Object.entries({ ...shared, ...plan.rows[0]?.inputs, ...plan.secrets[0] });
  const inputs = capability.inputs.filter((input) => !fileInputNames.has(input.name));
  resolveInputs(
    { inputs },
    Object.fromEntries(firstRowValues.filter(([name]) => !fileInputNames.has(name))) as Record<string, string>,
  );
  const { index = 1, count = 1 } = options.shard ?? {};
  if (!(Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count))
    throw new UsageError("A shard's index is a whole number from 1 to its count.", 'INVALID_ARGUMENT');
  const isInShard = (_: unknown, position: number): boolean => position % count === index - 1;
  return { ...plan, rows: plan.rows.filter(isInShard), secrets: plan.secrets.filter(isInShard) };
}

/** The capability and the origin that a batch's progress belongs to. `pageUrl` counts only if the capability names none. */
export function getProgressScope(capability: Capability, options: BatchOptions, pageUrl: string): ProgressScope {
  const { id: capabilityId, startUrl, origins } = capability;
  // A shared input may hold the start URL. A column's values are part of each row's identity already.
  const values = capability.inputs.map((input) => [
    input.name,
    String(options.inputs?.[input.name] ?? input.default ?? ''),
  ]);
  const ownUrl =
    startUrl === undefined ? origins[0] : resolveText(startUrl, { inputs: Object.fromEntries(values), outputs: {} });
  const origin = getUrlOrigin(options.baseUrl ?? ownUrl ?? pageUrl);
  return { capabilityId, origin, isRebased: ownUrl !== undefined && origin !== getUrlOrigin(ownUrl) };
}

/** Runs a capability once for each row of a table. With several pages, that many rows run at once. */
export async function batch(
  page: PlaywrightPage | PlaywrightPage[],
  rawCapability: Capability,
  options: BatchOptions,
): Promise<BatchReport> {
  const capability = validateCapability(rawCapability);
  const pages = [page].flat();
  if (!pages[0]) throw new UsageError('A batch needs a page.', 'INVALID_ARGUMENT');
  const { onProgress, onHeal, maxFailures, shouldPause, signal, ...replayOptions } = options;
  const plan = await readBatch(capability, options);
  await using progress = options.progress
    ? await openProgressFile(options.progress, getProgressScope(capability, options, pages[0].url()), plan.rows)
    : undefined;
  const rows = (progress?.rows ?? plan.rows).map((row) => (options.retryFailed ? retryRow(row) : row));
  const fileColumns = capability.inputs.filter(
    ({ name, type }) => type === 'file' && Object.hasOwn(plan.columns, name),
  );
  const result = await runBatch({
    capability,
    rows,
    concurrency: pages.length,
    startUrl: pages[0].url(),
    onProgress,
    onHeal,
    maxFailures,
    shouldPause,
    signal,
    save: async (row, index) => progress?.save(row, index),
    async runRow(currentCapability, row, { index, workerIndex }) {
      const files = fileColumns.map(({ name }) => [name, resolveCellPath(row.inputs[name] ?? '', options)]);
      const inputs = { ...options.inputs, ...row.inputs, ...plan.secrets[index], ...Object.fromEntries(files) };
      const run = await replay(pages[workerIndex] as PlaywrightPage, currentCapability, {
        ...replayOptions,
        ...row,
        inputs,
      });
      try {
        await options.onRun?.(run, rows[index] as BatchRow);
      } catch (error) {
        plan.notes.push(`Row ${rows[index]?.number}: ${getErrorMessage(error)}`);
      }
      return run;
    },
  });
  return {
    ...result,
    report: buildCsvReport(capability, result.rows),
    notes: [...plan.notes, ...(progress?.notes ?? [])],
  };
}
