import { ChevronDown, ChevronUp } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { renameVariable } from '../../../capability/edit-inputs.ts';
import { isSecret } from '../../../capability/inputs.ts';
import { getEndPosition } from '../../../capability/node-ids.ts';
import type { Capability, Output } from '../../../capability/schema.ts';
import { getVariableUsages } from '../../../capability/usages.ts';
import { openDialog } from '../controls/dialog.tsx';
import { Expander } from '../controls/expander.tsx';
import { AutoSaveField, SelectField } from '../controls/field.tsx';
import { Icon } from '../controls/icon.tsx';
import { Section } from '../controls/section.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { editSteps } from '../editing/edit.ts';
import { formatCount } from '../state/format.ts';
import { INPUT_TYPE_LABELS, InputEditor } from './input-editor.tsx';
import { OUTPUT_TYPE_OPTIONS, ReadDialog } from './read-dialog.tsx';

function OutputEditor({ id, output: { name, type } }: { id: string; output: Output }): JSX.Element {
  const changeType = (selectedType: Output['type']): Promise<void> =>
    editSteps(id, (current) => ({
      ...current,
      outputs: current.outputs.map((output) => (output.name === name ? { name, type: selectedType } : output)),
    }));
  return (
    <>
      <AutoSaveField
        label="Name"
        hint={`A later step can use it as {${name}}.`}
        value={name}
        onSave={(newName) => editSteps(id, (current) => renameVariable(current, 'outputs', name, newName.trim()))}
      />
      <SelectField label="Read it as" value={type} options={OUTPUT_TYPE_OPTIONS} onSelect={changeType} />
    </>
  );
}

export function InputsTab({ capability }: { capability: Capability }): JSX.Element {
  const { id, outputs } = capability;
  const [inputs, moreButton] = usePaged(capability.inputs, 100);
  const [openKey, setOpenKey] = useState<string>();
  const uses = useMemo(() => getVariableUsages(capability).inputs, [capability]);

  // Keyed by index, so that a row stays open when it is renamed.
  const renderRow = (
    key: string,
    name: string,
    details: (string | undefined)[],
    editor: ComponentChildren,
  ): JSX.Element => (
    <li key={key} aria-label={name}>
      <Expander
        open={openKey === key}
        onToggle={() => setOpenKey(openKey === key ? undefined : key)}
        summary={
          <>
            <span class="grow">
              <span class="reference">{name}</span>
              <span class="muted clamp">{details.filter(Boolean).join(' · ')}</span>
            </span>
            <Icon icon={openKey === key ? ChevronUp : ChevronDown} class="plain toned" />
          </>
        }
      >
        {editor}
      </Expander>
    </li>
  );

  return (
    <>
      <Section
        title="Inputs"
        description={!inputs.length && 'None. Whatever you type or pick while recording becomes an input.'}
      >
        {inputs.length > 0 && (
          <ul class="card">
            {inputs.map((input, index) => {
              const locations = uses.get(input.name) ?? [];
              const type = INPUT_TYPE_LABELS[isSecret(input) ? 'secret' : input.type];
              return renderRow(
                `input ${index} of ${capability.inputs.length}`,
                input.name,
                [type, formatCount(locations.length, 'use'), input.default],
                <InputEditor capability={capability} input={input} uses={locations} />,
              );
            })}
          </ul>
        )}
        {moreButton}
      </Section>
      <Section
        title="Outputs"
        description={
          !outputs.length && 'Values read from the page on each run, such as a balance or a reference number.'
        }
        add={{
          label: 'Add an output',
          onPress: () => openDialog(<ReadDialog capability={capability} position={getEndPosition(capability)} />),
        }}
      >
        {outputs.length > 0 && (
          <ul class="card">
            {outputs.map((output, index) =>
              renderRow(
                `output ${index}`,
                output.name,
                [Object.fromEntries(OUTPUT_TYPE_OPTIONS)[output.type]],
                <OutputEditor id={id} output={output} />,
              ),
            )}
          </ul>
        )}
      </Section>
    </>
  );
}
