import stringify from 'json-stringify-pretty-compact';
import { isSecret } from './inputs.ts';
import type { Capability } from './schema.ts';

/** Key order: identity, then behaviour, then unlisted keys alphabetically, then the large `TRAILING_KEYS`. */
const LEADING_KEYS = `format version id tag role name type kind code title description startUrl origins model discovery
  inputs outputs optional approval before actions after steps checks outcomes notes tab input output as
  label default method path message value text url key checked x y hint xpath frames frameIndex selectors fingerprint`;
const TRAILING_KEYS = 'point target toPoint to effects attributes derived neighbours box lookAlikes';

const KEY_RANKS = new Map([
  ...LEADING_KEYS.split(/\s+/).map((key, index): [string, number] => [key, index - 1000]),
  ...TRAILING_KEYS.split(' ').map((key, index): [string, number] => [key, index + 1]),
]);
const compareKeys = (a: string, b: string): number =>
  (KEY_RANKS.get(a) ?? 0) - (KEY_RANKS.get(b) ?? 0) || (a < b ? -1 : 1);

function sortKeysDeep(node: unknown): unknown {
  if (typeof node !== 'object' || node === null) return node;
  if (Array.isArray(node)) return node.map(sortKeysDeep);
  const keys = Object.keys(node).sort(compareKeys);
  return Object.fromEntries(keys.map((key) => [key, sortKeysDeep((node as Record<string, unknown>)[key])]));
}

function omitSecretDefaults(capability: Capability): Capability {
  const inputs = capability.inputs.map((input) => (isSecret(input) ? { ...input, default: undefined } : input));
  return { ...capability, inputs };
}

/** Serializes to JSON deterministically: equal capabilities give equal text, and a small change a small diff. */
export function serialize(capabilities: Capability | Capability[]): string {
  const data = Array.isArray(capabilities) ? capabilities.map(omitSecretDefaults) : omitSecretDefaults(capabilities);
  return `${stringify(sortKeysDeep(data), { maxLength: 120 })}\n`;
}
