import { isEqualJson } from '../util/json.ts';
import type { Action, Capability, Target } from './schema.ts';

/** How a target was found: at its stored XPath, by local healing, by the model, or by the user pointing at it. */
export type ResolvedBy = 'cache' | 'local' | 'model' | 'person';

/** A patch that replaces one target of one action. */
export interface Heal {
  nodeId: string;
  actionIndex: number;
  /** `to` is the destination of a drag. */
  field: 'target' | 'to';
  before: Target;
  after: Target;
  /** `cache`: an imported step received its first fingerprint. */
  by: ResolvedBy;
  model?: string;
}

function patchAction(action: Action, { field, before, after }: Heal): Action {
  const current = (action as Partial<Record<Heal['field'], Target>>)[field];
  return isEqualJson(current, before) ? { ...action, [field]: after } : action;
}

/**
 * Applies `heals` to the capability as it is now. A heal is skipped if its step was deleted or its target was changed
 * since the run began. Returns `capability` itself if no heal applies.
 */
export function applyHeals(capability: Capability, heals: readonly Heal[]): Capability {
  const healsByNode = Map.groupBy(heals, ({ nodeId }) => nodeId);
  const steps = capability.steps.map((step) => {
    const stepHeals = healsByNode.get(step.id);
    if (!stepHeals) return step;
    const actions = step.actions.map((action, index) =>
      stepHeals.filter(({ actionIndex }) => actionIndex === index).reduce(patchAction, action),
    );
    return actions.every((action, index) => action === step.actions[index]) ? step : { ...step, actions };
  });
  return steps.every((step, index) => step === capability.steps[index]) ? capability : { ...capability, steps };
}
