/** Parses a chat completion leniently, since real servers deviate from OpenAI's reference. */
import type OpenAI from 'openai';
import { z } from 'zod';
import type { Usage } from '../capability/schema.ts';
import { ModelError } from './errors.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined if they are not JSON. */
  arguments: unknown;
}

export interface ModelReply {
  text: string;
  calls: ToolCall[];
  /** The assistant message to include in the conversation's next request. */
  message: OpenAI.ChatCompletionAssistantMessageParam;
}

const tokenCountSchema = z.int().min(0).catch(0);
/** Content given as a list of parts may include reasoning parts, which have no `text`. */
const partsSchema = z
  .array(z.object({ text: z.string().catch('') }))
  .transform((parts) => parts.map(({ text }) => text).join(''));
/** Loose, because a server may sign a call and want the signature back. */
const callSchema = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});
const messageSchema = z.object({
  content: z.union([z.string(), partsSchema]).catch(''),
  refusal: z.unknown().optional(),
  tool_calls: z.array(callSchema).catch([]),
  // A server that sends one of these refuses a conversation that leaves it out.
  reasoning_content: z.string().optional().catch(undefined),
  reasoning_details: z.array(z.unknown()).optional().catch(undefined),
});
const completionSchema = z.object({
  choices: z.array(z.object({ finish_reason: z.string().nullish(), message: messageSchema })),
  usage: z.object({ prompt_tokens: tokenCountSchema, completion_tokens: tokenCountSchema }).nullish().catch(undefined),
});

const REFUSAL_MESSAGE = 'The model refused to answer.';
const TRUNCATION_MESSAGE = "The model's answer was cut off.";
const ERRORS_BY_FINISH_REASON = new Map([
  ['content_filter', REFUSAL_MESSAGE],
  ['length', TRUNCATION_MESSAGE],
  ['model_length', TRUNCATION_MESSAGE],
  ['error', TRUNCATION_MESSAGE],
]);

function parseArguments(args: unknown): unknown {
  try {
    // Models write null for an argument that they leave out.
    return JSON.parse(
      typeof args === 'object' ? JSON.stringify(args ?? {}) : `${args || '{}'}`,
      (_, value) => value ?? undefined,
    );
  } catch {
    return undefined;
  }
}

/** Adds the answer's tokens to `usage`. Throws a `ModelError` unless the model finished its answer. */
export function parseModelReply(response: unknown, usage: Usage): ModelReply {
  const { data } = completionSchema.safeParse(response);
  const choice = data?.choices[0];
  if (!choice) throw new ModelError("The server's answer is no chat completion. Check the model's address.");
  usage.inputTokens += data.usage?.prompt_tokens ?? 0;
  usage.outputTokens += data.usage?.completion_tokens ?? 0;
  const { content: text, refusal, tool_calls: rawCalls, ...reasoning } = choice.message;
  const errorMessage = refusal ? REFUSAL_MESSAGE : ERRORS_BY_FINISH_REASON.get(choice.finish_reason ?? '');
  if (errorMessage) throw new ModelError(errorMessage);
  const calls = rawCalls.map(({ id, function: { name, arguments: args } }) => ({
    id: id || crypto.randomUUID(),
    name,
    arguments: parseArguments(args),
  }));
  // Strict servers refuse a conversation with an empty answer, or with arguments that are not JSON.
  const normalizedCalls = calls.map(({ id, name, arguments: args }, index) => ({
    ...rawCalls[index],
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(args ?? {}) },
  }));
  const contentFields = calls.length
    ? { content: text, tool_calls: normalizedCalls }
    : { content: text || '(No answer.)' };
  return { text, calls, message: { role: 'assistant', ...reasoning, ...contentFields } };
}
