import { UsageError } from '../capability/errors.ts';
import type { ModelSettings } from '../model/client.ts';

export interface ModelOptions {
  /** The base URL of the model's API. Default: `OPENAI_BASE_URL`. */
  modelBaseUrl?: string;
  /** The model's API key. Default: `OPENAI_API_KEY`. */
  apiKey?: string;
}

/** Rejects `baseURL`, which means the site in Playwright and the model in OpenAI's client. A guess could leak the key. */
export function validateModelOptions(options: ModelOptions): void {
  if ('baseURL' in options && options.baseURL !== undefined)
    throw new UsageError(
      "`baseURL` is not an option. Use `baseUrl` for the site's origin, or `modelBaseUrl` for the model's API.",
      'INVALID_ARGUMENT',
    );
}

/** Returns the model settings from `options`, with environment variables as defaults. */
export function resolveModelSettings(options: ModelOptions): ModelSettings {
  validateModelOptions(options);
  const { OPENAI_BASE_URL, OPENAI_API_KEY, ROTE_MODEL } = process.env;
  const { modelBaseUrl = OPENAI_BASE_URL, apiKey = OPENAI_API_KEY } = options;
  return { baseURL: modelBaseUrl, apiKey, model: ROTE_MODEL };
}
