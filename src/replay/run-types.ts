/** The options and the result of a run. */
import type { Checkpoint, Download, OutputValue, StepResult } from '../capability/checkpoint.ts';
import type { Heal } from '../capability/heals.ts';
import type { InputValue } from '../capability/inputs.ts';
import type { Capability, Target, Usage } from '../capability/schema.ts';
import type { Need, RunErrorCode } from './errors.ts';
import type { RunEvent } from './events.ts';
import type { Resolver } from './resolver.ts';

export interface Resume {
  checkpoint: Checkpoint;
  /** Without one, Rote inspects the page, then skips the action, executes it, or stops with `RESULT_UNKNOWN`. */
  answer?: { kind: 'approve' } | { kind: 'skip' } | { kind: 'retry' } | { kind: 'target'; target: Target };
  /** Set by a host that saw the interrupted action reach its element, and saw each of its writes succeed. */
  delivered?: boolean;
}

export interface ApprovalRequest {
  /** The step's node id, and its index in the capability. */
  nodeId: string;
  step: number;
  title: string;
  reason: string;
  /** The page's own lines that show which record the step acts on, such as "Member number: 10150". */
  record: string[];
  /** The run's inputs, without its secrets. */
  inputs: Record<string, string>;
}

export interface RunOptions {
  inputs?: Record<string, InputValue | undefined>;
  /** Milliseconds that one step may wait for the page. Default 10,000. */
  timeout?: number;
  /** Forbids healing. */
  strict?: boolean;
  /** Without one, no model is called. */
  resolver?: Resolver;
  /** Overrides the capability's own model. */
  model?: string;
  /** Default 5. */
  maxModelCalls?: number;
  /** Runs on this origin in place of the one that the capability starts on. */
  baseUrl?: string;
  /** `here`: start on the current page. `fresh`: load the start page even if it is the current page. */
  start?: 'here' | 'fresh';
  /** Origins allowed in addition to the capability's own. */
  allowOrigins?: string[];
  /** Called when a step needs approval. Without it, the run stops with `APPROVAL_REQUIRED`. */
  approve?: (request: ApprovalRequest) => boolean | Promise<boolean>;
  resume?: Resume;
  /** Called before each step except the first of this call. True stops the run with `PAUSED`. */
  shouldPause?: (stepIndex: number) => boolean;
  /** A delay before each step, so that a user can watch. */
  slowMs?: number;
  /** Stops the run at once, with `ABORTED`. */
  signal?: AbortSignal;
  /**
   * Called as each step starts, after the last one, and before each action that is unsafe to repeat. Only in the last
   * case is `durable` true and the promise awaited. The run mutates `checkpoint` afterwards: copy what you keep.
   */
  onProgress?: (checkpoint: Checkpoint, durable: boolean) => void | Promise<void>;
  /** Receives a copy of each event, with secrets masked. An error that it throws is ignored. */
  onEvent?: (event: RunEvent) => void;
  /** Takes a screenshot at a failure, with secret fields blanked. */
  screenshot?: boolean;
}

export interface RunResult {
  status: 'success' | 'outcome' | 'failed';
  message: string;
  /** On a failure: its cause. */
  code?: RunErrorCode;
  /** On a failure at a commit. `refused`: nothing was saved. `unknown`: it may have been. */
  commit?: 'refused' | 'unknown';
  /** With `APPROVAL_REQUIRED`: what the user is asked to approve. */
  approval?: ApprovalRequest;
  outcome?: string;
  outputs: Record<string, OutputValue>;
  /** True if a success check passed; false if the steps merely ran. */
  proven: boolean;
  steps: StepResult[];
  downloads: Download[];
  modelCalls: number;
  usage: Usage;
  durationMs: number;
  /** The capability with `heals` applied. */
  capability: Capability;
  /** Empty unless the run succeeded. */
  heals: Heal[];
  /** On a failure: pass it as `resume.checkpoint` to continue. */
  checkpoint?: Checkpoint;
  need?: Need;
  /** A JPEG in base64. */
  screenshot?: string;
}
