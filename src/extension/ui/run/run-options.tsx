import type { JSX } from 'preact';
import type { Capability } from '../../../capability/schema.ts';
import type { RunSettings } from '../../store/records.ts';
import { getSettings } from '../../store/settings.ts';
import { Checkbox, SelectField, TextField } from '../controls/field.tsx';
import { useStoreQuery } from '../state/use-store-query.ts';

const SLOW_MS = 800;

const SPEED_PRESETS = {
  full: { slowMs: undefined, stepByStep: undefined },
  slow: { slowMs: SLOW_MS, stepByStep: undefined },
  steps: { slowMs: undefined, stepByStep: true },
} satisfies Record<string, RunSettings>;

interface Props {
  capability: Capability;
  settings: RunSettings;
  /** Hides the start-page and step-by-step options, which do not apply to a batch. */
  batch?: boolean;
  onChange: (settings: RunSettings) => void;
}

export function RunOptionFields({ capability, settings, batch, onChange }: Props): JSX.Element {
  const { model } = useStoreQuery(getSettings, ['settings']) ?? {};
  const updateSettings = (changes: RunSettings): void => onChange({ ...settings, ...changes });
  return (
    <details>
      <summary>Options</summary>
      <div class="stack">
        <SelectField<keyof typeof SPEED_PRESETS>
          label="Pace"
          value={settings.stepByStep ? 'steps' : settings.slowMs ? 'slow' : 'full'}
          options={[['full', 'Full speed'], ['slow', 'Slowly'], ...(batch ? [] : [['steps', 'Step by step'] as const])]}
          onSelect={(speed) => updateSettings(SPEED_PRESETS[speed])}
        />
        {!batch && capability.startUrl !== undefined && (
          <Checkbox
            checked={settings.start === 'here'}
            onToggle={(checked) => updateSettings({ start: checked ? 'here' : undefined })}
          >
            Start on the page that is showing
          </Checkbox>
        )}
        <Checkbox
          checked={settings.strict}
          hint="Fail instead of healing a changed element."
          onToggle={(strict) => updateSettings({ strict })}
        >
          Strict
        </Checkbox>
        <TextField
          label="On another site"
          placeholder="https://staging.example.com"
          value={settings.baseUrl ?? ''}
          onInput={(url) => updateSettings({ baseUrl: url.trim() || undefined })}
        />
        {(model?.baseURL || model?.apiKey) && (
          <TextField
            label="Model for healing"
            placeholder={capability.model ?? model.model}
            value={settings.model ?? ''}
            onInput={(name) => updateSettings({ model: name.trim() || undefined })}
          />
        )}
      </div>
    </details>
  );
}
