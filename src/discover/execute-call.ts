/** Authorizes one of the model's actions, executes it with the replay engine, and records its effects. */
import type { Action, Effects } from '../capability/schema.ts';
import { describeAction } from '../capability/titles.ts';
import { maskUrl } from '../capability/url-secrets.ts';
import { requireApproval } from '../replay/approval.ts';
import { RunStoppedError } from '../replay/errors.ts';
import { executeAction } from '../replay/execute-action.ts';
import type { Run } from '../replay/run-state.ts';
import { TIMEOUTS_MS, TIMER_FILTERS } from '../replay/wait-policy.ts';
import { getUrlOrigin, getUrlPath, isWrite } from '../util/url-patterns.ts';
import { type ActionCall, type CallContext, getCallApprovalReason, getDestinationUrl } from './actions.ts';
import { buildMonitoredEffects, type EffectMonitor, isFailedWrite } from './effect-monitor.ts';
import { ToolCallError } from './tools.ts';

/** Ends the discovery. The message is for the user. */
export class DiscoveryStoppedError extends Error {}

/** The longest wait for the page to settle before the outline is captured. */
export const SETTLE_TIMEOUT_MS = 3000;

/** Rethrows a `RunStoppedError` from `operation` as a `ToolCallError`, after calling `undo`. A CAPTCHA is fatal. */
export async function convertRunErrors(
  operation: Promise<unknown>,
  undo?: (error: RunStoppedError) => unknown,
): Promise<void> {
  try {
    await operation;
  } catch (error) {
    if (!(error instanceof RunStoppedError)) throw error;
    if (error.need === 'captcha')
      throw new DiscoveryStoppedError('The page shows a CAPTCHA, which only a person may solve.');
    await undo?.(error);
    throw new ToolCallError(error.message);
  }
}

async function authorizeCall(run: Run, call: ActionCall, title: string, context: CallContext): Promise<void> {
  const destination = getDestinationUrl(call, context);
  if (destination && !run.origins.allowed.has(getUrlOrigin(destination)))
    throw new ToolCallError(
      `${title} leads to ${maskUrl(destination).slice(0, 100)}, and that is not an allowed origin.`,
    );
  const reason = getCallApprovalReason(call, context);
  if (!reason) return;
  await requireApproval(run, reason, title).catch((error) => {
    throw error instanceof RunStoppedError ? new DiscoveryStoppedError(`${title}: ${error.message}`) : error;
  });
}

/** Waits for the action's slower results, which a replay then knows to wait for. */
async function awaitEffects(
  { tab, deadline: { timeoutMs } }: Run,
  monitor: EffectMonitor,
  action: Action,
  { values }: CallContext,
): Promise<Effects | undefined> {
  const initialEffects = monitor.after;
  if (!initialEffects) return undefined;
  const settleOptions = { ...TIMER_FILTERS.long, maxMs: SETTLE_TIMEOUT_MS };
  const getPageText = async (): Promise<string> => (await tab.buildOutline()).map(({ text }) => text).join();
  const before = tab.hasPendingTimers(settleOptions) ? await getPageText() : undefined;
  await tab.settle(settleOptions);
  const deadline = performance.now() + timeoutMs;
  while (
    monitor.after?.requestedTab &&
    !monitor.after.openedTab &&
    !monitor.downloaded &&
    performance.now() < deadline
  ) {
    await tab.waitForChange(TIMEOUTS_MS.poll);
    await tab.settle(settleOptions);
  }
  const delayed = before !== undefined && before !== (await getPageText());
  return buildMonitoredEffects(action, monitor, initialEffects, delayed, values);
}

/** Returns `action` with its effects. Throws a `ToolCallError` if the model may try something else. */
export async function executeActionCall(
  run: Run,
  monitor: EffectMonitor,
  call: ActionCall,
  action: Action,
  context: CallContext,
): Promise<Action> {
  const title = describeAction(action);
  await authorizeCall(run, call, title, context);
  Object.assign(monitor, { confirms: call.tool === 'click' && Boolean(call.confirm), after: undefined });

  async function rollBack({ message }: Error): Promise<void> {
    // The model would retry, and the server may have processed the first request.
    if (monitor.after?.requests.some((request) => isWrite(request) && (request.status ?? 500) >= 500))
      throw new DiscoveryStoppedError(`${title} may have happened, so it is not tried again: ${message}`);
    // The history must lead to the page that the model sees, and it excludes failed actions.
    if (getUrlPath(run.tab.getUrl()) === getUrlPath(context.url)) return;
    run.deadline.restart();
    await executeAction(run, { type: 'history', go: 'back', tab: action.tab });
  }

  run.deadline.restart();
  await convertRunErrors(executeAction(run, action, { complete: true }), rollBack);
  const effects = await awaitEffects(run, monitor, action, context);
  const failedWrite = monitor.after?.requests.findLast(isFailedWrite);
  if (failedWrite && !effects?.requests?.some(({ method }) => method === failedWrite.method)) {
    const error = new ToolCallError(
      `${failedWrite.method} ${failedWrite.path} was answered with ${failedWrite.status}.`,
    );
    await rollBack(error);
    throw error;
  }
  return effects ? { ...action, effects } : action;
}
