import { Copy, Pencil, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  deleteCapability,
  getCapability,
  restoreCapability,
  saveCapabilities,
  updateCapability,
} from '../../store/capabilities.ts';
import { getFiles, putFiles } from '../../store/files.ts';
import { listActiveRuns } from '../../store/runs.ts';
import { openDialog } from '../controls/dialog.tsx';
import { TextField } from '../controls/field.tsx';
import { FormDialog } from '../controls/form-dialog.tsx';
import type { MenuItem } from '../controls/menu.tsx';
import { currentRoute } from '../state/route.ts';
import { showToast } from '../state/toast.ts';

interface NamedCapability {
  id: string;
  name: string;
}

const MAX_NAME_LENGTH = 300;

export const getCopyName = (name: string): string => `${name.slice(0, MAX_NAME_LENGTH - 7)} (copy)`;

export async function renameCapability(id: string, enteredName: string): Promise<void> {
  const name = enteredName.trim();
  if (!name || name.length > MAX_NAME_LENGTH) throw new Error(`A name has 1 to ${MAX_NAME_LENGTH} characters.`);
  await updateCapability(id, (capability) => ({ ...capability, name }));
}

function RenameDialog({ id, name }: NamedCapability): JSX.Element {
  const [enteredName, setEnteredName] = useState(name);
  return (
    <FormDialog title="Rename" submitLabel="Save" onSubmit={() => renameCapability(id, enteredName)}>
      <TextField label="Name" value={enteredName} onInput={setEnteredName} />
    </FormDialog>
  );
}

async function duplicateCapability({ id, name }: NamedCapability): Promise<void> {
  const original = await getCapability(id);
  if (!original) return;
  const copy = { ...original, id: crypto.randomUUID(), name: getCopyName(name) };
  await putFiles(copy.id, await getFiles(id));
  await saveCapabilities([copy], 'edit');
  showToast(`Saved “${copy.name}”.`);
}

async function deleteWithUndo({ id, name }: NamedCapability): Promise<void> {
  if ((await listActiveRuns()).some((run) => run.capabilityId === id))
    throw new Error('Stop its run before you delete it.');
  currentRoute.value = { screen: 'home' };
  await deleteCapability(id);
  showToast(`Deleted “${name}”.`, { undo: () => restoreCapability(id) });
}

export function getManageMenuItems({ id, name }: NamedCapability): MenuItem[] {
  return [
    { label: 'Rename', icon: Pencil, onPress: () => openDialog(<RenameDialog id={id} name={name} />) },
    { label: 'Duplicate', icon: Copy, onPress: () => duplicateCapability({ id, name }) },
    { label: 'Delete', icon: Trash2, destructive: true, onPress: () => deleteWithUndo({ id, name }) },
  ];
}
