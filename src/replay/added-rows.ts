/** Notes a page's lists before an action that added a row in the recording, so that later targets find this run's row. */
import type { Action } from '../capability/schema.ts';
import type { Run } from './run-state.ts';
import type { Handle } from './tab.ts';
import { waitUntilSettled } from './wait.ts';
import { TIMER_FILTERS } from './wait-policy.ts';

/** Rows that are still loading would later seem to have been added. */
export async function waitForLists(run: Run, { listSnapshot }: Action): Promise<void> {
  if (listSnapshot === undefined) return;
  await waitUntilSettled(run, 'previous-action', { ...TIMER_FILTERS.long, maxMs: run.deadline.remainingMs / 2 });
}

/** Stores the lists of the document of `handle` in the checkpoint, if `action` asks for it. */
export async function saveListSnapshot(run: Run, { listSnapshot }: Action, handle: Handle | undefined): Promise<void> {
  if (listSnapshot === undefined || !handle) return;
  run.checkpoint.lists = { ...run.checkpoint.lists, [listSnapshot]: await run.tab.readLists(handle) };
}
