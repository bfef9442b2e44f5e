import { normalizeForMatching } from './text-matching.ts';

/** 32-bit FNV-1a. The hash is too short to recover a long `text` from. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** The digest that a fingerprint stores instead of a field's `value`. */
export const computeDigest = (value: string): string =>
  `~${(hashText(normalizeForMatching(value)) >>> 0).toString(16).padStart(8, '0')}`;

export const isDigest = (text: string): boolean => /^~[\da-f]{8}$/.test(text);
