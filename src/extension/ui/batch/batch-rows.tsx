import { Check, ChevronLeft, ChevronRight, RotateCw } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RowStatus } from '../../../batch/rows.ts';
import { sendCommand } from '../../messages/send.ts';
import { listBatchRows } from '../../store/batches.ts';
import type { Batch, StoredRow } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Checkbox } from '../controls/field.tsx';
import { Chip, type Tone } from '../controls/notice.tsx';
import { Section } from '../controls/section.tsx';
import { formatCount } from '../state/format.ts';
import { navigateToRoute } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';

const PAGE_SIZE = 20;

const ROW_STATUS: Record<RowStatus, [label: string, tone: Tone]> = {
  pending: ['To do', 'plain'],
  running: ['Under way', 'info'],
  paused: ['Needs you', 'warn'],
  success: ['Done', 'good'],
  outcome: ['Outcome', 'warn'],
  failed: ['Failed', 'bad'],
  review: ['To review', 'bad'],
};

type IndexedRow = StoredRow & { index: number };

const needsAttention = ({ status }: StoredRow): boolean => status === 'failed' || status === 'review';

async function readRows(batchId: string, startIndex?: number, limit?: number): Promise<IndexedRow[]> {
  return (await listBatchRows(batchId, startIndex, limit)).map((row, offset) => ({
    ...row,
    index: (startIndex ?? 0) + offset,
  }));
}

const markRowsAs = (batch: Batch, rows: IndexedRow[], as: 'pending' | 'success'): Promise<unknown> =>
  sendCommand({ type: 'mark-rows', batchId: batch.id, indexes: rows.map(({ index }) => index), as });

function Row({ batch, row }: { batch: Batch; row: IndexedRow }): JSX.Element {
  const { number, status, inputs, outputs = {}, outcome, message, runId } = row;
  const [label, tone] = ROW_STATUS[status];
  const outputLabels = Object.entries(outputs).map(
    ([name, value]) => `${name}: ${typeof value === 'object' ? formatCount(value.length, 'row') : value}`,
  );
  const values = Object.values(inputs).filter(Boolean).join(' · ');
  return (
    <li class="stack tight" aria-label={`Row ${number}`}>
      <div class="row">
        <span class="muted figure">{number}</span>
        {runId ? (
          <button
            type="button"
            class="link grow clip"
            title={values}
            onClick={() => navigateToRoute({ screen: 'run', id: runId })}
          >
            {values || 'Empty'}
          </button>
        ) : (
          <span class="grow clip">{values}</span>
        )}
        <Chip tone={tone}>{label}</Chip>
      </div>
      {(needsAttention(row) || outcome || outputLabels.length > 0) && (
        <p class="muted">{needsAttention(row) ? message : [outcome ?? [], outputLabels].flat().join(' · ')}</p>
      )}
      {needsAttention(row) && batch.status !== 'running' && (
        <div class="row wrap">
          <Button icon={RotateCw} onPress={() => markRowsAs(batch, [row], 'pending')}>
            {status === 'review' ? 'It did not happen' : 'Try it again'}
          </Button>
          <Button icon={Check} onPress={() => markRowsAs(batch, [row], 'success')}>
            It is done
          </Button>
        </div>
      )}
    </li>
  );
}

/** One page of a batch's rows. Shows the page with the current row until the user selects another. */
export function BatchRows({ batch }: { batch: Batch }): JSX.Element {
  const { id, total, counts, status } = batch;
  const [selectedIndex, setSelectedIndex] = useState<number>();
  const [filtered, setFiltered] = useState<boolean>();
  const attentionCount = counts.failed + counts.review;
  const isFilterActive = attentionCount > 0 && (filtered ?? status !== 'running');
  const rowCount = isFilterActive ? attentionCount : total;
  const currentIndex = status === 'done' || isFilterActive ? 0 : total - counts.pending - 1;
  const startIndex = Math.max(
    0,
    Math.floor(Math.min(selectedIndex ?? currentIndex, rowCount - 1) / PAGE_SIZE) * PAGE_SIZE,
  );
  const loadPage = async (): Promise<IndexedRow[]> =>
    isFilterActive
      ? (await readRows(id)).filter(needsAttention).slice(startIndex, startIndex + PAGE_SIZE)
      : readRows(id, startIndex, PAGE_SIZE);
  const rows = useStoreQuery(loadPage, ['batches'], [startIndex, isFilterActive]) ?? [];
  const retryFailed = async (): Promise<unknown> =>
    markRowsAs(
      batch,
      (await readRows(id)).filter((row) => row.status === 'failed'),
      'pending',
    );
  return (
    <Section title="Rows">
      {attentionCount > 0 && (
        <Checkbox
          checked={isFilterActive}
          onToggle={(checked) => {
            setFiltered(checked);
            setSelectedIndex(undefined);
          }}
        >
          Only those to look at ({attentionCount})
        </Checkbox>
      )}
      {counts.failed > 1 && status !== 'running' && (
        <Button icon={RotateCw} onPress={retryFailed}>
          Try the {counts.failed} failed rows again
        </Button>
      )}
      <ul class="card">
        {rows.map((row) => (
          <Row key={row.index} batch={batch} row={row} />
        ))}
      </ul>
      {rowCount > PAGE_SIZE && (
        <div class="row end">
          <span class="muted">
            {startIndex + 1}–{Math.min(startIndex + PAGE_SIZE, rowCount)} of {rowCount}
          </span>
          <Button
            icon={ChevronLeft}
            label="Earlier rows"
            disabled={!startIndex}
            onPress={() => setSelectedIndex(startIndex - PAGE_SIZE)}
          />
          <Button
            icon={ChevronRight}
            label="Later rows"
            disabled={startIndex + PAGE_SIZE >= rowCount}
            onPress={() => setSelectedIndex(startIndex + PAGE_SIZE)}
          />
        </div>
      )}
    </Section>
  );
}
