/** Scrolling in lists that render only the visible rows, or that load more rows as they are scrolled. */

import { hasTrait } from '../capability/action-traits.ts';
import type { Run } from './run-state.ts';
import type { CommandOf } from './tab.ts';
import { waitUntilSettled } from './wait.ts';
import { TIMER_FILTERS } from './wait-policy.ts';

/** Less than one screen, so that no row is skipped. */
const SCREENS_PER_SCROLL = 0.8;

/** Returns true if the scroll position changed. */
async function sendScroll(run: Run, command: CommandOf<'scroll'>): Promise<boolean> {
  const { state } = await run.tab.sendCommand(command, () => undefined);
  return state === 'done';
}

/** Repeats a scroll that was sent once: each page of rows that loads may let the list get closer to the position. */
export async function scrollToRecordedPosition(run: Run, command: CommandOf<'scroll'>): Promise<void> {
  const { deadline } = run;
  do await waitUntilSettled(run, 'scroll', { ...TIMER_FILTERS.long, maxMs: deadline.remainingMs });
  while ((command.unit ?? 'pixels') === 'pixels' && !deadline.expired && (await sendScroll(run, command)));
}

/**
 * If the previous action scrolled a list, the row for this run's inputs may be elsewhere in it. Returns a function
 * that shows the next screen of that list, starting from the top, and returns false once it has shown them all.
 */
export function createScrollSearch(run: Run): () => Promise<boolean> {
  const command = run.previous?.command;
  let state: 'start' | 'scrolling' | 'done' = 'start';
  return async () => {
    if (!hasTrait(command, 'scrolls') || state === 'done') return false;
    if (state === 'start') {
      state = 'scrolling';
      await sendScroll(run, { ...command, y: 0, unit: 'pixels' });
    } else if (!(await sendScroll(run, { ...command, y: SCREENS_PER_SCROLL, unit: 'screens' }))) {
      state = 'done';
      await sendScroll(run, command);
    }
    return true;
  };
}
