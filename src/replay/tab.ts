/** The port through which a run drives a browser tab. The interpreter is tested against a fake of it. */

import type { ActionWith, Use } from '../capability/action-traits.ts';
import type { Download } from '../capability/checkpoint.ts';
import type { ElementDescription } from '../capability/fingerprint.ts';
import type { UploadFile } from '../capability/inputs.ts';
import type { ListSnapshot } from '../capability/list-snapshot.ts';
import type { PortableModifier } from '../capability/modifiers.ts';
import type { ElementQuery, LocatePurpose } from '../capability/query.ts';
import type { Dialog, Point, ResponseSignature, StateIndicator, Target } from '../capability/schema.ts';
import type { SelectOption } from '../capability/select-options.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import type { ExpectedField } from '../evidence/write-guard.ts';
import type { RejectedCandidate } from '../match/rejections.ts';
import type { StatusMessage } from '../match/status-messages.ts';
import type { OutlineItem } from './outline.ts';
import type { Deferral, TimerFilter } from './wait-policy.ts';

export interface TargetQuery {
  frames: ElementQuery[];
  frameIndex?: Target['frameIndex'];
  element: ElementQuery;
}

/** In `ActionabilityOptions.keys`: any key that types a character. */
export const ANY_CHARACTER = 'Character';

export interface ActionabilityOptions {
  /** The element is an option of a custom select, and may already be selected. */
  isOption?: boolean;
  use: Use;
  point?: Point;
  /** For `toggle`: an element in this state is ready as it is. */
  checked?: boolean;
  indicator?: StateIndicator;
  /** For `point`: the element is not ready while it matches this CSS selector. */
  blockedState?: string;
  /** The keys that the action may press. The page's input guard blocks all others. */
  keys?: string[];
}

/** An element of a live document. Opaque outside the tab that created it. */
export interface Handle {
  readonly origin: string;
}

export type OutlineEntry = OutlineItem & { handle: Handle };

export interface LocatedElement {
  status: 'found';
  by: 'cache' | 'local';
  handle: Handle;
  /** The element was added after the latest action began. */
  isNew: boolean;
  /** The latest action pressed the same element. */
  wasJustPressed: boolean;
  /** The latest action was in the same document, and no text has changed since. */
  hasUnchangedText: boolean;
  /** Why it cannot receive input yet, such as "disabled" or "covered by …". */
  obstacle?: string;
  /** The obstacle is another element on top of it. */
  isCovered?: boolean;
}

/** The arguments of a search with no healing. */
export interface LocateRequest {
  query: TargetQuery;
  actionability: ActionabilityOptions;
  purpose: LocatePurpose;
}

export type LocateResult = (LocatedElement | { status: 'missing' | 'ambiguous' }) & {
  /** The best candidates that the search did not choose. Absent for a cache hit. */
  rejected?: RejectedCandidate[];
};

export type TargetDescription = ElementDescription & { frames: ElementDescription[] };

export interface ElementContent {
  /** The options of a `<select>`. */
  options?: (SelectOption & { selected: boolean })[];
  visible: boolean;
  text: string;
  /** A field's value; a select's labels. Absent for a password. */
  value?: string;
  /** A field that is not empty, secret or not. */
  filled: boolean;
  /** The language that the page declares for it. */
  language?: string;
  /** When its document began, in milliseconds since the epoch. */
  loadedAt: number;
  checked?: boolean;
  rows?: Record<string, string>[];
}

/** The actions that send input to the page or navigate it. */
export type InteractiveAction = ActionWith<'interactive'>;

/** The fields that a run resolves, and what each becomes. */
interface ResolvedFields {
  value: string;
  url: string;
  checked: boolean;
  to: Handle;
  modifiers: PortableModifier[];
}

type ResolveAction<A> = A extends unknown
  ? { [Field in keyof A]: Field extends keyof ResolvedFields ? ResolvedFields[Field] : A[Field] } & (A extends {
      target: Target;
    }
      ? { handle: Handle }
      : { handle?: Handle }) &
      (A extends { input: string } ? { files: UploadFile[] } : unknown)
  : never;

/** An action with this run's values in place of its references, and a handle for each of its targets. */
export type Command = ResolveAction<InteractiveAction>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;

/**
 * `missed`: nothing reached the page, so trying again is safe. `failed`: something may have.
 * `isUnchanged`: the chosen option was already selected.
 */
export type CommandResult =
  { state: 'done' | 'unneeded'; isUnchanged?: boolean } | { state: 'missed' | 'failed'; reason: string };

export interface OpenDialog {
  type: Dialog['type'];
  message: string;
}

/** Answers a dialog, or returns nothing for one that was not expected, which is dismissed. */
export type DialogHandler = (dialog: OpenDialog) => { accept: boolean; answer?: string } | undefined;

export interface ObservedRequest {
  method: string;
  path: string;
  /** It loads the page or the frame that was acted on. */
  document: boolean;
  done: boolean;
  status?: number;
  error?: string;
  /** Why the write saved nothing, as a clause that follows its method and path. It may quote the server or a secret. */
  refusal?: string;
  /** Beside its `refusal`, the response holds a result such as an id or a count, so a part may have been saved. */
  isPartial?: boolean;
  /** The write guard stopped it, so it never reached the server. `refusal` names the field. */
  blocked?: boolean;
  /** The page to which a script's write was redirected, unless its response signature has that redirect. */
  redirectedTo?: string;
  redirectedOnce?: boolean;
  /** Its only redirect led to a page with one password field. Known only if the script read the response. */
  reachedSignIn?: boolean;
}

