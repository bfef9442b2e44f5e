/** Executes one action: resolves its target, passes the policy, sends the input once, and verifies the effects. */

import { getActionTraits, hasTrait } from '../capability/action-traits.ts';
import { withOptionalEffects } from '../capability/choices.ts';
import type { ResolvedBy } from '../capability/heals.ts';
import type { Action, ActionOf, Step } from '../capability/schema.ts';
import { getUrlOrigin } from '../util/url-patterns.ts';
import { saveListSnapshot, waitForLists } from './added-rows.ts';
import { requireApproval } from './approval.ts';
import { createChallengeError } from './auth-challenges.ts';
import { waitForChecks } from './checks.ts';
import { buildActionability, buildCommand, buildTargetQuery, needsOneTimeCode } from './commands.ts';
import { isUnsafeToRepeat, mayCommit } from './commits.ts';
import { expectDeferredWrites, mayLeavePage, waitForDeferredWrites } from './deferred-writes.ts';
import { createDialogHandler } from './dialogs.ts';
import { formatSeconds, RunStoppedError } from './errors.ts';
import { expectWrites } from './expected-writes.ts';
import { evaluatePolicy, type PolicyRequest } from './policy.ts';
import { readOutput } from './read-output.ts';
import { verifyRecord } from './record-identity.ts';
import { type ResolvedTarget, resolveTarget } from './resolve-target.ts';
import type { Run } from './run-state.ts';
import { scrollToRecordedPosition } from './scroll-search.ts';
import type { Command, CommandResult, Handle, InteractiveAction, LocateRequest } from './tab.ts';
import { verifyAction } from './verify-action.ts';
import { waitForPageChange, waitUntilSettled } from './wait.ts';
import { getRecordedDelayMs, TIMEOUTS_MS } from './wait-policy.ts';

export interface ActionOptions extends Pick<Step, 'approval' | 'optional'> {
  /**
   * Treat the action as a possible commit, and verify all of its effects before returning. Without this, slow effects
   * and minor differences in the URL are left to the next action, whose target would be missing after a failure.
   */
  complete?: boolean;
  /** An action that follows immediately. Its target may be prefetched in the same round trip as this action. */
  next?: Action;
}

/** `blockedReason` says why no element can receive the input yet. */
type ResolvedTargets = Partial<ResolvedTarget> & { to?: Handle; blockedReason?: string };

async function switchToActionTab(run: Run, { tab: index = 0 }: Action): Promise<void> {
  while (!(await run.tab.switchToTab(index))) {
    if (run.deadline.expired)
      throw new RunStoppedError('TAB_NOT_OPEN', `its tab (number ${index + 1} of this run) is not open.`);
    await waitForPageChange(run, 'page-load');
  }
}

/** Undefined if the action is optional and a target is absent. */
async function resolveTargets(
  run: Run,
  action: InteractiveAction,
  { optional, complete }: ActionOptions,
): Promise<ResolvedTargets | undefined> {
  const { purpose, idempotent, usesFocus } = getActionTraits(action);
  const actionability = buildActionability(run, action);
  const { requests, navigation } = action.effects ?? {};
  const commit = !idempotent && Boolean(complete || requests?.length || navigation);
  const search = { action, optional, commit };
  let to: Handle | undefined;
  if ('to' in action) {
    const destination = await resolveTarget(run, {
      ...search,
      field: 'to',
      target: action.to,
      actionability: { use: 'present' },
      purpose: action.to.fingerprint?.text ? 'act' : 'read',
    });
    if (!destination) return;
    to = destination.handle;
  }
  if ('target' in action && action.target) {
    const resolved = await resolveTarget(run, {
      ...search,
      field: 'target',
      target: action.target,
      actionability,
      purpose,
    });
    return resolved && { ...resolved, to };
  }
  if (!usesFocus) return {};
  const focused = await run.tab.prepareElement(undefined, actionability);
  if (focused.status === 'found' && !focused.obstacle) return { handle: focused.handle };
  return { blockedReason: `the focused element is ${(focused.status === 'found' && focused.obstacle) || 'loading'}` };
}

/** Throws if the policy denies the action or approval is refused. Returns true if approval was needed and given. */
async function enforcePolicy(run: Run, request: PolicyRequest): Promise<boolean> {
  const decision = evaluatePolicy(run.capability, run.origins, request);
  if (decision.kind === 'deny') throw new RunStoppedError('POLICY_DENIED', `refused, because ${decision.reason}.`);
  if (decision.kind === 'ask') await requireApproval(run, decision.reason);
  return decision.kind === 'ask';
}

