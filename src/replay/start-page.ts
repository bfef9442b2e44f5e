import { resolveText } from '../capability/text.ts';
import { recordInitialOutcomes } from './checks.ts';
import { RunStoppedError } from './errors.ts';
import { executeAction } from './execute-action.ts';
import type { Run } from './run-state.ts';
import { waitUntilSettled } from './wait.ts';
import { TIMER_FILTERS } from './wait-policy.ts';

const removeFragment = (url: string): string => url.replace(/#.*/s, '');

/** Loads the capability's start URL, unless the tab is already there or the run starts on the current page. */
export async function openStartPage(run: Run): Promise<void> {
  const { tab, options } = run;
  const startUrl = options.start === 'here' ? undefined : run.capability.startUrl;
  const url = run.origins.rebase(resolveText(startUrl ?? '', run.values));
  if (startUrl === undefined || (URL.parse(url)?.href === tab.getUrl() && options.start !== 'fresh')) {
    await waitUntilSettled(run, 'page-load', { ...TIMER_FILTERS.none, maxMs: run.deadline.remainingMs });
    return recordInitialOutcomes(run);
  }
  // Navigating to a fragment of the current document does not load it again.
  const isSameDocument = url.includes('#') && removeFragment(url) === removeFragment(tab.getUrl());
  try {
    await executeAction(run, { type: 'goto', url: startUrl });
  } catch (error) {
    const { unexpectedDialog } = await tab.settle({ ...TIMER_FILTERS.none, maxMs: 0 });
    if (unexpectedDialog?.type !== 'beforeunload') throw error;
    throw new RunStoppedError('UNSAVED_CHANGES', 'this tab has unsaved changes. Save them, or run in another tab.');
  }
  if (isSameDocument && options.start === 'fresh') {
    run.deadline.restart();
    await executeAction(run, { type: 'history', go: 'reload' });
  }
  run.checkpoint.sent = false;
}
