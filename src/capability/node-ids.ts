/** Node ids. Checkpoints, heals, edits and approvals refer to a step by id, so moving a step does not redirect them. */
import { UsageError } from './errors.ts';
import type { Capability, Step } from './schema.ts';

/** A step that has not been added to a capability yet. */
export type NewStep = Omit<Step, 'id' | 'kind'>;

/** Identifies one action of one step. */
export interface ActionLocation {
  nodeId: string;
  actionIndex: number;
}

/** A position between steps: after the step `afterNodeId`, or without it, before the first step. */
export interface StepPosition {
  afterNodeId?: string;
}

/** The id of the step at `index` in a capability that has never been edited. */
export const getInitialNodeId = (index: number): string => `s${index + 1}`;

/** Numbers the steps of a new capability, so that equal recordings and imports get equal ids. */
export const assignNodeIds = (steps: NewStep[]): Step[] =>
  steps.map((step, index) => ({ ...step, id: getInitialNodeId(index), kind: 'step' }));

/** A step for an existing capability. Its id is random, because a checkpoint may still refer to a deleted step's. */
export const createStep = (step: NewStep): Step => ({ ...step, id: crypto.randomUUID().slice(0, 8), kind: 'step' });

/** The current index of each step, by id. */
export const getStepIndexes = ({ steps }: Capability): Map<string | undefined, number> =>
  new Map(steps.map(({ id }, index) => [id, index]));

/** Returns `item`, which is undefined if another edit has deleted it. */
export function requireExisting<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new UsageError('That step has changed meanwhile. Look at it again.', 'CONFLICT');
  return item;
}

export const requireStep = ({ steps }: Capability, nodeId: string): Step =>
  requireExisting(steps.find(({ id }) => id === nodeId));

export const requireStepIndex = (capability: Capability, nodeId: string): number =>
  requireExisting(getStepIndexes(capability).get(nodeId));

/** The number of steps before `position`, which is also the index of a step that is inserted there. */
export const countStepsBefore = (capability: Capability, { afterNodeId }: StepPosition): number =>
  afterNodeId === undefined ? 0 : requireStepIndex(capability, afterNodeId) + 1;

export const getPositionBefore = (capability: Capability, nodeId: string): StepPosition => ({
  afterNodeId: capability.steps[requireStepIndex(capability, nodeId) - 1]?.id,
});

export const getEndPosition = ({ steps }: Capability): StepPosition => ({ afterNodeId: steps.at(-1)?.id });
