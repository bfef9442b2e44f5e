import type { Reference, Text } from './schema.ts';

/** The input and output values that references resolve to during one run. */
export interface Values {
  inputs: Readonly<Record<string, string | undefined>>;
  outputs: Readonly<Record<string, string | undefined>>;
}

/** The transform for each value of a reference's `as` field. */
export const VALUE_TRANSFORMS: Record<NonNullable<Reference['as']>, (value: string) => string> = {
  url: encodeURIComponent,
  query: (value) => new URLSearchParams({ '': value }).toString().slice(1),
  lower: (value) => value.toLowerCase(),
  upper: (value) => value.toUpperCase(),
  slug: (value) =>
    value
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .filter(Boolean)
      .join('-'),
};

export const getReferenceName = (reference: Reference): string =>
  'input' in reference ? reference.input : reference.output;

export function getReferences(text: Text | undefined): Reference[] {
  return Array.isArray(text) ? text.filter((part) => typeof part !== 'string') : [];
}

export function resolveReference(reference: Reference, values: Values): string {
  const source = 'input' in reference ? values.inputs : values.outputs;
  const value =
    (Object.hasOwn(source, getReferenceName(reference)) ? source[getReferenceName(reference)] : undefined) ?? '';
  return reference.as ? VALUE_TRANSFORMS[reference.as](value) : value;
}

/** Replaces each reference in `text` with its value. Substituted values are never scanned for references. */
export function resolveText(text: Text, values: Values): string {
  if (typeof text === 'string') return text;
  return text.map((part) => (typeof part === 'string' ? part : resolveReference(part, values))).join('');
}

/** Formats `text` for display, with `{name}` for each reference. */
export function formatText(text: Text): string {
  if (typeof text === 'string') return text;
  return text.map((part) => (typeof part === 'string' ? part : `{${getReferenceName(part)}}`)).join('');
}

/** Merges adjacent literals and drops empty ones. Returns a plain string if `parts` has no reference. */
export function joinTextParts(parts: (string | Reference)[]): Text {
  const joined: (string | Reference)[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string' && typeof last === 'string') joined[joined.length - 1] = last + part;
    else if (part !== '') joined.push(part);
  }
  return joined.every((part) => typeof part === 'string') ? joined.join('') : joined;
}

/** A copy of `text` with each literal part replaced by the result of `map`. */
export const mapLiterals = (text: Text, map: (literal: string) => Text): Text =>
  joinTextParts([text].flat().flatMap((part) => (typeof part === 'string' ? map(part) : part)));
