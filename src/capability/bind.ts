/** Converts between page text and stored text: replaces values with references, and references with values. */

import { computeDigest } from '../util/digest.ts';
import { CELL_SEPARATOR } from '../util/text-matching.ts';
import { findValueSpans } from '../util/value-matching.ts';
import type { ElementDescription, Fingerprint } from './fingerprint.ts';
import type { ElementQuery, EntityKey } from './query.ts';
import { type RedactionContext, redactPageTexts } from './redaction.ts';
import type { Input, Locator, Reference, StoredFingerprint, Text } from './schema.ts';
import { getReferences, joinTextParts, resolveReference, resolveText, type Values } from './text.ts';
import { FINGERPRINT_TEXT_FIELDS, type FingerprintField, mapFingerprint } from './walk.ts';

/** A shorter value occurs inside other text by coincidence, so it is bound only as a whole text or cell. */
const MIN_SUBSTRING_LENGTH = 3;
const MAX_BOUND_VALUE_LENGTH = 500;
const MARKUP_KEYS = new Set(['class', 'type', 'icon']);
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;

interface ValueVariant {
  reference: Reference;
  lowerCase: string;
}

function getValueVariants(values: Values, inUrl: boolean): ValueVariant[] {
  const references: Reference[] = [
    ...Object.keys(values.outputs).map((output) => ({ output })),
    ...Object.keys(values.inputs).map((input) => ({ input })),
  ];
  // Of two equal values, the later one is the likelier source.
  return references
    .reverse()
    .flatMap((reference): Reference[] =>
      inUrl ? (['url', 'query', 'slug'] as const).map((as) => ({ ...reference, as })) : [reference],
    )
    .map((reference) => ({ reference, lowerCase: resolveReference(reference, values).trim().toLowerCase() }))
    .filter(({ lowerCase }) => lowerCase.length > Number(inUrl) && lowerCase.length <= MAX_BOUND_VALUE_LENGTH)
    .sort((a, b) => b.lowerCase.length - a.lowerCase.length);
}

/** True if a word or number continues past the match's `edge` character: "Ann" in "Anna", "120" in "120.50". */
function continuesToken(edge: string, next = '', afterNext = ''): boolean {
  if (UNSPACED_SCRIPT.test(edge) || UNSPACED_SCRIPT.test(next)) return false;
  return (
    (WORD_CHARACTER.test(edge) && WORD_CHARACTER.test(next)) ||
    (/\d/.test(edge) && /[.,:]/.test(next) && /\d/.test(afterNext))
  );
}

function indexOfLiteral(text: string, value: string, inUrl: boolean): number {
  return value.length < MIN_SUBSTRING_LENGTH && !inUrl && !(value.length > 1 && UNSPACED_SCRIPT.test(value))
    ? (CELL_SEPARATOR + text + CELL_SEPARATOR).indexOf(CELL_SEPARATOR + value + CELL_SEPARATOR)
    : indexOfWholeToken(text, value, inUrl);
}

/** Lower-cases per letter, so that indexes stay valid for letters whose lower-case form is longer. */
const toLowerCaseInPlace = (text: string): string =>
  text.replace(/\p{Lu}/gu, (letter) => (letter.toLowerCase().length === letter.length ? letter.toLowerCase() : letter));

function indexOfWholeToken(text: string, value: string, inUrl: boolean): number {
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
    const end = start + value.length;
    const isDelimited = inUrl
      ? /[/=#:]/.test(text[start - 1] ?? '/') && /[/?&#.]/.test(text[end] ?? '/')
      : !continuesToken(value.charAt(0), text[start - 1], text[start - 2]) &&
        !continuesToken(value.slice(-1), text[end], text[end + 1]);
    if (isDelimited) return start;
  }
  return -1;
}

function splitByValues(text: string, variants: ValueVariant[], values: Values, inUrl: boolean): (string | Reference)[] {
  if (!text) return [];
  const lowerCaseText = toLowerCaseInPlace(text);
  for (const { reference, lowerCase: value } of variants) {
    const start = indexOfLiteral(lowerCaseText, value, inUrl);
    if (start < 0) continue;
    const end = start + value.length;
    // A URL must resolve to exactly the original, so the match is case-sensitive there.
    if (inUrl && text.slice(start, end) !== resolveReference(reference, values)) continue;
    const longVariants = variants.filter((variant) => variant.lowerCase.length >= MIN_SUBSTRING_LENGTH);
    return [
      ...splitByValues(text.slice(0, start), longVariants, values, inUrl),
      reference,
      ...splitByValues(text.slice(end), longVariants, values, inUrl),
    ];
  }
  return [text];
}

/** Replaces each whole-word occurrence of one of `values` in `text` with a reference. */
export const bindText = (text: string, values: Values): Text =>
  joinTextParts(splitByValues(text, getValueVariants(values, false), values, false));

/** Binds the first of `variants` that `text` shows as an equal number or date, or as a short word; then the rest. */
function splitByMeaning(text: string, variants: ValueVariant[]): (string | Reference)[] {
  for (const { reference, lowerCase: value } of text ? variants : []) {
    const [span] = findValueSpans(text, value);
    const isShortWord = value.length < MIN_SUBSTRING_LENGTH && /\p{L}/u.test(value);
    const start = span?.start ?? (isShortWord ? indexOfWholeToken(toLowerCaseInPlace(text), value, false) : -1);
    if (start < 0) continue;
    const end = span?.end ?? start + value.length;
    const isFormatted = span && /\D/.test(text.slice(start, end));
    return [
      ...splitByMeaning(text.slice(0, start), variants),
      isFormatted ? { ...reference, notation: span.notation } : reference,
      ...splitByMeaning(text.slice(end), variants),
    ];
  }
  return [text];
}

