/** Evaluates checks and outcomes against the page. */

import type { LocatePurpose } from '../capability/query.ts';
import type { Check, Target } from '../capability/schema.ts';
import { isSelected, matchOptions } from '../capability/select-options.ts';
import { resolveText } from '../capability/text.ts';
import { describeCheck } from '../capability/titles.ts';
import { collapseWhitespace, containsWords } from '../util/text-matching.ts';
import { containsPhrase } from '../util/value-matching.ts';
import { buildTargetQuery } from './commands.ts';
import { formatSeconds, OutcomeReachedError, RunStoppedError } from './errors.ts';
import type { Run } from './run-state.ts';
import type { ElementContent } from './tab.ts';
import { waitForPageChange, waitUntilSettled } from './wait.ts';
import { TIMEOUTS_MS, TIMER_FILTERS } from './wait-policy.ts';

export interface CheckResult {
  /** Undefined if the page does not allow a decision. */
  passed: boolean | undefined;
  /** What the page showed, as a clause. */
  actual?: string;
}

const describeShownText = (text: string): string => `it shows "${text.slice(0, 120)}"`;
const describeResolvedCheck = (run: Run, check: Check): string =>
  describeCheck(check, (text) => resolveText(text, run.values));

/** Locates `target` without touching it, and reads it. */
export async function readTarget(
  run: Run,
  target: Target,
  options: { purpose: LocatePurpose; heal: boolean },
): Promise<ElementContent | 'missing' | 'ambiguous'> {
  const located = await run.tab.locateElement(buildTargetQuery(run, target), { use: 'present' }, options);
  return located.status === 'found' ? ((await run.tab.readContent(located.handle)) ?? 'ambiguous') : located.status;
}

function evaluateUrlCheck(url: string, expected: string): CheckResult {
  // A match must not end inside a word: "/members/1" is not in "/members/12".
  const containsExpected = (text: string): boolean =>
    text
      .split(expected)
      .slice(1)
      .some((rest) => !/[\p{L}\p{N}]{2}/u.test(expected.slice(-1) + rest.charAt(0)));
  const decodedUrl = new URLSearchParams(`u=${url.replaceAll('&', '%26')}`).get('u') ?? '';
  return {
    passed: containsExpected(url) || containsExpected(decodedUrl),
    actual: `the address is ${url.replace(/\?.*/, '')}`,
  };
}

/** Evaluates `check` once. With `mayHeal`, its element may be found elsewhere; its condition never changes. */
export async function evaluateCheck(run: Run, check: Check, mayHeal: boolean): Promise<CheckResult> {
  const { values } = run;
  if (check.kind === 'url')
    return evaluateUrlCheck(run.tab.getUrl(), run.origins.rebase(resolveText(check.url, values)));
  if (check.kind === 'text' && !check.target) {
    const isShown = await run.tab.containsText(resolveText(check.text, values));
    return { passed: isShown === undefined ? undefined : isShown !== Boolean(check.not) };
  }
  // Only the widest search proves that an element is absent.
  const heal = check.kind === 'absent' || (mayHeal && !run.options.strict);
  const content = await readTarget(run, check.target as Target, {
    purpose: check.kind === 'text' ? 'read' : 'act',
    heal,
  });
  if (content === 'ambiguous') return { passed: undefined, actual: 'several elements could be meant' };
  if (check.kind === 'absent') return { passed: content === 'missing' || !content.visible };
  if (content === 'missing')
    return { passed: check.kind === 'visible' ? false : undefined, actual: 'the element was not found' };
  if (check.kind === 'value' && check.by && content.options) {
    const matches = matchOptions(content.options, resolveText(check.value, values), check.by);
    return { passed: isSelected(matches), actual: content.value && describeShownText(content.value) };
  }
  if (check.kind === 'value') {
    const value = content.value ?? content.checked?.toString();
    if (value === undefined) return { passed: undefined };
    const passed = collapseWhitespace(value) === collapseWhitespace(resolveText(check.value, values));
    return { passed, actual: value && describeShownText(value) };
  }
  if (!content.visible) return { passed: false, actual: 'it is hidden' };
  if (check.kind === 'visible') return { passed: true };
  const passed = containsPhrase(content.text, resolveText(check.text, values)) !== Boolean(check.not);
  return { passed, actual: describeShownText(content.text) };
}

/** Ends the run if the page, or `dialogText`, shows one of the capability's outcomes. */
export async function throwIfOutcome(run: Run, dialogText?: string): Promise<void> {
  const { checkpoint } = run;
  for (const { code, when } of run.capability.outcomes) {
    const isInDialog =
      dialogText !== undefined &&
      when.kind === 'text' &&
      !when.not &&
      containsWords(dialogText, resolveText(when.text, run.values));
    if (!isInDialog && !(await evaluateCheck(run, when, false)).passed)
      checkpoint.initialOutcomes = checkpoint.initialOutcomes.filter((initial) => initial !== code);
    else if (!checkpoint.initialOutcomes.includes(code))
      throw new OutcomeReachedError(code, describeResolvedCheck(run, when));
  }
}

/** Records the outcomes that the page shows before the first action, such as a previous run's "No member found". */
export async function recordInitialOutcomes(run: Run): Promise<void> {
  for (const { code, when } of run.capability.outcomes)
    if ((await evaluateCheck(run, when, false)).passed) run.checkpoint.initialOutcomes.push(code);
}

/** Returns the last result: a pass, or whatever the page showed when the deadline expired. */
async function pollCheck(run: Run, check: Check): Promise<CheckResult> {
  // The absence of something proves nothing while the page is busy.
  const isNegative = check.kind === 'absent' || (check.kind === 'text' && check.not);
  if (!isNegative && !run.tab.hasPendingTimers(TIMER_FILTERS.debounce)) {
    const result = await evaluateCheck(run, check, false);
    if (result.passed) return result;
  }
  for (;;) {
    const { pending } = await waitUntilSettled(run, 'check', { ...TIMER_FILTERS.all, maxMs: TIMEOUTS_MS.poll });
    const { expired } = run.deadline;
    const result = await evaluateCheck(run, check, !pending);
    if (result.passed && (!pending || expired || !isNegative)) return result;
    await throwIfOutcome(run);
    if (expired) return result;
    await waitForPageChange(run, 'check');
  }
}

/** Waits until each of `checks` passes. Stops the run if one does not by `run.deadline`. */
export async function waitForChecks(run: Run, checks: Check[] = []): Promise<void> {
  for (const check of checks) {
    run.deadline.ensureMinimum();
    const { passed, actual } = await pollCheck(run, check);
    const expected = describeResolvedCheck(run, check);
    run.emit({ type: 'check-evaluated', check: expected, passed: Boolean(passed) });
    if (passed) continue;
    const result = actual ? `${passed === false ? 'but' : 'and cannot tell:'} ${actual}` : 'in vain';
    const message = `waited ${formatSeconds(run.deadline.timeoutMs)} to see that ${expected}, ${result}.`;
    throw new RunStoppedError('CHECK_FAILED', message, await run.tab.detectAuthChallenge());
  }
}
