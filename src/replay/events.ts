/** Everything that a run reports while it executes. Step results, outputs, heals and usage derive from these events. */
import type { Download, OutputValue, StepResult } from '../capability/checkpoint.ts';
import type { Heal, ResolvedBy } from '../capability/heals.ts';
import type { Action, Usage } from '../capability/schema.ts';
import type { RejectedCandidate } from '../match/rejections.ts';
import type { RunErrorCode } from './errors.ts';
import type { CommandResult, LocateResult, ObservedRequest, OpenDialog } from './tab.ts';
import type { WaitCause } from './wait-policy.ts';

export type RunEventData =
  | { type: 'run-started'; resumed: boolean }
  /** After a resume: the steps that the user completed, and those that run again because the page lost their values. */
  | { type: 'run-repositioned'; skippedNodeIds: string[]; repeatedNodeIds: string[] }
  /** `nodeId`: the step at which the run stopped. */
  | {
      type: 'run-ended';
      status: 'success' | 'outcome' | 'failed';
      code?: RunErrorCode;
      nodeId?: string;
      durationMs: number;
    }
  | { type: 'step-started'; nodeId: string }
  | { type: 'step-ended'; nodeId: string; status: StepResult['status']; durationMs: number }
  | { type: 'success-checks-started' }
  | { type: 'action-started'; nodeId: string; actionIndex: number; actionType: Action['type'] }
  /** `resolvedBy` is absent if the action was skipped or did not complete. `unverified`: no fingerprint was stored. */
  | { type: 'action-ended'; nodeId: string; actionIndex: number; resolvedBy?: ResolvedBy; unverified?: boolean }
  /** One search for a target. A search that repeats the previous result is not reported. */
  | {
      type: 'target-searched';
      target: string;
      xpath: string;
      healing: boolean;
      result: LocateResult['status'];
      /** Why the element that was found cannot receive input yet. */
      obstacle?: string;
      /** Up to five of the best candidates that were not chosen, each with the reason. Empty for a cache hit. */
      rejected: RejectedCandidate[];
      durationMs: number;
    }
  | { type: 'model-called'; model: string; candidateCount: number; chosenIndex?: number; usage: Usage }
  | { type: 'heal-proposed'; heal: Heal }
  | { type: 'heals-discarded'; nodeId: string; actionIndex: number }
  /** `pending`: the page was still busy when the wait ended. */
  | { type: 'waited'; cause: WaitCause; durationMs: number; pending: boolean }
  /** `commit`: the input may save, send or pay. */
  | {
      type: 'input-sent';
      actionType: Action['type'];
      commit: boolean;
      result: CommandResult['state'];
      durationMs: number;
    }
  /** What followed the latest input, when its verification ended. */
  | {
      type: 'effects-observed';
      url: string;
      requests: ObservedRequest[];
      messages: string[];
      unexpectedDialog?: OpenDialog;
    }
  /** `mismatch` says where the page does not show this run's values. */
  | { type: 'record-verified'; mismatch?: string }
  | { type: 'check-evaluated'; check: string; passed: boolean }
  | { type: 'output-read'; name: string; value: OutputValue }
  | { type: 'download-saved'; download: Download };

export type RunEvent = RunEventData & {
  /** Milliseconds since this call of the run began. */
  time: number;
  /** The run, step or action that the event belongs to. `parentId` is the span that encloses it. */
  spanId: number;
  parentId?: number;
};

const OPENS_SPAN = new Set<RunEventData['type']>(['step-started', 'action-started']);
const CLOSES_SPAN = new Set<RunEventData['type']>(['step-ended', 'action-ended']);

/** Returns a function that stamps an event with its time and span, and passes it to each of `listeners` in order. */
export function createEmitter(listeners: ((event: RunEvent) => void)[]): (data: RunEventData) => void {
  const startTime = performance.now();
  const openSpanIds = [0];
  let spanCount = 1;
  return (data) => {
    if (OPENS_SPAN.has(data.type)) openSpanIds.push(spanCount++);
    const time = Math.round(performance.now() - startTime);
    const event = { ...data, time, spanId: openSpanIds.at(-1) ?? 0, parentId: openSpanIds.at(-2) };
    if (CLOSES_SPAN.has(data.type)) openSpanIds.pop();
    for (const listener of listeners) listener(event);
  };
}
