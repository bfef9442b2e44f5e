import OpenAI from 'openai';
import type { Usage } from '../capability/schema.ts';
import { ModelError, toModelError } from './errors.ts';
import { type ModelReply, parseModelReply } from './reply.ts';

export interface ModelSettings {
  baseURL?: string;
  apiKey?: string;
  /** The default model. */
  model?: string;
  /** For one request. */
  timeoutMs?: number;
}

export type ChatRequest = OpenAI.ChatCompletionCreateParamsNonStreaming;

const OPENAI_URL = 'https://api.openai.com/v1';
const DEFAULT_MODEL = 'gpt-6-luna';
/** Chrome stops an extension's worker when an answer takes 30 s to start. */
const DEFAULT_TIMEOUT_MS = 25_000;
const RETRY_DELAYS_MS = [400, 1600];
const MAX_RETRY_DELAY_MS = 8000;

export const createEmptyUsage = (): Usage => ({ calls: 0, inputTokens: 0, outputTokens: 0 });

/** True if `baseURL` or `apiKey` is set. Otherwise no request is ever sent. */
export const isModelConfigured = ({ baseURL, apiKey }: ModelSettings): boolean =>
  Boolean(baseURL?.trim() || apiKey?.trim());

export const resolveModelName = (settings: ModelSettings, preferredModel?: string): string =>
  preferredModel?.trim() || settings.model?.trim() || DEFAULT_MODEL;

function createClient(settings: ModelSettings): OpenAI {
  if (!isModelConfigured(settings)) throw new ModelError('No model is set up. Give its address, its key or both.');
  const baseURL = (settings.baseURL?.trim() || OPENAI_URL).replace(/\/chat\/completions\/?$/, '');
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw new ModelError("The model's address must start with http:// or https://, as in http://localhost:11434/v1.");
  }
  const apiKey = settings.apiKey?.trim();
  if (apiKey && !/^[ -~]+$/.test(apiKey)) {
    throw new ModelError("The model's key holds a character that no key has. Copy it again.");
  }
  return new OpenAI({
    baseURL,
    // The client requires a key, but a local server needs none.
    apiKey: apiKey || 'none',
    defaultHeaders: apiKey ? undefined : { Authorization: null },
    // Its own retries obey a Retry-After of any length, and cannot be stopped meanwhile.
    maxRetries: 0,
    logLevel: 'off',
    // The key is the user's own, in their own extension.
    dangerouslyAllowBrowser: true,
  });
}

/** Returns the delay in ms before the next attempt, or undefined if `error` is not retryable. */
function getRetryDelay(error: unknown, attempt: number): number | undefined {
  const delay = RETRY_DELAYS_MS[attempt];
  if (delay === undefined || !(error instanceof OpenAI.APIError)) return undefined;
  if (error instanceof OpenAI.APIConnectionError) return attempt === 0 ? delay : undefined;
  const { status = 0, code, headers } = error;
  if (!(status === 408 || status === 429 || status >= 500) || code === 'insufficient_quota') return undefined;
  const retryAfterMs = Number.parseFloat(headers?.get('retry-after') ?? '') * 1000;
  if (Number.isNaN(retryAfterMs)) return delay;
  return retryAfterMs <= MAX_RETRY_DELAY_MS ? retryAfterMs : undefined;
}

function sleepUntilAborted(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    signal?.addEventListener('abort', finish);
  });
}

/**
 * Sets `reasoning_effort` for `DEFAULT_MODEL`, which accepts `tools` only with `none`, and whose own default of `medium`
 * spends time of `TIMEOUT_MS` on reasoning. Other models may reject the parameter, so their requests are unchanged.
 */
function addReasoningEffort(request: ChatRequest): ChatRequest {
  return request.model === DEFAULT_MODEL ? { reasoning_effort: request.tools ? 'none' : 'low', ...request } : request;
}

/**
 * Sends one request, with bounded retries, and adds its tokens to `usage`. Throws a `ModelError` with a
 * user-facing message, or the abort reason of `signal`.
 */
export async function sendChatRequest(
  settings: ModelSettings,
  request: ChatRequest,
  { usage, signal }: { usage: Usage; signal?: AbortSignal },
): Promise<ModelReply> {
  const client = createClient(settings);
  const timeoutMs = settings.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    // The client's own timeout ends with the headers, and a server may stall after them.
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const response = await client.chat.completions.create(addReasoningEffort(request), {
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      return parseModelReply(response, usage);
    } catch (error) {
      signal?.throwIfAborted();
      if (timeout.aborted) throw new ModelError(`The model did not answer within ${timeoutMs / 1000} s.`);
      const delay = getRetryDelay(error, attempt);
      if (delay === undefined)
        throw toModelError(error, { ...settings, baseURL: client.baseURL, model: request.model });
      await sleepUntilAborted(delay, signal);
    }
  }
}

/** Sends one short request, for the settings page's test button. */
export async function testModelConnection(settings: ModelSettings): Promise<{ ok: boolean; message: string }> {
  const model = resolveModelName(settings);
  try {
    await sendChatRequest(
      settings,
      { model, messages: [{ role: 'user', content: 'Answer with the word OK.' }] },
      { usage: createEmptyUsage() },
    );
    return { ok: true, message: `The model "${model}" answered.` };
  } catch (error) {
    if (error instanceof ModelError) return { ok: false, message: error.message };
    throw error;
  }
}
