import { getActionTraits, hasTrait } from './action-traits.ts';
import type { Action, Step } from './schema.ts';

export { describeCheck, describeTarget } from './phrases.ts';

/** Generates a description of `action`. It names inputs and never includes their values. */
export const describeAction = (action: Action): string => getActionTraits(action).describe(action);

export const lowerCaseFirst = (sentence: string): string => sentence.charAt(0).toLowerCase() + sentence.slice(1);

function isPreparatory(action: Action, next: Action | undefined): boolean {
  if (hasTrait(action, 'clicks')) return !('count' in action && action.count) && hasTrait(next, 'entersText');
  return next !== undefined && (hasTrait(action, 'revealsTarget') || 'key' in action);
}

/** Returns the step's title, or generates one that omits preparatory actions such as hovers and focus clicks. */
export function getStepTitle({ title, actions }: Pick<Step, 'title' | 'actions'>): string {
  if (title) return title;
  return actions
    .filter((action, index) => !isPreparatory(action, actions[index + 1]))
    .map((action) => action.description ?? describeAction(action))
    .map((sentence, index) => (index ? lowerCaseFirst(sentence) : sentence))
    .join(', then ');
}
