import { statSync } from 'node:fs';
import { getSecretEnvName } from '../../capability/env-variables.ts';
import { UsageError } from '../../capability/errors.ts';
import { isSecret, resolveInputs } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import { printWarning } from './terminal.ts';

/** Each name with every value that was given for it. */
export type InputArguments = Map<string, string[]>;
/** A file input's value is its paths. */
export type CliInputs = Record<string, string | string[]>;

export function parseInputArguments(pairs: string[] = []): InputArguments {
  const inputArguments: InputArguments = new Map();
  pairs.forEach((pair, index) => {
    const separatorIndex = pair.indexOf('=');
    // The argument may be a password, so the message omits it.
    if (separatorIndex < 1)
      throw new UsageError(`Input number ${index + 1} is not written as NAME=VALUE.`, 'INVALID_INPUT');
    const name = pair.slice(0, separatorIndex);
    inputArguments.set(name, [...(inputArguments.get(name) ?? []), pair.slice(separatorIndex + 1)]);
  });
  return inputArguments;
}

/** Rejects a name that no capability declares: after a typo, a run would use the recorded value. */
export function validateInputNames(inputArguments: InputArguments, capabilities: Capability[]): void {
  const inputs = capabilities.flatMap((capability) => capability.inputs);
  for (const name of inputArguments.keys()) {
    const matchingInputs = inputs.filter((input) => input.name === name);
    if (!matchingInputs.length) {
      const names = [...new Set(inputs.map((input) => input.name))].slice(0, 40).join(', ');
      throw new UsageError(`There is no input "${name}"; the inputs are: ${names || 'none'}.`, 'INVALID_INPUT');
    }
    if (matchingInputs.some(isSecret))
      printWarning(`Other programs can see a command line. Prefer ${getSecretEnvName(name)} for "${name}".`);
  }
}

/** Returns the `inputArguments` that the capability declares, plus its secrets from the environment. */
export function getCapabilityInputs({ inputs }: Capability, inputArguments: InputArguments): CliInputs {
  const entries = inputs.flatMap((input): [string, string | string[]][] => {
    const { name, type } = input;
    const values = inputArguments.get(name) ?? [];
    if (type === 'file') {
      const missing = values.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
      if (missing !== undefined)
        throw new UsageError(`Input "${name}": there is no file "${missing}".`, 'INVALID_INPUT');
      return values.length ? [[name, values]] : [];
    }
    if (values.length > 1) throw new UsageError(`Input "${name}" is given ${values.length} times.`, 'INVALID_INPUT');
    const value = values[0] ?? (isSecret(input) ? process.env[getSecretEnvName(name)] || undefined : undefined);
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}

/** Throws the input errors that a run would throw, before a browser is launched. */
export function validateInputValues(capability: Capability, inputs: CliInputs): void {
  const missingSecrets = capability.inputs.filter(
    (input) => isSecret(input) && !input.oneTime && !Object.hasOwn(inputs, input.name),
  );
  if (missingSecrets.length) {
    throw new UsageError(
      missingSecrets.map(({ name }) => `The secret "${name}" needs a value: set ${getSecretEnvName(name)}.`).join(' '),
      'MISSING_SECRET',
    );
  }
  const texts = Object.entries(inputs).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const nonFileInputs = capability.inputs.filter(({ name }) => !Array.isArray(inputs[name]));
  resolveInputs({ inputs: nonFileInputs }, Object.fromEntries(texts));
}
