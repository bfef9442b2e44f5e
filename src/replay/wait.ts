/** The two ways in which a run waits for the page. Each is reported as a `waited` event. */

import type { Run } from './run-state.ts';
import type { ObservedEffects, SettleOptions } from './tab.ts';
import { TIMEOUTS_MS, type TimerFilter, type WaitCause } from './wait-policy.ts';

/** Waits until the work that `options` selects has finished, for at most `options.maxMs`. */
export async function waitUntilSettled(run: Run, cause: WaitCause, options: SettleOptions): Promise<ObservedEffects> {
  const startTime = performance.now();
  const observed = await run.tab.settle(options);
  run.emit({ type: 'waited', cause, durationMs: Math.round(performance.now() - startTime), pending: observed.pending });
  return observed;
}

/** Waits for the next change to the page, for at most `maxMs`. */
export async function waitForPageChange(run: Run, cause: WaitCause, maxMs: number = TIMEOUTS_MS.poll): Promise<void> {
  const startTime = performance.now();
  await run.tab.waitForChange(maxMs);
  run.emit({ type: 'waited', cause, durationMs: Math.round(performance.now() - startTime), pending: true });
}

/** True if a navigation, a request or a timer that `filter` selects is pending. Does not wait. */
export async function isPageBusy(run: Run, filter: TimerFilter): Promise<boolean> {
  return (await run.tab.settle({ ...filter, maxMs: 0 })).pending;
}
