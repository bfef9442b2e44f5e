import { UsageError } from '../capability/errors.ts';
import type { InputValue } from '../capability/inputs.ts';
import { quoteTruncated } from '../capability/parse-schema.ts';
import { type Input, inputSchema } from '../capability/schema.ts';
import { findTypedCredentials } from '../lexicon/credentials.ts';
import { isSecretName } from '../lexicon/secrets.ts';

function declareInput(name: string, value: InputValue, origin: string, secret: boolean): Input {
  if (!inputSchema.shape.name.safeParse(name).success)
    throw new UsageError(
      `The input name ${quoteTruncated(name)} must be a letter followed by letters, digits or underscores.`,
      'INVALID_INPUT',
    );
  if (typeof value === 'object') return { name, type: 'file' };
  if (secret || isSecretName(name) || findTypedCredentials(String(value)).length)
    return { name, type: 'secret', secret: true, origin };
  const type = typeof value === 'string' ? 'text' : (typeof value as 'number' | 'boolean');
  return { name, type, default: String(value) };
}

/** Declares an input for each value. A secret belongs to the origin that the task starts on. */
export function declareInputs(
  inputs: Record<string, InputValue>,
  secrets: Record<string, string>,
  origin: string,
): Input[] {
  return Object.entries({ ...inputs, ...secrets }).map(([name, value]) =>
    declareInput(name, value, origin, Object.hasOwn(secrets, name)),
  );
}
