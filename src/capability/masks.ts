import type { Text } from './schema.ts';
import { mapLiterals, VALUE_TRANSFORMS } from './text.ts';

/** Replaces a secret that a page displays. */
export const SECRET_MASK = '•••';

/** Returns a mask that encodes the id `entry` in Braille characters, which no secret will match. */
export const getEntryMask = (entry: string): string =>
  `•${[...entry].map((character) => String.fromCharCode(0x2800 + (character.charCodeAt(0) & 0xff))).join('')}•`;

/** Replaces each per-entry mask that was not bound to an input with `SECRET_MASK`. */
export const normalizeMasks = (text: string): string => text.replace(/•[\u2800-\u28ff]+•/g, SECRET_MASK);

export const normalizeTextMasks = (text: Text): Text => mapLiterals(text, normalizeMasks);

/** Returns the forms in which a secret may appear: trimmed, whitespace-normalized and URL-encoded. */
export function getSecretVariants(value: string): string[] {
  const secret = value.trim();
  const encoded = [encodeURIComponent(secret.toWellFormed()), VALUE_TRANSFORMS.query(secret)];
  return [...new Set([secret, secret.replace(/\s+/g, ' '), ...encoded])];
}

/** The observation keys whose values are page text. */
const PAGE_TEXT_KEYS = new Set([
  'name',
  'text',
  'label',
  'row',
  'section',
  'attributes',
  'derived',
  'neighbours',
  'url',
  'caption',
]);

/** Returns a deep copy of `value` with `transform` applied to each string under one of `PAGE_TEXT_KEYS`. */
export function mapPageTexts<Value>(
  value: Value,
  transform: (text: string, keyPath: string[], parent: object) => string,
  keyPath: string[] = [],
  parent: object = {},
): Value {
  if (typeof value === 'string')
    return (keyPath.some((key) => PAGE_TEXT_KEYS.has(key)) ? transform(value, keyPath, parent) : value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapPageTexts(item, transform, keyPath, parent)) as Value;
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapPageTexts(item, transform, [...keyPath, key], value)]),
  ) as Value;
}
