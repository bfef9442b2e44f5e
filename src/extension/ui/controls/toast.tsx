import { X } from 'lucide';
import type { JSX } from 'preact';
import { currentToast, dismissToast, runWithErrorToast } from '../state/toast.ts';
import { Icon } from './icon.tsx';

export function Toaster(): JSX.Element {
  const toast = currentToast.value;
  const undo = (): void => {
    dismissToast();
    void runWithErrorToast(() => toast?.undo?.());
  };
  return (
    <aside aria-live="polite" aria-label="Messages" onKeyDown={({ key }) => key === 'Escape' && dismissToast()}>
      {toast && (
        <div key={toast} class="toast row">
          <p class={toast.failed ? 'grow bad toned' : 'grow clamp'}>{toast.text}</p>
          {toast.undo && (
            <button type="button" class="button soft" onClick={undo} ref={focusOnMount}>
              Undo
            </button>
          )}
          <button type="button" class="button quiet square" aria-label="Dismiss" onClick={dismissToast}>
            <Icon icon={X} />
          </button>
        </div>
      )}
    </aside>
  );
}

/** Focuses the Undo button, which is last in the tab order. */
function focusOnMount(button: HTMLElement | null): void {
  queueMicrotask(() => button?.focus());
}
