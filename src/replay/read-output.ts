import type { ResolvedBy } from '../capability/heals.ts';
import type { ActionOf } from '../capability/schema.ts';
import { mapJsonStrings } from '../util/json.ts';
import { formatSeconds, RunStoppedError } from './errors.ts';
import { parseOutput } from './outputs.ts';
import { verifyRecord } from './record-identity.ts';
import { resolveTarget } from './resolve-target.ts';
import { type Run, redactSecrets } from './run-state.ts';
import { isPageBusy, waitForPageChange, waitUntilSettled } from './wait.ts';
import { getTimerFilterBeforeRead, TIMER_FILTERS } from './wait-policy.ts';

/** Reads the action's target into its output. Returns undefined if the action is `optional` and the target is absent. */
export async function readOutput(
  run: Run,
  action: ActionOf<'read'>,
  optional?: boolean,
): Promise<ResolvedBy | undefined> {
  const { deadline } = run;
  const { target, output: name } = action;
  const output = run.capability.outputs.find((declared) => declared.name === name) ?? { name, type: 'text' };
  const timerFilter = getTimerFilterBeforeRead(run.previous?.action.effects);
  for (;;) {
    await waitUntilSettled(run, 'read', { ...timerFilter, maxMs: deadline.remainingMs / 2 });
    const resolved = await resolveTarget(run, {
      action,
      field: 'target',
      target,
      actionability: { use: 'present' },
      purpose: 'read',
      optional,
    });
    if (!resolved) return;
    if ((await verifyRecord(run, action)).retry) continue;
    const content = await run.tab.readContent(resolved.handle, output.type === 'table');
    const parsed = content ? parseOutput(content, output) : { error: 'it went away' };
    const { expired } = deadline;
    const isLoading = content?.text === '' && !expired && (await isPageBusy(run, TIMER_FILTERS.long));
    if ('value' in parsed && !isLoading) {
      const redact = (text: string): string => redactSecrets(run, text);
      run.emit({ type: 'output-read', name, value: mapJsonStrings(parsed.value, redact) });
      run.values.outputs[name] = redact(typeof parsed.value === 'number' ? `${parsed.value}` : (content?.text ?? ''));
      return resolved.resolvedBy;
    }
    if (expired && 'error' in parsed) {
      const message = `${parsed.error} after ${formatSeconds(deadline.timeoutMs)}. Pick the output again, or change its type.`;
      throw new RunStoppedError('OUTPUT_UNREADABLE', message);
    }
    await waitForPageChange(run, 'read');
  }
}
