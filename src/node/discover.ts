import { UsageError } from '../capability/errors.ts';
import { capabilitySchema } from '../capability/schema.ts';
import { openTab } from '../cdp/cdp-tab.ts';
import { type DiscoverCapabilityOptions, type DiscoverResult, discoverCapability } from '../discover/discover.ts';
import { isModelConfigured } from '../model/client.ts';
import { type ModelOptions, resolveModelSettings } from './model-settings.ts';
import { createPlaywrightHost } from './playwright-host.ts';
import type { PlaywrightPage } from './playwright-page.ts';
import { loadUploadFile } from './replay.ts';

export interface DiscoverOptions extends Omit<DiscoverCapabilityOptions, 'inputs' | 'settings'>, ModelOptions {
  inputs?: Record<string, string | number | boolean>;
  /** File inputs, as paths. */
  files?: Record<string, string | string[]>;
}

/** Longer than the default timeout, since a reasoning model takes longer than one that only picks a target. */
const MODEL_TIMEOUT_MS = 120_000;

/** Lets a model do the task once on the page, for real, and returns it as a capability. */
export async function discover(
  page: PlaywrightPage,
  goal: string,
  options: DiscoverOptions = {},
): Promise<DiscoverResult> {
  if (!goal.trim())
    throw new UsageError('The goal is empty. Say what to do, and what to read from the page.', 'INVALID_ARGUMENT');
  // Validate the name first: otherwise the task would run and produce an invalid capability.
  if (!capabilitySchema.shape.name.optional().safeParse(options.name).success)
    throw new UsageError('A name has 1 to 300 characters.', 'INVALID_ARGUMENT');
  const settings = { ...resolveModelSettings(options), timeoutMs: MODEL_TIMEOUT_MS };
  if (!isModelConfigured(settings))
    throw new UsageError(
      'Discovery needs a model. Set OPENAI_API_KEY, OPENAI_BASE_URL or both.',
      'MODEL_NOT_CONFIGURED',
    );
  for (const name of ['maxSteps', 'maxTokens', 'maxMs', 'timeout'] as const) {
    const limit = options[name] ?? 1;
    if (!(Number.isInteger(limit) && limit > 0 && limit < 2 ** 31))
      throw new UsageError(`${name} is a whole number above 0.`, 'INVALID_ARGUMENT');
  }
  const inputs: DiscoverCapabilityOptions['inputs'] = { ...options.inputs };
  for (const [name, paths] of Object.entries(options.files ?? {}))
    inputs[name] = await Promise.all([paths].flat().map((file) => loadUploadFile(name, file)));
  await using tab = await openTab(createPlaywrightHost(page));
  return await discoverCapability(tab, goal, { ...options, inputs, settings });
}
