import { applyPatch, bindTarget, pruneUnusedVariables } from './edit.ts';
import { getVariableNames, renameVariables } from './edit-inputs.ts';
import { isSecret } from './inputs.ts';
import { generateUniqueName } from './names.ts';
import { countStepsBefore, createStep, getEndPosition, getStepIndexes, type StepPosition } from './node-ids.ts';
import type { Action, Capability, Input, Step } from './schema.ts';
import type { Values } from './text.ts';
import { getVariableUsages } from './usages.ts';

export interface SpliceResult {
  capability: Capability;
  /** Old name to new name for each renamed input of the recording, so that its stored files can be moved. */
  renamed: Map<string, string>;
}

const LOST_POSITION_NOTE =
  'The step that the new steps were recorded after was deleted, so they were added at the end. Check their order.';

const countOpenedTabs = (steps: Step[]): number =>
  steps.flatMap(({ actions }) => actions).filter((action) => action.effects?.opensTab).length;

const mapStepActions = (steps: Step[], map: (action: Action) => Action): Step[] =>
  steps.map((step) => ({ ...step, actions: step.actions.map(map) }));

const remapTabs = (steps: Step[], mapTab: (tab: number) => number): Step[] =>
  mapStepActions(steps, (action) => applyPatch(action, { tab: mapTab(action.tab ?? 0) || undefined }));

/** True if name, type and default are equal. Secrets and files have no default, so they never compare equal. */
const isSameInput = (a: Input, b: Input): boolean =>
  a.name === b.name && a.type === b.type && a.default !== undefined && a.default === b.default;

/** Returns the defaults of the inputs used before `position`: the values that the page may show by then. */
export function getValuesBefore(capability: Capability, position: StepPosition): Values {
  const earlierIds = new Set(capability.steps.slice(0, countStepsBefore(capability, position)).map(({ id }) => id));
  const usages = getVariableUsages(capability).inputs;
  const earlierInputs = capability.inputs.filter(
    (input) =>
      !isSecret(input) &&
      input.type !== 'boolean' &&
      usages
        .get(input.name)
        ?.some(({ nodeId, kind }) => (nodeId === undefined ? kind === 'url' : earlierIds.has(nodeId))),
  );
  return { inputs: Object.fromEntries(earlierInputs.map((input) => [input.name, input.default])), outputs: {} };
}

/**
 * Inserts the steps of `recorded` at `requestedPosition`. A new target that contains an earlier input's value is bound
 * to that input. `currentValues` holds the values entered in the page, where they differ from the defaults.
 */
export function spliceRecording(
  capability: Capability,
  requestedPosition: StepPosition,
  recorded: Capability,
  currentValues: Record<string, string> = {},
): SpliceResult {
  // The recording is kept even if the step before it was deleted meanwhile.
  const { afterNodeId } = requestedPosition;
  const isPositionLost = afterNodeId !== undefined && !getStepIndexes(capability).has(afterNodeId);
  const position = isPositionLost ? getEndPosition(capability) : requestedPosition;
  const index = countStepsBefore(capability, position);
  const existingNames = getVariableNames(capability);
  const reservedNames = new Set([...existingNames, ...getVariableNames(recorded)]);
  const buildRenameMap = (variables: { name: string }[]): Map<string, string> =>
    new Map(
      variables
        .filter(({ name }) => existingNames.has(name))
        .map(({ name }) => {
          const uniqueName = generateUniqueName(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '), reservedNames);
          reservedNames.add(uniqueName);
          return [name, uniqueName];
        }),
    );
  const newInputs = recorded.inputs.filter((input) => !capability.inputs.some((other) => isSameInput(input, other)));
  const renamed = buildRenameMap(newInputs);
  const added = renameVariables(
    { ...recorded, inputs: newInputs },
    { inputs: renamed, outputs: buildRenameMap(recorded.outputs) },
  );

  const defaults = getValuesBefore(capability, position);
  const currentEntries = Object.entries(currentValues).filter(([name]) => Object.hasOwn(defaults.inputs, name));
  const boundSteps = mapStepActions(added.steps, (action) =>
    'target' in action && action.target
      ? {
          ...action,
          target: bindTarget(
            bindTarget(action.target, { inputs: Object.fromEntries(currentEntries), outputs: {} }),
            defaults,
          ),
        }
      : action,
  );

  const [head, tail] = [capability.steps.slice(0, index), capability.steps.slice(index)];
  const lastAction = head.at(-1)?.actions.at(-1);
  const headTabCount = countOpenedTabs(head);
  const currentTab = lastAction?.effects?.opensTab ? headTabCount : (lastAction?.tab ?? 0);
  const insertedTabCount = countOpenedTabs(boundSteps);
  const notes = [
    ...(capability.notes ?? []),
    ...(recorded.notes ?? []),
    ...(isPositionLost ? [LOST_POSITION_NOTE] : []),
  ];
  const spliced = applyPatch(capability, {
    origins: capability.origins.length ? [...new Set([...capability.origins, ...recorded.origins])] : [],
    inputs: [...capability.inputs, ...added.inputs],
    outputs: [...capability.outputs, ...added.outputs],
    steps: [
      ...head,
      ...remapTabs(boundSteps.map(createStep), (tab) => (tab ? headTabCount + tab : currentTab)),
      ...remapTabs(tail, (tab) => (tab > headTabCount ? tab + insertedTabCount : tab)),
    ],
    notes: notes.length ? notes : undefined,
  });
  return { capability: pruneUnusedVariables(spliced), renamed };
}