/** Binds the literal occurrences of `variants`, then the short and reformatted occurrences of `looseVariants`. */
function bindByValue(text: string, variants: ValueVariant[], looseVariants: ValueVariant[], values: Values): Text {
  const parts = splitByValues(text, variants, values, false).flatMap((part) => {
    if (typeof part === 'string') return splitByMeaning(part, looseVariants);
    // "25.00" in "$25.00" is literal, yet shows that the page formats the value.
    const value = resolveReference(part, values);
    const notation = /\D/.test(value) && findValueSpans(text, value)[0]?.notation;
    return notation ? { ...part, notation } : part;
  });
  return joinTextParts(parts);
}

/** Like `bindText`, and also binds each number or date that equals a value of `minLength` or more, in any format. */
export function bindTextAndNumbers(text: string, values: Values, minLength: number = 1): Text {
  const variants = getValueVariants(values, false);
  const numeric = variants.filter(({ lowerCase }) => lowerCase.length >= minLength && /\p{Nd}/u.test(lowerCase));
  return bindByValue(text, variants, numeric, values);
}

/** Replaces each path segment or parameter of `url` that equals one of `values` with a reference. Keeps the origin. */
export function bindUrl(url: string, values: Values): Text {
  const origin = /^[a-z]+:\/\/[^/]*/i.exec(url)?.[0] ?? '';
  const parts = splitByValues(url.slice(origin.length), getValueVariants(values, true), values, true);
  return joinTextParts([origin, ...parts]);
}

function findReferenceByDigest(digest: string, variants: ValueVariant[]): Text | undefined {
  const variant = variants.find(({ lowerCase }) => computeDigest(lowerCase) === digest);
  return variant && [variant.reference];
}

/** `isLoose`: the question is about an occurrence that is reformatted, or is a short value inside other text. */
export type BindingFilter = (field: FingerprintField, text: string, reference: Reference, isLoose: boolean) => boolean;

export const isInValues = (token: string, { inputs, outputs }: Values): boolean =>
  [...Object.values(inputs), ...Object.values(outputs)].some((value) => value?.includes(token));

export interface BindOptions extends Pick<RedactionContext, 'secrets' | 'isGenerated'> {
  /** Rejects a coincidental occurrence of a value. */
  shouldBind?: BindingFilter;
  includeLookAlikes?: boolean;
}

/** Builds a locator from an element description. Every stored fingerprint is built here, and so is redacted here. */
export function bindDescription(
  { xpath, fingerprint }: ElementDescription,
  values: Values,
  {
    shouldBind = (_field, _text, reference, isLoose) =>
      !isLoose || resolveReference(reference, values).length >= MIN_SUBSTRING_LENGTH,
    includeLookAlikes = false,
    ...context
  }: BindOptions = {},
): Locator {
  const [textVariants, urlVariants] = [getValueVariants(values, false), getValueVariants(values, true)];
  const redacted = redactPageTexts(fingerprint, { ...context, isOrdinary: (token) => isInValues(token, values) });
  const bound = mapFingerprint(redacted, (text, field, key) => {
    if (typeof text !== 'string' || (field === 'lookAlikes' && !includeLookAlikes)) return text;
    if (key === 'rowFields') {
      // A short value that the user did not enter in this row equals an input only by coincidence.
      const minLength = fingerprint.derived?.rowFields?.key?.source === 'user' ? 1 : MIN_SUBSTRING_LENGTH;
      return (
        findReferenceByDigest(
          text,
          textVariants.filter(({ lowerCase }) => lowerCase.length >= minLength),
        ) ?? text
      );
    }
    const filterBindable = (variants: ValueVariant[], isLoose = false): ValueVariant[] =>
      variants.filter(({ reference }) => shouldBind(field, text, reference, isLoose));
    if (FINGERPRINT_TEXT_FIELDS.some((keyField) => keyField === field)) {
      const shownVariants = textVariants.filter((variant) => splitByMeaning(text, [variant]).length > 1);
      return bindByValue(text, filterBindable(textVariants), filterBindable(shownVariants, true), values);
    }
    if (key === 'href' || key === 'src')
      return joinTextParts(splitByValues(text, filterBindable(urlVariants), values, true));
    return MARKUP_KEYS.has(key ?? '')
      ? text
      : joinTextParts(splitByValues(text, filterBindable(textVariants), values, false));
  });
  return { xpath, fingerprint: bound };
}

/** Returns the references in the fingerprint's text fields. They identify the record that the element belongs to. */
export function getKeyReferences(
  fingerprint: StoredFingerprint | undefined,
): { field: EntityKey['field']; reference: Reference }[] {
  return FINGERPRINT_TEXT_FIELDS.flatMap((field) =>
    getReferences(fingerprint?.[field]).map((reference) => ({ field, reference })),
  );
}

/** `payloads`: the inputs that show near the element without selecting it. */
export function buildElementQuery(
  { xpath, fingerprint, selectors, hint }: Locator,
  values: Values,
  payloads: Input[] = [],
): ElementQuery {
  return {
    xpath,
    fingerprint: fingerprint && (mapFingerprint(fingerprint, (text) => resolveText(text, values)) as Fingerprint),
    keys: getKeyReferences(fingerprint).map(({ field, reference }) => ({
      field,
      value: resolveReference(reference, values).trim(),
      notation: reference.notation,
      recordedPayload: payloads.find(({ name }) => 'input' in reference && name === reference.input)?.default,
    })),
    selectors,
    hint,
  };
}
