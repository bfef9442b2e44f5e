import { KeyRound, Lock, Unlink } from 'lucide';
import type { JSX } from 'preact';
import { canUnbind, renameVariable, unbindInput, updateInputDeclaration } from '../../../capability/edit-inputs.ts';
import { eraseSecretValue } from '../../../capability/erase-values.ts';
import { isSecret } from '../../../capability/inputs.ts';
import { getStepIndexes } from '../../../capability/node-ids.ts';
import type { Capability, Input } from '../../../capability/schema.ts';
import { getStepTitle } from '../../../capability/titles.ts';
import type { TextLocation } from '../../../capability/walk.ts';
import { listBatches } from '../../store/batches.ts';
import { deleteCapabilityHistory, listPastValues } from '../../store/delete-history.ts';
import { getFiles, putFiles } from '../../store/files.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { AutoSaveField, Checkbox, SelectField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { editCapability, editSteps, editWithUndo } from '../editing/edit.ts';

export const INPUT_TYPE_LABELS: Record<Input['type'], string> = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  choice: 'Choice',
  boolean: 'Yes or no',
  file: 'File',
  secret: 'Secret',
};

const EDITABLE_TYPE_OPTIONS = (['text', 'number', 'date', 'choice'] as const).map(
  (type) => [type, INPUT_TYPE_LABELS[type]] as const,
);

const USE_LABELS: Record<TextLocation['kind'], string> = {
  value: 'as its value',
  url: 'in the address',
  target: 'to find the element',
  check: 'in a check',
  effect: 'in what must follow',
  outcome: 'in an outcome',
};

function describeUse({ kind }: TextLocation, stepIndex: number | undefined): string {
  if (stepIndex !== undefined) return `Step ${stepIndex + 1}, ${USE_LABELS[kind]}`;
  return kind === 'url' ? 'The start address' : kind === 'check' ? 'The success checks' : 'The outcomes';
}

async function renameInput(id: string, oldName: string, newName: string): Promise<void> {
  await editSteps(id, (current) => renameVariable(current, 'inputs', oldName, newName));
  // Copy the files instead of moving them, so that they are still found if the rename is reverted.
  const files = await getFiles(id);
  if (Object.hasOwn(files, oldName)) await putFiles(id, { ...files, [newName]: files[oldName] ?? [] });
}

function confirmMakeSecret({ id, origins }: Capability, name: string): void {
  async function makeSecret(): Promise<void> {
    if ((await listBatches(id)).some(({ status }) => status !== 'done'))
      throw new Error('A batch of it has rows left. Finish or delete that batch first.');
    const origin = origins.length === 1 ? origins[0] : undefined;
    const pastValues = await listPastValues(id, name);
    await editSteps(id, (current) =>
      pastValues.reduce(
        (capability, value) => eraseSecretValue(capability, name, value),
        updateInputDeclaration(current, name, { type: 'secret', origin }),
      ),
    );
    await deleteCapabilityHistory(id);
  }
  openDialog(
    <FormDialog title={`Make ${name} a secret?`} submitLabel="Make it secret" destructive onSubmit={makeSecret}>
      <p>Rote will ask for it on every run, and never save it.</p>
      <p>
        This capability's past runs, batch reports and revisions may hold its value, so they are deleted. That cannot be
        undone.
      </p>
    </FormDialog>,
  );
}

interface Props {
  capability: Capability;
  input: Input;
  uses: TextLocation[];
}

export function InputEditor({ capability, input, uses }: Props): JSX.Element {
  const { id, steps } = capability;
  const { name, type } = input;
  const stepIndexes = getStepIndexes(capability);
  const updateInput = (changes: Partial<Input>): Promise<void> =>
    editCapability(id, (current) => updateInputDeclaration(current, name, changes));
  const makeConstant = (message: string, use?: TextLocation): Promise<void> =>
    editWithUndo(id, message, (current) => unbindInput(current, name, use));
  const isTextInput = !isSecret(input) && type !== 'file' && type !== 'boolean';
  const setOptions = (text: string): Promise<void> => {
    const options = text.split('\n').flatMap((line) => line.trim() || []);
    return updateInput({ options: options.length ? options : undefined });
  };
  return (
    <>
      <AutoSaveField
        label="Name"
        hint="Also its column's heading in a batch."
        value={name}
        onSave={(newName) => renameInput(id, name, newName.trim())}
      />
      {isTextInput && (
        <>
          <SelectField<Input['type']>
            label="Type"
            value={type}
            options={EDITABLE_TYPE_OPTIONS}
            onSelect={(selectedType) => updateInput({ type: selectedType })}
          />
          <AutoSaveField
            type={input.default?.includes('\n') ? 'lines' : undefined}
            label="Default value"
            hint="Leave it empty to be asked every time."
            value={input.default ?? ''}
            onSave={(value) => updateInput({ default: value || undefined })}
          />
          {type === 'choice' ? (
            <AutoSaveField
              type="lines"
              label="Allowed values"
              hint="One on each line. Empty allows any."
              value={input.options?.join('\n') ?? ''}
              onSave={setOptions}
            />
          ) : (
            <AutoSaveField
              label="Pattern"
              placeholder="\d{5}"
              hint="A regular expression that the whole value must match."
              value={input.pattern ?? ''}
              onSave={(pattern) => updateInput({ pattern: pattern || undefined })}
            />
          )}
          <Checkbox checked={input.required} onToggle={(required) => updateInput({ required: required || undefined })}>
            Required
          </Checkbox>
        </>
      )}
      {type === 'boolean' && (
        <Checkbox checked={input.default === 'true'} onToggle={(checked) => updateInput({ default: String(checked) })}>
          Yes by default
        </Checkbox>
      )}
      {isSecret(input) && (
        <Checkbox
          checked={input.oneTime}
          hint="Rote hands you the tab when the page asks for it."
          onToggle={(oneTime) => updateInput({ oneTime: oneTime || undefined })}
        >
          It is a one-time code
        </Checkbox>
      )}
      <ul class="stack tight" aria-label="Uses">
        {uses.map((use) => {
          const stepIndex = stepIndexes.get(use.nodeId);
          const step = steps[stepIndex ?? -1];
          return (
            <li class="row">
              <div class="grow">
                <strong>{describeUse(use, stepIndex)}</strong>
                <p class="muted clamp">{step && <TemplateText text={getStepTitle(step)} />}</p>
              </div>
              {canUnbind(input) && uses.length > 1 && (
                <Button
                  icon={Unlink}
                  label={`Unbind: ${describeUse(use, stepIndex)}`}
                  onPress={() => makeConstant(`That use is now always “${input.default}”.`, use)}
                />
              )}
            </li>
          );
        })}
      </ul>
      <div class="row wrap">
        {canUnbind(input) && (
          <Button icon={Lock} onPress={() => makeConstant(`${name} is now always “${input.default}”.`)}>
            Make constant
          </Button>
        )}
        {isTextInput && (
          <Button icon={KeyRound} onPress={() => confirmMakeSecret(capability, name)}>
            Make secret
          </Button>
        )}
      </div>
    </>
  );
}
