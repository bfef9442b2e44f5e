import { startCapture } from '../../page/capture/capture.ts';
import type { PageObservation } from '../../record/observation.ts';
import type { RecordingBarState } from '../messages/content-script-api.ts';
import type { ReportOf } from '../messages/reports.ts';
import { type Card, createCard } from './card.ts';
import { createLifetimeController } from './lifetime.ts';
import { createRandomId, sendReport } from './report.ts';

type ObservedReport = ReportOf<'observed'>;
type Capture = ReturnType<typeof startCapture>;

let recorder: { controller: AbortController; capture: Capture; bar?: Card } | undefined;
let suspended = false;
let sequenceNumber = 0;
const documentId = createRandomId();
/** Reports that the worker has not acknowledged yet. */
const pendingReports = new Map<Promise<unknown>, ObservedReport>();

/** Resolves to whether this tab is being recorded, or to undefined if the worker does not reply. */
async function sendObservation(message: ObservedReport): Promise<boolean | undefined> {
  const isRecorded = await sendReport(message);
  const { observation } = message;
  if (isRecorded !== undefined || observation.type === 'unrecordable') return isRecorded;
  if (observation.type === 'upload' && observation.files.some((file) => file.base64)) {
    // The files exceed the message size limit. Record the step without their content; a run then asks for them.
    const files = observation.files.map(({ name, mimeType }) => ({ name, mimeType }));
    return sendObservation({ ...message, observation: { ...observation, files } });
  }
  const { at, frame, origin } = observation;
  const lostMessage = 'Something you did could not be saved. Look through the steps before you run them.';
  return sendObservation({
    ...message,
    observation: { type: 'unrecordable', at, frame, origin, message: lostMessage },
  });
}

/** Chrome drops messages from a page that unloads while the worker is starting. `storage.local` needs no worker. */
function savePendingReports(): void {
  // `storage.local` is on disk, so omit the secret hashes (`traces`).
  const entries = [...pendingReports.values()].map((message) => [
    message.key,
    { ...message, observation: { ...message.observation, traces: undefined } },
  ]);
  void chrome.storage.local.set(Object.fromEntries(entries));
}

function createBar(signal: AbortSignal): Card {
  const createButtonHandler = (button: ReportOf<'bar'>['button']) => (): void =>
    void sendReport({ type: 'bar', button });
  return createCard(
    'recording',
    { Check: createButtonHandler('check'), Read: createButtonHandler('read'), Stop: createButtonHandler('stop') },
    signal,
  );
}

/** A registered content script runs in every tab. In unrecorded tabs, the worker's first reply stops the recorder. */
export function startRecorder(wasAlreadyOpen: boolean): void {
  if (recorder) return;
  const controller = createLifetimeController();
  const { signal } = controller;
  let isTabRecorded = false;
  const onReply = (isRecorded: boolean | undefined): void => {
    isTabRecorded ||= isRecorded === true;
    if (isRecorded === false) controller.abort();
  };
  const emit = (observation: PageObservation): void => {
    const message: ObservedReport = { type: 'observed', key: `${documentId}:${sequenceNumber++}`, observation };
    const delivery = sendObservation(message)
      .then(onReply)
      .finally(() => pendingReports.delete(delivery));
    pendingReports.set(delivery, message);
  };
  const reportStarted = (): Promise<void> => sendReport({ type: 'recorder-started' }).then(onReply);
  // Create the bar first, so that its listeners suppress clicks on it before the capture sees them.
  const bar = window === top ? createBar(signal) : undefined;
  recorder = {
    controller,
    bar,
    capture: startCapture({ emit, signal, first: wasAlreadyOpen, keepFiles: true, ignore: () => suspended }),
  };
  signal.addEventListener('abort', () => {
    recorder = undefined;
  });
  // A page in the back-forward cache may have missed the end of the recording.
  addEventListener('pageshow', ({ persisted }) => persisted && reportStarted(), { signal });
  addEventListener('pagehide', () => isTabRecorded && pendingReports.size && savePendingReports(), { signal });
  void reportStarted();
}

export function startRecorderIfRestored(): boolean {
  if (recorder || document.readyState !== 'complete') return false;
  startRecorder(true);
  return true;
}

export async function stopRecorder(): Promise<void> {
  recorder?.capture.flush();
  recorder?.controller.abort();
  await Promise.all(pendingReports.keys());
}

export function showRecordingBar({ stepCount, warning }: RecordingBarState): void {
  recorder?.bar?.show(
    stepCount ? `Recording · ${stepCount} ${stepCount === 1 ? 'step' : 'steps'}` : 'Recording',
    warning,
  );
}

/** Suspends recording while the picker is active, since that input is not part of the task. */
export function setRecorderSuspended(suspend: boolean): void {
  if (suspend) recorder?.capture.flush();
  suspended = suspend;
  recorder?.bar?.setHidden(suspend);
}

export const recordStep: Capture['report'] = (observation) => recorder?.capture.report(observation);
