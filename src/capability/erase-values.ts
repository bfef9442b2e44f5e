/** Removes the literal copies of input values from a capability: after a heal, for sharing, and for "Make secret". */
import { computeDigest } from '../util/digest.ts';
import { mapJsonStrings } from '../util/json.ts';
import { CELL_SEPARATOR } from '../util/text-matching.ts';
import { showsValue } from '../util/value-matching.ts';
import { bindText, bindUrl, getKeyReferences } from './bind.ts';
import { getSecretVariants, SECRET_MASK } from './masks.ts';
import { getSecretParts } from './redaction.ts';
import type { Capability, Input, StoredFingerprint } from './schema.ts';
import { formatText, mapLiterals } from './text.ts';
import { mapFields, mapFingerprint, mapTexts } from './walk.ts';

const MAX_VALUE_LENGTH = 2000;
/** A shorter secret is a part of other words by coincidence. */
const MIN_SUBSTRING_LENGTH = 6;
const PROSE_KEY = /^(?:title|description|hint|goal|notes)$/;
const URL_KEY = /^(?:href|src)$/;
const MARKUP_KEY = /^(?:class|icon|id|name|for|autocomplete|container|dialogVerb|calendarMonth|data-.*|aria-.*)$/;

/** A shorter value, such as a quantity of 2, occurs by coincidence and reveals nothing. */
export const isDistinctiveValue = (value: string): boolean => value.trim().length >= (/^[a-z ]*$/i.test(value) ? 3 : 2);

/** Matches the plain and URL-encoded spellings of `values`, in any case. `asWords`: not inside a longer word or number. */
function buildValuePattern(values: string[], asWords = true): RegExp {
  const spellings = values.filter(({ length }) => length <= MAX_VALUE_LENGTH).flatMap(getSecretVariants);
  const alternatives =
    spellings
      .filter(Boolean)
      .sort((a, b) => b.length - a.length)
      .map(RegExp.escape)
      .join('|') || '(?!)';
  const wordCharacter = String.raw`[\p{Lu}\p{Ll}\p{N}]`;
  return new RegExp(
    asWords ? String.raw`(?<!${wordCharacter}|\d[.,])(?:${alternatives})(?!${wordCharacter}|[.,]\d)` : alternatives,
    'giu',
  );
}

/** Masks each of `values` in a text. A cell that shows one in another format, as "$30.00" shows 30, is masked whole. */
function createValueMasker(values: string[]): (text: string) => string {
  const pattern = buildValuePattern(values);
  const maskCell = (cell: string): string => {
    const masked = cell.replace(pattern, SECRET_MASK);
    if (!values.some((value) => showsValue(masked, value))) return masked;
    const withoutNumbers = masked.replace(/\S*\d\S*/g, SECRET_MASK);
    return values.some((value) => showsValue(withoutNumbers, value)) ? SECRET_MASK : withoutNumbers;
  };
  return (text) => text.split(CELL_SEPARATOR).map(maskCell).join(CELL_SEPARATOR);
}

/** The look-alikes that have the element's name, or its caption if it has no name. Only their context differs. */
export function findDuplicates({ lookAlikes = [], ...traits }: StoredFingerprint): StoredFingerprint[] {
  const getName = ({ name, text, label }: StoredFingerprint): string => formatText(name ?? text ?? label ?? '');
  return lookAlikes.filter((other) => getName(other) === getName(traits));
}

/** Masks `values` in the parts of `fingerprint` that do not identify its element. */
export function maskFingerprintValues(fingerprint: StoredFingerprint, values: string[]): StoredFingerprint {
  if (!values.length) return fingerprint;
  const maskValues = createValueMasker(values);
  const urlPattern = buildValuePattern(values);
  const isContextNeeded = findDuplicates(fingerprint).length > 0 && !getKeyReferences(fingerprint).length;
  const ownTexts = [fingerprint.name, fingerprint.text, fingerprint.label];
  return mapFingerprint(fingerprint, (text, field, key = '') => {
    const isOwnText = ownTexts.includes(text) && field !== 'neighbours';
    if (isOwnText || field === 'name' || field === 'text' || field === 'label' || MARKUP_KEY.test(key)) return text;
    if (isContextNeeded && (field === 'row' || field === 'section' || field === 'derived')) return text;
    return mapLiterals(text, (literal) => (URL_KEY.test(key) ? literal.replace(urlPattern, '*') : maskValues(literal)));
  });
}

/** Removes the `values` of inputs from descriptions and from the page text around each target. */
export function eraseValues(capability: Capability, values: { name: string; value: string }[]): Capability {
  const distinctive = values.filter(({ value }) => isDistinctiveValue(value));
  const nameByValue = new Map(distinctive.map(({ name, value }) => [value.toLowerCase(), name]));
  const literals = distinctive.map(({ value }) => value);
  const pattern = buildValuePattern(literals);
  const replaceInProse = (text: string): string =>
    text
      .replace(pattern, (value) => `{${nameByValue.get(value.toLowerCase()) ?? 'value'}}`)
      .slice(0, Math.max(text.length, MAX_VALUE_LENGTH));
  const withoutProse = mapFields(capability, PROSE_KEY, (prose: unknown) => mapJsonStrings(prose, replaceInProse));
  return mapFields(withoutProse, /^fingerprint$/, (fingerprint: StoredFingerprint) =>
    maskFingerprintValues(fingerprint, literals),
  );
}

/** Removes `value`, which the secret input `name` has had, from all of `capability`. Texts refer to the input instead. */
export function eraseSecretValue(capability: Capability, name: string, value: string): Capability {
  const values = { inputs: { [name]: value }, outputs: {} };
  const secrets = [value, ...getSecretParts(value)].filter(isDistinctiveValue);
  const pattern = buildValuePattern(
    secrets,
    secrets.some(({ length }) => length < MIN_SUBSTRING_LENGTH),
  );
  const maskSecret = (text: string): string => text.replace(pattern, SECRET_MASK);
  const holdsSecret = (text: string): boolean => maskSecret(text) !== text;
  const digest = computeDigest(value);

  const bound = mapTexts(eraseValues(capability, [{ name, value }]), (text, { kind }) =>
    mapLiterals(text, (literal) => {
      if (literal === digest) return [{ input: name }];
      if (!holdsSecret(literal)) return literal;
      return mapLiterals((kind === 'url' ? bindUrl : bindText)(literal, values), maskSecret);
    }),
  );
  const eraseFromInput = (input: Input): Input => {
    const { default: defaultValue = '', suggestions, options, label, ...rest } = input;
    const isDerived = holdsSecret(defaultValue) || input.prefixOf === name;
    return {
      ...rest,
      ...(label && { label: maskSecret(label) }),
      ...(input.default !== undefined && !isDerived && { default: defaultValue }),
      ...(suggestions && { suggestions: suggestions.filter((text) => !holdsSecret(text)) }),
      ...(options && !options.some(holdsSecret) && { options }),
    };
  };
  const withoutPaths = mapFields(bound, /^path$/, (path: string) => path.replace(pattern, '*'));
  const withoutSelectors = mapFields(withoutPaths, /^selectors$/, (chains: string[][]) =>
    chains.filter((chain) => !chain.some(holdsSecret)),
  );
  const erased = mapFields(withoutSelectors, PROSE_KEY, (prose: unknown) => mapJsonStrings(prose, maskSecret));
  return { ...erased, name: maskSecret(capability.name), inputs: capability.inputs.map(eraseFromInput) };
}
