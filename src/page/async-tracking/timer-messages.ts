import type { Timer } from '../../replay/wait-policy.ts';

export const TIMER_COMMAND_EVENT = 'rote:timers:command';
export const TIMER_SNAPSHOT_EVENT = 'rote:timers:snapshot';
export const DEFERRAL_LOG_EVENT = 'rote:timers:log';

/** A longer timer is never waited for. */
export const MAX_TRACKED_TIMER_MS = 3000;

/** `typing` and `acting` mark the start of an action, and `acting-in-frame` that of one in a child frame. */
export type TimerCommand = 'typing' | 'acting' | 'acting-in-frame' | 'state' | 'log' | 'stop';

export interface TimerSnapshot {
  /** `hover` is true if a pointer move started the timer. */
  timers: (Timer & { hover: boolean })[];
  /** True if an animation frame callback ran in the last 50 ms. */
  animating: boolean;
}

/** Times are from `performance.now()`. A timer stays in the log after it has fired. */
export interface LoggedTimer {
  startedAt: number;
  ms: number;
  repeats: boolean;
  cancelled?: boolean;
}

/** A `beforeunload` handler that is still present. */
export interface LoggedGuard {
  addedAt: number;
}

export interface DeferralLog {
  timers: LoggedTimer[];
  guards: LoggedGuard[];
}
