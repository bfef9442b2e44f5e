/**
 * The wait policy: which of the page's pending work a run waits for, and for how long. The engine, the CDP driver and
 * the page script all take their decisions from here.
 */
import type { Use } from '../capability/action-traits.ts';
import type { Effects } from '../capability/schema.ts';
import { isWrite } from '../util/url-patterns.ts';

export const TIMEOUTS_MS = {
  /** After every action: timers up to this delay are part of the action's immediate result. */
  shortTimer: 120,
  /** For a text change that followed the action with a lag in the recording, and has not happened yet. */
  lag: 400,
  /** Before pressing the same element again: a page may ignore a second press for this long. */
  coolDown: 500,
  /** Before a commit or a read: a timer of any earlier action may still change a value. */
  commit: 500,
  /** Before acting on typed text: the longest debounce. */
  debounce: 1500,
  /** Where the recording saw a delayed change, and before a target counts as missing. */
  longTimer: 2000,
  /** A request that the recording did not see complete may be a long poll. */
  unknownRequest: 1000,
  /** A response body with no data for this long is a stream, or is not being read. */
  idleBody: 100,
  /** A page that has been idle this long will not render the target by itself. */
  idlePage: 400,
  /** For a write that the page sends on its own schedule, such as an autosave. */
  autosave: 5000,
  /** Before a commit or a read: the longest timer that a busy indicator may stand for. */
  busy: 10_000,
  /** The shortest timer of a message that may be an undo period. */
  minUndoPeriod: 1000,
  /** The longest timer of a toast or a leave-page guard that may postpone a write. */
  deferral: 60_000,
  /** The same for a message in the flow of the page, which may be ordinary content. */
  inlineDeferral: 10_000,
  /** From the end of such a timer to its write: the message may be animated out first. */
  messageExit: 1500,
  /** The interval between inspections of a page that does not change. */
  poll: 100,
  /** The interval between attempts at an action that did not reach the page. */
  retry: 25,
} as const;

/** A pending timer, animation or callback in the page. */
export interface Timer {
  /** Its delay. */
  ms: number;
  /** Typing started it. */
  typing: boolean;
  /** An action before the latest one started it. */
  earlier?: boolean;
  /** It started together with a busy indicator that is still showing. */
  busy?: boolean;
}

/** The signs that one action has postponed a write. Times are in milliseconds; see `deferred-writes.ts` for the rules. */
export interface Deferral {
  /** When the action started, and when its response had been shown. A write between the two is a direct one. */
  startedAt: number;
  shownAt: number;
  /** When each of the guard's and the message's timers ends or ended. */
  dueTimes: number[];
  /** For the latest action: when each timer that it started ends. */
  actionDueTimes: number[];
  /** The action added a `beforeunload` handler, which is still present. */
  hasGuard: boolean;
  /** The action showed a message with a button. */
  hasMessage: boolean;
  /** That message's text, while it is showing. */
  visibleText?: string;
  /** The pointer is over the message, and has stopped its timer. */
  isPaused: boolean;
  /** Text was typed after the action. */
  precedesTyping: boolean;
}

/** Selects the pending timers to wait for. */
export interface TimerFilter {
  /** The latest action's timers with a delay up to this many milliseconds. -1 selects none. */
  maxDelayMs: number;
  /** Also those that typing started, up to the debounce timeout. */
  typing?: boolean;
  /** Also the timers of all earlier actions, up to the commit timeout, and those of a busy indicator. */
  commit?: boolean;
  /** Also the animations that the latest action started: a page may continue when they end. */
  animations?: boolean;
}

/** Why a run waits. It is reported in `waited` events. */
export type WaitCause =
  | 'page-load'
  | 'previous-action'
  | 'effects'
  | 'deferred-write'
  | 'target'
  | 'record'
  | 'check'
  | 'read'
  | 'scroll'
  | 'wait-action'
  | 'outcome'
  | 'resume';

/** Every wait also includes the latest action's navigation and requests. */
export const TIMER_FILTERS = {
  none: { maxDelayMs: -1 },
  short: { maxDelayMs: TIMEOUTS_MS.shortTimer },
  long: { maxDelayMs: TIMEOUTS_MS.longTimer },
  commit: { maxDelayMs: -1, commit: true },
  debounce: { maxDelayMs: 0, typing: true },
  all: { maxDelayMs: TIMEOUTS_MS.longTimer, typing: true },
} as const satisfies Record<string, TimerFilter>;

/** True if `filter` selects any of `timers`. */
export function hasBlockingTimer(timers: Timer[], filter: TimerFilter): boolean {
  return timers.some((timer) => {
    if (filter.commit && (timer.busy || timer.ms <= TIMEOUTS_MS.commit)) return true;
    const limitMs =
      filter.typing && timer.typing ? Math.max(filter.maxDelayMs, TIMEOUTS_MS.debounce) : filter.maxDelayMs;
    return !timer.earlier && timer.ms <= limitMs;
  });
}

export const isTypingUse = (use: Use): boolean => use === 'fill' || use === 'type' || use === 'append';

/**
 * Before acting on an element that was already there during the previous action. The page may be about to replace
 * it, or may not have processed the typed text yet.
 */
export function getTimerFilterBeforeAction(
  previous: Effects | undefined,
  { use, sameElement, commit }: { use: Use; sameElement: boolean; commit: boolean },
): TimerFilter {
  const delayed = previous?.delayed;
  const maxDelayMs = delayed ? TIMEOUTS_MS.longTimer : sameElement && use === 'point' ? TIMEOUTS_MS.coolDown : -1;
  return { maxDelayMs, typing: !isTypingUse(use), commit, animations: delayed };
}

/** Before a read: the element may still show the previous record's value. */
export const getTimerFilterBeforeRead = (previous: Effects | undefined): TimerFilter => ({
  maxDelayMs: previous?.delayed ? TIMEOUTS_MS.longTimer : TIMEOUTS_MS.shortTimer,
  typing: true,
  commit: true,
});

/** After an action. With `complete`, no later action will wait for its slower effects, so this wait includes them. */
export function getTimerFilterAfterAction(
  { delayed, confirmation, requests }: Effects,
  complete: boolean,
): TimerFilter {
  const hasSlowEffect =
    (delayed && confirmation === undefined) || requests?.some((request) => request.late && isWrite(request));
  return { maxDelayMs: complete && hasSlowEffect ? TIMEOUTS_MS.longTimer : TIMEOUTS_MS.shortTimer, typing: complete };
}

/** How long after the previous action its first text change may still come. With other inputs it may never come. */
export function getMaxResponseLagMs(previous: Effects | undefined): number {
  if (!previous?.lagged) return 0;
  return previous.delayed ? TIMEOUTS_MS.longTimer : TIMEOUTS_MS.lag;
}

/** The longest time by which a write followed the action in the recording. */
export const getRecordedDelayMs = ({ requests = [] }: Effects = {}): number =>
  Math.max(0, ...requests.map(({ delayMs = 0 }) => delayMs));

/** How long a request that the recording did not see may block the run before it counts as polling. */
export const getUnknownRequestTimeoutMs = (request: { method: string }): number =>
  isWrite(request) ? TIMEOUTS_MS.autosave : TIMEOUTS_MS.unknownRequest;

/** True while the body of an answered request is still arriving and is not a stream. */
export const isBodyArriving = (sinceHeadersMs: number, sinceDataMs: number): boolean =>
  sinceDataMs < TIMEOUTS_MS.idleBody && sinceHeadersMs < TIMEOUTS_MS.unknownRequest;
