/** Edits to a capability's steps. Each returns a new capability, or throws a UsageError that says why it cannot. */

import { bindDescription, getKeyReferences } from './bind.ts';
import { pruneEvidence, rebindEvidence } from './edit-evidence.ts';
import { UsageError } from './errors.ts';
import type { ElementDescription } from './fingerprint.ts';
import {
  type ActionLocation,
  countStepsBefore,
  createStep,
  getStepIndexes,
  type NewStep,
  requireExisting,
  requireStep,
  requireStepIndex,
  type StepPosition,
} from './node-ids.ts';
import type { Action, Capability, Locator, Reference, Step, Target, Text } from './schema.ts';
import { getReferenceName, getReferences, joinTextParts, type Values } from './text.ts';
import { getVariableUsages } from './usages.ts';

/** Identifies one target of one action. */
export interface TargetLocation extends ActionLocation {
  field: 'target' | 'to';
}

/** Drops unused inputs and outputs that no action reads. Throws if an output is used before it is read. */
export function pruneUnusedVariables(edited: Capability): Capability {
  const capability = pruneEvidence(edited);
  const usages = getVariableUsages(capability);
  const stepIndexes = getStepIndexes(capability);
  const readStepByOutput = new Map<string, number>();
  capability.steps.forEach(({ actions }, step) => {
    for (const action of actions)
      if ('output' in action && !readStepByOutput.has(action.output)) readStepByOutput.set(action.output, step);
  });
  for (const [name, locations] of usages.outputs) {
    const earlyUseIndex = locations
      .map(({ nodeId }) => stepIndexes.get(nodeId) ?? Infinity)
      .find((index) => !((readStepByOutput.get(name) ?? Number.NaN) <= index));
    if (earlyUseIndex === undefined) continue;
    const usageLabel = earlyUseIndex === Infinity ? 'A check' : `Step ${earlyUseIndex + 1}`;
    throw new UsageError(`${usageLabel} would use {${name}} before any step has read it.`, 'INVALID_EDIT');
  }
  const inputs = capability.inputs
    .filter(({ name }) => usages.inputs.has(name))
    .map(({ prefixOf, ...input }) => (prefixOf && usages.inputs.has(prefixOf) ? { ...input, prefixOf } : input));
  return { ...capability, inputs, outputs: capability.outputs.filter(({ name }) => readStepByOutput.has(name)) };
}

/** Returns a copy of `record` with `changes` applied. Keys whose value is undefined are removed. */
export function applyPatch<Shape extends object>(record: Shape, changes: Partial<Shape>): Shape {
  const entries = Object.entries({ ...record, ...changes });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Shape;
}

const withSteps = (capability: Capability, steps: Step[]): Capability => pruneUnusedVariables({ ...capability, steps });

export function updateStep(capability: Capability, nodeId: string, changes: Partial<NewStep>): Capability {
  const step = applyPatch<Step>(requireStep(capability, nodeId), changes);
  return withSteps(capability, capability.steps.with(requireStepIndex(capability, nodeId), step));
}

export const insertStep = (capability: Capability, position: StepPosition, step: NewStep): Capability =>
  withSteps(capability, capability.steps.toSpliced(countStepsBefore(capability, position), 0, createStep(step)));

export const deleteStep = (capability: Capability, nodeId: string): Capability =>
  withSteps(capability, capability.steps.toSpliced(requireStepIndex(capability, nodeId), 1));

export function moveStep(capability: Capability, nodeId: string, position: StepPosition): Capability {
  const [from, to] = [requireStepIndex(capability, nodeId), countStepsBefore(capability, position)];
  const otherSteps = capability.steps.toSpliced(from, 1);
  return withSteps(capability, otherSteps.toSpliced(to > from ? to - 1 : to, 0, requireStep(capability, nodeId)));
}

export const requireAction = (capability: Capability, { nodeId, actionIndex }: ActionLocation): Action =>
  requireExisting(requireStep(capability, nodeId).actions[actionIndex]);

/** Deletes an action, and its step if that becomes empty. */
export function deleteAction(capability: Capability, { nodeId, actionIndex }: ActionLocation): Capability {
  const actions = requireStep(capability, nodeId).actions.toSpliced(actionIndex, 1);
  return actions.length ? updateStep(capability, nodeId, { actions }) : deleteStep(capability, nodeId);
}

