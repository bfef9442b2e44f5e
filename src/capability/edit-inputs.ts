/** Edits to a capability's inputs and outputs, applied to every usage. */

import { getActionTraits } from './action-traits.ts';
import { applyPatch, getActionText, pruneUnusedVariables, requireAction, setActionValue } from './edit.ts';
import { rebindEvidence } from './edit-evidence.ts';
import { eraseSecretValue } from './erase-values.ts';
import { UsageError } from './errors.ts';
import { isSecret, parseInputValue } from './inputs.ts';
import { generateUniqueName } from './names.ts';
import type { ActionLocation } from './node-ids.ts';
import { getPatternError } from './pattern.ts';
import { type Action, type Capability, type Input, inputSchema, type Reference } from './schema.ts';
import { getReferenceName, joinTextParts, resolveReference } from './text.ts';
import { isSameLocation } from './usages.ts';
import { mapTexts, type TextLocation } from './walk.ts';

export const getVariableNames = ({ inputs, outputs }: Capability): Set<string> =>
  new Set([...inputs, ...outputs].map(({ name }) => name));

function getInputByName({ inputs }: Capability, name: string): Input {
  const input = inputs.find((candidate) => candidate.name === name);
  if (!input) throw new UsageError(`There is no input "${name}".`, 'INVALID_EDIT');
  return input;
}

function mapActions(capability: Capability, map: (action: Action) => Action): Capability {
  return { ...capability, steps: capability.steps.map((step) => ({ ...step, actions: step.actions.map(map) })) };
}

function mapReferences(
  capability: Capability,
  map: (reference: Reference, location: TextLocation) => Reference | string,
): Capability {
  return mapTexts(capability, (text, location) =>
    typeof text === 'string'
      ? text
      : joinTextParts(text.map((part) => (typeof part === 'string' ? part : map(part, location)))),
  );
}

/** Renames inputs and outputs all at once, so that two may swap names. */
export function renameVariables(
  capability: Capability,
  names: Record<'inputs' | 'outputs', Map<string, string>>,
): Capability {
  const mapInputName = (name: string): string => names.inputs.get(name) ?? name;
  const mapOutputName = (name: string): string => names.outputs.get(name) ?? name;
  const withRenamedReferences = mapReferences(capability, (reference) =>
    'input' in reference
      ? { ...reference, input: mapInputName(reference.input) }
      : { ...reference, output: mapOutputName(reference.output) },
  );
  const renamed = mapActions(withRenamedReferences, (action) => {
    if ('input' in action) return { ...action, input: mapInputName(action.input) };
    return 'output' in action ? { ...action, output: mapOutputName(action.output) } : action;
  });
  return {
    ...renamed,
    inputs: capability.inputs.map((input) =>
      applyPatch(input, { name: mapInputName(input.name), prefixOf: input.prefixOf && mapInputName(input.prefixOf) }),
    ),
    outputs: capability.outputs.map((output) => ({ ...output, name: mapOutputName(output.name) })),
  };
}

export function assertNameAvailable(capability: Capability, name: string): void {
  const issue = inputSchema.shape.name.safeParse(name).error?.issues[0];
  if (issue) throw new UsageError(`${issue.message}.`, 'INVALID_EDIT');
  if (getVariableNames(capability).has(name))
    throw new UsageError(`An input or output is already called "${name}".`, 'INVALID_EDIT');
}

export function renameVariable(
  capability: Capability,
  kind: 'inputs' | 'outputs',
  from: string,
  to: string,
): Capability {
  if (from === to) return capability;
  assertNameAvailable(capability, to);
  const renamed = renameVariables(capability, { inputs: new Map(), outputs: new Map(), [kind]: new Map([[from, to]]) });
  return mapActions(renamed, (action) =>
    applyPatch(action, { description: action.description?.replaceAll(`{${from}}`, `{${to}}`) }),
  );
}

/** Applies `changes` to the input `name`. An input that becomes secret loses its default and every copy of it. */
export function updateInputDeclaration(
  capability: Capability,
  name: string,
  changes: Partial<Omit<Input, 'name'>>,
): Capability {
  const original = getInputByName(capability, name);
  let input = applyPatch<Input>(original, changes);
  if (isSecret(original) && changes.type && changes.type !== 'secret')
    throw new UsageError('A secret stays secret, so that its value is never stored.', 'INVALID_EDIT');
  if (input.type !== 'choice') input = applyPatch(input, { options: undefined, suggestions: undefined });
  if (isSecret(input)) input = applyPatch(input, { secret: true, default: undefined });
  const patternError = input.pattern && getPatternError(input.pattern);
  if (patternError) throw new UsageError(`The pattern cannot be used: ${patternError}.`, 'INVALID_EDIT');
  const parseResult = input.default ? parseInputValue(input, input.default) : undefined;
  if (parseResult && 'error' in parseResult)
    throw new UsageError(`The default value does not fit: ${parseResult.error}.`, 'INVALID_EDIT');
  const updated = { ...capability, inputs: capability.inputs.map((other) => (other === original ? input : other)) };
  return isSecret(input) && original.default ? eraseSecretValue(updated, name, original.default) : updated;
}

/** True if `input` has a default that can be inlined. Secrets and files have none. */
export const canUnbind = (input: Input): boolean => input.default !== undefined && !isSecret(input);

/** Inlines the input's default at `usage`, or at every usage if `usage` is omitted. */
export function unbindInput(capability: Capability, name: string, usage?: TextLocation): Capability {
  const input = getInputByName(capability, name);
  if (!canUnbind(input)) throw new UsageError(`"${name}" has no stored value to put in its place.`, 'INVALID_EDIT');
  const values = { inputs: { [name]: input.default }, outputs: {} };
  const inlined = mapReferences(capability, (reference, location) =>
    'input' in reference && getReferenceName(reference) === name && (!usage || isSameLocation(usage, location))
      ? resolveReference(reference, values)
      : reference,
  );
  return pruneUnusedVariables(
    mapActions(rebindEvidence(inlined, [{ input: name }], input.default ?? ''), (action) =>
      'checked' in action && typeof action.checked === 'string'
        ? { ...action, checked: action.checked === 'true' }
        : action,
    ),
  );
}

/** Replaces an action's constant value or checked state with a new input that has it as its default. */
export function extractInput(capability: Capability, location: ActionLocation): Capability {
  const action = requireAction(capability, location);
  const constant = 'checked' in action ? action.checked : getActionText(action);
  if (constant === undefined || Array.isArray(constant))
    throw new UsageError('This action has no fixed value.', 'INVALID_EDIT');
  const { name: accessibleName, label = accessibleName } = ('target' in action && action.target?.fingerprint) || {};
  const caption = typeof label === 'string' ? label : undefined;
  const name = generateUniqueName(caption ?? '', getVariableNames(capability));
  const type = 'checked' in action ? 'boolean' : getActionTraits(action).use === 'select' ? 'choice' : 'text';
  const input = applyPatch<Input>({ name, type, default: String(constant) }, { label: caption });
  return setActionValue({ ...capability, inputs: [...capability.inputs, input] }, location, [{ input: name }]);
}
