import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { formatError } from '../../store/background-error.ts';
import { Notice } from './notice.tsx';

interface Props {
  id: string;
  label?: string;
  /** A rejection is shown in the form. It is not called again until it has settled. */
  onSubmit: () => unknown;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Form({ id, label, onSubmit, actions, children }: Props): JSX.Element {
  const [errorMessage, setErrorMessage] = useState<string>();
  const busy = useRef(false);
  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy.current) return;
    busy.current = true;
    setErrorMessage(undefined);
    const form = event.currentTarget as HTMLFormElement;
    try {
      await onSubmit();
    } catch (error) {
      setErrorMessage(formatError(error));
    }
    busy.current = false;
    requestAnimationFrame(() => {
      form.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' });
      form.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
    });
  }
  return (
    <form id={id} class="stack" aria-label={label} onSubmit={submit} noValidate>
      {children}
      {errorMessage && (
        <Notice tone="bad" alert>
          {errorMessage}
        </Notice>
      )}
      {actions && <div class="row wrap end">{actions}</div>}
    </form>
  );
}
