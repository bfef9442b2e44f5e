import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { applyPatch, pruneUnusedVariables } from '../../../capability/edit.ts';
import type { Capability } from '../../../capability/schema.ts';
import { formatText } from '../../../capability/text.ts';
import { TextField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { editCapability } from '../editing/edit.ts';
import { parseUrlInput } from './url-input.ts';

export function DetailsDialog({ capability }: { capability: Capability }): JSX.Element {
  const [startUrlText, setStartUrlText] = useState(formatText(capability.startUrl ?? ''));
  const [originsText, setOriginsText] = useState(capability.origins.join('\n'));
  const [description, setDescription] = useState(capability.description ?? '');
  const [model, setModel] = useState(capability.model ?? '');

  const save = (): Promise<void> =>
    editCapability(capability.id, (current) => {
      const [next, startUrl] = parseUrlInput(current, startUrlText, current.startUrl);
      const origins = (originsText.match(/\S+/g) ?? []).map(
        (site) => (/^https?:/.test(site) && URL.parse(site)?.origin) || site,
      );
      return pruneUnusedVariables(
        applyPatch(next, {
          startUrl: startUrl || undefined,
          origins: [...new Set(origins)],
          description: description.trim() || undefined,
          model: model.trim() || undefined,
        }),
      );
    });

  return (
    <FormDialog title="Details" submitLabel="Save" onSubmit={save}>
      <TextField
        label="Start address"
        hint="Leave it empty to start on the page that is showing."
        value={startUrlText}
        onInput={setStartUrlText}
      />
      <TextField
        type="lines"
        label="Sites that it may act on"
        hint="One on each line. A run stops before it acts on any other."
        value={originsText}
        onInput={setOriginsText}
      />
      <TextField type="lines" label="Description" value={description} onInput={setDescription} />
      <TextField
        label="Model for healing"
        hint="Leave it empty for the default in the settings."
        value={model}
        onInput={setModel}
      />
    </FormDialog>
  );
}
