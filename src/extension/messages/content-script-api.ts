import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import type { CommandReply, WorkerCommandOf } from './commands.ts';
import type { ReportOf } from './reports.ts';

export interface RecordingBarState {
  stepCount: number;
  /** Describes the most recent action that could not be recorded. */
  warning?: string;
}

export interface PickRequest {
  purpose: LocatePurpose;
  prompt: string;
  /** While recording: the step to create for the element. A check without `kind` infers it from the element. */
  record?: Partial<WorkerCommandOf<'record-check'>> | WorkerCommandOf<'record-read'>;
}

export interface PageNotice {
  title: string;
  message: string;
  buttons: Partial<Record<ReportOf<'notice'>['button'], string>>;
}

/** Methods that the worker can call in a frame. They run in the extension's isolated world, hidden from the page. */
export interface ContentScriptApi {
  /** `wasAlreadyOpen`: the document was loaded before the recording started. */
  startRecorder(wasAlreadyOpen: boolean): void;
  /** Starts the recorder in a page restored from the back-forward cache without one. Returns false otherwise. */
  startRecorderIfRestored(): boolean;
  /** Resolves once the worker has acknowledged every observation. */
  stopRecorder(): Promise<void>;
  showRecordingBar(state: RecordingBarState): void;
  startPicker(request: PickRequest): void;
  stopPicker(): void;
  /** Parent and child frames share no frame id, so one posts a token and the other reports it to the worker. */
  setHandshakeListening(enabled: boolean): void;
  sendHandshakeToParent(token: string): void;
  sendHandshakeToChild(frame: ElementQuery, token: string): CommandReply<'highlight'>['status'];
  highlight(query: ElementQuery, purpose: LocatePurpose): CommandReply<'highlight'>['status'];
  /** Removes the current notice if `notice` is null. */
  showNotice(notice: PageNotice | null): void;
  hideForeignFrames(): void;
  restoreForeignFrames(): void;
}

declare global {
  var rote: ContentScriptApi | undefined;
}
