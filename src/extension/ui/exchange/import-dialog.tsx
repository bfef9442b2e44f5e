import '../../messages/jitless.ts';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Capability, LIMITS } from '../../../capability/schema.ts';
import { decodeUtf8 } from '../../../formats/decode.ts';
import { parseCapabilities } from '../../../formats/parse.ts';
import { createFileTooLargeError } from '../../../formats/parse-json.ts';
import { formatError } from '../../store/background-error.ts';
import { listCapabilities, saveCapabilities } from '../../store/capabilities.ts';
import { Dropzone } from '../controls/dropzone.tsx';
import { SelectField, TextField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import { Notice } from '../controls/notice.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { getCopyName } from '../editing/manage.tsx';
import { formatCount } from '../state/format.ts';
import { showToast } from '../state/toast.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { ImportSummary } from './import-summary.tsx';

type ConflictPolicy = 'keep' | 'replace';

async function readFile(file: File): Promise<Capability[]> {
  try {
    if (file.size > LIMITS.fileBytes) throw createFileTooLargeError();
    return parseCapabilities(decodeUtf8(new Uint8Array(await file.arrayBuffer()), 'Save it as UTF-8.'));
  } catch (error) {
    throw new Error(`${file.name}: ${formatError(error)}`);
  }
}

/** Overwrites a stored capability only if `conflictPolicy` is `replace`. Duplicates within `imported` get new ids. */
async function saveImported(imported: Capability[], conflictPolicy: ConflictPolicy): Promise<void> {
  const usedIds = new Set(conflictPolicy === 'keep' ? (await listCapabilities()).map(({ id }) => id) : []);
  const deduplicated = imported.map((capability) => {
    if (usedIds.has(capability.id))
      return { ...capability, id: crypto.randomUUID(), name: getCopyName(capability.name) };
    usedIds.add(capability.id);
    return capability;
  });
  await saveCapabilities(deduplicated, 'import');
  showToast(`Imported ${formatCount(deduplicated.length, 'capability', 'capabilities')}.`);
}

export function ImportDialog(): JSX.Element {
  const [pasted, setPasted] = useState('');
  const [imported, setImported] = useState<Capability[]>([]);
  const [errorMessage, setErrorMessage] = useState<string>();
  const [conflictPolicy, setConflictPolicy] = useState<ConflictPolicy>('keep');
  const [visibleCapabilities, moreButton] = usePaged(imported, 20);
  const ids = new Set(imported.map(({ id }) => id));
  const conflicts = useStoreQuery(listCapabilities, ['capabilities'])?.filter(({ id }) => ids.has(id)) ?? [];

  async function loadCapabilities(read: () => Capability[] | Promise<Capability[]>): Promise<void> {
    try {
      setImported(await read());
      setErrorMessage(undefined);
    } catch (error) {
      setErrorMessage(formatError(error));
    }
  }

  function handlePaste(text: string): void {
    setPasted(text);
    void loadCapabilities(() => (text.trim() ? parseCapabilities(text) : []));
  }

  return (
    <FormDialog
      title="Import"
      submitLabel="Import"
      disabled={!imported.length}
      onSubmit={() => saveImported(imported, conflictPolicy)}
    >
      {!imported.length && (
        <>
          <Dropzone
            hint="Drop JSON from Rote, Chrome's Recorder, Stagehand or HyperAgent"
            accept=".json,application/json"
            multiple
            onFiles={(files) => loadCapabilities(async () => (await Promise.all(files.map(readFile))).flat())}
          />
          <TextField type="lines" label="Or paste the JSON" value={pasted} onInput={handlePaste} />
        </>
      )}
      {errorMessage && (
        <Notice tone="bad" title="Nothing was imported" alert>
          {errorMessage}
        </Notice>
      )}
      {conflicts.length > 0 && (
        <SelectField<ConflictPolicy>
          label={`You already have ${conflicts.length > 1 ? `${conflicts.length} of these` : `“${conflicts[0]?.name}”`}`}
          value={conflictPolicy}
          options={[
            ['keep', 'Keep both'],
            ['replace', 'Replace mine (it stays in the history)'],
          ]}
          onSelect={setConflictPolicy}
        />
      )}
      {visibleCapabilities.map((capability) => (
        <ImportSummary key={capability} capability={capability} open={imported.length === 1} />
      ))}
      {moreButton}
    </FormDialog>
  );
}
