/** Actions that set a state, and so have no effect when the page already has that state. */
import { hasTrait } from './action-traits.ts';
import type { Action, Input } from './schema.ts';
import { getReferenceName, getReferences } from './text.ts';

/** Whether `action` clicks the option of a custom select that an input of type `choice` names. */
export function isOptionClick(action: Action, inputs: Input[]): boolean {
  if (!hasTrait(action, 'clicks')) return false;
  const { name, text } = action.target.fingerprint ?? {};
  const label = name ?? text;
  const [reference] = label?.length === 1 ? getReferences(label) : [];
  return inputs.some((input) => input.type === 'choice' && reference && input.name === getReferenceName(reference));
}

/** A download or a new tab is a result of the task itself, which an unchanged control does not provide. */
export const hasRequiredEffect = ({ effects }: Action): boolean => Boolean(effects?.download || effects?.opensTab);

/** `action` for a control that already had the value: the recorded effects may follow, and none has to. */
export function withOptionalEffects(action: Action): Action {
  if (!action.effects || hasRequiredEffect(action)) return action;
  const { navigation, confirmation, address, answered, signature, requests, ...effects } = action.effects;
  return { ...action, effects: { ...effects, requests: requests?.map((request) => ({ ...request, late: true })) } };
}
