import type { JSX } from 'preact';
import { listBatches } from '../../store/batches.ts';
import type { Batch, StoredRun } from '../../store/records.ts';
import { listActiveRuns, listRuns } from '../../store/runs.ts';
import { BatchListItem } from '../batch/batch-list-item.tsx';
import { LiveRun } from '../run/live-run.tsx';
import { dismissedUpTo, dismissResults, seenActiveRunIds } from '../run/recent-results.ts';
import { RunResultView } from '../run/run-result.tsx';
import { useStoreQuery } from '../state/use-store-query.ts';

/** How long after a run starts its result is shown in the feed. */
const RECENT_RESULT_MS = 30 * 60_000;

interface ActivityData {
  activeRuns: StoredRun[];
  lastRun?: StoredRun;
  batches: Batch[];
}

async function loadActivity(capabilityId: string | undefined): Promise<ActivityData> {
  const [allActiveRuns, [lastRun], batches] = await Promise.all([
    listActiveRuns(),
    listRuns(capabilityId, 1),
    listBatches(capabilityId),
  ]);
  const activeRuns = allActiveRuns.filter((run) => !run.batch && (!capabilityId || run.capabilityId === capabilityId));
  const hasEnded = lastRun && !lastRun.batch && lastRun.status !== 'running' && lastRun.status !== 'paused';
  return { activeRuns, lastRun: hasEnded ? lastRun : undefined, batches };
}

/** Shows active runs and batches and the latest result, for `capabilityId` or else for all capabilities. */
export function ActivityFeed({ capabilityId }: { capabilityId?: string }): JSX.Element {
  const {
    activeRuns = [],
    lastRun,
    batches = [],
  } = useStoreQuery(() => loadActivity(capabilityId), ['runs', 'batches'], [capabilityId]) ?? {};
  const cutoff = Math.max(dismissedUpTo.value, Date.now() - RECENT_RESULT_MS);
  const showLastResult =
    lastRun &&
    (lastRun.startedAt > cutoff || seenActiveRunIds.has(lastRun.id)) &&
    !activeRuns.some(({ id }) => id === lastRun.id);
  for (const { id } of activeRuns) seenActiveRunIds.add(id);
  return (
    <>
      {batches.map(
        (batch) =>
          (batch.status !== 'done' || batch.updatedAt > cutoff) && (
            <div key={batch.id} class="card padded">
              <BatchListItem batch={batch} showCapabilityName />
            </div>
          ),
      )}
      {activeRuns.map((run) => (
        <LiveRun key={run.id} run={run} />
      ))}
      <div role="status" class="result">
        {showLastResult && <RunResultView key={lastRun.id} run={lastRun} onDismiss={dismissResults} />}
      </div>
    </>
  );
}
