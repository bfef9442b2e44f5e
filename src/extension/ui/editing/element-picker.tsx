import { signal } from '@preact/signals';
import { Crosshair } from 'lucide';
import type { JSX } from 'preact';
import { bindTarget } from '../../../capability/edit.ts';
import { getValuesBefore } from '../../../capability/edit-splice.ts';
import { getEndPosition, type StepPosition } from '../../../capability/node-ids.ts';
import type { Capability, Target, Text } from '../../../capability/schema.ts';
import type { Values } from '../../../capability/text.ts';
import type { PickResult } from '../../messages/commands.ts';
import { sendCommand } from '../../messages/send.ts';
import { listRuns } from '../../store/runs.ts';
import { Button } from '../controls/button.tsx';
import { Notice } from '../controls/notice.tsx';
import { getCurrentTabId } from '../state/current-tab.ts';
import { showToast } from '../state/toast.ts';

type Purpose = 'act' | 'read';

const activePicker = signal<{ tabId: number; prompt: string } | undefined>(undefined);

/** Returns the value sets that the page may show at `position`: the latest run's, then the recorded defaults. */
export async function getCandidateValues(
  capability: Capability,
  position: StepPosition = getEndPosition(capability),
): Promise<Values[]> {
  const defaults = getValuesBefore(capability, position);
  const [run] = await listRuns(capability.id, 1);
  const runInputs = Object.entries(run?.inputs ?? {}).filter(([name]) => Object.hasOwn(defaults.inputs, name));
  return [{ inputs: { ...defaults.inputs, ...Object.fromEntries(runInputs) }, outputs: {} }, defaults];
}

/** Binds `text` to the first of `valueSets` that has a value occurring in it. */
export function bindFirstMatch(text: string, valueSets: Values[], bind: (text: string, values: Values) => Text): Text {
  return valueSets.map((values) => bind(text, values)).find(Array.isArray) ?? text;
}

export function cancelActivePicker(): void {
  const tabId = activePicker.peek()?.tabId;
  if (tabId !== undefined) void sendCommand({ type: 'cancel-pointing', tabId });
}

/** Lets the user pick an element, and binds its target to the input values that it shows. Null if cancelled. */
export async function pickElement(prompt: string, purpose: Purpose, valueSets: Values[]): Promise<PickResult | null> {
  const tabId = await getCurrentTabId();
  activePicker.value = { tabId, prompt };
  try {
    const picked = await sendCommand({ type: 'point', tabId, purpose, prompt });
    return picked && { ...picked, target: valueSets.reduce(bindTarget, picked.target) };
  } finally {
    activePicker.value = undefined;
  }
}

export async function highlightTarget(capability: Capability, target: Target, purpose: Purpose): Promise<void> {
  const tabId = await getCurrentTabId();
  const statuses = [];
  for (const values of await getCandidateValues(capability)) {
    const inputs = Object.fromEntries(Object.entries(values.inputs).map(([name, value = '']) => [name, value]));
    const { status } = await sendCommand({ type: 'highlight', tabId, target, inputs, purpose });
    if (status === 'found') return;
    statuses.push(status);
  }
  showToast(statuses.includes('ambiguous') ? 'Several elements in this page look like it.' : 'It is not in this page.');
}

export function PickerNotice(): JSX.Element | null {
  if (!activePicker.value) return null;
  return (
    <div class="pinned">
      <Notice tone="info" icon={Crosshair} alert>
        <div class="row top">
          <p class="grow">{activePicker.value.prompt}</p>
          <Button onPress={cancelActivePicker}>Never mind</Button>
        </div>
      </Notice>
    </div>
  );
}

addEventListener('pagehide', cancelActivePicker);
