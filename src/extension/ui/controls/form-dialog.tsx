import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { Button } from './button.tsx';
import { closeDialog, ModalDialog } from './dialog.tsx';
import { Form } from './form.tsx';

interface Props {
  title: string;
  /** The label of the button that submits it. */
  submitLabel: string;
  destructive?: boolean;
  disabled?: boolean;
  /** The dialog closes once this has succeeded. */
  onSubmit: () => unknown;
  children: ComponentChildren;
}

export function FormDialog({ title, submitLabel, destructive, disabled, onSubmit, children }: Props): JSX.Element {
  const id = useId();
  const submit = async (): Promise<void> => {
    await onSubmit();
    closeDialog();
  };
  const actions = (
    <>
      <Button onPress={closeDialog}>Cancel</Button>
      <Button kind={destructive ? 'danger' : 'primary'} formId={id} disabled={disabled}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <ModalDialog title={title} actions={actions}>
      <Form id={id} onSubmit={submit}>
        {children}
      </Form>
    </ModalDialog>
  );
}
