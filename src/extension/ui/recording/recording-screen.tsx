import { ListPlus, PanelRight, Square, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { getStepIndexes } from '../../../capability/node-ids.ts';
import { sendCommand } from '../../messages/send.ts';
import { getCapability } from '../../store/capabilities.ts';
import { getRecording } from '../../store/recordings.ts';
import type { StoredRecording } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { Notice } from '../controls/notice.tsx';
import { Screen } from '../controls/screen.tsx';
import { isPopup, navigateToRoute } from '../state/route.ts';
import { showToast } from '../state/toast.ts';
import { useLazyModule, useStoreQuery } from '../state/use-store-query.ts';

async function stopRecording(): Promise<void> {
  const { capabilityId } = await sendCommand({ type: 'stop-recording' });
  if (!capabilityId) showToast('Nothing was done in the page, so nothing was saved.');
  else if (!isPopup) await navigateToRoute({ screen: 'capability', id: capabilityId });
}

function confirmDiscard(): void {
  openDialog(
    <FormDialog
      title="Discard this recording?"
      submitLabel="Discard"
      destructive
      onSubmit={() => sendCommand({ type: 'stop-recording', discard: true })}
    >
      <p>Its steps will not be saved. What you did in the page stays done.</p>
    </FormDialog>,
  );
}

function PositionNotice({ capabilityId, afterNodeId }: NonNullable<StoredRecording['into']>): JSX.Element | null {
  const capability = useStoreQuery(() => getCapability(capabilityId), ['capabilities'], [capabilityId]);
  if (!capability) return null;
  const index = getStepIndexes(capability).get(afterNodeId);
  const position = afterNodeId === undefined ? 'first' : index === undefined ? 'last' : `after step ${index + 1}`;
  return (
    <Notice tone="info" icon={ListPlus}>
      These steps go {position}.
    </Notice>
  );
}

function RecordingScreen({ recording }: { recording: StoredRecording }): JSX.Element {
  const module = useLazyModule(() => import('./live-steps.tsx'));
  const tools = (
    <>
      {isPopup && (
        <Button icon={PanelRight} label="Open the side panel" onPress={() => navigateToRoute({ screen: 'home' })} />
      )}
      <Button icon={Trash2} label="Discard" onPress={confirmDiscard} />
      <Button kind="danger" icon={Square} onPress={stopRecording}>
        Stop
      </Button>
    </>
  );
  return (
    <Screen
      title="Recording"
      icon={<span class="on-air pulse" />}
      tools={tools}
      actions={module && <module.PickerTools />}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it. */}
      <section class="content stack" aria-label="So far" tabIndex={0}>
        {recording.unsaved && (
          <Notice tone="bad">The recording has ended but is not saved yet. Press Stop to try again.</Notice>
        )}
        {recording.into && <PositionNotice {...recording.into} />}
        {module && <module.LiveSteps recording={recording} />}
      </section>
    </Screen>
  );
}

/** Renders the recording screen while a recording is active, and `children` otherwise. */
export function RecordingGuard({ children }: { children: JSX.Element }): JSX.Element | null {
  const recording = useStoreQuery(getRecording, ['recording']);
  if (recording === null) return null;
  return recording ? <RecordingScreen recording={recording} /> : children;
}
