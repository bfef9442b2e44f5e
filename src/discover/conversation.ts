import type { Usage } from '../capability/schema.ts';
import { type ChatRequest, type ModelSettings, sendChatRequest } from '../model/client.ts';
import { ModelError } from '../model/errors.ts';
import type { ModelReply, ToolCall } from '../model/reply.ts';
import { DISCOVERY_SYSTEM_PROMPT } from './prompt.ts';
import { getToolDefinitions } from './tools.ts';

const CHARACTERS_PER_TOKEN = 4;

/** The messages of one discovery. Strict servers reject a user message that follows a user or tool message. */
export class Conversation {
  readonly #settings: ModelSettings;
  readonly #usage: Usage;
  readonly #request: ChatRequest;
  /** For servers that report no usage. */
  #estimatedTokens = 0;

  constructor(settings: ModelSettings, model: string, task: string, usage: Usage) {
    this.#settings = settings;
    this.#usage = usage;
    const messages: ChatRequest['messages'] = [
      { role: 'system', content: DISCOVERY_SYSTEM_PROMPT },
      { role: 'user', content: task },
    ];
    this.#request = { model, messages, tools: getToolDefinitions() };
  }

  get tokens(): number {
    return this.#usage.inputTokens + this.#usage.outputTokens || this.#estimatedTokens;
  }

  /** Sends `outline` and returns the model's tool calls. Each needs `addToolResult` before the next request. */
  async requestToolCalls(outline: string, signal: AbortSignal): Promise<ToolCall[]> {
    const history = this.#request.messages;
    // Only the latest outline is sent, since the refs of earlier ones mean nothing.
    const messages = history.map((message, index) =>
      index < history.length - 1 ? message : { ...message, content: `${message.content}\n\nOutline:\n${outline}` },
    );
    this.#estimatedTokens += JSON.stringify([messages, this.#request.tools]).length / CHARACTERS_PER_TOKEN;
    this.#usage.calls++;
    const { message, calls } = await this.#send(messages, signal);
    history.push(message);
    if (!calls.length)
      history.push({ role: 'user', content: 'Answer with a tool call. To end, call finish or give_up.' });
    return calls;
  }

  addToolResult({ id }: ToolCall, content: string): void {
    this.#request.messages.push({ role: 'tool', tool_call_id: id, content });
  }

  async #send(messages: ChatRequest['messages'], signal: AbortSignal): Promise<ModelReply> {
    try {
      return await sendChatRequest(this.#settings, { ...this.#request, messages }, { usage: this.#usage, signal });
    } catch (error) {
      // Some models accept tools only with `reasoning_effort: 'none'`, and others reject that parameter.
      const isReasoningEffortError =
        error instanceof ModelError && error.status === 400 && /reasoning_effort/.test(error.message);
      if (!isReasoningEffortError || this.#request.reasoning_effort) throw error;
      this.#request.reasoning_effort = 'none';
      return this.#send(messages, signal);
    }
  }
}
