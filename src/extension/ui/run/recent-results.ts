import { signal } from '@preact/signals';

export const dismissedUpTo = signal(Number(localStorage.getItem('dismissedUpTo')));

/** Runs that this page has shown as active. Their results are shown regardless of RECENT_RESULT_MS. */
export const seenActiveRunIds = new Set<string>();

/** Hides the current result, so that it cannot be mistaken for the next run's. */
export function dismissResults(): void {
  seenActiveRunIds.clear();
  dismissedUpTo.value = Date.now();
  localStorage.setItem('dismissedUpTo', String(dismissedUpTo.value));
}
