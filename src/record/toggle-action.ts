/** Apps persist expanded and on/off states, so replaying the click could invert them. The state is recorded instead. */
import { hasTrait } from '../capability/action-traits.ts';
import type { Action, StateIndicator, Target } from '../capability/schema.ts';
import { describeTarget } from '../capability/titles.ts';
import { isWrite } from '../util/url-patterns.ts';
import { type ActionDraft, hasActionType } from './draft.ts';

/** `target` without the classes that show its state, so that it is found in either state. */
function omitStateClasses(target: Target, { on, off }: StateIndicator): Target {
  const { fingerprint } = target;
  const { class: classes, ...attributes } = fingerprint?.attributes ?? {};
  if (!fingerprint || typeof classes !== 'string') return target;
  const isState = (name: string): boolean => on.includes(`~="${name}"`) && off.includes(`~="${name}"`);
  const stableClasses = classes
    .split(' ')
    .filter((name) => !isState(name))
    .join(' ');
  return {
    ...target,
    fingerprint: { ...fingerprint, attributes: { ...attributes, ...(stableClasses && { class: stableClasses }) } },
  };
}

/** Converts a click or a key press to a toggle action, unless it had other effects or opened an option list. */
export function toToggleAction(draft: ActionDraft, next: ActionDraft | undefined, action: Action): Action | undefined {
  const { rawAction } = draft;
  if (!('switched' in rawAction) || !rawAction.switched || !('target' in action) || !action.target) return;
  const { folds: isDisclosure, on, indicator, evidence } = rawAction.switched;
  // `off` is the absence of a class or an attribute, which says nothing about an element that a redesign has replaced.
  const tag = action.target.fingerprint?.tag?.match(/^[a-z][\w-]*$/)?.[0] ?? '';
  const blockedState = indicator && (on ? indicator.on : tag + indicator.off);
  const isClick = rawAction.type === 'click' && hasTrait(action, 'clicks');
  // A second click on an option may deselect it or do nothing, and the recording does not show which.
  if (isClick && evidence === 'option') return { ...action, blockedState };
  const { navigation, opensTab, download, dialogs, requests } = draft.effects;
  const hasDirectWrite = requests.some((request) => isWrite(request) && !request.late);
  if (navigation || opensTab || download || dialogs.length || (isDisclosure && hasDirectWrite)) return;
  if (hasActionType(next, 'click') && next.rawAction.popup) return;
  const target = indicator ? omitStateClasses(action.target, indicator) : action.target;
  if (!indicator) {
    const verb = isDisclosure ? (on ? 'Open' : 'Close') : `Switch ${on ? 'on' : 'off'}`;
    return { type: 'toggle', target, checked: on, description: `${verb} ${describeTarget(target)}` };
  }
  if (isClick && (rawAction.option || rawAction.count > 1)) return;
  // Skipping a command would be as wrong as inverting a switch, so in doubt a run stops.
  if (evidence === 'track' || (isClick && evidence === 'isolated' && !hasDirectWrite && !action.point))
    return { type: 'toggle', target, checked: on, indicator, description: `Switch ${describeTarget(target)}` };
  return isClick ? { ...action, target, blockedState } : undefined;
}