/** Leaves the variables and the evidence as they are. */
function replaceAction(
  capability: Capability,
  location: ActionLocation,
  update: (previous: Action) => Action,
): Capability {
  const step = requireStep(capability, location.nodeId);
  // The stored description applied to the previous action.
  const action = applyPatch(update(requireAction(capability, location)), { description: undefined });
  const edited = { ...step, actions: step.actions.with(location.actionIndex, action) };
  return { ...capability, steps: capability.steps.with(requireStepIndex(capability, step.id), edited) };
}

/** Returns the action's value, URL or expected text, if it has one. */
export function getActionText(action: Action): Text | undefined {
  if ('url' in action) return action.url;
  if ('checked' in action) return typeof action.checked === 'boolean' ? undefined : action.checked;
  if (!('check' in action)) return 'value' in action ? action.value : undefined;
  const { check } = action;
  return check.kind === 'text'
    ? check.text
    : check.kind === 'value'
      ? check.value
      : 'url' in check
        ? check.url
        : undefined;
}

/** Replaces the text that `getActionText` returns. For a toggle, `value` may also be a boolean. */
export function setActionValue(capability: Capability, location: ActionLocation, value: Text | boolean): Capability {
  const original = requireAction(capability, location);
  const edited = replaceAction(capability, location, (action) => {
    if ('checked' in action) return { ...action, checked: value };
    if (typeof value === 'boolean' || getActionText(action) === undefined)
      throw new UsageError('This action has no value.', 'INVALID_EDIT');
    if ('url' in action) return { ...action, url: value };
    if (!('check' in action)) return { ...action, value };
    return { ...action, check: { ...action.check, [action.check.kind]: value } };
  });
  const isEntry = 'value' in original && typeof value !== 'boolean';
  return pruneUnusedVariables(isEntry ? rebindEvidence(edited, original.value, value) : edited);
}

/** Replaces each occurrence of one of `values` in the target's fingerprints, look-alikes included, with a reference. */
export function bindTarget(target: Target, values: Values): Target {
  const bindLocator = <Kind extends Locator>(locator: Kind): Kind =>
    locator.fingerprint
      ? { ...locator, ...bindDescription(locator as ElementDescription, values, { includeLookAlikes: true }) }
      : locator;
  return { ...bindLocator(target), ...(target.frames && { frames: target.frames.map(bindLocator) }) };
}

export function getActionTarget(action: Action, field: TargetLocation['field']): Target | undefined {
  if (field === 'to') return 'to' in action ? action.to : undefined;
  const owner = 'check' in action ? action.check : action;
  return 'target' in owner ? owner.target : undefined;
}

/** Returns the names of the variables that identify the target's record, such as `member` for a member's row. */
export const getTargetKeyNames = (target: Target | undefined): string[] => [
  ...new Set(getKeyReferences(target?.fingerprint).map(({ reference }) => getReferenceName(reference))),
];

/** Replaces the target at `location`, discarding everything recorded or healed for the previous one. */
export function replaceTarget(capability: Capability, location: TargetLocation, target: Target): Capability {
  const edited = replaceAction(capability, location, (action) => {
    // Otherwise a step that selected its row by an input would select the same row on every run.
    const [key] = getTargetKeyNames(getActionTarget(action, location.field));
    if (key && !getTargetKeyNames(target).length) {
      throw new UsageError(
        `This element follows {${key}}, and the one you picked does not show that value. Pick the one that does, or unbind this use of the input first.`,
        'INVALID_EDIT',
      );
    }
    if ('check' in action) return { ...action, check: { ...action.check, target } } as Action;
    return { ...action, [location.field]: target };
  });
  return pruneUnusedVariables(edited);
}

/**
 * Parses user-entered text: `{name}` refers to an existing input or output, and everything else is literal.
 * A reference that is also in `previous` keeps its transform. A new one gets the transform `as`.
 */
export function parseText(capability: Capability, source: string, previous?: Text, as?: Reference['as']): Text {
  const previousReferences = getReferences(previous);
  const parts = source.split(/(\{[^{}]+\})/).flatMap((piece, index): (string | Reference)[] => {
    const name = index % 2 ? piece.slice(1, -1) : undefined;
    const existing = previousReferences.find((reference) => getReferenceName(reference) === name);
    if (existing) return [existing];
    if (name && capability.inputs.some((input) => input.name === name)) return [{ input: name, ...(as && { as }) }];
    if (name && capability.outputs.some((output) => output.name === name)) return [{ output: name, ...(as && { as }) }];
    return [piece];
  });
  return joinTextParts(parts);
}
