import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import mime from 'mime';
import { getErrorMessage, UsageError } from '../capability/errors.ts';
import { type InputValue, resolveInputs, type UploadFile } from '../capability/inputs.ts';
import type { Capability } from '../capability/schema.ts';
import { validateCapability } from '../capability/validate.ts';
import { validateReads } from '../capability/validate-reads.ts';
import { openTab } from '../cdp/cdp-tab.ts';
import { validateBaseUrl } from '../replay/policy.ts';
import type { Resolver } from '../replay/resolver.ts';
import { runCapability } from '../replay/run.ts';
import { restoreCheckpoint } from '../replay/run-state.ts';
import type { RunOptions, RunResult } from '../replay/run-types.ts';
import { type ModelOptions, resolveModelSettings, validateModelOptions } from './model-settings.ts';
import { createPlaywrightHost, getPageId } from './playwright-host.ts';
import type { PlaywrightPage } from './playwright-page.ts';

const MAX_UPLOAD_BYTES = 50_000_000;

export interface ReplayOptions extends Omit<RunOptions, 'inputs'>, ModelOptions {
  /** By name. One that is left out takes its recorded default. A file input takes a path, or several. */
  inputs?: Record<string, InputValue | string[] | undefined>;
  /** False: never call a model. */
  fallbackToLLM?: boolean;
  /** Saves downloads here, and fails the run if one cannot be saved. Without it, they last until the context closes. */
  downloadDirectory?: string;
}

export async function loadUploadFile(inputName: string, file: string): Promise<UploadFile> {
  try {
    if ((await stat(file)).size > MAX_UPLOAD_BYTES) throw new Error(`it is over ${MAX_UPLOAD_BYTES / 1e6} MB`);
    return { name: path.basename(file), mimeType: mime.getType(file) ?? '', base64: await readFile(file, 'base64') };
  } catch (error) {
    throw new UsageError(
      `Input "${inputName}": ${file} cannot be attached: ${getErrorMessage(error)}.`,
      'INVALID_INPUT',
    );
  }
}

async function loadFileInputs(
  { inputs }: Capability,
  providedInputs: ReplayOptions['inputs'],
): Promise<RunOptions['inputs']> {
  const loaded = { ...providedInputs };
  for (const { name, type } of inputs) {
    const value = loaded[name];
    if (type !== 'file' || !value) continue;
    loaded[name] = await Promise.all(
      [value].flat().map((file) => (typeof file === 'object' ? file : loadUploadFile(name, String(file)))),
    );
  }
  return loaded as RunOptions['inputs'];
}

/** The client is loaded only when a target needs it. */
function createLazyResolver(options: ReplayOptions): Resolver | undefined {
  if (options.fallbackToLLM === false) return;
  const settings = resolveModelSettings(options);
  if (options.resolver || !(settings.baseURL || settings.apiKey)) return options.resolver;
  const loadResolver = async (): Promise<Resolver> => (await import('../model/resolver.ts')).createResolver(settings);
  let resolverPromise: Promise<Resolver> | undefined;
  return async (question, resolverOptions) => {
    resolverPromise ??= loadResolver();
    return (await resolverPromise)(question, resolverOptions);
  };
}

/** Replays a capability on a Playwright page. Throws only for invalid arguments, before touching the page. */
export async function replay(
  page: PlaywrightPage,
  capability: Capability,
  options: ReplayOptions = {},
): Promise<RunResult> {
  validateModelOptions(options);
  const validated = validateCapability(capability);
  validateReads(validated);
  const inputs = await loadFileInputs(validated, options.inputs);
  resolveInputs(validated, inputs);
  validateBaseUrl(options.baseUrl);
  const resume = options.resume && {
    ...options.resume,
    checkpoint: restoreCheckpoint(options.resume.checkpoint, validated.steps),
  };
  const { timeout = 1 } = options;
  if (!(timeout > 0 && timeout <= 3_600_000))
    throw new UsageError('The timeout is in milliseconds, above 0 and up to an hour.', 'INVALID_ARGUMENT');
  if (page.isClosed()) throw new UsageError('The page is closed.', 'PAGE_UNAVAILABLE');
  const otherPages = (resume?.checkpoint.tabs ?? []).slice(1).flatMap(
    (id) =>
      page
        .context()
        .pages()
        .find((candidate) => getPageId(candidate) === id) ?? [],
  );
  const hostOptions = { downloadDirectory: options.downloadDirectory };
  await using tab = await openTab(
    createPlaywrightHost(page, hostOptions),
    otherPages.map((other) => createPlaywrightHost(other, hostOptions)),
  );
  return await runCapability(tab, validated, { ...options, inputs, resume, resolver: createLazyResolver(options) });
}
