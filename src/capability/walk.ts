import type { ActionLocation } from './node-ids.ts';
import type {
  Action,
  Capability,
  Check,
  Effects,
  Locator,
  Signature,
  Step,
  StoredFingerprint,
  Target,
  Text,
  ValueLocation,
} from './schema.ts';
import { getReferences } from './text.ts';

/** The location of a text in a capability. `nodeId` is absent for the start URL, a success check or an outcome. */
export interface TextLocation extends Partial<ActionLocation> {
  kind: 'value' | 'url' | 'target' | 'check' | 'effect' | 'outcome';
}

type TextMapper = (text: Text) => Text;
type Traits = Omit<StoredFingerprint, 'lookAlikes'>;

export const FINGERPRINT_TEXT_FIELDS = ['name', 'text', 'label', 'row', 'section'] as const;
export type FingerprintField =
  (typeof FINGERPRINT_TEXT_FIELDS)[number] | 'attributes' | 'derived' | 'neighbours' | 'lookAlikes';

/** A copy of the fingerprint with each of its texts mapped. `key` is the text's key in `attributes` or `derived`. */
export function mapFingerprint(
  fingerprint: StoredFingerprint,
  map: (text: Text, field: FingerprintField, key?: string) => Text,
): StoredFingerprint {
  const copy = { ...fingerprint };
  for (const field of FINGERPRINT_TEXT_FIELDS) if (copy[field] !== undefined) copy[field] = map(copy[field], field);
  for (const field of ['attributes', 'derived'] as const) {
    if (!copy[field]) continue;
    const entries = Object.entries<Text | true | { values: Text[] }>(copy[field]).map(([key, value]) => {
      const mapText = (text: Text): Text => map(text, field, key);
      if (typeof value === 'string' || Array.isArray(value)) return [key, mapText(value)];
      return [key, value === true || { ...value, values: value.values.map(mapText) }];
    });
    copy[field] = Object.fromEntries(entries);
  }
  if (copy.neighbours) copy.neighbours = copy.neighbours.map((text) => map(text, 'neighbours'));
  if (copy.lookAlikes) {
    copy.lookAlikes = copy.lookAlikes.map(
      (other): Traits => mapFingerprint(other, (text, _field, key) => map(text, 'lookAlikes', key)),
    );
  }
  return copy;
}

function mapLocator<Kind extends Locator>(locator: Kind, map: TextMapper): Kind {
  return locator.fingerprint ? { ...locator, fingerprint: mapFingerprint(locator.fingerprint, map) } : locator;
}

function mapTarget(target: Target, map: TextMapper): Target {
  const mapped = mapLocator(target, map);
  return target.frames ? { ...mapped, frames: target.frames.map((frame) => mapLocator(frame, map)) } : mapped;
}

function mapCheck(check: Check, map: TextMapper): Check {
  const copy = { ...check };
  if ('target' in copy && copy.target) copy.target = mapTarget(copy.target, map);
  if (copy.kind === 'text') copy.text = map(copy.text);
  if (copy.kind === 'value') copy.value = map(copy.value);
  if (copy.kind === 'url') copy.url = map(copy.url);
  return copy;
}

const mapValueLocations = (locations: ValueLocation[], map: TextMapper): ValueLocation[] =>
  locations.map((location) => ({
    ...location,
    value: map(location.value),
    ...(location.caption !== undefined && { caption: map(location.caption) }),
  }));

const mapSignature = ({ shows, texts, messages, ...flags }: Signature, map: TextMapper): Signature => ({
  ...flags,
  ...(shows && { shows: mapValueLocations(shows, map) }),
  ...(texts && { texts: texts.map((text) => map(text)) }),
  ...(messages && { messages: messages.map((text) => map(text)) }),
});

/** Drops a field whose mapped value has no reference: a constant would not follow a later edit of the action. */
export function mapGuardedFields(effects: Effects, map: TextMapper): Effects {
  const requests = effects.requests?.map(({ fields = [], ...request }) => {
    const mapped = fields
      .map((field) => ({ ...field, value: map(field.value) }))
      .filter(({ value }) => getReferences(value).length > 0);
    return mapped.length ? { ...request, fields: mapped } : request;
  });
  return { ...effects, ...(requests && { requests }) };
}

