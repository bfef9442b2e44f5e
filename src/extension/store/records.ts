/** The records that the database stores. `DatabaseSchema` maps each object store to its record. */

import type { BatchRow, RowCounts } from '../../batch/rows.ts';
import type { Heal } from '../../capability/heals.ts';
import type { UploadFile } from '../../capability/inputs.ts';
import type { StepPosition } from '../../capability/node-ids.ts';
import type { Capability, Output } from '../../capability/schema.ts';
import type { Observation } from '../../record/observation.ts';
import type { Need } from '../../replay/errors.ts';
import type { RunOptions, RunResult } from '../../replay/run-types.ts';

export interface RunSettings extends Pick<RunOptions, 'model' | 'strict' | 'baseUrl' | 'start' | 'slowMs'> {
  /** Pauses before every step except the first. Each `resume` command runs one step. */
  stepByStep?: boolean;
}

/** A capability's list summary and local run statistics. Never included in a shared file. */
export interface CapabilityEntry {
  id: string;
  name: string;
  description?: string;
  /** With `{name}` for each input. */
  startUrl?: string;
  origins: string[];
  stepCount: number;
  createdAt: number;
  updatedAt: number;
  lastRunAt?: number;
  lastPassedAt?: number;
  /** Failed runs since the last pass. */
  failures: number;
  /** Newly recorded: its notes and proposed checks have not been shown yet. Cleared by `markReviewed`. */
  unreviewed?: boolean;
  deletedAt?: number;
}

/** One change to a capability. `updateCapability` and `saveCapabilities` write these. */
export interface Revision {
  id: string;
  capabilityId: string;
  at: number;
  reason: 'heal' | 'edit' | 'recording' | 'import' | 'revert';
  before: Capability;
  after: Capability;
  /** For a heal: each target before and after, how it was resolved, and the model used. */
  heals?: Heal[];
  /** For a heal: the run that verified it. */
  runId?: string;
}

/**
 * - `running`: Rote controls the tab.
 * - `paused`: the user controls the tab; `need` and `message` give the reason. Ended by `resume` or `stop-run`.
 * - `failed`: the run has ended, but can be resumed while it has a `checkpoint`.
 * - `stopped`: the user stopped the run.
 */
export type RunStatus = 'running' | 'paused' | 'success' | 'outcome' | 'failed' | 'stopped';

/** One active or finished replay. Written only by the worker. Contains no secrets. */
export interface StoredRun extends Omit<RunResult, 'status' | 'capability' | 'screenshot' | 'need'> {
  id: string;
  capabilityId: string;
  capabilityName: string;
  status: RunStatus;
  /** Undefined after the tab closes or the browser restarts, in which case the run cannot be resumed. */
  tabId?: number;
  startedAt: number;
  /** The index of the current step, or of the step where the run stopped. `steps.length` during the success checks. */
  step: number;
  /** The provided input values, excluding secrets and files. */
  inputs: Record<string, string>;
  /** Names of the provided secrets. Their values last until the browser or extension restarts: see `secretsLost`. */
  secretNames: string[];
  /** `resume` must be given the values of `secretNames` again. */
  secretsLost?: boolean;
  settings: RunSettings;
  need?: Need;
  /** A pause was requested and the current step is finishing. */
  pausing?: boolean;
  /** User-facing warnings about how the run was executed. */
  notes: string[];
  /** The run was started or resumed from the popup, which reopens to show the result. */
  fromPopup?: boolean;
  /** Set when the run is a row of a batch. */
  batch?: { id: string; row: number };
}

/** Files by input name. */
export type FilesByInput = Record<string, UploadFile[]>;

/** The active recording. There is at most one, and only the worker writes it. */
export interface StoredRecording {
  /** Also the id of the resulting capability, unless `into` is set. */
  id: string;
  name: string;
  startedAt: number;
  /** The initial tab, followed by the tabs opened during the recording. */
  tabIds: number[];
  /** Insert the new steps into this capability, at this position. */
  into?: { capabilityId: string } & StepPosition;
  /** The recording stopped but could not be saved, e.g. because storage is full. `stop-recording` retries. */
  unsaved?: boolean;
}

export interface StoredObservation {
  recordingId: string;
  /** Deduplication key: a page resends an observation if the worker terminated before acknowledging it. */
  key: string;
  observation: Observation;
}

/** One capability run over many rows. Written only by the worker. Contains no secrets. */
export interface Batch {
  id: string;
  capabilityId: string;
  capabilityName: string;
  /** Copied here so that `toReport(batch, rows)` works after the capability is edited or deleted. */
  outputs: Output[];
  source: string;
  createdAt: number;
  updatedAt: number;
  /** `done`: no rows remain to run, regardless of their results. */
  status: 'running' | 'paused' | 'done';
  /** Why it paused, or how it ended. */
  message: string;
  need?: Need;
  /** A pause was requested and the current row is finishing. */
  pausing?: boolean;
  total: number;
  counts: RowCounts;
  msLeft?: number;
  tabId?: number;
  /** The id of the latest row's run. While that run is `paused`, resuming it resumes the whole batch. */
  runId?: string;
  /** Input values shared by all rows, excluding secrets and files. */
  inputs: Record<string, string>;
  secretNames: string[];
  /** `resume-batch` must be given the values of `secretNames` again. */
  secretsLost?: boolean;
  /** True if rows have per-row secrets. If those are lost, the batch cannot be resumed. */
  rowSecrets?: boolean;
  settings: RunSettings;
  /** For a capability without a `startUrl`: the tab's URL when the batch started. */
  startUrl?: string;
}

export type StoredRow = BatchRow & { runId?: string };

export interface Settings {
  /** No model is called unless `baseURL` or `apiKey` is set. `model.model` is the default model name. */
  model: { baseURL?: string; apiKey?: string; model?: string };
  /** The timeout for each step, in ms. */
  timeout: number;
  /** A capability that has not passed for this long is marked stale. */
  staleAfterDays: number;
  /** Runs, their screenshots, revisions and finished batches expire after this long. */
  keepDays: number;
}
