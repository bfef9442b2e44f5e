/** Keeps recorded evidence consistent with edits. Evidence can follow only a value that the run enters. */
import type { Action, Capability, Reference, Signature, Text, ValueLocation } from './schema.ts';
import { getReferenceName, getReferences, joinTextParts, resolveReference } from './text.ts';
import { mapGuardedFields, mapTexts } from './walk.ts';

/** The names of the variables that a run types, picks or opens. No other input can reach a request. */
export function getEnteredNames(capability: Capability): Set<string> {
  const names = new Set<string>();
  mapTexts(capability, (text, { kind }) => {
    if (kind === 'value' || kind === 'url' || kind === 'target')
      for (const reference of getReferences(text)) names.add(getReferenceName(reference));
    return text;
  });
  return names;
}

/** A copy without the guarded fields, value locations and status texts whose input is no longer entered. */
export function pruneEvidence(capability: Capability): Capability {
  const enteredNames = getEnteredNames(capability);
  const isEntered = (text: Text | undefined): boolean =>
    getReferences(text).every((reference) => enteredNames.has(getReferenceName(reference)));
  const pruneLocations = (locations: ValueLocation[]): ValueLocation[] =>
    locations.filter(({ value, caption }) => isEntered(value) && isEntered(caption));
  const pruneSignature = ({ shows, texts, ...rest }: Signature): Signature => ({
    ...rest,
    ...(shows && { shows: pruneLocations(shows) }),
    ...(texts && { texts: texts.filter(isEntered) }),
  });
  const pruneAction = ({ shows, effects, ...action }: Action): Action => ({
    ...action,
    ...(shows && { shows: pruneLocations(shows) }),
    ...(effects && {
      effects: {
        ...mapGuardedFields(effects, (text) => (isEntered(text) ? text : '')),
        ...(effects.signature && { signature: pruneSignature(effects.signature) }),
      },
    }),
  });
  return {
    ...capability,
    steps: capability.steps.map((step) => ({ ...step, actions: step.actions.map(pruneAction) })),
  };
}

/** Call after an action's value has changed from `previous` to `value`: the evidence then expects `value` instead. */
export function rebindEvidence(capability: Capability, previous: Text, value: Text): Capability {
  const [source] = previous.length === 1 ? getReferences(previous) : [];
  const name = source && !getEnteredNames(capability).has(getReferenceName(source)) && getReferenceName(source);
  const substitute = (reference: Reference): (string | Reference)[] =>
    [value].flat().map((part) => {
      const { as } = reference;
      if (typeof part !== 'string') return { ...part, ...(as && { as }) };
      return resolveReference({ input: 'value', as }, { inputs: { value: part }, outputs: {} });
    });
  return mapTexts(capability, (text, { kind }) => {
    if (kind !== 'effect') return text;
    if (typeof text === 'string') return text !== '' && text === previous ? value : text;
    return joinTextParts(
      text.flatMap((part) => (typeof part !== 'string' && getReferenceName(part) === name ? substitute(part) : part)),
    );
  });
}
