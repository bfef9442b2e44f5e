/** Records how the page responds to each action. */
import { getAllElements } from '../locate/shadow.ts';
import { StatusMessageTracker } from '../status-messages.ts';
import { captureLateValues } from './late-values.ts';
import type { DocumentRecorder } from './recorder.ts';
import { captureResponseLag } from './response-lag.ts';

/** A change this long after the action came from a timer or a request. */
const DELAYED_CHANGE_MS = 200;
/** Later changes are not attributed to the action. */
const MAX_EFFECT_DELAY_MS = 2500;
const MESSAGE_SCAN_DELAY_MS = 60;

export function captureEffects(recorder: DocumentRecorder): void {
  const { mutations, options } = recorder;
  const messageTracker = new StatusMessageTracker(mutations, !options.first);
  let reportedTexts = new Set<string>();
  let changeState: 'no' | 'soon' | 'delayed' = options.first ? 'delayed' : 'no';
  let timer: ReturnType<typeof setTimeout> | undefined;

  function reportStatusMessages(): void {
    if (timer === undefined || options.signal.aborted) return;
    clearTimeout(timer);
    timer = undefined;
    for (const message of messageTracker.getNewMessages({ skipsFeeds: true })) {
      if (!reportedTexts.has(message.text)) recorder.report({ type: 'notice', ...message });
      reportedTexts.add(message.text);
    }
  }
  const scheduleMessageScan = (): void => {
    timer ??= setTimeout(reportStatusMessages, MESSAGE_SCAN_DELAY_MS);
  };

  mutations.subscribe((records) => {
    if (document.readyState === 'loading') return;
    scheduleMessageScan();
    const elapsedMs = performance.now() - recorder.lastActionAt;
    if (changeState === 'delayed' || elapsedMs > MAX_EFFECT_DELAY_MS || !recorder.lastActionAt) return;
    // Transitions and hovers keep changing styles and classes, but not content.
    const isContentChange = records.some(
      ({ type, attributeName }) => type !== 'attributes' || attributeName === 'hidden' || attributeName === 'disabled',
    );
    const delayed = elapsedMs > DELAYED_CHANGE_MS && isContentChange;
    if (changeState === 'soon' && !delayed) return;
    changeState = delayed ? 'delayed' : 'soon';
    recorder.report({ type: 'changed', delayed });
  });
  captureResponseLag(recorder, MAX_EFFECT_DELAY_MS);
  captureLateValues(recorder);
  scheduleMessageScan();
  recorder.on('DOMContentLoaded', scheduleMessageScan);
  recorder.onFlush(reportStatusMessages);
  recorder.onFlush(() => {
    if (options.first || recorder.lastActionAt || window !== top) return;
    // A password field inside an iframe cannot be detected from here.
    const admitted = !window.length && !getAllElements().some((element) => element.matches('[type=password]'));
    recorder.report({ type: 'landed', admitted });
  });
  recorder.onAction(() => {
    messageTracker.reset();
    reportedTexts = new Set();
    changeState = 'no';
  });
}
