import type { Modifier } from '../../capability/schema.ts';

const NAMED_KEYS = 'Enter Tab Escape Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight';
const KEYS_BY_ALIAS = new Map([
  ...NAMED_KEYS.split(' ').map((key): [string, string] => [key.toLowerCase(), key]),
  ...Object.entries({ space: ' ', esc: 'Escape', return: 'Enter', numpadenter: 'Enter', '\r': 'Enter', '\n': 'Enter' }),
]);

/** Converts a key name or code that automation tools accept to a `KeyboardEvent.key`. */
export function normalizeKeyName(name: string): string {
  return KEYS_BY_ALIAS.get(name.toLowerCase()) ?? /^(?:Key|Digit|Numpad)(\w)$/.exec(name)?.[1]?.toLowerCase() ?? name;
}

export function parseModifier(name: string): Modifier | undefined {
  if (/^(control|ctrl)ormeta$/i.test(name)) return 'ControlOrMeta';
  if (/^(control|ctrl)(left|right)?$/i.test(name)) return 'Control';
  if (/^(meta|cmd|command)(left|right)?$/i.test(name)) return 'Meta';
  if (/^(alt|option)(left|right)?$/i.test(name)) return 'Alt';
  return /^shift(left|right)?$/i.test(name) ? 'Shift' : undefined;
}

/** Parses a chord such as `Control+Shift+K`. */
export function parseKeyChord(chord: string): { key: string; modifiers?: Modifier[] } | undefined {
  const names = chord.split(/(?<=[^+])\+/);
  const key = normalizeKeyName(names.pop() ?? '');
  const modifiers = [...new Set(names.flatMap((name) => parseModifier(name) ?? []))];
  if (!key || key.length > 40 || modifiers.length < names.length) return undefined;
  if (!modifiers.length) return { key };
  // "Control+A" means the A key, not a capital.
  return { key: key.length === 1 && !modifiers.includes('Shift') ? key.toLowerCase() : key, modifiers };
}
