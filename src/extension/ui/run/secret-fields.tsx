import type { JSX } from 'preact';
import { TextField } from '../controls/field.tsx';

interface Props {
  names: string[];
  values: Record<string, string>;
  onChange: (values: Record<string, string>) => void;
}

/** Asks for secrets during a run or batch. They are never written to disk, so a restart loses them. */
export function SecretFields({ names, values, onChange }: Props): JSX.Element {
  return (
    <>
      {names.map((name) => (
        <TextField
          key={name}
          type="password"
          label={name}
          hint="Never saved."
          value={Object.hasOwn(values, name) ? (values[name] ?? '') : ''}
          onInput={(value) => onChange({ ...values, [name]: value })}
        />
      ))}
    </>
  );
}
