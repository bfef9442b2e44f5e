import OpenAI from 'openai';

/** A model call that gave no usable answer. The message is user-facing, and never contains the API key. */
export class ModelError extends Error {
  override name = 'ModelError';
  /** The HTTP status, if the server sent one. */
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/** Converts a client error to a `ModelError` whose message gives the cause and advice. */
export function toModelError(
  error: unknown,
  { baseURL, apiKey, model }: { baseURL: string; apiKey?: string; model: string },
): ModelError {
  if (error instanceof ModelError) return error;
  const { host } = new URL(baseURL);
  if (error instanceof OpenAI.APIConnectionError) {
    return new ModelError(
      `The model's server at ${host} cannot be reached. Check the address, and that it is running.`,
    );
  }
  if (!(error instanceof OpenAI.APIError)) return new ModelError(`The answer from ${host} could not be read.`);
  const { status = 0, code } = error;
  const key = apiKey?.trim();
  const serverMessage = (key ? error.message.replaceAll(key, '…') : error.message).replace(/\s+/g, ' ').slice(0, 200);
  const messagesByStatus: Record<number, string> = {
    401: key ? `${host} did not accept the key (401). Check the key.` : `${host} wants a key (401).`,
    403: `${host} refused the request (403). Check the key's rights. A local server must allow the extension's origin.`,
    404: `${host} does not know the model "${model}" or this address (404). The address usually ends in /v1.`,
    429:
      code === 'insufficient_quota'
        ? `The account at ${host} has no credit left (429).`
        : `${host} is limiting requests (429). Try again later.`,
  };
  const defaultMessage =
    status >= 500 ? `${host} failed (${status}). Try again later.` : `${host} rejected the request: ${serverMessage}`;
  return new ModelError(messagesByStatus[status] ?? defaultMessage, status);
}
