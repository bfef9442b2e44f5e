import { PlugZap } from 'lucide';
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { Settings } from '../../store/records.ts';
import { saveSettings } from '../../store/settings.ts';
import { Button } from '../controls/button.tsx';
import { TextField } from '../controls/field.tsx';
import { Form } from '../controls/form.tsx';
import { Notice, type Tone } from '../controls/notice.tsx';

type ModelConfig = Settings['model'];

function validateModelConfig({ baseURL, apiKey, model }: ModelConfig): ModelConfig {
  const url = baseURL?.trim() || undefined;
  if (url && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
    throw new Error('The address starts with http:// or https://, as in http://localhost:11434/v1.');
  return { baseURL: url, apiKey: apiKey?.trim() || undefined, model: model?.trim() || undefined };
}

/** Saves all fields together on submit, so that an API key is never sent to a `baseURL` that it was not meant for. */
export function ModelSettingsForm({ saved }: { saved: ModelConfig }): JSX.Element {
  const id = useId();
  const [draft, setDraft] = useState(saved);
  const [status, setStatus] = useState<{ tone: Tone; text: string }>();
  const createFieldSetter =
    (field: keyof ModelConfig) =>
    (value: string): void => {
      setDraft((previous) => ({ ...previous, [field]: value }));
      setStatus(undefined);
    };

  async function save(): Promise<void> {
    const model = validateModelConfig(draft);
    await saveSettings({ model });
    setStatus({ tone: 'good', text: model.baseURL || model.apiKey ? 'Saved.' : 'Saved. No model will be called.' });
  }

  async function testConnection(): Promise<void> {
    const model = validateModelConfig(draft);
    setStatus({ tone: 'plain', text: 'Asking the model…' });
    const { testModelConnection } = await import('../../../model/client.ts');
    const { ok, message } = await testModelConnection(model);
    setStatus({ tone: ok ? 'good' : 'bad', text: message });
  }

  const actions = (
    <>
      <Button icon={PlugZap} disabled={!draft.baseURL && !draft.apiKey} onPress={testConnection}>
        Test
      </Button>
      <Button kind="primary" formId={id}>
        Save
      </Button>
    </>
  );
  return (
    <Form id={id} onSubmit={save} actions={actions}>
      <TextField
        label="Address"
        placeholder="https://api.openai.com/v1"
        hint={`Any server that speaks the OpenAI protocol. A local one must allow the origin ${location.origin}.`}
        value={draft.baseURL ?? ''}
        onInput={createFieldSetter('baseURL')}
      />
      <TextField
        type="password"
        label="Key"
        hint="Kept in this browser, and sent only to that address. A local server may need none."
        value={draft.apiKey ?? ''}
        onInput={createFieldSetter('apiKey')}
      />
      <TextField
        label="Default model"
        hint="A capability or a run can name another."
        value={draft.model ?? ''}
        onInput={createFieldSetter('model')}
      />
      <div role="status" class="result">
        {status && <Notice tone={status.tone}>{status.text}</Notice>}
      </div>
    </Form>
  );
}
