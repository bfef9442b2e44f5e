/** Finds an action's target: at its stored XPath, then by local healing on an idle page, then with the model. */
import type { Fingerprint } from '../capability/fingerprint.ts';
import type { Heal, ResolvedBy } from '../capability/heals.ts';
import type { LocatePurpose } from '../capability/query.ts';
import type { Action, Target } from '../capability/schema.ts';
import { describeTarget } from '../capability/titles.ts';
import { sleep } from '../util/async.ts';
import { askModel, type ModelMatch } from './ask-model.ts';
import { findChallengeError } from './auth-challenges.ts';
import { throwIfOutcome } from './checks.ts';
import { buildTargetQuery } from './commands.ts';
import { formatSeconds, RunStoppedError } from './errors.ts';
import { findPendingHeal, proposeHeal } from './heals.ts';
import type { Run } from './run-state.ts';
import { createScrollSearch } from './scroll-search.ts';
import type { ActionabilityOptions, Handle, LocatedElement, LocateResult, TargetQuery } from './tab.ts';
import { isPageBusy, waitForPageChange, waitUntilSettled } from './wait.ts';
import { getMaxResponseLagMs, getTimerFilterBeforeAction, TIMEOUTS_MS, TIMER_FILTERS } from './wait-policy.ts';

export interface TargetSearch {
  action: Action;
  field: Heal['field'];
  target: Target;
  actionability: ActionabilityOptions;
  purpose: LocatePurpose;
  /** Give up at once, without the model, when an idle page lacks the target. */
  optional?: boolean;
  /** The action sends the page's current values, so timers that could still change them must finish first. */
  commit?: boolean;
}

export interface ResolvedTarget {
  handle: Handle;
  resolvedBy: ResolvedBy;
  chosenByModel?: Fingerprint;
}

/** Waits for the previous action's timers, unless that action added the element. Returns true if it waited. */
async function waitForPendingTimers(run: Run, search: TargetSearch, element: LocatedElement): Promise<boolean> {
  const previous = run.previous?.action.effects;
  const { actionability, commit = false } = search;
  const filter = getTimerFilterBeforeAction(previous, {
    use: actionability.use,
    sameElement: element.wasJustPressed,
    commit,
  });
  if (element.isNew || !(previous?.delayed || run.tab.hasPendingTimers(filter))) return false;
  await waitUntilSettled(run, 'previous-action', { ...filter, maxMs: run.deadline.remainingMs / 2 });
  // A busy indicator's timer is bounded, and a commit before its end would send stale values.
  if (commit && run.tab.hasPendingTimers(TIMER_FILTERS.commit))
    await run.deadline.exclude(() =>
      waitUntilSettled(run, 'previous-action', { ...TIMER_FILTERS.commit, maxMs: TIMEOUTS_MS.busy }),
    );
  return true;
}

/** True while the text change that followed the previous action in the recording may still come. */
function isResponseLagging({ previous, checkpoint }: Run, element: LocatedElement): boolean {
  const elapsedMs = Date.now() - (checkpoint.actedAt ?? 0);
  return element.hasUnchangedText && !element.isNew && elapsedMs < getMaxResponseLagMs(previous?.action.effects);
}

function createLocateError(run: Run, located: LocateResult, query: TargetQuery, modelError?: string): RunStoppedError {
  const elapsed = `after ${formatSeconds(run.deadline.timeoutMs)}`;
  if (located.status === 'found') {
    const advice = located.isCovered
      ? 'Add a step that closes it.'
      : 'Check that the steps before it had their effect.';
    return new RunStoppedError('TARGET_NOT_ACTIONABLE', `still ${located.obstacle} ${elapsed}. ${advice}`);
  }
  const { strict } = run.options;
  const keys = [...new Set(query.element.keys.map(({ value }) => `"${value}"`))];
  const target = keys.length
    ? `the target for ${keys.join(' and ')}`
    : `the target${query.element.addedRow ? ' in the row that this run added' : ''}`;
  const isAmbiguous = located.status === 'ambiguous';
  const cause = isAmbiguous ? `several elements could be ${target}` : `${target} was not found`;
  const advice = keys.length
    ? 'Check the input, or pick the target again.'
    : 'Pick the target again, or record the step anew.';
  return new RunStoppedError(
    isAmbiguous ? 'TARGET_AMBIGUOUS' : 'TARGET_NOT_FOUND',
    `${cause} ${elapsed}${modelError ? `; ${modelError}` : ''}. ${strict ? 'Strict mode does not heal.' : advice}`,
    strict ? 'failure' : 'target',
  );
}

