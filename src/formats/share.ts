import { eraseValues } from '../capability/erase-values.ts';
import { isSecret } from '../capability/inputs.ts';
import { migrateCapability } from '../capability/migrate.ts';
import type { Action, Capability, Input } from '../capability/schema.ts';
import { formatText } from '../capability/text.ts';
import { getStepTitle } from '../capability/titles.ts';
import { getActionTargets } from '../capability/walk.ts';
import { anonymizeCapability } from './anonymize.ts';

export interface RecordedValue {
  /** The input's name. */
  name: string;
  label?: string;
  value: string;
}

export interface CapabilitySummary {
  name: string;
  description?: string;
  /** The origins that it may act on. If empty, only the origin of the page that it is run on. */
  sites: string[];
  /** One line for each step. */
  steps: string[];
  /** The names of the inputs that are not secret. */
  inputs: string[];
  /** The secrets that it asks for, each with the origin that it is bound to. */
  secrets: { name: string; origin?: string }[];
  outputs: string[];
  uploads: boolean;
  downloads: boolean;
  /** How many steps came from another tool and have not had a successful run. */
  unverified: number;
  /** What could not be recorded or imported. */
  notes: string[];
}

/** The recorded values that a shared file would hold. */
export function recordedValues({ inputs }: Capability): RecordedValue[] {
  return inputs.flatMap((input) =>
    input.default && !isSecret(input) ? { name: input.name, label: input.label, value: input.default } : [],
  );
}

/**
 * A copy without its recorded values, or without the named ones. A run must then supply those inputs. If no value is
 * left, the page text that may describe a record is removed too: see `anonymizeCapability`.
 */
export function withoutValues(original: Capability, names?: string[]): Capability {
  const capability = migrateCapability(original);
  const recorded = recordedValues(capability);
  const dropped = recorded.filter(({ name }) => !names || names.includes(name));
  const droppedNames = new Set(dropped.map(({ name }) => name));
  const booleanNames = new Set(capability.inputs.filter(({ type }) => type === 'boolean').map(({ name }) => name));
  const inputs = capability.inputs.map((input): Input => {
    const { default: _value, suggestions: _suggestions, ...rest } = input;
    return droppedNames.has(input.name) ? rest : input;
  });
  const erased = eraseValues(
    { ...capability, inputs },
    dropped.filter(({ name }) => !booleanNames.has(name)),
  );
  return dropped.length === recorded.length ? anonymizeCapability(erased) : erased;
}

/** A check acts on nothing, and keeps the selectors that it came with. */
const isUnverified = (action: Action): boolean =>
  !('check' in action) && getActionTargets(action).some((target) => !target.fingerprint);

/** Summarizes `capability` for the user to review before importing it. */
export function summarize(capability: Capability): CapabilitySummary {
  const { name, description, origins, startUrl, inputs, outputs, steps, notes = [] } = migrateCapability(capability);
  const actions = steps.flatMap((step) => step.actions);
  const urls = [startUrl ?? [], ...actions.map((action) => ('url' in action ? action.url : []))];
  const visitedOrigins = urls.flatMap(
    (url) => /^https?:\/\/[^/?#\\]+/i.exec(formatText(url))?.[0].replace(/\/\/.*@/, '//') ?? [],
  );
  return {
    name,
    description,
    sites: [...new Set([...origins, ...visitedOrigins])],
    steps: steps.map(getStepTitle),
    inputs: inputs.filter((input) => !isSecret(input)).map((input) => input.name),
    secrets: inputs.filter(isSecret).map((input) => ({ name: input.name, origin: input.origin })),
    outputs: outputs.map((output) => output.name),
    uploads: actions.some((action) => 'input' in action),
    downloads: actions.some((action) => action.effects?.download),
    unverified: steps.filter((step) => step.actions.some(isUnverified)).length,
    notes,
  };
}
