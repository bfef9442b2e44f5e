import type { IconNode } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { runWithErrorToast } from '../state/toast.ts';
import { Icon } from './icon.tsx';

interface Props {
  kind?: 'primary' | 'danger' | 'soft' | 'quiet';
  icon?: IconNode;
  /** The accessible name and tooltip, where the visible text is missing or is not enough. */
  label?: string;
  /** The id of the form that it submits. */
  formId?: string;
  disabled?: boolean;
  /** A rejection is shown as a toast. Clicks are ignored until it settles, so a double click acts once. */
  onPress?: () => unknown;
  children?: ComponentChildren;
}

export function Button({ kind, icon, label, formId, disabled, onPress, children }: Props): JSX.Element {
  const busy = useRef(false);
  const handleClick = async ({ detail }: MouseEvent): Promise<void> => {
    // Ignore the second click of a double click, which could hit the next row's or step's button.
    if (!onPress || busy.current || (children && detail > 1)) return;
    busy.current = true;
    await runWithErrorToast(onPress);
    busy.current = false;
  };
  return (
    <button
      type={formId ? 'submit' : 'button'}
      form={formId}
      class={children ? `button ${kind ?? ''}` : `button square ${kind ?? 'quiet'}`}
      aria-label={label}
      title={label}
      disabled={disabled}
      onClick={handleClick}
    >
      {icon && <Icon icon={icon} size={children ? 14 : 16} />}
      {children}
    </button>
  );
}
