import browser from 'webextension-polyfill';
import { getErrorCode } from '../../capability/errors.ts';
import {
  type CommandReply,
  commandSchema,
  type ReplyEnvelope,
  type WorkerCommand,
  type WorkerCommandOf,
} from '../messages/commands.ts';
import { type ContentScriptReport, type ReportOf, reportSchema } from '../messages/reports.ts';
import { formatError, isStorageFull, setBackgroundError } from '../store/background-error.ts';
import { listActiveRuns, listRuns } from '../store/runs.ts';
import { markRows, pauseBatch, resumeBatch, startBatch } from './batches.ts';
import { cancelTabPicker, highlightInTab, onHandshake, onPicked, pickElementInTab } from './element-picker.ts';
import { waitForFinishingExecutions } from './execute-run.ts';
import { onForeignFrameHidden } from './foreign-frames.ts';
import { getRunTabIds, hasNoticeButton } from './notices.ts';
import { pickTargetAndResume, restoreRunNotice, resumeRun, stopRun } from './paused-runs.ts';
import { runExclusive } from './queue.ts';
import {
  addPickedStep,
  getTabRecorder,
  onObserved,
  onRecorderStarted,
  startRecording,
  stopRecording,
} from './recording.ts';
import { recoveryComplete } from './recover.ts';
import { pauseRun, startRun } from './runs.ts';
import { redactPickResult } from './secret-redaction.ts';
import { flushFailedWrites } from './write-retry-queue.ts';

type CommandHandler<Type extends WorkerCommand['type']> = (
  command: WorkerCommandOf<Type>,
  fromPopup: boolean,
) => Promise<CommandReply<Type>> | CommandReply<Type>;

const COMMAND_HANDLERS: { [Type in WorkerCommand['type']]: CommandHandler<Type> } = {
  record: startRecording,
  'stop-recording': stopRecording,
  'record-check': (command) => addPickedStep(command),
  'record-read': (command) => addPickedStep(command),
  run: startRun,
  pause: pauseRun,
  resume: ({ runId, answer, ...rest }, fromPopup) =>
    resumeRun(runId, { ...rest, fromPopup, answer: answer && { kind: answer } }),
  'point-and-resume': ({ runId }) => pickTargetAndResume(runId),
  'stop-run': ({ runId }) => stopRun(runId),
  point: ({ tabId, purpose, prompt }) => pickElementInTab(tabId, { purpose, prompt }).then(redactPickResult),
  'cancel-pointing': ({ tabId }) => cancelTabPicker(tabId),
  highlight: highlightInTab,
  'start-batch': startBatch,
  'pause-batch': pauseBatch,
  'resume-batch': ({ batchId, tabId, secrets }) => resumeBatch(batchId, tabId, { secrets }),
  'mark-rows': markRows,
};

/** These commands wait for the user or a page and change no state, so they bypass `runExclusive`. */
const UNQUEUED_COMMANDS = new Set<WorkerCommand['type']>(['point', 'cancel-pointing', 'highlight']);

/** These commands must work while storage is full. Others would act on stale data while writes are queued. */
const STOP_COMMANDS = new Set<WorkerCommand['type']>(['stop-recording', 'stop-run', 'pause', 'pause-batch']);

async function handleCommand(message: unknown, fromPopup: boolean): Promise<ReplyEnvelope<unknown>> {
  const { data: command, error } = commandSchema.safeParse(message);
  if (!command)
    return { error: `Rote did not understand the command: ${error.issues[0]?.message}`, code: 'INVALID_ARGUMENT' };
  const runHandler = async (): Promise<unknown> => {
    await waitForFinishingExecutions();
    if (!UNQUEUED_COMMANDS.has(command.type))
      await flushFailedWrites().catch((thrown: unknown) => STOP_COMMANDS.has(command.type) || Promise.reject(thrown));
    return (COMMAND_HANDLERS[command.type] as (command: WorkerCommand, fromPopup: boolean) => unknown)(
      command,
      fromPopup,
    );
  };
  try {
    return { value: await (UNQUEUED_COMMANDS.has(command.type) ? runHandler() : runExclusive(runHandler)) };
  } catch (thrown) {
    return {
      error: formatError(thrown),
      code: getErrorCode(thrown, isStorageFull(thrown) ? 'STORAGE_FULL' : 'UNEXPECTED_ERROR'),
    };
  }
}

async function onBarButton({ button }: ReportOf<'bar'>, tabId: number): Promise<void> {
  if (!getTabRecorder(tabId)) return;
  if (button === 'stop') await runExclusive(stopRecording);
  else await addPickedStep({ type: `record-${button}` }, tabId);
}

/** Applies `button` only to a run that is waiting in `tabId` and whose notice offers that button. */
async function onNoticeButton({ button }: ReportOf<'notice'>, tabId: number): Promise<void> {
  await waitForFinishingExecutions();
  const runs = [...(await listActiveRuns()), ...(await listRuns())];
  const run = runs.find(
    (candidate) =>
      candidate.status !== 'running' && hasNoticeButton(candidate, button) && getRunTabIds(candidate).includes(tabId),
  );
  if (!run) return;
  const handler = { resume: resumeRun, point: pickTargetAndResume, stop: stopRun }[button];
  await runExclusive(() => handler(run.id)).catch((error: unknown) => restoreRunNotice(run.id, error));
}

async function handleReport(report: ContentScriptReport, tabId: number, frameId: number): Promise<unknown> {
  switch (report.type) {
    case 'recorder-started':
      return onRecorderStarted(tabId);
    case 'observed':
      return onObserved(report, tabId);
    case 'picked':
      return onPicked(report, tabId, frameId);
    case 'frame-handshake':
      return onHandshake(report, frameId);
    case 'foreign-frame-hidden':
      return onForeignFrameHidden(tabId);
    case 'bar':
      return (
        frameId === 0 && onBarButton(report, tabId).catch((error: unknown) => setBackgroundError(formatError(error)))
      );
    case 'notice':
      return frameId === 0 && onNoticeButton(report, tabId);
  }
}

/** Accepts commands only from the extension's own pages. Any other message must be a report from a tab. */
export async function routeMessage(message: unknown, sender: chrome.runtime.MessageSender): Promise<unknown> {
  if (sender.id !== browser.runtime.id) return false;
  if (sender.origin === location.origin) return handleCommand(message, Boolean(sender.url?.includes('/popup.html')));
  const { data: report } = reportSchema.safeParse(message);
  const tabId = sender.tab?.id;
  // Throw instead of replying false ("not recorded"): the recorder then continues and reports the lost observation.
  if (!report || tabId === undefined) throw new Error('Not a report.');
  // Before recovery it is unknown whether the tab is being recorded, and a reply of false stops the page's recorder.
  await recoveryComplete;
  return Boolean(await handleReport(report, tabId, sender.frameId ?? 0));
}
