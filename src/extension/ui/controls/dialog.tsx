import { signal } from '@preact/signals';
import { X } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { dismissToast } from '../state/toast.ts';
import { Button } from './button.tsx';
import { Toaster } from './toast.tsx';

const currentDialog = signal<JSX.Element | undefined>(undefined);

export function openDialog(dialog: JSX.Element): void {
  dismissToast();
  currentDialog.value = dialog;
}

export function closeDialog(): void {
  // Calling the native `close()` first restores focus to the element that opened the dialog.
  document.querySelector('dialog')?.close();
  currentDialog.value = undefined;
}

/** Renders the open dialog or the toasts. A modal dialog makes the page inert, so it renders its own `Toaster`. */
export function Overlays(): JSX.Element {
  return currentDialog.value ?? <Toaster />;
}

interface Props {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function ModalDialog({ title, actions, children }: Props): JSX.Element {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    // In a dialog without fields, the first control is Cancel.
    const firstControl = dialog.current?.querySelector<HTMLElement>(
      ':is(.content, .actions) :is(input, select, textarea, button)',
    );
    firstControl?.focus();
    if (firstControl instanceof HTMLInputElement) firstControl.select();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={closeDialog}>
      <div class="bar">
        <h2 id={id} class="grow clamp">
          {title}
        </h2>
        <Button icon={X} label="Close" onPress={closeDialog} />
      </div>
      <div class="content stack">{children}</div>
      {actions && <div class="bar actions">{actions}</div>}
      <Toaster />
    </dialog>
  );
}
