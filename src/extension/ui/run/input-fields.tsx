import '../../messages/jitless.ts';
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { isSecret, parseInputValue, type UploadFile } from '../../../capability/inputs.ts';
import type { Capability, Input } from '../../../capability/schema.ts';
import type { ProvidedInputs } from '../../messages/commands.ts';
import { getFiles } from '../../store/files.ts';
import { Checkbox, Field, SelectField, TextField } from '../controls/field.tsx';
import { capitalizeFirst } from '../state/format.ts';
import { useStoreQuery } from '../state/use-store-query.ts';

type FieldValue = string | File[];

/** A message to the worker is limited to 64 MB, and base64 makes files a third larger. */
const MAX_FILE_BYTES = 40_000_000;

export const getFieldLabel = (input: Input): string => input.label?.replace(/\s*[:*]+\s*$/, '') || input.name;

function toUpload(file: File): Promise<UploadFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = (): void => reject(reader.error);
    reader.onload = (): void =>
      resolve({ name: file.name, mimeType: file.type, base64: String(reader.result).split(';base64,')[1] ?? '' });
    reader.readAsDataURL(file);
  });
}

function getValidationError(
  input: Input,
  entered: FieldValue | undefined,
  recordedFiles: UploadFile[] | undefined,
): string | undefined {
  if (input.type === 'file') {
    const files = Array.isArray(entered) ? entered : [];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (bytes > MAX_FILE_BYTES) return `Files may be up to ${MAX_FILE_BYTES / 1e6} MB in all.`;
    return files.length || recordedFiles?.length ? undefined : 'Choose a file.';
  }
  const text = typeof entered === 'string' ? entered : (input.default ?? '');
  if (!text && input.default === undefined && input.type !== 'boolean')
    return input.oneTime ? undefined : 'Fill this in.';
  const parsed = parseInputValue(input, text);
  return 'error' in parsed ? `${capitalizeFirst(parsed.error)}.` : undefined;
}

function getFieldHint(input: Input, recordedFiles: UploadFile[] | undefined): string | undefined {
  if (recordedFiles?.length)
    return `Left empty: ${recordedFiles.map(({ name }) => name).join(', ')}, from the recording.`;
  if (input.oneTime) return 'Leave it empty to be asked when it is needed.';
  if (input.prefixOf) return `Left as it is, it follows ${input.prefixOf}.`;
  return isSecret(input) ? 'Never saved.' : undefined;
}

interface Props {
  input: Input;
  entered: FieldValue | undefined;
  hint?: string;
  errorMessage?: string;
  onChange: (value: FieldValue) => void;
}

function InputField({ input, entered, onChange, ...messages }: Props): JSX.Element {
  const listId = useId();
  const field = { label: getFieldLabel(input), ...messages };
  const value = typeof entered === 'string' ? entered : (input.default ?? '');
  if (isSecret(input)) return <TextField {...field} type="password" value={value} onInput={onChange} />;
  if (input.type === 'boolean') {
    return (
      <Checkbox checked={value === 'true'} onToggle={(checked) => onChange(String(checked))}>
        {field.label}
      </Checkbox>
    );
  }
  if (input.options) {
    const options = [...new Set([value, ...input.options])].map((option) => [option, option] as const);
    return <SelectField {...field} value={value} options={options} onSelect={onChange} />;
  }
  // A one-line field would silently drop the line breaks of a recorded text.
  if (input.default?.includes('\n')) return <TextField {...field} type="lines" value={value} onInput={onChange} />;
  return (
    <Field {...field}>
      {(control) =>
        input.type === 'file' ? (
          <input
            {...control}
            type="file"
            multiple
            onChange={(event) => onChange([...(event.currentTarget.files ?? [])])}
          />
        ) : (
          <>
            <input
              {...control}
              name={input.name}
              value={value}
              list={input.suggestions && listId}
              placeholder={input.type === 'date' ? 'YYYY-MM-DD' : undefined}
              autocomplete="off"
              spellcheck={false}
              onInput={(event) => onChange(event.currentTarget.value)}
            />
            {input.suggestions && (
              <datalist id={listId}>
                {input.suggestions.map((suggestion) => (
                  <option value={suggestion} />
                ))}
              </datalist>
            )}
          </>
        )
      }
    </Field>
  );
}

interface InputFields {
  renderField(input: Input): JSX.Element;
  /** Returns the values to send to the worker. If any is invalid, shows the errors and returns undefined. */
  collectValues(inputs: Input[]): Promise<ProvidedInputs | undefined>;
}

/** Manages the form fields for a capability's inputs. */
export function useInputFields(capability: Capability): InputFields {
  const [entered, setEntered] = useState(new Map<string, FieldValue>());
  const [errors, setErrors] = useState(new Map<string, string | undefined>());
  const recordedFiles = new Map(
    Object.entries(useStoreQuery(() => getFiles(capability.id), [], [capability.id]) ?? {}),
  );
  return {
    renderField: (input) => (
      <InputField
        key={input.name}
        input={input}
        entered={entered.get(input.name)}
        hint={getFieldHint(input, recordedFiles.get(input.name))}
        errorMessage={errors.get(input.name)}
        onChange={(value) => {
          setEntered((previous) => new Map(previous).set(input.name, value));
          setErrors((previous) => new Map(previous).set(input.name, undefined));
        }}
      />
    ),
    async collectValues(inputs) {
      const newErrors = new Map(
        inputs.map((item) => [
          item.name,
          getValidationError(item, entered.get(item.name), recordedFiles.get(item.name)),
        ]),
      );
      setErrors(newErrors);
      if ([...newErrors.values()].some(Boolean)) return undefined;
      const values: ProvidedInputs = {};
      for (const input of inputs) {
        // Send defaults too, so that the history shows the values used, except for inputs derived via `prefixOf`.
        const defaultValue = input.prefixOf
          ? undefined
          : (input.default ?? (input.type === 'boolean' ? 'false' : undefined));
        const value = entered.get(input.name) ?? defaultValue;
        if (Array.isArray(value)) {
          if (value.length) values[input.name] = await Promise.all(value.map(toUpload));
        } else if (value !== undefined) values[input.name] = value;
      }
      return values;
    },
  };
}
