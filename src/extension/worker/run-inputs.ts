/** The inputs of a run or batch. Plain values, secrets and files are stored separately. */
import { UsageError } from '../../capability/errors.ts';
import { type InputValue, isSecret } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import type { ProvidedInputs } from '../messages/commands.ts';
import { getCapability } from '../store/capabilities.ts';
import { getFiles } from '../store/files.ts';
import type { FilesByInput } from '../store/records.ts';
import { getSecrets, saveSecrets } from './secrets.ts';

export interface SplitInputs {
  inputs: Record<string, string>;
  secrets: Record<string, string>;
  files: FilesByInput;
}

export async function requireCapability(id: string): Promise<Capability> {
  const capability = await getCapability(id);
  if (!capability) throw new UsageError('This capability has been deleted.', 'NOT_FOUND');
  return capability;
}

export function splitInputs(capability: Capability, values: ProvidedInputs): SplitInputs {
  const secretNames = new Set(capability.inputs.filter(isSecret).map(({ name }) => name));
  const split: SplitInputs = { inputs: {}, secrets: {}, files: {} };
  for (const [name, value] of Object.entries(values)) {
    if (typeof value !== 'string') split.files[name] = value;
    else if (!secretNames.has(name)) split.inputs[name] = value;
    else if (value) split.secrets[name] = value;
  }
  return split;
}

/** Merges values, secrets and files into one record. File inputs default to the recorded files. */
export async function mergeInputs(capability: Capability, split: SplitInputs): Promise<Record<string, InputValue>> {
  const recordedFiles = await getFiles(capability.id);
  const fileInputs = capability.inputs.filter(
    ({ name, type }) => type === 'file' && Object.hasOwn(recordedFiles, name),
  );
  const defaults = Object.fromEntries(fileInputs.map(({ name }) => [name, recordedFiles[name] ?? []]));
  return { ...defaults, ...split.files, ...split.inputs, ...split.secrets };
}

/** Loads the stored inputs of a run or batch (`owner`), and adds and saves `secrets`. */
export async function restoreInputs(
  owner: { id: string; inputs: Record<string, string> },
  secrets: Record<string, string> = {},
): Promise<SplitInputs> {
  const storedSecrets = await getSecrets(owner.id);
  const shared = { ...storedSecrets?.shared, ...secrets };
  if (Object.keys(secrets).length) await saveSecrets(owner.id, { ...storedSecrets, shared });
  return { inputs: owner.inputs, secrets: shared, files: await getFiles(owner.id) };
}
