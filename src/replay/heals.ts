/** Heals proposed during a run. They stay in the checkpoint, and are applied only if the run succeeds. */

import { bindDescription, buildElementQuery, getKeyReferences } from '../capability/bind.ts';
import { isDistinctiveValue, maskFingerprintValues } from '../capability/erase-values.ts';
import type { ElementDescription } from '../capability/fingerprint.ts';
import type { Heal } from '../capability/heals.ts';
import { isSecret } from '../capability/inputs.ts';
import { getEntryMask, normalizeTextMasks } from '../capability/masks.ts';
import { getSecretDigests, type KnownSecret, toKnownSecrets } from '../capability/redaction.ts';
import type { Locator, StoredFingerprint, Target } from '../capability/schema.ts';
import { formatText, getReferenceName, getReferences, type Values } from '../capability/text.ts';
import { FINGERPRINT_TEXT_FIELDS, mapFingerprint } from '../capability/walk.ts';
import { hasMask } from '../match/redacted-text.ts';
import { isEqualJson } from '../util/json.ts';
import { showsValue } from '../util/value-matching.ts';
import { isHealForAction } from './results.ts';
import type { Run } from './run-state.ts';
import type { TargetDescription } from './tab.ts';

/** The heal that this run already has for `target`, which is the `field` of the action in progress. */
export function findPendingHeal({ checkpoint }: Run, field: Heal['field'], target: Target): Heal | undefined {
  const frame = checkpoint.stack.at(-1);
  return checkpoint.heals.findLast(
    (heal) => frame && isHealForAction(heal, frame) && heal.field === field && isEqualJson(heal.before, target),
  );
}

/** This run's secrets. Each gets the mask of its input's name, so that it can be bound to that input. */
export const getKnownSecrets = ({ capability, values }: Run): KnownSecret[] =>
  capability.inputs
    .filter(isSecret)
    .flatMap(({ name, label }) =>
      toKnownSecrets(getSecretDigests(values.inputs[name] ?? ''), getEntryMask(name), label),
    );

function getReferencedNames(fingerprint: StoredFingerprint): Set<string> {
  const names = new Set<string>();
  mapFingerprint(fingerprint, (text) => {
    for (const reference of getReferences(text)) names.add(getReferenceName(reference));
    return text;
  });
  return names;
}

/** The values of this run that the capability does not hold already, as a default or in the `previous` fingerprint. */
function listPrivateValues({ capability, values }: Run, previous: StoredFingerprint | undefined): [string, string][] {
  const inputs = capability.inputs
    .filter((input) => !isSecret(input) && input.type !== 'boolean' && values.inputs[input.name] !== input.default)
    .map(({ name }) => [name, values.inputs[name]]);
  const previousTexts = FINGERPRINT_TEXT_FIELDS.map((field) => formatText(previous?.[field] ?? ''));
  return [...inputs, ...Object.entries(values.outputs)].filter(
    (entry): entry is [string, string] =>
      isDistinctiveValue(entry[1] ?? '') && !previousTexts.some((text) => showsValue(text, entry[1] ?? '')),
  );
}

/**
 * A locator for the described element, with none of this run's secrets or values. It refers to the same values as
 * `previous`, or, if `bindsAll`, to each one that it shows. Undefined if its identity needs a value that it cannot refer to.
 */
function rebindLocator(
  run: Run,
  previous: StoredFingerprint | undefined,
  description: ElementDescription,
  bindsAll: boolean,
): Locator | undefined {
  const secretNames = run.capability.inputs.filter(isSecret).map(({ name }) => name);
  const privateValues = listPrivateValues(run, previous);
  const names = previous && getReferencedNames(previous);
  for (const name of bindsAll ? [...secretNames, ...privateValues.map(([name]) => name)] : []) names?.add(name);
  const pickBindable = (values: Values['inputs']): Values['inputs'] =>
    Object.fromEntries(Object.entries(values).filter(([name]) => names?.has(name) ?? true));
  const secretMasks = Object.fromEntries(secretNames.map((name) => [name, getEntryMask(name)]));
  const keys = getKeyReferences(previous);
  const isKeyed = bindsAll || !previous || keys.length > 0;
  const { xpath, fingerprint } = bindDescription(
    description,
    { inputs: pickBindable({ ...run.values.inputs, ...secretMasks }), outputs: pickBindable(run.values.outputs) },
    {
      secrets: getKnownSecrets(run),
      isGenerated: () => FINGERPRINT_TEXT_FIELDS.some((field) => hasMask(formatText(previous?.[field] ?? ''))),
      shouldBind: (field, _, reference, isLoose) =>
        isLoose
          ? keys.some((key) => key.field === field && getReferenceName(key.reference) === getReferenceName(reference))
          : isKeyed || field === 'attributes' || field === 'derived' || field === 'neighbours',
    },
  );
  const values = privateValues.map(([, value]) => value);
  const masked = fingerprint && maskFingerprintValues(mapFingerprint(fingerprint, normalizeTextMasks), values);
  const showsPrivateValue = FINGERPRINT_TEXT_FIELDS.some((field) =>
    [masked?.[field] ?? []]
      .flat()
      .some((part) => typeof part === 'string' && values.some((value) => showsValue(part, value))),
  );
  return showsPrivateValue && !bindsAll ? undefined : { xpath, fingerprint: masked };
}

function rebindTarget(run: Run, before: Target, description: TargetDescription, bindsAll: boolean): Target | undefined {
  const frames = description.frames.map((owner, depth) =>
    rebindLocator(run, before.frames?.[depth]?.fingerprint, owner, bindsAll),
  );
  // An element that the user points at need not be in the row that the run added.
  const addedRow = bindsAll ? undefined : before.addedRow;
  const locator = rebindLocator(run, before.fingerprint, description, bindsAll);
  if (locator && frames.every((frame) => frame !== undefined))
    return { ...(frames.length > 0 && { frames }), ...locator, ...(addedRow && { addedRow }) };
}

/** Removes this run's secrets and values from a `target` that the user pointed at in place of `before`. */
export function redactPointedTarget(run: Run, before: Target, target: Target): Target {
  const toDescription = (locator: Locator): ElementDescription[] => {
    const { xpath, fingerprint } = buildElementQuery(locator, run.values);
    return fingerprint ? [{ xpath, fingerprint }] : [];
  };
  const [description] = toDescription(target);
  const frames = (target.frames ?? []).flatMap(toDescription);
  const isDescribed = description && frames.length === (target.frames?.length ?? 0);
  return { ...target, ...(isDescribed && rebindTarget(run, before, { ...description, frames }, true)) };
}

/** Proposes the described element as the replacement of `before` in the action in progress. */
export function proposeHeal(
  run: Run,
  before: Target,
  description: TargetDescription,
  source: Pick<Heal, 'field' | 'by' | 'model'>,
): void {
  const frame = run.checkpoint.stack.at(-1);
  const after = rebindTarget(run, before, description, false);
  // Without its reference to the input, the stored target would select this run's record in every later run.
  const losesKey = getKeyReferences(before.fingerprint).length > 0 && !getKeyReferences(after?.fingerprint).length;
  if (frame && after && !losesKey) run.emit({ type: 'heal-proposed', heal: { ...frame, before, after, ...source } });
}
