import { Copy, Play, X } from 'lucide';
import type { JSX } from 'preact';
import type { OutputValue } from '../../../capability/checkpoint.ts';
import { sendCommand } from '../../messages/send.ts';
import { getCapabilityEntry } from '../../store/capabilities.ts';
import type { RunStatus, StoredRun } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { DescriptionList } from '../controls/description-list.tsx';
import { Chip, Notice, type Tone } from '../controls/notice.tsx';
import { DataTable } from '../controls/table.tsx';
import { formatCount, formatDuration } from '../state/format.ts';
import { navigateToRoute } from '../state/route.ts';
import { showToast } from '../state/toast.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { NameOutcomeButton } from './name-outcome-button.tsx';
import { scrollIntoViewOnMount } from './scroll-on-mount.ts';

export const RUN_STATUS: Record<RunStatus, [label: string, tone: Tone]> = {
  running: ['Running', 'info'],
  paused: ['Waiting for you', 'warn'],
  success: ['Success', 'good'],
  outcome: ['Outcome', 'warn'],
  failed: ['Failed', 'bad'],
  stopped: ['Stopped', 'plain'],
};

const MAX_VISIBLE_ROWS = 200;

async function copyOutput(value: OutputValue): Promise<void> {
  if (typeof value === 'object') {
    const { default: Papa } = await import('papaparse');
    await navigator.clipboard.writeText(Papa.unparse(value, { delimiter: '\t', escapeFormulae: true }));
  } else await navigator.clipboard.writeText(String(value));
  showToast('Copied.');
}

function OutputView({ name, value }: { name: string; value: OutputValue }): JSX.Element {
  const table = typeof value === 'object' ? value : undefined;
  const headings = Object.keys(table?.[0] ?? {});
  return (
    <>
      <div class="output row">
        <span class="muted">{name}</span>
        <strong class="grow">{table ? formatCount(table.length, 'row') : String(value)}</strong>
        <Button icon={Copy} label={`Copy ${name}`} onPress={() => copyOutput(value)} />
      </div>
      {table && table.length > 0 && (
        <DataTable
          label={name}
          headings={headings}
          rows={table.slice(0, MAX_VISIBLE_ROWS).map((row) => headings.map((heading) => row[heading]))}
        />
      )}
    </>
  );
}

function FailureActions({ run }: { run: StoredRun }): JSX.Element {
  const entry = useStoreQuery(() => getCapabilityEntry(run.capabilityId), ['capabilities']);
  const resumable = entry && run.checkpoint && run.tabId !== undefined;
  return (
    <>
      {resumable && !run.secretsLost && !run.batch && (
        <Button icon={Play} onPress={() => sendCommand({ type: 'resume', runId: run.id })}>
          Resume
        </Button>
      )}
      {entry && <NameOutcomeButton capabilityId={run.capabilityId} />}
    </>
  );
}

/** Shows a finished run's result. `onDismiss` is omitted on the run's own screen. */
export function RunResultView({ run, onDismiss }: { run: StoredRun; onDismiss?: () => void }): JSX.Element {
  const [label, tone] = RUN_STATUS[run.status];
  const healedStepCount = new Set(run.heals.filter(({ by }) => by !== 'cache').map(({ nodeId }) => nodeId)).size;
  return (
    <div ref={scrollIntoViewOnMount} class="reveal">
      <Notice tone={tone}>
        <div class="row top">
          <p class="grow">
            <strong class="notice-title">{run.outcome ? `${label}: ${run.outcome}` : label}</strong>{' '}
            <span class="muted">
              {onDismiss && `${run.capabilityName} · `}
              {formatDuration(run.durationMs)}
            </span>
          </p>
          {onDismiss && <Button icon={X} label="Dismiss" onPress={onDismiss} />}
        </div>
        <p>{run.message}</p>
        {run.notes.map((note) => (
          <p class="muted">{note}</p>
        ))}
        {run.status === 'failed' && Object.keys(run.outputs).length > 0 && (
          <p class="muted">Read before it failed, so do not rely on this:</p>
        )}
        {Object.entries(run.outputs).map(([name, value]) => (
          <OutputView key={name} name={name} value={value} />
        ))}
        <DescriptionList items={[['Downloaded', run.downloads.map(({ name }) => name).join(', ')]]} />
        <div class="row wrap">
          {run.status === 'success' && (
            <Chip tone={run.proven ? 'good' : 'plain'}>{run.proven ? 'Proven by a check' : 'No success check'}</Chip>
          )}
          {healedStepCount > 0 && <Chip tone="info">{formatCount(healedStepCount, 'step')} healed</Chip>}
          {run.modelCalls > 0 && <Chip tone="info">{formatCount(run.modelCalls, 'model call')}</Chip>}
          {run.status === 'failed' && <FailureActions run={run} />}
          {onDismiss && (
            <button type="button" class="link details" onClick={() => navigateToRoute({ screen: 'run', id: run.id })}>
              Details
            </button>
          )}
        </div>
      </Notice>
    </div>
  );
}
