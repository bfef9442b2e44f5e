import type { Checkpoint } from '../../capability/checkpoint.ts';
import type { Capability } from '../../capability/schema.ts';
import { createResolver } from '../../model/resolver.ts';
import type { RunOptions, RunResult } from '../../replay/run-types.ts';
import { formatError } from '../store/background-error.ts';
import type { StoredRun } from '../store/records.ts';
import { putRun } from '../store/runs.ts';
import { getSettings } from '../store/settings.ts';
import { runInTab } from './run-in-tab.ts';
import { applyCheckpointToRun, saveRunHeals } from './run-record.ts';

/** A run or batch that this worker is executing. */
export interface Execution {
  controller: AbortController;
  /** The current run. */
  run?: StoredRun;
  /** Execution has ended and the final state is being saved. */
  isFinishing?: boolean;
  /** Settles once the final state is saved. */
  done?: Promise<void>;
}

/** Keyed by run id or batch id. */
export const executions = new Map<string, Execution>();

/** The UI can see a run end just before its tab is released. Resolves once those tabs are released. */
export async function waitForFinishingExecutions(): Promise<void> {
  await Promise.allSettled([...executions.values()].map(({ isFinishing, done }) => isFinishing && done));
}

/** The UI needs no faster updates, and a write for each step would slow the run. */
const PROGRESS_THROTTLE_MS = 100;

/** Throttles progress writes to one per PROGRESS_THROTTLE_MS. `saveRunResult` writes the final state. */
function createProgressWriter(run: StoredRun): { schedule(): void; stop(): Promise<void> } {
  let pendingWrite = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;
  return {
    schedule(): void {
      timer ??= setTimeout(() => {
        timer = undefined;
        // Only the write before a submit has to succeed.
        pendingWrite = putRun(run).catch(() => {});
      }, PROGRESS_THROTTLE_MS);
    },
    stop(): Promise<void> {
      clearTimeout(timer);
      return pendingWrite;
    },
  };
}

function buildFailureResult(run: StoredRun, capability: Capability, error: unknown): RunResult {
  const { outputs, steps, downloads, modelCalls, usage, durationMs, checkpoint } = run;
  const fields = { outputs, steps, downloads, modelCalls, usage, durationMs, proven: false, heals: [] };
  return { ...fields, status: 'failed', message: formatError(error), capability, checkpoint, need: 'failure' };
}

/** Executes `run` until it ends or needs the user, saving its progress. Never throws. */
export async function executeRun(
  run: StoredRun,
  tabId: number,
  capability: Capability,
  options: RunOptions,
): Promise<RunResult> {
  const progress = createProgressWriter(run);
  const addNote = (message: string): void => void (run.notes.includes(message) || run.notes.push(message));
  async function onProgress(checkpoint: Checkpoint, durable: boolean): Promise<void> {
    applyCheckpointToRun(run, checkpoint);
    if (!durable) return progress.schedule();
    await Promise.all([putRun(run), options.onProgress?.(checkpoint, durable)]).catch((error: unknown) => {
      throw new Error(`Rote stopped before it acted, because it could not save its progress. ${formatError(error)}`);
    });
  }
  try {
    const { model, timeout } = await getSettings();
    const { stepByStep, ...settings } = run.settings;
    const result = await runInTab(
      tabId,
      capability,
      {
        ...settings,
        ...options,
        model: settings.model || undefined,
        resolver: model.baseURL || model.apiKey ? createResolver(model) : undefined,
        timeout,
        screenshot: true,
        shouldPause: () => Boolean(run.pausing || stepByStep),
        onProgress,
      },
      addNote,
    );
    await saveRunHeals(run, result.heals);
    return result;
  } catch (error) {
    return buildFailureResult(run, capability, error);
  } finally {
    await progress.stop();
  }
}