/** A recorded write with this run's values. `path` is a pattern. */
export interface ExpectedWrite {
  method: string;
  path: string;
  late?: boolean;
  fields: ExpectedField[];
  responses: ResponseSignature[];
}

/** `startedAt` is in milliseconds since the epoch. */
export type SentWrite = ObservedRequest & { startedAt: number };

/** What the run's actions may have left pending, and every write since the run attached, in all of its tabs. */
export interface PendingWork {
  deferrals: Deferral[];
  writes: SentWrite[];
}

/** Everything that has followed the latest action so far. */
export interface ObservedEffects {
  /** A navigation, request or timer that it started has not finished. */
  pending: boolean;
  /** The action closed its own tab. */
  closed: boolean;
  /** The URLs of the action's frame and of the main frame, before the action and now. */
  urls: { before: string; now: string }[];
  /** A new document was loaded. */
  loaded: boolean;
  requests: ObservedRequest[];
  messages: StatusMessage[];
  /** Set if the field does not hold the value that the action entered. It describes the difference. */
  valueMismatch?: string;
  /** Nothing has changed in the action's document, except the styling of its own element. */
  isDomUnchanged?: boolean;
  unexpectedDialog?: OpenDialog;
  openedTab: boolean;
  /** The page called for a new tab. The host reports the tab itself later. */
  requestedTab?: boolean;
  downloads: Promise<Download>[];
}

export interface RecentRequests {
  /** The paths of the documents and of the script requests that succeeded. */
  paths: string[];
  /** A document was reached through a redirect, as it is after a form is posted. */
  redirected: boolean;
}

export interface SettleOptions extends TimerFilter {
  /** Selects requests that are known to complete, and so are never taken for polling. Applies until the next action. */
  expected?: (request: ObservedRequest) => boolean;
  /** Selects requests that are neither waited for nor reported. Applies until the next action. */
  isIgnored?: (request: ObservedRequest) => boolean;
  /** Returns after this long, settled or not. */
  maxMs: number;
}

/** Why a tab can no longer be driven. `dismissed`: the user cancelled the debugger. `detached`: Chrome did. */
export type TabLossReason = 'closed' | 'crashed' | 'dismissed' | 'detached';

export class TabLostError extends Error {
  readonly reason: TabLossReason;
  constructor(reason: TabLossReason) {
    super(`The tab was lost: ${reason}`);
    this.reason = reason;
  }
}

export interface Tab {
  /** Aborts when the current tab can no longer be driven: with `TabLostError`, or with the protocol error. */
  readonly lost: AbortSignal;
  /** Host ids, in the order in which the tabs were opened. */
  getTabIds(): string[];
  /** Makes the tab at `index` the current one. False if it is not open. */
  switchToTab(index: number): Promise<boolean>;
  getUrl(): string;
  /** Searches once. Unless `use` is `present`, an element with no obstacle is ready for `sendCommand`. */
  locateElement(
    query: TargetQuery,
    actionability: ActionabilityOptions,
    options: { purpose: LocatePurpose; heal: boolean },
  ): Promise<LocateResult>;
  /** Like `locateElement` for a known element. With no `handle`, for the focused element. */
  prepareElement(handle: Handle | undefined, actionability: ActionabilityOptions): Promise<LocateResult>;
  /** Every control and text, through frames, for discovery. */
  buildOutline(): Promise<OutlineEntry[]>;
  buildShortlist(
    query: TargetQuery,
    purpose: LocatePurpose,
  ): Promise<{ handle: Handle; description: ElementDescription }[]>;
  describeElement(handle: Handle, purpose: LocatePurpose): Promise<TargetDescription | undefined>;
  readContent(handle: Handle, table?: boolean): Promise<ElementContent | undefined>;
  /** The lists in the document of `handle`. */
  readLists(handle: Handle): Promise<ListSnapshot | undefined>;
  /** Whether any frame shows the text as whole words; undefined if a frame could not be asked. */
  containsText(text: string): Promise<boolean | undefined>;
  /** The messages that the page shows now. */
  getStatusMessages(): Promise<StatusMessage[]>;
  /** What all frames show now. Undefined if the main frame is between documents. */
  takeSnapshot(): Promise<Snapshot | undefined>;
  /** The requests that the page itself remembers after the time `since`, including those while Rote was detached. */
  getRecentRequests(since: number): Promise<RecentRequests>;
  /** The authentication challenge that the page shows, if any. */
  detectAuthChallenge(): Promise<'captcha' | 'code' | 'login' | undefined>;
  /** Guards the `writes` of the next command and judges their responses, even if they are sent during a later one. */
  expectWrites(writes: ExpectedWrite[]): Promise<void>;
  /** `next` is the search that will follow. If the command starts nothing, the tab may run it in the same round trip. */
  sendCommand(command: Command, onDialog: DialogHandler, next?: LocateRequest): Promise<CommandResult>;
  /** Waits for what the latest action started. */
  settle(options: SettleOptions): Promise<ObservedEffects>;
  /** True if `settle` with these options would wait for a timer. Needs no round trip. */
  hasPendingTimers(options: TimerFilter): boolean;
  /** A message that contains `target` is left out, because the next action uses it. */
  inspectPendingWork(target?: Handle): Promise<PendingWork>;
  /** Resolves when the page changes, or after `maxMs`. */
  waitForChange(maxMs: number): Promise<void>;
  /** A JPEG in base64, with secret fields and any text that holds one of the secrets blanked. */
  takeScreenshot(secrets: string[]): Promise<string | undefined>;
  close(): Promise<void>;
}
