/** A control that already has the value causes none of the effects that the recorded change caused. */
import { getActionTraits, hasTrait } from '../../capability/action-traits.ts';
import { hasRequiredEffect, isOptionClick } from '../../capability/choices.ts';
import type { Action } from '../../capability/schema.ts';
import { getOptionMatch } from '../../capability/select-options.ts';
import { locateClickTarget, locateToggle } from './actions.ts';
import { buildCheckedExpression } from './checks.ts';
import { buildCall, toStringLiteral } from './code.ts';
import { buildTargetLocator } from './locators.ts';
import type { ScriptContext } from './script.ts';

/** An expression that is true if the target of `action` already has its value; undefined if `action` sets none. */
export function buildUnchangedCondition(action: Action, script: ScriptContext): string | undefined {
  if (!('target' in action) || !action.target?.fingerprint || hasRequiredEffect(action)) return;
  const { target } = action;
  const { tag, role } = action.target.fingerprint;
  const buildLocator = (): string => buildTargetLocator(target, script.getPageVariable(action.tab), script);
  const { use } = getActionTraits(action);
  if ('checked' in action && action.indicator) {
    const [on, off] = [action.indicator.on, action.indicator.off].map(toStringLiteral);
    const selector = `${buildCheckedExpression(action.checked, script)} ? ${on} : ${off}`;
    return `await ${buildCall(script.useHelper('matchesSelector'), buildLocator(), selector)}`;
  }
  if ('checked' in action)
    return `(await ${buildCall(script.useHelper('isToggledOn'), locateToggle(target, script.getPageVariable(action.tab), script))}) === ${buildCheckedExpression(action.checked, script)}`;
  // `hasSelection` compares labels, and one option's label may be another's value.
  if ('value' in action && use === 'select' && getOptionMatch(action, script.capability) === 'label') {
    const value = script.buildTextExpression(action.value);
    const labels =
      role === 'listbox'
        ? `await ${buildCall(script.useHelper('splitOptionLabels'), buildLocator(), value)}`
        : `[${value}]`;
    return `await ${buildCall(script.useHelper('hasSelection'), buildLocator(), labels)}`;
  }
  if ('value' in action && use === 'fill' && (tag === 'input' || tag === 'textarea'))
    return `(await ${buildLocator()}.inputValue()) === ${script.buildTextExpression(action.value)}`;
  // After a fill, the field holds the search text and not the current value.
  const followsFill = script.previousAction && getActionTraits(script.previousAction).use === 'fill';
  if (hasTrait(action, 'clicks') && !followsFill && isOptionClick(action, [...script.inputs.values()]))
    return `await ${buildCall(script.useHelper('isSelectedOption'), locateClickTarget(action, script.getPageVariable(action.tab), script))}`;
}
