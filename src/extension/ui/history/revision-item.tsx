import { Undo2 } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Revision } from '../../store/records.ts';
import { revertRevision } from '../../store/revisions.ts';
import { Button } from '../controls/button.tsx';
import { Expander } from '../controls/expander.tsx';
import { TruncatedList } from '../controls/notes.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { assertNoActiveRun } from '../editing/edit.ts';
import { RESOLVED_BY_LABELS } from '../run/step-list.tsx';
import { formatCount, formatDateTime, formatTimeAgo } from '../state/format.ts';
import { showToast } from '../state/toast.ts';
import { type CapabilityDiff, type DiffLine, diffCapabilities, toTargetDiffLine } from './capability-diff.ts';

const REASON_LABELS: Record<Revision['reason'], string> = {
  heal: 'Healed',
  edit: 'Edited',
  recording: 'Recorded more',
  import: 'Replaced by an import',
  revert: 'Reverted',
};

const MAX_VISIBLE_LINES = 30;

function DiffSide({ title, tone, lines }: { title: string; tone: string; lines: DiffLine[] }): JSX.Element | null {
  if (!lines.length) return null;
  return (
    <div class={`side ${tone}`}>
      <strong class="toned">{title}</strong>
      <TruncatedList
        limit={MAX_VISIBLE_LINES}
        lines={lines.map(({ text, detail }) => (
          <>
            <TemplateText text={text} />
            {detail && <code>{detail}</code>}
          </>
        ))}
      />
    </div>
  );
}

function DiffView({ title, before, after }: CapabilityDiff & { title?: string }): JSX.Element {
  return (
    <div class="stack tight">
      {title && <h3>{title}</h3>}
      <DiffSide title="Before" tone="bad" lines={before} />
      <DiffSide title="After" tone="good" lines={after} />
    </div>
  );
}

function RevisionChanges({ revision: { heals, before, after } }: { revision: Revision }): JSX.Element {
  if (!heals?.length) return <DiffView {...diffCapabilities(before, after)} />;
  return (
    <>
      {heals.map((heal) => (
        <DiffView
          title={`Step ${before.steps.findIndex(({ id }) => id === heal.nodeId) + 1} · ${RESOLVED_BY_LABELS[heal.by]}${heal.model ? ` (${heal.model})` : ''}`}
          before={[toTargetDiffLine(heal.before)]}
          after={[toTargetDiffLine(heal.after)]}
        />
      ))}
    </>
  );
}

/** `laterCount` is the number of newer revisions, which reverting this one also undoes. */
export function RevisionItem({ revision, laterCount }: { revision: Revision; laterCount: number }): JSX.Element {
  const [open, setOpen] = useState(false);
  const { reason, at, heals } = revision;

  async function revert(): Promise<void> {
    await assertNoActiveRun(revision.capabilityId);
    await revertRevision(revision);
    setOpen(false);
    showToast('Reverted. This is a revision too, so it can be undone.');
  }

  const summary = (
    <>
      <strong class="grow">
        {REASON_LABELS[reason]} {heals?.length ? formatCount(heals.length, 'element') : ''}
      </strong>
      <span class="muted figure" title={formatDateTime(at)}>
        {formatTimeAgo(at)}
      </span>
    </>
  );
  return (
    <li>
      <Expander open={open} onToggle={() => setOpen(!open)} summary={summary}>
        <RevisionChanges revision={revision} />
        <div class="row">
          <Button icon={Undo2} onPress={revert}>
            {laterCount ? `Revert this and ${formatCount(laterCount, 'later change')}` : 'Revert'}
          </Button>
        </div>
      </Expander>
    </li>
  );
}
