import { UsageError } from '../../capability/errors.ts';
import { listActiveRuns, listRuns } from '../store/runs.ts';
import { assertTabAvailable, setTabActivity, type TabActivity } from './activity.ts';
import { cancelTabPicker } from './element-picker.ts';
import { closeRun } from './run-record.ts';

/** The number of recent runs to search for a failed run that is still resumable in the tab. */
const RECENT_RUN_COUNT = 10;

/**
 * Gives `activity` exclusive control of the tab. Closes any run waiting there, since its page is about to change.
 * Throws if a batch row is paused there: closing it could leave a submission's result unknown.
 */
export async function acquireTab(tabId: number, activity: TabActivity): Promise<void> {
  assertTabAvailable(tabId, 'paused');
  const pausedRuns = (await listActiveRuns()).filter((run) => run.tabId === tabId && run.status === 'paused');
  if (pausedRuns.some((run) => run.batch))
    throw new UsageError('A paused batch has this tab. Resume it, or stop its row.', 'CONFLICT');
  cancelTabPicker(tabId);
  for (const run of pausedRuns) await closeRun(run, { status: 'stopped', message: `Not resumed. ${run.message}` });
  for (const run of await listRuns(undefined, RECENT_RUN_COUNT))
    if (run.tabId === tabId && run.checkpoint) await closeRun(run);
  setTabActivity(tabId, activity);
}
