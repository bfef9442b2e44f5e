import type { JSX } from 'preact';
import { describeRowCounts } from '../../../batch/rows.ts';
import type { Batch } from '../../store/records.ts';
import { Chip, type Tone } from '../controls/notice.tsx';
import { formatDuration, formatTimeAgo } from '../state/format.ts';
import { navigateToRoute } from '../state/route.ts';

function getStatusChip({ status, counts, need }: Batch): [label: string, tone: Tone] {
  if (status === 'running') return ['Under way', 'info'];
  if (status === 'paused') return [need && need !== 'paused' ? 'Needs you' : 'Paused', 'warn'];
  return counts.failed || counts.review ? ['Look at it', 'warn'] : ['Finished', 'good'];
}

export function BatchProgressBar({ batch, title }: { batch: Batch; title: string }): JSX.Element {
  const { counts, total, status, msLeft, updatedAt } = batch;
  const [label, tone] = getStatusChip(batch);
  const timeLabel =
    status !== 'running'
      ? formatTimeAgo(updatedAt)
      : msLeft !== undefined && `about ${formatDuration(Math.max(msLeft, 1000))} to go`;
  return (
    <span class="stack tight">
      <span class="row">
        <strong class="grow clip">{title}</strong>
        <Chip tone={tone}>{label}</Chip>
      </span>
      <progress
        aria-label="Rows finished"
        value={total - counts.pending - counts.running - counts.paused}
        max={total}
      />
      <span class="muted">{[describeRowCounts(counts), timeLabel].filter(Boolean).join(' · ')}</span>
    </span>
  );
}

/** A batch in a list. Links to the batch screen. */
export function BatchListItem({
  batch,
  showCapabilityName,
}: {
  batch: Batch;
  showCapabilityName?: boolean;
}): JSX.Element {
  return (
    <button type="button" class="link whole" onClick={() => navigateToRoute({ screen: 'batch', id: batch.id })}>
      <BatchProgressBar batch={batch} title={showCapabilityName ? `Batch: ${batch.capabilityName}` : batch.source} />
    </button>
  );
}
