import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { insertStep } from '../../../capability/edit.ts';
import { assertNameAvailable, getVariableNames } from '../../../capability/edit-inputs.ts';
import { generateUniqueName } from '../../../capability/names.ts';
import { countStepsBefore, type StepPosition } from '../../../capability/node-ids.ts';
import type { Capability, Output, Target } from '../../../capability/schema.ts';
import { SelectField, TextField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { editSteps } from '../editing/edit.ts';
import { getCandidateValues, pickElement } from '../editing/element-picker.tsx';
import { PickButton } from '../editing/pick-button.tsx';

export const OUTPUT_TYPE_OPTIONS = [
  ['text', 'Text'],
  ['number', 'Number'],
  ['money', 'Money'],
  ['table', 'Table'],
] as const;

/** Adds a step, at `position`, that reads an output from the page. */
export function ReadDialog({ capability, position }: { capability: Capability; position: StepPosition }): JSX.Element {
  const [target, setTarget] = useState<Target>();
  const [name, setName] = useState('');
  const [type, setType] = useState<Output['type']>('text');

  async function pick(): Promise<void> {
    const picked = await pickElement(
      'Click the value to read in the page.',
      'read',
      await getCandidateValues(capability, position),
    );
    if (!picked) return;
    const { label, name: accessibleName } = picked.target.fingerprint ?? {};
    const caption = [label, accessibleName].find((text) => typeof text === 'string');
    setTarget(picked.target);
    setType(picked.as);
    setName((currentName) => currentName || generateUniqueName(caption ?? '', getVariableNames(capability)));
  }

  const add = (): Promise<void> =>
    editSteps(capability.id, (current) => {
      if (!target) throw new Error('Point at the value in the page first.');
      assertNameAvailable(current, name);
      const withOutput = { ...current, outputs: [...current.outputs, { name, type }] };
      return insertStep(withOutput, position, { actions: [{ type: 'read', target, output: name }] });
    });

  return (
    <FormDialog
      title={`Read a value after step ${countStepsBefore(capability, position)}`}
      submitLabel="Add"
      onSubmit={add}
    >
      <PickButton target={target} onPress={pick} />
      <TextField label="Name" placeholder="balance" value={name} onInput={setName} />
      <SelectField label="Read it as" value={type} options={OUTPUT_TYPE_OPTIONS} onSelect={setType} />
    </FormDialog>
  );
}