/** Returns a function that searches for `target` once, and emits an event when the result differs from the last. */
function createLocator(
  run: Run,
  { actionability, purpose }: TargetSearch,
  target: Target,
  query: TargetQuery,
): (heal: boolean) => Promise<LocateResult> {
  const lastResults = new Map<boolean, string>();
  return async (heal) => {
    const startTime = performance.now();
    const located = await run.tab.locateElement(query, actionability, { purpose, heal });
    const obstacle = located.status === 'found' ? located.obstacle : undefined;
    const { rejected = [] } = located;
    const summary = `${located.status} ${obstacle} ${rejected.map(({ xpath, reason }) => xpath + reason)}`;
    if (lastResults.get(heal) === summary) return located;
    lastResults.set(heal, summary);
    run.emit({
      type: 'target-searched',
      target: describeTarget(target),
      xpath: target.xpath,
      healing: heal,
      result: located.status,
      obstacle,
      rejected,
      durationMs: Math.round(performance.now() - startTime),
    });
    return located;
  };
}

/** Returns the target when it is actionable, or undefined if it is optional and absent. */
export async function resolveTarget(run: Run, search: TargetSearch): Promise<ResolvedTarget | undefined> {
  const { tab, options, deadline } = run;
  const { action, field, actionability, purpose, optional } = search;
  const pendingHeal = findPendingHeal(run, field, search.target);
  const target = pendingHeal?.after ?? search.target;
  const query = buildTargetQuery(run, target, action);
  const locate = createLocator(run, search, target, query);
  const scrollToNextScreen = createScrollSearch(run);
  let modelMatch: ModelMatch | undefined;
  let modelError: string | undefined;
  let hasTriedModel = false;
  let hasWaitedForTimers = false;
  let idleSince: number | undefined;

  /** Proposes a heal if the element is not where it was stored. Undefined if the element has been removed. */
  async function acceptElement({ handle, by }: LocatedElement): Promise<ResolvedTarget | undefined> {
    const resolvedBy = modelMatch ? 'model' : (pendingHeal?.by ?? by);
    if (modelMatch || by === 'local' || !target.fingerprint) {
      const description = await tab.describeElement(handle, purpose);
      if (!description) return;
      const model = modelMatch?.model ?? pendingHeal?.model;
      proposeHeal(run, search.target, description, { field, by: resolvedBy, model });
    }
    const earlierChoice = pendingHeal?.by === 'model' ? query.element.fingerprint : undefined;
    return { handle, resolvedBy, chosenByModel: modelMatch?.fingerprint ?? earlierChoice };
  }

  for (;;) {
    const startTime = performance.now();
    const { expired } = deadline;
    let located = modelMatch ? await tab.prepareElement(modelMatch.handle, actionability) : await locate(false);
    if (located.status !== 'found' || located.obstacle) await throwIfOutcome(run);
    if (located.status !== 'found' || located.obstacle === 'hidden') {
      const isBusy = await isPageBusy(run, TIMER_FILTERS.long);
      idleSince = isBusy ? undefined : (idleSince ?? performance.now());
      if (!isBusy && !expired && (await scrollToNextScreen())) continue;
      const mayHeal =
        !options.strict &&
        !run.checkpoint.offRoute &&
        !modelMatch &&
        (!isBusy || (expired && !(await isPageBusy(run, TIMER_FILTERS.none))));
      // An optional step's target is often hidden, and an element that resembles it is then another one.
      if (mayHeal && !(optional && located.status === 'found')) located = await locate(true);
    }
    if (located.status === 'found' && !located.obstacle) {
      if (!expired && isResponseLagging(run, located)) {
        await waitForPageChange(run, 'previous-action');
        continue;
      }
      if (!hasWaitedForTimers && (await waitForPendingTimers(run, search, located))) {
        hasWaitedForTimers = true;
        continue;
      }
      const resolved = await acceptElement(located);
      if (resolved) return resolved;
      located = { status: 'missing' };
    }

    const isAbsent = located.status === 'missing' || (located.status === 'found' && located.obstacle === 'hidden');
    if (optional && isAbsent && (idleSince !== undefined || expired)) return;
    const idleMs = idleSince === undefined ? -1 : performance.now() - idleSince;
    const isIdle = idleMs >= Math.min(TIMEOUTS_MS.idlePage, deadline.timeoutMs / 4);
    if (located.status !== 'found' && !hasTriedModel && (isIdle || expired)) {
      hasTriedModel = true;
      const challengeError = await findChallengeError(run);
      if (challengeError) throw challengeError;
      if (!options.strict)
        ({ match: modelMatch, error: modelError } = await deadline.exclude(() =>
          askModel(run, action, search.target, purpose),
        ));
      if (modelMatch) continue;
    }
    if (expired) throw (await findChallengeError(run)) ?? createLocateError(run, located, query, modelError);
    // On a page that changes constantly, searching must leave the main thread at least as much time as it takes.
    await Promise.all([
      waitForPageChange(run, 'target', Math.min(TIMEOUTS_MS.poll, deadline.remainingMs)),
      sleep(Math.min(performance.now() - startTime, TIMEOUTS_MS.poll)),
    ]);
  }
}
