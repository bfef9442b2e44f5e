import { UsageError } from './errors.ts';
import { matchesInputPattern } from './pattern.ts';
import { type Capability, type Input, LIMITS } from './schema.ts';
import { type ParseResult, parseBoolean, parseDate, parseNumber } from './values.ts';

export interface UploadFile {
  name: string;
  mimeType: string;
  base64: string;
}

export type InputValue = string | number | boolean | UploadFile[];

export interface ResolvedInputs {
  /** Every input except an omitted one-time code. A file input's value is its comma-separated file names. */
  values: Record<string, string>;
  files: Record<string, UploadFile[]>;
}

export const isSecret = (input: Input): boolean => input.secret === true || input.type === 'secret';

function parseByType(input: Input, raw: string): ParseResult {
  const text = raw.trim();
  if (input.type === 'boolean') return parseBoolean(text);
  if (!text) return input.required ? { error: 'a value is required' } : { value: input.type === 'text' ? raw : '' };
  if (isSecret(input)) return { value: raw };
  if (input.type === 'number') return parseNumber(text);
  if (input.type === 'date') return parseDate(text);
  if (input.type !== 'choice') return { value: raw };
  if (!input.options) return { value: text };
  const option =
    input.options.find((candidate) => candidate === text) ??
    input.options.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
  return option ? { value: option } : { error: `"${text}" is not one of ${input.options.slice(0, 12).join(', ')}` };
}

/** Returns `raw` normalized for the input's type, or an error message. The message never contains a secret. */
export function parseInputValue(input: Input, raw: string): ParseResult {
  if (raw.length > LIMITS.textLength) return { error: `it is longer than ${LIMITS.textLength} characters` };
  const result = parseByType(input, raw);
  if ('error' in result || !input.pattern || result.value === '') return result;
  if (matchesInputPattern(input.pattern, result.value)) return result;
  return { error: `${isSecret(input) ? 'the value' : `"${raw}"`} does not match the pattern ${input.pattern}` };
}

/** Applies defaults and validates every input. Throws one UsageError that lists all errors. */
export function resolveInputs(
  { inputs }: Pick<Capability, 'inputs'>,
  provided: Record<string, InputValue | undefined> = {},
): ResolvedInputs {
  const inputsByName = new Map(inputs.map((input) => [input.name, input]));
  const providedValues = new Map(Object.entries(provided).filter(([, value]) => value !== undefined));
  const errors = [...providedValues.keys()]
    .filter((name) => !inputsByName.has(name))
    .map((name) => `There is no input "${name}"; the inputs are: ${[...inputsByName.keys()].join(', ') || 'none'}.`);
  const resolved: ResolvedInputs = { values: Object.create(null), files: Object.create(null) };

  function derivePrefixValue({ prefixOf }: Input): string | undefined {
    const fullValue = prefixOf && providedValues.get(prefixOf);
    // Cut at the first bracket or comma: lists often append details that their search does not match.
    return typeof fullValue === 'string' && fullValue !== inputsByName.get(prefixOf ?? '')?.default
      ? fullValue.replace(/\s*[(,<].*/s, '')
      : undefined;
  }

  for (const input of inputs) {
    const { name } = input;
    const value = providedValues.get(name) ?? derivePrefixValue(input) ?? input.default;
    if (value === undefined || (value === '' && isSecret(input))) {
      if (!input.oneTime) errors.push(`Input "${name}" needs a ${input.type === 'file' ? 'file' : 'value'}.`);
    } else if (input.type === 'file') {
      if (Array.isArray(value) && value.length) {
        resolved.files[name] = value;
        resolved.values[name] = value.map((file) => file.name).join(', ');
      } else errors.push(`Input "${name}" needs a file.`);
    } else {
      const result = typeof value === 'object' ? { error: 'it takes text' } : parseInputValue(input, String(value));
      if ('error' in result) errors.push(`Input "${name}": ${result.error}.`);
      else resolved.values[name] = result.value;
    }
  }
  if (errors.length) throw new UsageError(errors.join(' '), 'INVALID_INPUT');
  return resolved;
}
