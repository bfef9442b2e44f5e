import type { OutputValue } from '../capability/checkpoint.ts';
import type { InputValue } from '../capability/inputs.ts';
import type { Capability, Usage } from '../capability/schema.ts';
import { createEmptyUsage, type ModelSettings, resolveModelName } from '../model/client.ts';
import { ModelError } from '../model/errors.ts';
import { RunStoppedError } from '../replay/errors.ts';
import type { RunOptions } from '../replay/run-types.ts';
import { type Tab, TabLostError } from '../replay/tab.ts';
import { getUrlPath } from '../util/url-patterns.ts';
import { Conversation } from './conversation.ts';
import { DiscoverySession } from './discovery-session.ts';
import { DiscoveryStoppedError } from './execute-call.ts';
import { buildTaskMessage } from './prompt.ts';
import { parseToolCall, ToolCallError } from './tools.ts';

export interface DiscoverCapabilityOptions
  extends Pick<RunOptions, 'model' | 'timeout' | 'allowOrigins' | 'approve' | 'signal'> {
  settings: ModelSettings;
  /** The model sees these values, unless the name is that of a secret, such as `password`. */
  inputs?: Record<string, InputValue>;
  /** The model sees only the names. */
  secrets?: Record<string, string>;
  /** The capability's name. By default the model names it. */
  name?: string;
  /** Tool calls, failed ones included. Default 40. */
  maxSteps?: number;
  /** Input and output tokens together. Default 300,000. */
  maxTokens?: number;
  /** Default 300,000. */
  maxMs?: number;
  /** Called with each tool call's result message, with secrets redacted. */
  onProgress?(message: string): void;
}

export interface DiscoverResult {
  status: 'success' | 'failed';
  message: string;
  /** Only on success. */
  capability?: Capability;
  outputs: Record<string, OutputValue>;
  /** Something that could save, send or pay may have reached the page. */
  submitted: boolean;
  modelCalls: number;
  usage: Usage;
  durationMs: number;
}

async function runToolLoop(
  session: DiscoverySession,
  goal: string,
  options: DiscoverCapabilityOptions,
  usage: Usage,
  signal: AbortSignal,
): Promise<Capability> {
  const { settings, maxSteps = 40, maxTokens = 300_000 } = options;
  const model = resolveModelName(settings, options.model);
  const task = session.redact(buildTaskMessage(goal, session.inputs, session.origins));
  const conversation = new Conversation(settings, model, task, usage);
  let stepCount = 0;
  const countStep = (): void => {
    if (++stepCount > maxSteps)
      throw new DiscoveryStoppedError(
        `The goal was not met within ${maxSteps} steps. Raise maxSteps, or narrow the goal.`,
      );
  };

  for (;;) {
    const outline = await session.captureOutline();
    if (conversation.tokens >= maxTokens)
      throw new DiscoveryStoppedError(
        `The goal was not met within ${maxTokens} tokens. Raise maxTokens, or narrow the goal.`,
      );
    countStep();
    const calls = await conversation.requestToolCalls(outline, signal);
    let skipRemaining = false;
    for (const [index, call] of calls.entries()) {
      let resultMessage = 'Not run: the call before it failed or loaded a new page.';
      if (!skipRemaining) {
        if (index) countStep();
        const previousUrl = session.getUrl();
        try {
          const parsed = parseToolCall(call);
          if (parsed.tool === 'give_up') throw new DiscoveryStoppedError(`The model gave up: ${parsed.reason}`);
          if (parsed.tool === 'finish') {
            const capability = await session.finish(parsed);
            const discovery = { goal: session.redact(goal), model, usage: { ...usage } };
            return { ...capability, name: options.name ?? capability.name, discovery };
          }
          resultMessage = await session.executeCall(parsed);
          skipRemaining = getUrlPath(session.getUrl()) !== getUrlPath(previousUrl);
        } catch (error) {
          if (!(error instanceof ToolCallError)) throw error;
          resultMessage = `Failed: ${error.message}`;
          skipRemaining = true;
        }
        resultMessage = session.redact(resultMessage);
        session.lastFailure = resultMessage.startsWith('Failed: ') ? resultMessage : undefined;
        options.onProgress?.(resultMessage);
      }
      conversation.addToolResult(call, resultMessage);
    }
  }
}

/** Lets a model do the task once on `tab`. Throws only for invalid options, before it touches the page. */
export async function discoverCapability(
  tab: Tab,
  goal: string,
  options: DiscoverCapabilityOptions,
): Promise<DiscoverResult> {
  const startTime = performance.now();
  const { maxMs = 300_000 } = options;
  const timeoutSignal = AbortSignal.timeout(maxMs);
  const signal = options.signal ? AbortSignal.any([options.signal, timeoutSignal]) : timeoutSignal;
  const session = new DiscoverySession(tab, { ...options, signal });
  const usage = createEmptyUsage();
  const buildResult = (status: DiscoverResult['status'], message: string): DiscoverResult => ({
    status,
    message: session.redact(message),
    outputs: session.outputs,
    submitted: session.submitted,
    modelCalls: usage.calls,
    usage,
    durationMs: performance.now() - startTime,
  });
  try {
    const capability = await runToolLoop(session, goal, options, usage, signal);
    return { ...buildResult('success', `Discovered "${capability.name}", and its checks hold.`), capability };
  } catch (error) {
    if (timeoutSignal.aborted)
      return buildResult('failed', `The goal was not met within ${maxMs / 1000} s. Raise maxMs, or narrow the goal.`);
    if (signal.aborted) return buildResult('failed', 'The discovery was stopped.');
    if (
      !(
        error instanceof DiscoveryStoppedError ||
        error instanceof RunStoppedError ||
        error instanceof ModelError ||
        error instanceof TabLostError
      )
    )
      throw error;
    const lastFailure = session.lastFailure?.replace('Failed:', ' The last call failed:') ?? '';
    return buildResult('failed', error.message + lastFailure);
  }
}
