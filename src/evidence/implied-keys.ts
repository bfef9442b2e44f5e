/**
 * The record check for a capability with no value trace, such as an imported one. Its steps imply captions under
 * which a page may show an input. The page need not show the input, but it must not show another value there.
 */
import { hasTrait } from '../capability/action-traits.ts';
import type { Action, Capability, Text, ValueLocation } from '../capability/schema.ts';
import { getReferences, type Values } from '../capability/text.ts';
import { getActionTargets } from '../capability/walk.ts';
import { normalizeForMatching } from '../util/text-matching.ts';
import { isWrite } from '../util/url-patterns.ts';
import { showsValue } from '../util/value-matching.ts';
import { isMessage } from './signature.ts';
import type { Snapshot } from './snapshot.ts';
import { findValueMismatch, type ValueMismatch } from './value-trace.ts';

const CAPTION_PATTERN = /^\p{L}\D{0,39}$/u;
/** A shorter number may be a quantity or an amount. */
const KEY_PATTERN = /\d{4}|\p{L}\S?\d{2}/u;

function toLocations(value: Text, caption: Text | undefined): ValueLocation[] {
  const [reference] = value.length === 1 ? getReferences(value) : [];
  const normalized = typeof caption === 'string' ? normalizeForMatching(caption).replace(/\P{L}+$/u, '') : '';
  return reference && 'input' in reference && CAPTION_PATTERN.test(normalized)
    ? [{ value: [{ input: reference.input }], area: 'text', caption: normalized }]
    : [];
}

/** The inputs that the recording saw after a caption near the action's targets. */
const listNearbyKeys = (action: Action): ValueLocation[] =>
  getActionTargets(action)
    .flatMap(({ fingerprint }) => [fingerprint?.section, ...(fingerprint?.neighbours ?? [])])
    .flatMap((text) => (Array.isArray(text) && text[1] ? toLocations([text[1]], text[0] as Text) : []));

function listEnteredKeys(action: Action, { inputs }: Capability): ValueLocation[] {
  if (!hasTrait(action, 'entersText') || !('value' in action)) return [];
  const [reference] = getReferences(action.value);
  const input = inputs.find(({ name }) => reference && 'input' in reference && reference.input === name);
  const { label, name } = action.target?.fingerprint ?? {};
  return input?.type === 'text' ? toLocations(action.value, label ?? name ?? input.label) : [];
}

/** The implied keys of each action that has any. Empty if the capability holds a value trace. */
export function findImpliedKeys(capability: Capability): Map<Action, ValueLocation[]> {
  const actions = capability.steps.flatMap((step) => step.actions);
  const keysByAction = new Map<Action, ValueLocation[]>();
  if (actions.some(({ shows, effects }) => shows || effects?.signature)) return keysByAction;
  let typedKeys: ValueLocation[] = [];
  let searchKeys: ValueLocation[] = [];
  let nearbyKeys: ValueLocation[] = [];
  for (const action of actions) {
    nearbyKeys = [...nearbyKeys, ...listNearbyKeys(action)];
    if (searchKeys.length + nearbyKeys.length) keysByAction.set(action, [...searchKeys, ...nearbyKeys]);
    typedKeys.push(...listEnteredKeys(action, capability));
    // What was typed before a navigation selected the page, unless it was saved.
    if (action.effects?.requests?.some(isWrite)) [typedKeys, searchKeys, nearbyKeys] = [[], [], []];
    else if (action.effects?.navigation)
      [typedKeys, searchKeys, nearbyKeys] = [[], typedKeys.length ? typedKeys : searchKeys, []];
  }
  return keysByAction;
}

/** The first of `keys` that the page does not show, although it shows a similar value under the key's caption. */
export function findOtherKey(keys: ValueLocation[], page: Snapshot, values: Values): ValueMismatch | undefined {
  return keys
    .flatMap((key) => findValueMismatch([key], page, '', values) ?? [])
    .find(
      ({ expected, actual }) =>
        actual !== undefined &&
        KEY_PATTERN.test(expected) &&
        !page.lines.some((line) => !isMessage(line) && showsValue(line.text, expected)),
    );
}
