import type { Capability } from './schema.ts';
import { getReferenceName, getReferences } from './text.ts';
import { mapTexts, type TextLocation } from './walk.ts';

export const isSameLocation = (a: TextLocation, b: TextLocation): boolean =>
  a.nodeId === b.nodeId && a.actionIndex === b.actionIndex && a.kind === b.kind;

/** Maps each input and output name to its distinct usage locations. Unused names have no entry. */
export function getVariableUsages(capability: Capability): Record<'inputs' | 'outputs', Map<string, TextLocation[]>> {
  const usages = { inputs: new Map<string, TextLocation[]>(), outputs: new Map<string, TextLocation[]>() };
  const addUsage = (usagesByName: Map<string, TextLocation[]>, name: string, location: TextLocation): void => {
    const locations = usagesByName.get(name) ?? [];
    // One action's texts are visited consecutively and have at most 4 kinds, so a duplicate is among the last 4.
    if (!locations.slice(-4).some((other) => isSameLocation(other, location))) locations.push(location);
    usagesByName.set(name, locations);
  };
  mapTexts(capability, (text, location) => {
    for (const reference of getReferences(text))
      addUsage('input' in reference ? usages.inputs : usages.outputs, getReferenceName(reference), location);
    return text;
  });
  for (const { id: nodeId, actions } of capability.steps) {
    actions.forEach((action, actionIndex) => {
      if ('input' in action) addUsage(usages.inputs, action.input, { nodeId, actionIndex, kind: 'value' });
    });
  }
  return usages;
}