/** The search for `next`'s target, if the recording saw nothing follow `action` that the search must wait for. */
function buildPrefetch(run: Run, action: Action, next: Action | undefined): LocateRequest | undefined {
  // The search moves the focus, which can open a password manager and detach the debugger before `action` is verified.
  // A resumed run may have been interrupted in that way already.
  if (run.options.resume || getActionTraits(action).blocksPrefetch) return;
  const { answered: _, ...effects } = action.effects ?? {};
  if (Object.keys(effects).length || !next || next.tab !== action.tab) return;
  if ('to' in next || !('target' in next) || !next.target) return;
  const { purpose } = getActionTraits(next);
  return { query: buildTargetQuery(run, next.target, next), actionability: buildActionability(run, next), purpose };
}

/** Marks the checkpoint before the input goes out, so that a crash at any later point cannot lead to a repeat. */
async function sendCommand(run: Run, action: Action, command: Command, options: ActionOptions): Promise<CommandResult> {
  await expectWrites(run, action);
  const { checkpoint } = run;
  const wasSubmitted = checkpoint.submitted;
  const unsafeToRepeat = isUnsafeToRepeat(action);
  const commit = mayCommit(action, run, options.complete);
  Object.assign(checkpoint, { sent: true, submitted: wasSubmitted || commit });
  run.openCommit = commit ? { wasSubmitted } : undefined;
  if (unsafeToRepeat) await run.deadline.exclude(() => run.options.onProgress?.(checkpoint, true));
  const startTime = performance.now();
  const result = await run.tab.sendCommand(
    command,
    createDialogHandler(run, action),
    buildPrefetch(run, action, options.next),
  );
  const durationMs = Math.round(performance.now() - startTime);
  run.emit({ type: 'input-sent', actionType: action.type, commit, result: result.state, durationMs });
  if (result.state === 'missed') {
    Object.assign(checkpoint, { sent: false, submitted: wasSubmitted });
    run.openCommit = undefined;
  } else run.deadline.ensureMinimum();
  return result;
}

async function interact(run: Run, action: InteractiveAction, options: ActionOptions): Promise<ResolvedBy | undefined> {
  if (needsOneTimeCode(run, action)) throw createChallengeError('code');
  let { approval } = options;
  await waitForLists(run, action);
  for (;;) {
    const targets = await resolveTargets(run, action, options);
    if (!targets) return;
    const { handle, to, chosenByModel, resolvedBy = 'cache' } = targets;
    let { blockedReason } = targets;
    if (!blockedReason) {
      if (mayLeavePage(action) && (await waitForDeferredWrites(run, { action, handle }))) continue;
      const { page, retry } = await verifyRecord(run, action, options.complete);
      if (retry) continue;
      const command = buildCommand(run, action, handle, to);
      const origin = handle?.origin ?? getUrlOrigin('url' in command ? command.url : run.tab.getUrl());
      // Going back must stay possible from a page on another origin.
      if (!('go' in command) && (await enforcePolicy(run, { action, origin, approval, chosenByModel }))) {
        // The page may have changed while the user decided, so the target is resolved again.
        approval = false;
        continue;
      }
      await saveListSnapshot(run, action, handle);
      const sentAt = Date.now();
      const result = await sendCommand(run, action, command, options);
      if (result.state === 'failed') throw new RunStoppedError('INPUT_FAILED', `${result.reason}.`);
      if (result.state !== 'missed') {
        run.deadline.extend(getRecordedDelayMs(action.effects));
        if (hasTrait(command, 'scrolls')) await scrollToRecordedPosition(run, command);
        else if (result.state === 'done')
          await verifyAction(run, result.isUnchanged ? withOptionalEffects(action) : action, {
            complete: Boolean(options.complete),
            page,
          });
        if (result.state === 'done' && !result.isUnchanged)
          await expectDeferredWrites(run, action, sentAt, Boolean(options.complete));
        run.openCommit = undefined;
        run.previous = { action, command };
        return resolvedBy;
      }
      blockedReason = `still ${result.reason}`;
    }
    if (run.deadline.expired) {
      const message = `${blockedReason} after ${formatSeconds(run.deadline.timeoutMs)}.`;
      throw new RunStoppedError('TARGET_NOT_ACTIONABLE', message);
    }
    await waitForPageChange(run, 'target', TIMEOUTS_MS.retry);
  }
}

async function executeWait(run: Run, { ms }: ActionOf<'wait'>): Promise<void> {
  const maxMs = Math.min(ms, run.deadline.remainingMs);
  await waitUntilSettled(run, 'wait-action', { maxDelayMs: ms, typing: true, maxMs });
}

/** Waits until `run.deadline` at most. Returns how the target was found, or undefined if the action was skipped. */
export async function executeAction(
  run: Run,
  action: Action,
  options: ActionOptions = {},
): Promise<ResolvedBy | undefined> {
  run.deadline.ensureMinimum();
  await switchToActionTab(run, action);
  switch (action.type) {
    case 'wait':
      await executeWait(run, action);
      return 'cache';
    case 'check':
      await waitForChecks(run, [action.check]);
      return 'cache';
    case 'read':
      return readOutput(run, action, options.optional);
    default:
      return interact(run, action, options);
  }
}
