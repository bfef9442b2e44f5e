import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Capability } from '../../../capability/schema.ts';
import { summarize } from '../../../formats/share.ts';
import { DescriptionList } from '../controls/description-list.tsx';
import { Notes } from '../controls/notes.tsx';
import { Notice } from '../controls/notice.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { StepList } from '../run/step-list.tsx';
import { formatCount } from '../state/format.ts';

/** Shows a capability's sites, inputs and steps, for the user to review before importing it. */
export function ImportSummary({ capability, open }: { capability: Capability; open: boolean }): JSX.Element {
  const summary = useMemo(() => summarize(capability), [capability]);
  const [steps, moreButton] = usePaged(summary.steps, 100);
  const secrets = summary.secrets.map(({ name, origin }) => (origin ? `${name}, typed into ${origin}` : name));
  return (
    <div class="card padded stack">
      <h3>{summary.name}</h3>
      {summary.description && <p class="muted">{summary.description}</p>}
      <DescriptionList
        items={[
          ['Acts on', summary.sites.join(', ') || 'The page that is showing'],
          ['Asks for', summary.inputs.join(', ')],
          ['Secrets', secrets.join('; ')],
          ['Reads', summary.outputs.join(', ')],
          ['Files', [summary.uploads && 'Uploads', summary.downloads && 'Downloads'].filter(Boolean).join(', ')],
        ]}
      />
      <details open={open}>
        <summary>{formatCount(summary.steps.length, 'step')}</summary>
        <StepList steps={steps.map((title) => ({ title }))} />
        {moreButton}
      </details>
      {summary.unverified > 0 && (
        <Notice tone="warn">
          {formatCount(summary.unverified, 'step')} came without a description of the element. Watch the first run: Rote
          learns them from it.
        </Notice>
      )}
      <Notes title="Left out" notes={summary.notes} />
    </div>
  );
}
