import { signal } from '@preact/signals';
import { formatError } from '../../store/background-error.ts';

interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => unknown;
}

const TOAST_DURATION_MS = 4000;

export const currentToast = signal<Toast | undefined>(undefined);

export function dismissToast(): void {
  currentToast.value = undefined;
}

/** Shows a toast for TOAST_DURATION_MS. With `failed` or `undo`, it stays until dismissed or replaced. */
export function showToast(text: string, options: Omit<Toast, 'text'> = {}): void {
  const toast = { text, ...options };
  currentToast.value = toast;
  if (!toast.failed && !toast.undo)
    setTimeout(() => currentToast.peek() === toast && dismissToast(), TOAST_DURATION_MS);
}

/** Runs `action`, and shows a toast if it throws. */
export async function runWithErrorToast(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    showToast(formatError(error), { failed: true });
  }
}
