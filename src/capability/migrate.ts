/**
 * Every conversion from an earlier storage format. Each function takes data of any version and returns the current
 * one, so readers call it unconditionally and no other code knows the old shapes.
 */
import { CHECKPOINT_VERSION, type Checkpoint, createStack, type StepResult } from './checkpoint.ts';
import type { Heal } from './heals.ts';
import { getInitialNodeId, type StepPosition } from './node-ids.ts';
import { isObject } from './parse-schema.ts';
import type { DerivedFacts } from './query.ts';
import { FORMAT_VERSION } from './schema.ts';

/** Version 1 identified a step by its index. */
interface IndexesV1 {
  step: number;
  action: number;
}
type HealV1 = Omit<Heal, 'nodeId' | 'actionIndex'> & IndexesV1;
type StepResultV1 = Omit<StepResult, 'id'>;
type CheckpointV1 = Omit<Checkpoint, 'version' | 'stack' | 'started' | 'initialOutcomes' | 'steps' | 'heals'> &
  IndexesV1 & { started?: boolean; steps: StepResultV1[]; heals: HealV1[] };

/** Version 1 stored derived facts in `attributes`, under these names. The page never reports such a DOM attribute. */
const DERIVED_KEYS_V1 = new Map<string, keyof DerivedFacts>([
  ['within', 'container'],
  ['icon', 'icon'],
  ['month', 'calendarMonth'],
  ['owner', 'rowLabel'],
  ['holds', 'rowFields'],
  ['asks', 'dialogVerb'],
  ['shadow', 'inClosedShadowRoot'],
]);

function migrateTraits(traits: unknown): unknown {
  if (!isObject(traits)) return traits;
  const copy = { ...traits };
  const lookAlikes = Array.isArray(copy.lookAlikes) ? copy.lookAlikes : undefined;
  if (lookAlikes) copy.lookAlikes = lookAlikes.map(migrateTraits);
  if (!isObject(copy.attributes)) return copy;
  const { attributes, derived } = Object.groupBy(Object.entries(copy.attributes), ([name]) =>
    DERIVED_KEYS_V1.has(name) ? 'derived' : 'attributes',
  );
  if (!derived) return copy;
  if (attributes) copy.attributes = Object.fromEntries(attributes);
  else delete copy.attributes;
  const migrateValue = (name: string, value: unknown): unknown => {
    if (name !== 'holds') return name === 'shadow' || value;
    // Version 1 stored the row's first field, and did not say whether that was the element itself.
    const inList = lookAlikes?.some((other) => other?.attributes?.holds) ?? false;
    return { values: [value], key: { indexes: [0], source: 'target', inList } };
  };
  copy.derived = Object.fromEntries(
    derived.map(([name, value]) => [DERIVED_KEYS_V1.get(name), migrateValue(name, value)]),
  );
  return copy;
}

/** A copy of `data` in which each `fingerprint`, at any depth, has the current format. */
export function migrateFingerprints<T>(data: T): T {
  if (Array.isArray(data)) return data.map(migrateFingerprints) as T;
  if (!isObject(data)) return data;
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [
      key,
      key === 'fingerprint' ? migrateTraits(value) : migrateFingerprints(value),
    ]),
  ) as T;
}

/** Does not validate: malformed parts pass through unchanged, so that validation can report them. */
export function migrateCapability<T extends object>(data: T): T {
  const { version, steps } = data as Record<string, unknown>;
  if (version !== 1) return data;
  const migrateStep = (step: unknown, index: number): unknown =>
    isObject(step) ? { id: getInitialNodeId(index), kind: 'step', ...step } : step;
  return migrateFingerprints({
    ...data,
    version: FORMAT_VERSION,
    steps: Array.isArray(steps) ? steps.map(migrateStep) : steps,
  });
}

export function migrateHeal(heal: Heal | HealV1): Heal {
  if ('nodeId' in heal) return heal;
  const { step, action, ...rest } = heal;
  return { nodeId: getInitialNodeId(step), actionIndex: action, ...migrateFingerprints(rest) };
}

/** Version 1 stored the index that the first inserted step would have. */
export function migrateStepPosition(position: StepPosition | { index: number }): StepPosition {
  if (!('index' in position)) return { afterNodeId: position.afterNodeId };
  return { afterNodeId: position.index ? getInitialNodeId(position.index - 1) : undefined };
}

export const migrateStepResults = (results: (StepResult | StepResultV1)[]): StepResult[] =>
  results.map((result, index) => ({ id: getInitialNodeId(index), ...result }));

export function migrateCheckpoint(checkpoint: Checkpoint | CheckpointV1): Checkpoint {
  if ('version' in checkpoint) return checkpoint;
  const { step, action, started = true, ...rest } = checkpoint;
  const steps = migrateStepResults(checkpoint.steps);
  return {
    ...rest,
    version: CHECKPOINT_VERSION,
    stack: createStack(steps[step], action),
    started,
    initialOutcomes: [],
    steps,
    heals: checkpoint.heals.map(migrateHeal),
  };
}
