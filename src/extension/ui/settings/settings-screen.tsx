import { Import, Share2, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { listCapabilities } from '../../store/capabilities.ts';
import type { Settings } from '../../store/records.ts';
import { clearRunHistory } from '../../store/runs.ts';
import { getSettings, saveSettings } from '../../store/settings.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { AutoSaveField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { Screen } from '../controls/screen.tsx';
import { Section } from '../controls/section.tsx';
import { openImportDialog, openShareDialog } from '../exchange/commands.tsx';
import { formatCount } from '../state/format.ts';
import { showToast } from '../state/toast.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { ModelSettingsForm } from './model-settings.tsx';

const NUMERIC_SETTINGS = [
  {
    name: 'timeout',
    unit: 1000,
    max: 600,
    label: 'Seconds that a step may wait',
    hint: 'For its element to appear and for the page to answer.',
  },
  {
    name: 'staleAfterDays',
    unit: 1,
    max: 3650,
    label: 'Days until a capability is stale',
    hint: 'Counted from its last pass. It is only marked, never deleted.',
  },
  {
    name: 'keepDays',
    unit: 1,
    max: 3650,
    label: 'Days to keep history',
    hint: 'Runs, screenshots, revisions and finished batches.',
  },
] as const;

function NumericSettings({ settings }: { settings: Settings }): JSX.Element {
  return (
    <div class="card padded stack">
      {NUMERIC_SETTINGS.map(({ name, unit, max, label, hint }) => {
        async function save(text: string): Promise<void> {
          const amount = Number(text);
          if (!Number.isInteger(amount) || amount < 1 || amount > max)
            throw new Error(`Give a whole number from 1 to ${max}.`);
          await saveSettings({ [name]: amount * unit });
          showToast('Saved.');
        }
        return (
          <AutoSaveField key={name} label={label} hint={hint} value={String(settings[name] / unit)} onSave={save} />
        );
      })}
    </div>
  );
}

function confirmClearHistory(): void {
  openDialog(
    <FormDialog title="Clear the run history?" submitLabel="Clear" destructive onSubmit={clearRunHistory}>
      <p>Past runs and their screenshots are deleted. Capabilities and batch reports stay.</p>
    </FormDialog>,
  );
}

export function SettingsScreen(): JSX.Element | null {
  const settings = useStoreQuery(getSettings, ['settings']);
  const entries = useStoreQuery(listCapabilities, ['capabilities']);
  if (!settings || !entries) return null;
  return (
    <Screen title="Rote settings">
      <div class="content stack">
        <Section
          title="Model"
          description="Optional. Rote asks a model only when an element has changed so much that it cannot find it alone. It sends the step's description and a short list of candidates: no secrets, no field values, no whole page."
        >
          <div class="card padded">
            <ModelSettingsForm saved={settings.model} />
          </div>
        </Section>
        <Section title="Runs">
          <NumericSettings settings={settings} />
        </Section>
        <Section title="Your data">
          <div class="card padded stack">
            <p>
              {formatCount(entries.length, 'capability', 'capabilities')}, stored only in this browser. Removing the
              extension removes them, so keep a copy.
            </p>
            <div class="row wrap">
              <Button
                icon={Share2}
                disabled={!entries.length}
                onPress={() => openShareDialog(entries.map(({ id }) => id))}
              >
                Share all as JSON
              </Button>
              <Button icon={Import} onPress={openImportDialog}>
                Import
              </Button>
              <Button icon={Trash2} onPress={confirmClearHistory}>
                Clear the run history
              </Button>
            </div>
          </div>
        </Section>
      </div>
    </Screen>
  );
}
