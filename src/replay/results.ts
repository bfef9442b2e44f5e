/** Folds run events into the results that a checkpoint holds. Nothing else writes those fields. */
import type { Checkpoint } from '../capability/checkpoint.ts';
import type { Heal, ResolvedBy } from '../capability/heals.ts';
import type { RunEventData } from './events.ts';

export type RunResults = Pick<Checkpoint, 'steps' | 'outputs' | 'heals' | 'downloads' | 'usage' | 'durationMs'>;

/** From the cheapest method to the most expensive. */
const RESOLUTION_ORDER: (ResolvedBy | undefined)[] = [undefined, 'cache', 'local', 'model', 'person'];

export const isHealForAction = (heal: Heal, action: Pick<Heal, 'nodeId' | 'actionIndex'>): boolean =>
  heal.nodeId === action.nodeId && heal.actionIndex === action.actionIndex;

/** Returns a listener that updates `results` in place. */
export function createResultReducer(results: RunResults): (event: RunEventData) => void {
  const stepsById = new Map(results.steps.map((step) => [step.id, step]));
  return (event) => {
    const step = 'nodeId' in event && event.nodeId ? stepsById.get(event.nodeId) : undefined;
    switch (event.type) {
      case 'action-ended':
        if (!step || !event.resolvedBy) break;
        step.actionsDone = event.actionIndex + 1;
        if (RESOLUTION_ORDER.indexOf(event.resolvedBy) > RESOLUTION_ORDER.indexOf(step.resolvedBy))
          step.resolvedBy = event.resolvedBy;
        if (event.unverified) step.note = 'Imported with no fingerprint, so its target was unverified.';
        break;
      case 'step-ended':
        if (step) Object.assign(step, { status: event.status, durationMs: step.durationMs + event.durationMs });
        break;
      case 'run-repositioned':
        for (const id of event.skippedNodeIds)
          Object.assign(stepsById.get(id) ?? {}, { status: 'skipped', note: 'Done while the run was stopped.' });
        for (const id of event.repeatedNodeIds) Object.assign(stepsById.get(id) ?? {}, { status: 'pending' });
        break;
      case 'heal-proposed':
        results.heals = results.heals
          .filter((heal) => !isHealForAction(heal, event.heal) || heal.field !== event.heal.field)
          .concat(event.heal);
        break;
      case 'heals-discarded':
        results.heals = results.heals.filter((heal) => !isHealForAction(heal, event));
        break;
      case 'model-called':
        for (const count of ['calls', 'inputTokens', 'outputTokens'] as const)
          results.usage[count] += event.usage[count];
        break;
      case 'output-read':
        results.outputs[event.name] = event.value;
        break;
      case 'download-saved':
        results.downloads.push(event.download);
        break;
      case 'run-ended':
        results.durationMs += event.durationMs;
        // A resume can fail before its step starts.
        if (step && event.code && event.code !== 'PAUSED' && event.code !== 'APPROVAL_REQUIRED') step.status = 'failed';
        break;
    }
  };
}