function mapEffects(effects: Effects, map: TextMapper): Effects {
  const copy = mapGuardedFields(effects, map);
  if (copy.confirmation !== undefined) copy.confirmation = map(copy.confirmation);
  if (copy.address !== undefined) copy.address = map(copy.address);
  if (copy.warnings) copy.warnings = copy.warnings.map((text) => map(text));
  if (copy.signature) copy.signature = mapSignature(copy.signature, map);
  if (copy.dialogs) {
    copy.dialogs = copy.dialogs.map((dialog) => ({
      ...dialog,
      message: map(dialog.message),
      ...(dialog.answer !== undefined && { answer: map(dialog.answer) }),
    }));
  }
  return copy;
}

function mapAction(action: Action, getMapper: (kind: TextLocation['kind']) => TextMapper): Action {
  const copy = { ...action };
  if ('target' in copy && copy.target) copy.target = mapTarget(copy.target, getMapper('target'));
  if ('value' in copy) copy.value = getMapper('value')(copy.value);
  if ('to' in copy) copy.to = mapTarget(copy.to, getMapper('target'));
  if ('checked' in copy && typeof copy.checked !== 'boolean') copy.checked = getMapper('value')(copy.checked);
  if ('url' in copy) copy.url = getMapper('url')(copy.url);
  if ('check' in copy) copy.check = mapCheck(copy.check, getMapper('check'));
  if (copy.shows) copy.shows = mapValueLocations(copy.shows, getMapper('effect'));
  if (copy.effects) copy.effects = mapEffects(copy.effects, getMapper('effect'));
  return copy;
}

/** A copy of the capability with every text mapped. An upload's `input` and a read's `output` are names, not texts. */
export function mapTexts(capability: Capability, map: (text: Text, location: TextLocation) => Text): Capability {
  const createMapper =
    (location: TextLocation): TextMapper =>
    (text) =>
      map(text, location);
  const mapStep = (original: Step): Step => {
    const nodeId = original.id;
    const copy = { ...original };
    if (copy.before) copy.before = copy.before.map((check) => mapCheck(check, createMapper({ nodeId, kind: 'check' })));
    copy.actions = copy.actions.map((action, actionIndex) =>
      mapAction(action, (kind) => createMapper({ nodeId, actionIndex, kind })),
    );
    if (copy.after) copy.after = copy.after.map((check) => mapCheck(check, createMapper({ nodeId, kind: 'check' })));
    return copy;
  };
  return {
    ...capability,
    ...(capability.startUrl !== undefined && { startUrl: map(capability.startUrl, { kind: 'url' }) }),
    steps: capability.steps.map(mapStep),
    checks: capability.checks.map((check) => mapCheck(check, createMapper({ kind: 'check' }))),
    outcomes: capability.outcomes.map((outcome) => ({
      ...outcome,
      when: mapCheck(outcome.when, createMapper({ kind: 'outcome' })),
    })),
  };
}

export function getActionTargets(action: Action): Target[] {
  const owner = 'check' in action ? action.check : action;
  return [...('target' in owner && owner.target ? [owner.target] : []), ...('to' in action ? [action.to] : [])];
}

/** A copy of capability `data` with `map` applied to each field, at any depth, whose name matches `keyPattern`. */
export function mapFields<Data, Value>(data: Data, keyPattern: RegExp, map: (value: Value) => Value): Data {
  if (Array.isArray(data)) return data.map((item) => mapFields(item, keyPattern, map)) as Data;
  if (typeof data !== 'object' || data === null) return data;
  const entries = Object.entries(data).map(([key, value]) => {
    // The keys of `attributes` are the page's, not the format's.
    if (value === undefined || key === 'attributes') return [key, value];
    return [key, keyPattern.test(key) ? map(value) : mapFields(value, keyPattern, map)];
  });
  return Object.fromEntries(entries);
}
