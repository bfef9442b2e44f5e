import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import { formatError } from '../../store/background-error.ts';
import { runWithErrorToast } from '../state/toast.ts';

interface ControlProps {
  id: string;
  'aria-describedby'?: string;
  'aria-invalid': boolean;
}

interface FieldProps {
  label: string;
  hint?: string;
  errorMessage?: string;
  children: (control: ControlProps) => JSX.Element;
}

/** A labelled control, with `errorMessage` or else `hint` below it. */
export function Field({ label, hint, errorMessage, children }: FieldProps): JSX.Element {
  const id = useId();
  const note = errorMessage ?? hint;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': note && `${id}-note`, 'aria-invalid': Boolean(errorMessage) })}
      {note && (
        <p id={`${id}-note`} class={errorMessage ? 'problem' : 'muted'} role={errorMessage ? 'alert' : undefined}>
          {note}
        </p>
      )}
    </div>
  );
}

interface TextProps {
  label: string;
  value: string;
  hint?: string;
  placeholder?: string;
  type?: 'password' | 'lines';
}

interface TextFieldProps extends TextProps {
  errorMessage?: string;
  onInput: (value: string) => void;
  onCommit?: (value: string) => void;
}

export function TextField({ value, placeholder, type, onInput, onCommit, ...field }: TextFieldProps): JSX.Element {
  const readValue = (event: Event): string => (event.currentTarget as HTMLInputElement).value;
  const commonProps = {
    value,
    placeholder,
    spellcheck: false,
    autocomplete: 'off',
    onInput: (event: Event) => onInput(readValue(event)),
    onChange: (event: Event) => onCommit?.(readValue(event)),
  };
  return (
    <Field {...field}>
      {(control) => {
        if (type === 'lines') return <textarea {...control} {...commonProps} rows={1} />;
        return type ? <input {...control} {...commonProps} type="password" /> : <input {...control} {...commonProps} />;
      }}
    </Field>
  );
}

/** Saves on blur or Enter. If `onSave` throws, the value stays in the field and the error is shown. */
export function AutoSaveField({
  value,
  onSave,
  ...rest
}: TextProps & { onSave: (value: string) => unknown }): JSX.Element {
  const [draft, setDraft] = useState(value);
  const [errorMessage, setErrorMessage] = useState<string>();
  useLayoutEffect(() => {
    setDraft(value);
    setErrorMessage(undefined);
  }, [value]);
  async function save(text: string): Promise<void> {
    try {
      await onSave(text);
      setErrorMessage(undefined);
    } catch (error) {
      setErrorMessage(formatError(error));
    }
  }
  return <TextField {...rest} value={draft} errorMessage={errorMessage} onInput={setDraft} onCommit={save} />;
}

interface SelectProps<Value extends string> {
  label: string;
  hint?: string;
  errorMessage?: string;
  value: Value;
  options: readonly (readonly [value: Value, label: string])[];
  onSelect: (value: Value) => unknown;
}

export function SelectField<Value extends string>({
  value,
  options,
  onSelect,
  ...field
}: SelectProps<Value>): JSX.Element {
  const [selectError, setSelectError] = useState<string>();
  async function select(selected: Value): Promise<void> {
    try {
      await onSelect(selected);
      setSelectError(undefined);
    } catch (error) {
      setSelectError(formatError(error));
    }
  }
  return (
    <Field {...field} errorMessage={selectError ?? field.errorMessage}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => select(event.currentTarget.value as Value)}>
          {options.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxProps {
  checked: boolean | undefined;
  hint?: string;
  onToggle: (checked: boolean) => unknown;
  children: ComponentChildren;
}

export function Checkbox({ checked = false, hint, onToggle, children }: CheckboxProps): JSX.Element {
  async function toggle(checkbox: HTMLInputElement): Promise<void> {
    try {
      await onToggle(checkbox.checked);
    } catch (error) {
      checkbox.checked = checked;
      throw error;
    }
  }
  return (
    <label class="choice">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => runWithErrorToast(() => toggle(currentTarget))}
      />
      <span>
        {children}
        {hint && <span class="muted">{hint}</span>}
      </span>
    </label>
  );
}
