/** Checks that the page shows this run's record before a commit or a read. */

import type { Action } from '../capability/schema.ts';
import { findOtherKey } from '../evidence/implied-keys.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import { describeShownValues, findValueMismatch } from '../evidence/value-trace.ts';
import { throwIfOutcome } from './checks.ts';
import { mayCommit } from './commits.ts';
import { RunStoppedError } from './errors.ts';
import type { Run } from './run-state.ts';
import { waitForPageChange } from './wait.ts';

const MAX_QUOTED_LENGTH = 100;

/** Describes where the page does not show the values that it showed at `action` in the recording. */
export function describeRecordMismatch(run: Run, action: Action, page: Snapshot | undefined): string | undefined {
  const { shows = [] } = action;
  if (!page) return shows.length ? 'the page could not be read' : undefined;
  const mismatch =
    findValueMismatch(shows, page, run.tab.getUrl(), run.values) ??
    findOtherKey(run.impliedKeys.get(action) ?? [], page, run.values);
  if (!mismatch) return;
  const { location, expected, actual } = mismatch;
  if (actual) return `the page shows "${actual.slice(0, MAX_QUOTED_LENGTH)}" where "${expected}" should be`;
  return `${location.area === 'url' ? 'the URL' : 'the page'} does not show "${expected}"`;
}

/**
 * Takes the snapshot that `action` needs, if any. If the page shows another record, waits for it to change and
 * returns `retry`, because the target may change with it. Stops the run when the deadline has expired.
 */
export async function verifyRecord(
  run: Run,
  action: Action,
  isLast: boolean = false,
): Promise<{ page?: Snapshot; retry?: boolean }> {
  const hasImpliedKeys = run.impliedKeys.has(action) && ('output' in action || mayCommit(action, run, isLast));
  const hasKeys = hasImpliedKeys || Boolean(action.shows?.length);
  if (!hasKeys && !action.effects?.signature) return {};
  const { expired } = run.deadline;
  const page = await run.tab.takeSnapshot();
  const mismatch = describeRecordMismatch(run, action, page);
  if (hasKeys) run.emit({ type: 'record-verified', mismatch });
  if (!mismatch) return { page };
  await throwIfOutcome(run);
  if (expired)
    throw new RunStoppedError(
      'RECORD_MISMATCH',
      `${mismatch}, so this may be another record. The step was not executed. Check the input and the page.`,
    );
  await waitForPageChange(run, 'record');
  return { retry: true };
}

/** The page's lines that identify the record for `actions`, for the user who approves them. */
export async function describeRecord(run: Run, actions: Action[]): Promise<string[]> {
  const locations = actions.flatMap(({ shows = [] }) => shows);
  const page = locations.length ? await run.tab.takeSnapshot() : undefined;
  return page ? describeShownValues(locations, page, run.values) : [];
}
