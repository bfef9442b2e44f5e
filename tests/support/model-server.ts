import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface ModelRequest {
  model: string;
  messages: { role: string; content: string | null; [key: string]: unknown }[];
  tools?: { function: { name: string } }[];
  response_format?: { type: string };
  headers: http.IncomingHttpHeaders;
  /** The raw request body, for asserting that it omits a value. */
  raw: string;
}

/** A string is the assistant's content. */
export type ModelResponse =
  | string
  | { content?: string; refusal?: string; finish?: string; toolCalls?: { name: string; arguments: unknown }[] }
  | { status: number; message?: string; code?: string; headers?: Record<string, string> }
  | { body: string; type?: string }
  | { hang: 'before headers' | 'after headers' };

export type ModelScript = (request: ModelRequest, index: number) => ModelResponse | Promise<ModelResponse>;

export const TOKEN_USAGE = { prompt_tokens: 120, completion_tokens: 7 };

/** Returns the candidates in a healing request. */
export const getRequestCandidates = (
  request: ModelRequest,
): { number: number; name?: string; [key: string]: unknown }[] =>
  JSON.parse(request.messages.at(-1)?.content ?? '{}').candidates ?? [];

/** Returns a script that picks the candidate whose name, text or label is `expectedText`, or else "none". */
export const pickCandidate =
  (expectedText: string): ModelScript =>
  (request) => {
    const chosen = getRequestCandidates(request).find(({ name, text, label }) =>
      [name, text, label].includes(expectedText),
    );
    return JSON.stringify({ candidate: chosen?.number ?? 'none' });
  };

function sendResponse(
  response: http.ServerResponse,
  scripted: Exclude<ModelResponse, string>,
  model: string,
  index: number,
) {
  const sendJson = (status: number, body: unknown, headers = {}) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  if ('hang' in scripted) {
    if (scripted.hang === 'after headers') response.writeHead(200, { 'content-type': 'application/json' }).write('{');
    return;
  }
  if ('body' in scripted)
    return response.writeHead(200, { 'content-type': scripted.type ?? 'application/json' }).end(scripted.body);
  if ('status' in scripted) {
    return sendJson(
      scripted.status,
      { error: { message: scripted.message ?? 'Scripted error', code: scripted.code } },
      scripted.headers,
    );
  }
  const calls = scripted.toolCalls?.map((call, callIndex) => ({
    id: `call_${index}_${callIndex}`,
    type: 'function',
    function: {
      name: call.name,
      arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments),
    },
  }));
  const message = {
    role: 'assistant',
    content: scripted.content ?? null,
    refusal: scripted.refusal,
    tool_calls: calls,
  };
  return sendJson(200, {
    id: `chatcmpl-${index}`,
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message, finish_reason: scripted.finish ?? (calls ? 'tool_calls' : 'stop') }],
    usage: TOKEN_USAGE,
  });
}

/** A mock OpenAI chat server on loopback. Set `script` to change its responses; `requests` logs its requests. */
export async function serveModel(script: ModelScript = () => '{"candidate":"none"}') {
  const server = http.createServer(async (incoming, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', '*, authorization');
    if (incoming.method === 'OPTIONS') return response.end();
    if (incoming.url !== '/v1/chat/completions') return sendResponse(response, { status: 404 }, '', 0);
    const raw = await text(incoming);
    const request: ModelRequest = { ...JSON.parse(raw), headers: incoming.headers, raw };
    const index = model.requests.push(request) - 1;
    try {
      const scripted = await model.script(request, index);
      sendResponse(response, typeof scripted === 'string' ? { content: scripted } : scripted, request.model, index);
    } catch (error) {
      sendResponse(response, { status: 418, message: `The test's script threw: ${error}` }, request.model, index);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model = {
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [] as ModelRequest[],
    script,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return model;
}
