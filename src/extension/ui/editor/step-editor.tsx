import { Plus } from 'lucide';
import type { JSX } from 'preact';
import { updateStep } from '../../../capability/edit.ts';
import { getPositionBefore } from '../../../capability/node-ids.ts';
import type { Capability, Check, Step } from '../../../capability/schema.ts';
import { getStepTitle } from '../../../capability/titles.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { AutoSaveField, Checkbox, SelectField } from '../controls/field.tsx';
import { CheckDialog } from '../editing/check-dialog.tsx';
import { editSteps } from '../editing/edit.ts';
import { ActionEditor } from './action-editor.tsx';
import { CheckList } from './check-list.tsx';

const APPROVAL_OPTIONS = [
  ['auto', 'If it is risky and the model chose it'],
  ['always', 'Always'],
  ['never', 'Never'],
] as const;

const CHECK_PHASES = [
  ['before', 'Before'],
  ['after', 'After'],
] as const;

export function StepEditor({
  capability,
  step,
  index,
}: {
  capability: Capability;
  step: Step;
  index: number;
}): JSX.Element {
  const applyChanges = (changes: Partial<Step>): Promise<void> =>
    editSteps(capability.id, (current) => updateStep(current, step.id, changes));
  const setChecks = (phase: 'before' | 'after', checks: Check[]): Promise<void> =>
    applyChanges({ [phase]: checks.length ? checks : undefined });
  const addCheck = (phase: 'before' | 'after'): void =>
    openDialog(
      <CheckDialog
        title={`Check ${phase} step ${index + 1}`}
        capability={capability}
        position={phase === 'before' ? getPositionBefore(capability, step.id) : { afterNodeId: step.id }}
        onAdd={(check) => setChecks(phase, [...(step[phase] ?? []), check])}
      />,
    );
  const checks = CHECK_PHASES.flatMap(([phase, heading]) =>
    (step[phase] ?? []).map((check, checkIndex, phaseChecks) => ({
      check,
      lead: heading,
      onRemove: () => setChecks(phase, phaseChecks.toSpliced(checkIndex, 1)),
    })),
  );
  return (
    <>
      {step.actions.map((action, actionIndex) => (
        <ActionEditor
          key={actionIndex}
          capability={capability}
          action={action}
          location={{ nodeId: step.id, actionIndex }}
          isOnlyAction={step.actions.length === 1}
        />
      ))}
      <AutoSaveField
        label="Title"
        placeholder={getStepTitle({ actions: step.actions })}
        value={step.title ?? ''}
        onSave={(title) => applyChanges({ title: title.trim() || undefined })}
      />
      <SelectField
        label="Ask for approval"
        value={step.approval === undefined ? 'auto' : step.approval ? 'always' : 'never'}
        options={APPROVAL_OPTIONS}
        onSelect={(choice) => applyChanges({ approval: choice === 'auto' ? undefined : choice === 'always' })}
      />
      <Checkbox
        checked={step.optional}
        hint="Skipped when its element is absent, like a cookie banner."
        onToggle={(optional) => applyChanges({ optional: optional || undefined })}
      >
        Optional
      </Checkbox>
      <CheckList capability={capability} items={checks} />
      <div class="row wrap">
        {CHECK_PHASES.map(([phase]) => (
          <Button key={phase} icon={Plus} onPress={() => addCheck(phase)}>
            Check {phase}
          </Button>
        ))}
      </div>
    </>
  );
}
