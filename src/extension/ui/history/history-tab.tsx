import type { JSX } from 'preact';
import type { Capability } from '../../../capability/schema.ts';
import type { StoredRun } from '../../store/records.ts';
import { listRevisions } from '../../store/revisions.ts';
import { listRuns } from '../../store/runs.ts';
import { DescriptionList } from '../controls/description-list.tsx';
import { Chip } from '../controls/notice.tsx';
import { Section } from '../controls/section.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { RUN_STATUS } from '../run/run-result.tsx';
import { describeUsage, formatDateTime, formatDuration, formatTimeAgo } from '../state/format.ts';
import { navigateToRoute } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { RevisionItem } from './revision-item.tsx';

const MAX_RUN_COUNT = 200;

function RunItem({ run }: { run: StoredRun }): JSX.Element {
  const [label, tone] = RUN_STATUS[run.status];
  return (
    <li>
      <button type="button" class="link whole" onClick={() => navigateToRoute({ screen: 'run', id: run.id })}>
        <span class="row">
          <Chip tone={tone}>{label}</Chip>
          <span class="grow clip" title={formatDateTime(run.startedAt)}>
            {formatTimeAgo(run.startedAt)}
          </span>
          <span class="muted figure">{formatDuration(run.durationMs)}</span>
        </span>
        <span class="muted clamp">
          {[run.batch && 'Batch', run.outcome, ...Object.values(run.inputs)].filter(Boolean).join(' · ')}
        </span>
      </button>
    </li>
  );
}

export function HistoryTab({ capability: { id, discovery } }: { capability: Capability }): JSX.Element | null {
  const runs = useStoreQuery(() => listRuns(id, MAX_RUN_COUNT), ['runs']);
  const revisions = useStoreQuery(() => listRevisions(id), ['capabilities']);
  const [visibleRuns, moreRunsButton] = usePaged(runs ?? [], 6);
  const [visibleRevisions, moreRevisionsButton] = usePaged(revisions ?? [], 10);
  if (!runs || !revisions) return null;
  return (
    <>
      <Section title="Runs" description={!runs.length && 'None yet.'}>
        {runs.length > 0 && (
          <ul class="card">
            {visibleRuns.map((run) => (
              <RunItem key={run.id} run={run} />
            ))}
          </ul>
        )}
        {moreRunsButton}
      </Section>
      <Section
        title="Revisions"
        description={!revisions.length && 'Each heal and each edit is listed here, and can be reverted.'}
      >
        {revisions.length > 0 && (
          <ul class="card">
            {visibleRevisions.map((revision, index) => (
              <RevisionItem key={revision.id} revision={revision} laterCount={index} />
            ))}
          </ul>
        )}
        {moreRevisionsButton}
      </Section>
      <Section title="Model calls">
        <div class="card padded">
          <DescriptionList
            items={[
              ['Discovery', discovery ? `${describeUsage([discovery.usage])}, ${discovery.model}` : 'None'],
              ['These runs', describeUsage(runs.map((run) => run.usage))],
            ]}
          />
        </div>
      </Section>
    </>
  );
}
