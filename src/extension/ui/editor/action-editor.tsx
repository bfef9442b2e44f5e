import { Braces, Crosshair, Eye, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { getActionTraits } from '../../../capability/action-traits.ts';
import {
  deleteAction,
  getActionTarget,
  getActionText,
  parseText,
  replaceTarget,
  setActionValue,
  type TargetLocation,
} from '../../../capability/edit.ts';
import { extractInput } from '../../../capability/edit-inputs.ts';
import { isSecret } from '../../../capability/inputs.ts';
import { type ActionLocation, getPositionBefore, requireStepIndex } from '../../../capability/node-ids.ts';
import type { Action, Capability } from '../../../capability/schema.ts';
import { formatText, getReferenceName, getReferences } from '../../../capability/text.ts';
import { describeAction } from '../../../capability/titles.ts';
import { Button } from '../controls/button.tsx';
import { AutoSaveField, Checkbox } from '../controls/field.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { assertNoActiveRun, editSteps, editWithUndo } from '../editing/edit.ts';
import { getCandidateValues, highlightTarget, pickElement } from '../editing/element-picker.tsx';
import { showToast } from '../state/toast.ts';
import { parseUrlInput } from './url-input.ts';

interface Props {
  capability: Capability;
  action: Action;
  location: ActionLocation;
  /** True if the step has no other action, so the step's title already describes this one. */
  isOnlyAction: boolean;
}

export function ActionEditor({ capability, action, location, isOnlyAction }: Props): JSX.Element {
  const { id, inputs } = capability;
  const text = getActionText(action);
  const { purpose } = getActionTraits(action);
  const isUrl = 'url' in action;
  const fixedState = 'checked' in action && typeof action.checked === 'boolean' ? action.checked : undefined;
  // A field for this value would invite typing the password itself, which would then be stored.
  const usesSecret = getReferences(text).some((part) =>
    inputs.some((input) => input.name === getReferenceName(part) && isSecret(input)),
  );

  const save = (enteredText: string): Promise<void> =>
    editSteps(id, (current) => {
      const [next, value] = isUrl
        ? parseUrlInput(current, enteredText, text)
        : [current, parseText(current, enteredText, text)];
      return setActionValue(next, location, value);
    });

  async function pickNewTarget(field: TargetLocation['field']): Promise<void> {
    await assertNoActiveRun(id);
    const stepNumber = requireStepIndex(capability, location.nodeId) + 1;
    const picked = await pickElement(
      `Click the element for step ${stepNumber} in the page.`,
      purpose,
      await getCandidateValues(capability, getPositionBefore(capability, location.nodeId)),
    );
    if (!picked) return;
    await editSteps(id, (current) => replaceTarget(current, { ...location, field }, picked.target));
    showToast(`Step ${stepNumber} has its new element.`);
  }

  const renderTargetButtons = (field: TargetLocation['field'], suffix: string): JSX.Element | undefined => {
    const target = getActionTarget(action, field);
    return (
      target && (
        <>
          <Button icon={Eye} onPress={() => highlightTarget(capability, target, purpose)}>
            Show{suffix}
          </Button>
          <Button icon={Crosshair} onPress={() => pickNewTarget(field)}>
            Re-pick{suffix}
          </Button>
        </>
      )
    );
  };

  return (
    <div class={isOnlyAction ? 'stack tight' : 'action stack tight'}>
      {!isOnlyAction && (
        <div class="row">
          <p class="grow">
            <TemplateText text={action.description ?? describeAction(action)} />
          </p>
          <Button
            icon={Trash2}
            label="Remove this action"
            onPress={() => editWithUndo(id, 'Removed the action.', (current) => deleteAction(current, location))}
          />
        </div>
      )}
      {text !== undefined && !('checked' in action) && (!usesSecret || isUrl) && (
        <AutoSaveField
          type={formatText(text).includes('\n') ? 'lines' : undefined}
          label={isUrl ? 'Address' : 'Value'}
          hint="{name} stands for an input or an output."
          value={formatText(text)}
          onSave={save}
        />
      )}
      {fixedState !== undefined && (
        <Checkbox
          checked={fixedState}
          onToggle={(checked) => editSteps(id, (current) => setActionValue(current, location, checked))}
        >
          Leave it ticked
        </Checkbox>
      )}
      <div class="row wrap">
        {renderTargetButtons('target', '')}
        {renderTargetButtons('to', ' the drop')}
        {(fixedState !== undefined || (typeof text === 'string' && !isUrl)) && (
          <Button icon={Braces} onPress={() => editSteps(id, (current) => extractInput(current, location))}>
            Make an input
          </Button>
        )}
      </div>
    </div>
  );
}
