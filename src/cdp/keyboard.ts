import { type ModifierKey, type PortableModifier, type PrimaryKey, toModifierKeys } from '../capability/modifiers.ts';
import type { Session } from './host.ts';

const MODIFIER_BITS: Record<ModifierKey, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const NAMED_KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
};
/** A US keyboard's other keys: their characters without and with Shift, `code` and `keyCode`. */
const CHARACTER_KEYS: [string, string, number][] = [
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  [`'"`, 'Quote', 222],
  ...[...')!@#$%^&*('].map((shifted, digit): [string, string, number] => [
    digit + shifted,
    `Digit${digit}`,
    48 + digit,
  ]),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter): [string, string, number] => [
    letter.toLowerCase() + letter,
    `Key${letter}`,
    letter.charCodeAt(0),
  ]),
];
/** On macOS these shortcuts belong to the menu bar, so the command has to be named. */
const EDITING_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo' };

export const toModifierBits = (modifiers: ModifierKey[] = []): number =>
  modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);

function getKeyDefinition(key: string): { code: string; windowsVirtualKeyCode: number; shifted: boolean } {
  const functionKey = /^F(\d\d?)$/.exec(key)?.[1];
  const keyCode = functionKey
    ? 111 + Number(functionKey)
    : Object.hasOwn(NAMED_KEY_CODES, key)
      ? NAMED_KEY_CODES[key]
      : undefined;
  if (keyCode)
    return { code: key in MODIFIER_BITS ? `${key}Left` : key, windowsVirtualKeyCode: keyCode, shifted: false };
  const [characters = '', code = '', windowsVirtualKeyCode = 0] =
    CHARACTER_KEYS.find(([pair]) => key.length === 1 && pair.includes(key)) ?? [];
  return { code, windowsVirtualKeyCode, shifted: characters[1] === key };
}

/** Calls `sendEvents` while `modifiers` are held down. Nothing is awaited in between. */
export function withModifiersHeld(
  session: Session,
  modifiers: ModifierKey[],
  sendEvents: () => Promise<unknown>[],
): Promise<unknown>[] {
  const send = (type: 'rawKeyDown' | 'keyUp', key: ModifierKey, held: ModifierKey[]): Promise<unknown> => {
    const { code, windowsVirtualKeyCode } = getKeyDefinition(key);
    return session.send('Input.dispatchKeyEvent', {
      type,
      key,
      code,
      windowsVirtualKeyCode,
      modifiers: toModifierBits(held),
    });
  };
  return [
    ...modifiers.map((key, index) => send('rawKeyDown', key, modifiers.slice(0, index + 1))),
    ...sendEvents(),
    ...modifiers.map((key, index) => send('keyUp', key, modifiers.slice(index + 1))),
  ];
}

/** `command` is the editing command that the browser runs unless the page cancels the key. */
export function sendKeystroke(
  session: Session,
  key: string,
  modifiers: ModifierKey[] = [],
  command?: string,
): Promise<unknown>[] {
  const { shifted, ...definition } = getKeyDefinition(key);
  const isShortcut = modifiers.some((modifier) => modifier !== 'Shift');
  const text = isShortcut ? undefined : key === 'Enter' ? '\r' : [...key].length === 1 ? key : undefined;
  const event = { key, ...definition, modifiers: toModifierBits(shifted ? [...modifiers, 'Shift'] : modifiers) };
  return [
    session.send('Input.dispatchKeyEvent', {
      ...event,
      type: text ? 'keyDown' : 'rawKeyDown',
      text,
      commands: command ? [command] : undefined,
    }),
    session.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' }),
  ];
}

/** Presses `key` with `modifiers` held, on a platform whose primary modifier is `primaryKey`. */
export function pressChord(
  session: Session,
  key: string,
  modifiers: PortableModifier[],
  primaryKey: PrimaryKey,
): Promise<unknown> {
  const keys = toModifierKeys(modifiers, primaryKey);
  const command = keys.length === 1 && keys[0] === primaryKey && key.length === 1 ? EDITING_COMMANDS[key] : undefined;
  return Promise.all(withModifiersHeld(session, keys, () => sendKeystroke(session, key, keys, command)));
}

/** A line break or a tab in a value is text. As a key it would submit a form or leave the field. */
const isTypableAsKey = (character: string): boolean => /^[^\p{Cc}\p{M}]$/u.test(character);

/** Types `text` one awaited key at a time, because an input mask moves the caret between keys. */
export async function typeKeys(
  session: Session,
  text: string,
  afterEachKey: () => Promise<unknown>,
  newlineAsEnter = false,
): Promise<void> {
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    const key = newlineAsEnter && segment.endsWith('\n') ? 'Enter' : isTypableAsKey(segment) && segment;
    await Promise.all(key ? sendKeystroke(session, key) : [session.send('Input.insertText', { text: segment })]);
    await afterEachKey();
  }
}

/** Inserts `text` at once, except for the last character: that is a keystroke, so key listeners see the full value. */
export async function insertText(session: Session, text: string): Promise<void> {
  const lastCharacter = text.slice(-1);
  const sendsLastAsKey = isTypableAsKey(lastCharacter) && !/\p{Cs}/u.test(lastCharacter);
  const rest = sendsLastAsKey ? text.slice(0, -1) : text;
  await Promise.all([
    rest && session.send('Input.insertText', { text: rest }),
    ...(sendsLastAsKey ? sendKeystroke(session, lastCharacter) : []),
  ]);
}
