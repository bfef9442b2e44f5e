import { UsageError } from '../../capability/errors.ts';
import { maskUrl } from '../../capability/url-secrets.ts';
import type { CommandReply, WorkerCommandOf } from '../messages/commands.ts';
import type { PickRequest } from '../messages/content-script-api.ts';
import type { ReportOf } from '../messages/reports.ts';
import { formatError, setBackgroundError } from '../store/background-error.ts';
import { clearRecording, getRecording, putRecording } from '../store/recordings.ts';
import type { StoredRecording } from '../store/records.ts';
import { acquireTab } from './acquire-tab.ts';
import { setTabActivity } from './activity.ts';
import { cancelTabPicker, pickElementInTab } from './element-picker.ts';
import { ExtensionRecorder, unregisterRecorderScripts } from './recorder.ts';
import { saveRecording } from './save-recording.ts';
import { findBrowserTab, requireWebPage } from './tabs.ts';
import { enqueueFailedWrite } from './write-retry-queue.ts';

let recorder: ExtensionRecorder | undefined;
/** The recorded tab that the user interacted with last. */
let lastUsedTabId: number | undefined;

export const getTabRecorder = (tabId: number): ExtensionRecorder | undefined =>
  recorder?.hasTab(tabId) ? recorder : undefined;

export async function startRecording({ tabId, name, into }: WorkerCommandOf<'record'>): Promise<void> {
  const existing = await getRecording();
  if (existing?.unsaved)
    throw new UsageError(`"${existing.name}" has not been saved yet. Press Stop to save it first.`, 'CONFLICT');
  if (existing) throw new UsageError('Rote is already recording. Stop that recording first.', 'CONFLICT');
  const { title, url = '' } = await requireWebPage(tabId);
  await acquireTab(tabId, 'recording');
  const recording: StoredRecording = {
    id: crypto.randomUUID(),
    // An untitled page uses its URL as the title, and the URL may contain a token.
    name: name ?? (title && !title.includes(new URL(url).host) ? title.slice(0, 80) : `Task on ${new URL(url).host}`),
    startedAt: Date.now(),
    tabIds: [tabId],
    into,
  };
  recorder = new ExtensionRecorder(recording);
  lastUsedTabId = tabId;
  try {
    await recorder.start();
    // Saved last, so that the UI does not show "recording" before the page's listeners are installed.
    await putRecording(recording);
  } catch (error) {
    await stopRecording({ discard: true });
    throw error;
  }
}

type StopOptions = Omit<WorkerCommandOf<'stop-recording'>, 'type'>;

export async function stopRecording({ name, discard }: StopOptions = {}): Promise<CommandReply<'stop-recording'>> {
  const recording = recorder?.recording ?? (await getRecording());
  if (!recording) return {};
  if (recorder) for (const tabId of recording.tabIds) cancelTabPicker(tabId);
  await recorder?.stop();
  recorder = undefined;
  if (discard) return clearRecording().then(() => ({}));
  recording.name = name ?? recording.name;
  try {
    return { capabilityId: await saveRecording(recording) };
  } catch (error) {
    const markUnsaved = async (): Promise<unknown> =>
      (await getRecording())?.id === recording.id && putRecording({ ...recording, unsaved: true });
    await markUnsaved().catch(() => enqueueFailedWrite(markUnsaved));
    throw new Error(`The recording is kept but not saved. ${formatError(error)}`);
  }
}

/** Stops and saves the recording without a Stop command, and reports `reason` as a background error. */
async function interruptRecording(reason: string): Promise<void> {
  const { capabilityId } = await stopRecording();
  if (capabilityId) await setBackgroundError(`${reason} What was recorded until then is saved.`);
}

/** Resumes a previous worker's recording. If `restarted`, its tabs are closed or disconnected, so it is saved. */
export async function recoverRecording(restarted: boolean): Promise<void> {
  const recording = await getRecording();
  if (!recording || recording.unsaved) return unregisterRecorderScripts();
  // After a restart, the stored ids may refer to other tabs.
  recorder = new ExtensionRecorder(restarted ? { ...recording, tabIds: [] } : recording);
  if (restarted) return interruptRecording('The browser or Rote restarted during a recording.');
  await recorder.collectUnsentObservations();
  for (const tabId of recording.tabIds) {
    if (!(await findBrowserTab(tabId))) continue;
    setTabActivity(tabId, 'recording');
    void recorder.attachDebugger(tabId);
  }
  await stopRecordingIfTabsClosed();
}

export async function stopRecordingIfTabsClosed(): Promise<void> {
  const tabs = recorder && (await Promise.all(recorder.recording.tabIds.map(findBrowserTab)));
  if (tabs && !tabs.some(Boolean)) await interruptRecording('The tab was closed during a recording.');
}

/** Like `onObserved`, returns true if the tab is being recorded. */
export function onRecorderStarted(tabId: number): boolean {
  getTabRecorder(tabId)?.scheduleAttach(tabId);
  void getTabRecorder(tabId)?.collectUnsentObservations();
  getTabRecorder(tabId)?.refreshBar();
  return Boolean(getTabRecorder(tabId));
}

export async function onObserved({ key, observation }: ReportOf<'observed'>, tabId: number): Promise<boolean> {
  const tabRecorder = getTabRecorder(tabId);
  if (!tabRecorder) return false;
  if (observation.type === 'press' || observation.type === 'arrived') lastUsedTabId = tabId;
  tabRecorder.scheduleAttach(tabId);
  await tabRecorder.saveObservation({ ...observation, tab: String(tabId) }, key);
  return true;
}

/** Adds a check or read step to the recording, in `requestedTabId` or else the active recorded tab. */
export async function addPickedStep(step: NonNullable<PickRequest['record']>, requestedTabId?: number): Promise<void> {
  const tabs = await Promise.all(recorder?.recording.tabIds.map(findBrowserTab) ?? []);
  const activeTabIds = tabs.flatMap((tab) => (tab?.active && tab.id) || []);
  const tabId = requestedTabId ?? activeTabIds.find((id) => id === lastUsedTabId) ?? activeTabIds.at(-1);
  if (tabId === undefined)
    throw new UsageError(recorder ? 'Go back to the recorded tab first.' : 'Rote is not recording.', 'CONFLICT');
  if (step.type !== 'record-read' && step.kind === 'url') {
    const { origin, href } = new URL((await requireWebPage(tabId)).url ?? '');
    const context = { at: Date.now(), tab: String(tabId), frame: [], origin };
    return recorder?.saveObservation({
      type: 'check',
      kind: 'url',
      text: maskUrl(href).slice(origin.length),
      ...context,
    });
  }
  const prompt = step.type === 'record-read' ? 'Point at what to read' : 'Point at what to check';
  pickElementInTab(tabId, { purpose: 'read', prompt, record: step }).catch((error: unknown) =>
    setBackgroundError(formatError(error)),
  );
}
