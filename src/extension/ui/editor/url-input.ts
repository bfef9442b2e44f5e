import { parseText } from '../../../capability/edit.ts';
import type { Capability, Text } from '../../../capability/schema.ts';
import { extractUrlSecrets } from '../../../capability/url-secrets.ts';

/** Parses `enteredUrl`. A token in it becomes a secret input of the returned capability, as it does when recording. */
export function parseUrlInput(capability: Capability, enteredUrl: string, previous?: Text): [Capability, Text] {
  const names = capability.inputs.map(({ name }) => name);
  const { url, inputs } = extractUrlSecrets(parseText(capability, enteredUrl.trim(), previous, 'url'), names);
  return [{ ...capability, inputs: [...capability.inputs, ...inputs] }, url];
}
