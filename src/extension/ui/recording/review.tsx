import '../../messages/jitless.ts';
import { ShieldCheck, X } from 'lucide';
import type { JSX } from 'preact';
import type { Check } from '../../../capability/schema.ts';
import { describeCheck } from '../../../capability/titles.ts';
import { proposeChecks } from '../../../record/recording.ts';
import { getCapability, markReviewed, updateCapability } from '../../store/capabilities.ts';
import { Button } from '../controls/button.tsx';
import { AutoSaveField } from '../controls/field.tsx';
import { Notes } from '../controls/notes.tsx';
import { Notice } from '../controls/notice.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { renameCapability } from '../editing/manage.tsx';
import { capitalizeFirst, formatCount } from '../state/format.ts';
import { useStoreQuery } from '../state/use-store-query.ts';

/** Shown after a recording is saved: offers a rename, lists unrecorded actions and proposes a success check. */
export function RecordingReview({ id }: { id: string }): JSX.Element | null {
  const capability = useStoreQuery(() => getCapability(id), ['capabilities']);
  if (!capability) return null;
  const proposedChecks = capability.checks.length ? [] : proposeChecks(capability);

  async function acceptChecks(checks: Check[]): Promise<void> {
    await updateCapability(id, (current) => ({ ...current, checks: [...current.checks, ...checks] }));
    await markReviewed(id);
  }

  return (
    <section class="card padded stack" aria-label="Just saved">
      <div class="row">
        <h2 class="grow">Saved, with {formatCount(capability.steps.length, 'step')}</h2>
        <Button icon={X} label="Dismiss" onPress={() => markReviewed(id)} />
      </div>
      <AutoSaveField label="Call it" value={capability.name} onSave={(name) => renameCapability(id, name)} />
      <Notes title="Not recorded" notes={capability.notes} />
      {proposedChecks.length > 0 && (
        <Notice tone="info" icon={ShieldCheck} title="Prove that it worked each time?">
          {proposedChecks.map((check) => (
            <p>
              <TemplateText text={capitalizeFirst(describeCheck(check))} />
            </p>
          ))}
          <div class="row">
            <Button kind="primary" onPress={() => acceptChecks(proposedChecks)}>
              Add this check
            </Button>
          </div>
        </Notice>
      )}
    </section>
  );
}
