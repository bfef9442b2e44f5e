import { getReferenceName, getReferences } from '../capability/text.ts';
import { mapTexts } from '../capability/walk.ts';
import type { Run } from './run-state.ts';

/** Empties the inputs that only skipped optional steps enter, so that no page or request is required to hold them. */
export function clearSkippedInputs({ capability, checkpoint, values }: Run): void {
  // A step that the user did by hand is also `skipped`, but has a note.
  const skippedIds = new Set(
    capability.steps.flatMap(({ id, optional }, index) => {
      const { status, note } = checkpoint.steps[index] ?? {};
      return optional && status === 'skipped' && !note ? id : [];
    }),
  );
  if (!skippedIds.size) return;
  const [skippedNames, usedNames] = [new Set<string>(), new Set<string>()];
  mapTexts(capability, (text, { nodeId, kind }) => {
    const names = skippedIds.has(nodeId ?? '') ? skippedNames : usedNames;
    const isUse = names === skippedNames ? kind === 'value' : kind !== 'effect';
    if (isUse) for (const reference of getReferences(text)) names.add(getReferenceName(reference));
    return text;
  });
  for (const name of skippedNames.difference(usedNames)) Object.assign(values.inputs, { [name]: '' });
}
