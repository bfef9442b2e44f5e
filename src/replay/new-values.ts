import { isSecret } from '../capability/inputs.ts';
import type { Capability } from '../capability/schema.ts';
import type { Values } from '../capability/text.ts';

/** A shorter value is on most pages by coincidence. */
const MIN_DISTINCTIVE_LENGTH = 2;

/** The values of this run's inputs that are not the recorded ones, without secrets. */
export const listNewValues = ({ inputs }: Capability, values: Values): string[] =>
  inputs.flatMap((input) => {
    const value = values.inputs[input.name]?.trim() ?? '';
    return !isSecret(input) && value !== input.default?.trim() && value.length >= MIN_DISTINCTIVE_LENGTH ? value : [];
  });
