/** Reports what the page shows before each action and as it settles afterwards. */
import { RECORDING_LIMITS } from '../../evidence/snapshot.ts';
import { takeSnapshot, trackEditedFields } from '../snapshot.ts';
import type { DocumentRecorder } from './recorder.ts';

const DEBOUNCE_MS = 80;
/** A page that changes constantly is reported this often after an action, and then only before the next one. */
const MAX_REPORTS_PER_ACTION = 5;
const SHADOW_OBSERVER_OPTIONS: MutationObserverInit = {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
};

export function captureSnapshots(recorder: DocumentRecorder): void {
  const { signal } = recorder.options;
  let lastJson = '';
  let reportCount = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  // `recorder.mutations` covers only the shadow roots in which the user has acted.
  const shadowObserver = new MutationObserver(scheduleReport);
  signal.addEventListener('abort', () => shadowObserver.disconnect());

  function reportSnapshot(): void {
    clearTimeout(timer);
    timer = undefined;
    if (signal.aborted || document.readyState === 'loading') return;
    const snapshot = takeSnapshot(RECORDING_LIMITS, (root) => shadowObserver.observe(root, SHADOW_OBSERVER_OPTIONS));
    const json = JSON.stringify(snapshot);
    if (json === lastJson) return;
    lastJson = json;
    reportCount++;
    recorder.report({ type: 'snapshot', snapshot });
  }

  function scheduleReport(): void {
    if (reportCount < MAX_REPORTS_PER_ACTION) timer ??= setTimeout(reportSnapshot, DEBOUNCE_MS);
  }

  trackEditedFields(signal);
  recorder.mutations.subscribe(scheduleReport);
  recorder.on('DOMContentLoaded', scheduleReport);
  recorder.on('input', scheduleReport);
  recorder.on('keydown', ({ key }) => key === 'Enter' && reportSnapshot());
  // Even with no mutation since the last snapshot: a script that sets a field's value causes none.
  recorder.onFlush(reportSnapshot);
  recorder.onAction(() => (reportCount = 0));
  scheduleReport();
}
