/** The API that the replay script exposes in each document. Elements are referenced by numeric id. */

import type { ElementDescription } from '../capability/fingerprint.ts';
import type { UploadFile } from '../capability/inputs.ts';
import type { ListSnapshot } from '../capability/list-snapshot.ts';
import type { PrimaryKey } from '../capability/modifiers.ts';
import type { ElementQuery, LocatePurpose } from '../capability/query.ts';
import type { ActionOf, OptionMatch, Point, StateIndicator } from '../capability/schema.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import type { RejectedCandidate } from '../match/rejections.ts';
import type { StatusMessage } from '../match/status-messages.ts';
import type { PageObservation } from '../record/observation.ts';
import type { OutlineItem } from '../replay/outline.ts';
import type { ActionabilityOptions, ElementContent, LocateRequest, RecentRequests } from '../replay/tab.ts';
import type { Deferral, Timer, TimerFilter } from '../replay/wait-policy.ts';

export interface PageLocatedElement {
  status: 'found';
  by: 'cache' | 'local';
  id: number;
  isNew: boolean;
  wasJustPressed: boolean;
  hasUnchangedText: boolean;
  origin: string;
  obstacle?: string;
  isCovered?: boolean;
  /** Where to press, in the document's viewport. With an obstacle: where a hover may reveal the element. */
  point?: Point;
  checked?: boolean;
  /** The element is the current option of a custom select. Set only for `Aim.isOption`. */
  isSelected?: boolean;
  /** How text is entered: by editing, by key presses alone (a code editor), or by setting the value (a date). */
  entry?: 'edit' | 'keys' | 'set' | 'select';
  /** The length of the field's value. */
  length?: number;
}

export type PageLocateResult = (PageLocatedElement | { status: 'missing' | 'ambiguous' }) & {
  rejected?: RejectedCandidate[];
};

/** `miss`: the event targeted another element and was cancelled. `none`: no event arrived. */
export type GuardResult = 'hit' | 'miss' | 'none';

/** The state that the latest action's target should have afterwards. */
export type ValueExpectation =
  { value: string; allowSubstring?: boolean } | { checked: boolean; indicator?: StateIndicator };

export interface PageState {
  guardResult: GuardResult;
  valueMismatch?: string;
  /** True if typing can be retried, because the page has not consumed the previous input. */
  retypable?: boolean;
  isDomUnchanged: boolean;
  /** The `<select>` already had the chosen options, so no event was sent. */
  isUnchanged: boolean;
  loading: boolean;
  timers: Timer[];
  messages: StatusMessage[];
}

export interface PageActionResult extends PageState {
  prefetched?: PageLocateResult;
}

export interface PageSettleOptions extends TimerFilter {
  maxMs: number;
}

export interface PageApi {
  locateElement(
    query: ElementQuery,
    actionability: ActionabilityOptions,
    options: { purpose: LocatePurpose; heal: boolean },
  ): Promise<PageLocateResult>;
  /** If `id` is null, prepares the focused element. */
  prepareElement(id: number | null, actionability: ActionabilityOptions): Promise<PageLocateResult>;
  /** The frame element that has the focus, if one does. */
  getFocusedFrame(): number | undefined;
  getElement(id: number): object | undefined;
  /** Assigns an id to an element that the host found. */
  registerElement(element: object): number;
  /** Maps a point in a frame to this document, and checks that nothing here covers it. */
  mapPointFromFrame(id: number, point: Point): Promise<{ point: Point; obstacle?: string; isCovered?: boolean }>;
  /** A point on an element that is not clicked, such as a drop target. */
  getPoint(id: number, point: Point | null): Point | undefined;
  buildOutline(): (OutlineItem & { id: number; origin: string })[];
  buildShortlist(
    query: ElementQuery,
    purpose: LocatePurpose,
  ): { id: number; origin: string; description: ElementDescription }[];
  describeElement(id: number, purpose: LocatePurpose): ElementDescription | undefined;
  readContent(id: number, includeRows: boolean): ElementContent | undefined;
  readLists(): ListSnapshot | undefined;
  containsText(text: string): boolean;
  getStatusMessages(): StatusMessage[];
  takeSnapshot(): Snapshot;
  getRecentRequests(since: number): RecentRequests;
  detectAuthChallenge(): 'captcha' | 'code' | 'login' | undefined;
  /** These three return the reason for a failure, or undefined on success. */
  setValue(id: number, value: string): string | undefined;
  select(id: number, value: string, by: OptionMatch): string | undefined;
  getPrimaryKey(): PrimaryKey;
  setFiles(id: number, files: UploadFile[]): string | undefined;
  /** Waits for an input mask to process one key before the next. Returns the length of the field's value. */
  waitBetweenKeys(): Promise<number>;
  /** Returns whether anything moved. */
  scroll(id: number | null, position: Pick<ActionOf<'scroll'>, 'x' | 'y' | 'unit'>): Promise<boolean>;
  getGuardResult(): GuardResult;
  /** Ends the current action, and waits for the timers that it started. */
  settle(options: PageSettleOptions, expectation: ValueExpectation | null): Promise<PageState>;
  /** Calls `settle` without waiting and then, if the action left nothing pending, runs `nextRequest`. */
  collectActionResult(
    expectation: ValueExpectation | null,
    nextRequest: LocateRequest | null,
  ): Promise<PageActionResult>;
  /** The same, for a call that may arrive before the input: does nothing until the button or key is released. */
  collectActionResultIfReleased(
    expectation: ValueExpectation | null,
    nextRequest: LocateRequest | null,
  ): Promise<PageActionResult | undefined>;
  /** Call before a click or a key press in a child frame, whose result this document may postpone. */
  beginChildFrameAction(): void;
  /** Times are relative to the call. A message that contains the element `targetId` is left out. */
  listDeferrals(targetId: number | null): Promise<Deferral[]>;
  waitForChange(maxMs: number): Promise<void>;
  waitForAnimationFrames(count: number): Promise<void>;
  /** Masks `secrets` for a screenshot. If `secrets` is null, removes the masks. */
  maskSecrets(secrets: string[] | null): Promise<true>;
}

/** The API that both page scripts expose, so that a host can open closed shadow roots and clean up. */
export interface WorldApi {
  /** Elements that may host a closed shadow root and have not been inspected. */
  findClosedRootCandidates(): object[];
  addClosedRoot(root: object): void;
  stop(): void;
}

/** What the recorder sends over CDP. `suspects` asks the host to look for closed shadow roots. */
export type RecordMessage = PageObservation | 'open-closed-roots';
