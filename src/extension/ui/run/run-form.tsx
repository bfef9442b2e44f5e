import { Play } from 'lucide';
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import type { Capability } from '../../../capability/schema.ts';
import { sendCommand } from '../../messages/send.ts';
import type { RunSettings } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Form } from '../controls/form.tsx';
import { getCurrentTabId } from '../state/current-tab.ts';
import { useInputFields } from './input-fields.tsx';
import { dismissResults } from './recent-results.ts';
import { RunOptionFields } from './run-options.tsx';

export function RunForm({ capability, onClose }: { capability: Capability; onClose: () => void }): JSX.Element {
  const id = useId();
  const fields = useInputFields(capability);
  const [settings, setSettings] = useState<RunSettings>({});
  useLayoutEffect(() => {
    dismissResults();
    const form = document.getElementById(id);
    const firstControl = form?.querySelector<HTMLElement>(
      capability.inputs.length ? 'input, select, textarea' : '[type=submit]',
    );
    form?.scrollIntoView({ block: 'nearest' });
    firstControl?.focus();
    if (firstControl instanceof HTMLInputElement) firstControl.select();
  }, []);

  async function submitRun(): Promise<void> {
    const inputs = await fields.collectValues(capability.inputs);
    if (!inputs) return;
    await sendCommand({ type: 'run', capabilityId: capability.id, tabId: await getCurrentTabId(), inputs, settings });
    onClose();
  }

  const actions = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button kind="primary" icon={Play} formId={id}>
        Run
      </Button>
    </>
  );
  return (
    <Form id={id} label="Inputs" onSubmit={submitRun} actions={actions}>
      {capability.inputs.map(fields.renderField)}
      <RunOptionFields capability={capability} settings={settings} onChange={setSettings} />
    </Form>
  );
}
