/** Turns an action into a tab's terms. This reads fields, not types: a field means the same in every action. */

import { getActionTraits, hasTrait } from '../capability/action-traits.ts';
import { buildElementQuery } from '../capability/bind.ts';
import { isOptionClick } from '../capability/choices.ts';
import { toPortableModifiers } from '../capability/modifiers.ts';
import { getPayloadInputs } from '../capability/payloads.ts';
import type { Action, Target, Text } from '../capability/schema.ts';
import { getOptionMatch } from '../capability/select-options.ts';
import { getReferences, resolveText } from '../capability/text.ts';
import { isWrite } from '../util/url-patterns.ts';
import { listNewValues } from './new-values.ts';
import { findSecretInputs } from './policy.ts';
import type { Run } from './run-state.ts';
import {
  type ActionabilityOptions,
  ANY_CHARACTER,
  type Command,
  type Handle,
  type InteractiveAction,
  type TargetQuery,
} from './tab.ts';

export function buildTargetQuery(
  { values, capability, checkpoint }: Run,
  target: Target,
  action?: Action,
): TargetQuery {
  const { addedRow } = target;
  const sendsWrite =
    action &&
    hasTrait(action, 'clicks') &&
    action.effects?.requests?.some((request) => isWrite(request) && !request.late);
  return {
    frames: (target.frames ?? []).map((frame) => buildElementQuery(frame, values)),
    frameIndex: target.frameIndex,
    element: {
      ...buildElementQuery(target, values, getPayloadInputs(capability, target)),
      newValues: listNewValues(capability, values),
      ...(sendsWrite && { sendsWrite }),
      ...(addedRow && { addedRow: { ...addedRow, before: checkpoint.lists?.[addedRow.since] } }),
    },
  };
}

const resolveChecked = (run: Run, checked: boolean | Text): boolean =>
  typeof checked === 'boolean' ? checked : resolveText(checked, run.values) === 'true';

/** The keys that typing `value` presses. A secret's keys are withheld: the page's origin has not been checked yet. */
function listTypedKeys(run: Run, action: Action, value: Text): string[] {
  const isSecret = findSecretInputs(run.capability, action).length > 0;
  const keys = isSecret ? [ANY_CHARACTER] : new Set(resolveText(value, run.values));
  return [...keys, 'Backspace'].map((key) => (key === '\n' ? 'Enter' : key));
}

/** The conditions under which the action's target is ready for it. */
export function buildActionability(run: Run, action: Action): ActionabilityOptions {
  const use = 'append' in action && action.append ? 'append' : getActionTraits(action).use;
  if ('checked' in action) return { use, checked: resolveChecked(run, action.checked), indicator: action.indicator };
  if ('key' in action) return { use, keys: [action.key] };
  if ('value' in action && use !== 'select') return { use, keys: listTypedKeys(run, action, action.value) };
  const isOption = isOptionClick(action, run.capability.inputs);
  return {
    use,
    point: 'point' in action ? action.point : undefined,
    isOption,
    ...('blockedState' in action && { blockedState: action.blockedState }),
  };
}

export function buildCommand(run: Run, action: InteractiveAction, handle?: Handle, to?: Handle): Command {
  return {
    ...action,
    handle,
    ...(to && { to }),
    ...('value' in action && { value: resolveText(action.value, run.values) }),
    ...('url' in action && { url: run.origins.rebase(resolveText(action.url, run.values)) }),
    ...('checked' in action && { checked: resolveChecked(run, action.checked) }),
    ...('modifiers' in action && { modifiers: toPortableModifiers(action.modifiers ?? [], run.capability) }),
    ...('value' in action &&
      getActionTraits(action).importedOptionMatch && { by: getOptionMatch(action, run.capability) }),
    ...('input' in action && { files: run.files[action.input] ?? [] }),
  } as Command;
}

/** True if the action types an input that has no value, which only a one-time code may lack. */
export const needsOneTimeCode = (run: Run, action: Action): boolean =>
  'value' in action &&
  getReferences(action.value).some(
    (reference) => 'input' in reference && run.values.inputs[reference.input] === undefined,
  );
