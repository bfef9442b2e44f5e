/** The primary modifier is Meta (Command) on macOS and Control elsewhere. A capability stores it as `ControlOrMeta`. */
import type { Capability, Modifier } from './schema.ts';

/** A modifier as `KeyboardEvent.key` names it. */
export type ModifierKey = 'Alt' | 'Control' | 'Meta' | 'Shift';

/** A modifier as Playwright names it: `Control` and `Meta` are those keys on every platform. */
export type PortableModifier = ModifierKey | 'ControlOrMeta';

export type PrimaryKey = 'Control' | 'Meta';

/** Converts the keys held during a recording, on a platform whose primary modifier is `primaryKey`, to stored form. */
export function toStoredModifiers(keys: ModifierKey[], primaryKey: PrimaryKey): Modifier[] {
  const hasBothKeys = keys.includes('Control') && keys.includes('Meta');
  return keys.map((key): Modifier => {
    if (key === 'Alt' || key === 'Shift') return key;
    return key === primaryKey && !hasBothKeys ? 'ControlOrMeta' : `${key}Left`;
  });
}

/** Plain `Control` and `Meta` name no platform. Meta is rarely used outside macOS, so any use of it implies macOS. */
function inferPrimaryKey({ steps }: Pick<Capability, 'steps'>): PrimaryKey {
  const usesMeta = steps.some(({ actions }) =>
    actions.some((action) => 'modifiers' in action && action.modifiers?.includes('Meta')),
  );
  return usesMeta ? 'Meta' : 'Control';
}

/** Converts the stored `modifiers` of one of `capability`'s actions to the form that replay and the export use. */
export function toPortableModifiers(modifiers: Modifier[], capability: Pick<Capability, 'steps'>): PortableModifier[] {
  const hasBothKeys = modifiers.includes('Control') && modifiers.includes('Meta');
  return modifiers.map((modifier) => {
    if (modifier === 'ControlLeft') return 'Control';
    if (modifier === 'MetaLeft') return 'Meta';
    if (hasBothKeys || (modifier !== 'Control' && modifier !== 'Meta')) return modifier;
    return modifier === inferPrimaryKey(capability) ? 'ControlOrMeta' : modifier;
  });
}

/** Returns the keys to hold on a platform whose primary modifier is `primaryKey`. */
export function toModifierKeys(modifiers: PortableModifier[], primaryKey: PrimaryKey): ModifierKey[] {
  return [...new Set(modifiers.map((modifier) => (modifier === 'ControlOrMeta' ? primaryKey : modifier)))];
}
