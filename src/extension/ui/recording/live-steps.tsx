import '../../messages/jitless.ts';
import { Eye, EyeOff, Link, ScanText, ShieldCheck, TextCursorInput, Type } from 'lucide';
import type { JSX } from 'preact';
import { getStepTitle } from '../../../capability/titles.ts';
import { buildRecordedCapability } from '../../../record/recording.ts';
import type { WorkerCommandOf } from '../../messages/commands.ts';
import { sendCommand } from '../../messages/send.ts';
import { listObservations } from '../../store/recordings.ts';
import type { StoredRecording } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Menu } from '../controls/menu.tsx';
import { Notes } from '../controls/notes.tsx';
import { scrollIntoViewOnMount } from '../run/scroll-on-mount.ts';
import { StepList } from '../run/step-list.tsx';
import { isPopup } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';

const MAX_VISIBLE_STEPS = 100;

/** The steps so far, as they will be saved. */
export function LiveSteps({ recording }: { recording: StoredRecording }): JSX.Element | null {
  const load = async () => buildRecordedCapability(await listObservations(recording.id), recording);
  const capability = useStoreQuery(load, ['observations'], [recording.id]);
  if (!capability) return null;
  const { steps, notes } = capability;
  const startIndex = Math.max(0, steps.length - MAX_VISIBLE_STEPS);
  return (
    <>
      {steps.length ? (
        <div class="card padded">
          <StepList
            startIndex={startIndex}
            steps={steps.slice(startIndex).map((step) => ({ title: getStepTitle(step) }))}
          />
        </div>
      ) : (
        <div class="welcome stack tight">
          <h2>Go ahead with your task</h2>
          <p class="muted">
            Each step appears here as you do it. Press Stop, here or in the page, when you have finished.
          </p>
        </div>
      )}
      <div aria-live="polite">
        <Notes title="Not recorded" notes={notes} />
      </div>
      <div key={steps.length + (notes?.length ?? 0)} ref={scrollIntoViewOnMount} />
    </>
  );
}

async function startPicking(command: WorkerCommandOf<'record-check' | 'record-read'>): Promise<void> {
  await sendCommand(command);
  if (isPopup) window.close();
}

const CHECK_OPTIONS = [
  ['text', 'It shows this text', Type],
  ['visible', 'It is visible', Eye],
  ['absent', 'It is absent', EyeOff],
  ['value', 'A field holds this value', TextCursorInput],
  ['url', 'The address is this one', Link],
] as const;

export function PickerTools(): JSX.Element {
  const items = CHECK_OPTIONS.map(([kind, label, icon]) => ({
    label,
    icon,
    onPress: () => startPicking({ type: 'record-check', kind }),
  }));
  return (
    <>
      <Menu label="Add a check" icon={ShieldCheck} items={items} />
      <Button icon={ScanText} onPress={() => startPicking({ type: 'record-read' })}>
        Read a value
      </Button>
    </>
  );
}
