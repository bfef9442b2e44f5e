/** The stored state of a run: plain JSON with no secret, from which the run can resume in another process. */

import type { Heal, ResolvedBy } from './heals.ts';
import type { ListSnapshot } from './list-snapshot.ts';
import type { Action, Capability, Step, Usage } from './schema.ts';
import { getStepTitle } from './titles.ts';

export const CHECKPOINT_VERSION = 2;

/** Text, a number (also for money), or a table's rows by column heading. */
export type OutputValue = string | number | Record<string, string>[];

export interface Download {
  name: string;
  /** Where the file was saved, if the host knows. */
  path?: string;
}

export interface StepResult {
  /** The step's node id. */
  id: string;
  title: string;
  /** `skipped`: optional and absent, or done by the user. `pending`: not reached. */
  status: 'success' | 'failed' | 'skipped' | 'pending';
  durationMs: number;
  /** The most expensive method that any of its targets needed. */
  resolvedBy?: ResolvedBy;
  /** The number of its actions that were executed and verified. */
  actionsDone: number;
  /** The number of its actions. Absent in the result of a version 1 run. */
  actionCount?: number;
  /** Anything unusual about how it was executed. */
  note?: string;
}

/** The next action of a node, or the one in progress. At `actions.length`, the step's `after` checks are next. */
export interface StackFrame {
  nodeId: string;
  actionIndex: number;
}

export interface Checkpoint {
  version: typeof CHECKPOINT_VERSION;
  /** The nodes in progress, outermost first. Empty when only the success checks remain. */
  stack: StackFrame[];
  /** False until the start page has been opened. */
  started: boolean;
  /** `Date.now()` when the latest action was verified. */
  actedAt?: number;
  /** The action at the top of `stack` may have reached the page. */
  sent: boolean;
  /** An action of this run that could save, send or pay may have reached the page. */
  submitted: boolean;
  /** The page postponed a write, and the run has not seen it succeed. */
  hasUnverifiedWrite?: boolean;
  /** The latest navigation ended at another path than in the recording, so healing could match another page's element. */
  offRoute?: boolean;
  /** This run has loaded a document, so the page shows nothing that was done before the run. */
  loadedPage?: boolean;
  /** Codes of the outcomes that the page showed before the first action. They do not end the run while they stay. */
  initialOutcomes: string[];
  /** The lists before each action that has a `listSnapshot`, by that id. */
  lists?: Record<number, ListSnapshot | undefined>;
  /** Host ids of the run's tabs, indexed by the actions' `tab`. */
  tabs: string[];
  /** The origin that the run started on, if the capability lists no `origins`. */
  startOrigin?: string;
  steps: StepResult[];
  outputs: Record<string, OutputValue>;
  /** Unverified until the run succeeds. */
  heals: Heal[];
  downloads: Download[];
  usage: Usage;
  durationMs: number;
}

export const createStepResult = (step: Step): StepResult => ({
  id: step.id,
  title: getStepTitle(step),
  status: 'pending',
  durationMs: 0,
  actionsDone: 0,
  actionCount: step.actions.length,
});

/** The stack at which `step` begins. Without a step, the stack at the success checks. */
export const createStack = (step: Pick<Step, 'id'> | undefined, actionIndex: number = 0): StackFrame[] =>
  step ? [{ nodeId: step.id, actionIndex }] : [];

export function createCheckpoint(steps: Step[]): Checkpoint {
  return {
    version: CHECKPOINT_VERSION,
    stack: createStack(steps[0]),
    started: false,
    sent: false,
    submitted: false,
    initialOutcomes: [],
    tabs: [],
    steps: steps.map(createStepResult),
    outputs: {},
    heals: [],
    downloads: [],
    usage: { calls: 0, inputTokens: 0, outputTokens: 0 },
    durationMs: 0,
  };
}

/** The index in `checkpoint.steps` of the step in progress; `steps.length` during the success checks. */
export function getCurrentStepIndex({ stack, steps }: Checkpoint): number {
  const nodeId = stack.at(-1)?.nodeId;
  return nodeId === undefined ? steps.length : steps.findIndex(({ id }) => id === nodeId);
}

/** The action in progress, or the next one. Undefined while checks run. */
export function findCurrentAction({ steps }: Capability, { stack }: Checkpoint): Action | undefined {
  const frame = stack.at(-1);
  return frame && steps.find(({ id }) => id === frame.nodeId)?.actions[frame.actionIndex];
}
