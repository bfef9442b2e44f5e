/** The replay script's view of the page's timers, which `entry/timers.ts` tracks in the page's own world. */
import {
  DEFERRAL_LOG_EVENT,
  type DeferralLog,
  TIMER_COMMAND_EVENT,
  TIMER_SNAPSHOT_EVENT,
  type TimerCommand,
  type TimerSnapshot,
} from '../async-tracking/timer-messages.ts';

export function sendTimerCommand(command: TimerCommand): void {
  dispatchEvent(new CustomEvent(TIMER_COMMAND_EVENT, { detail: command }));
}

/** The tracker answers synchronously. Undefined if it is not installed. */
function requestFromTracker<Reply>(command: TimerCommand, replyEvent: string): Reply | undefined {
  let reply: Reply | undefined;
  const onReply = (event: Event): void => {
    reply = JSON.parse((event as CustomEvent<string>).detail);
  };
  addEventListener(replyEvent, onReply);
  sendTimerCommand(command);
  removeEventListener(replyEvent, onReply);
  return reply;
}

export const getTimerSnapshot = (): TimerSnapshot =>
  requestFromTracker('state', TIMER_SNAPSHOT_EVENT) ?? { timers: [], animating: false };

export const getDeferralLog = (): DeferralLog =>
  requestFromTracker('log', DEFERRAL_LOG_EVENT) ?? { timers: [], guards: [] };

export const ANIMATION_END_EVENTS = ['transitionend', 'animationend'];

/** Resolves on an event of one of `types`, when `subscribe` calls back, or after `maxMs`. */
export function waitForEvent(
  types: string[],
  maxMs: number,
  subscribe?: (finish: () => void) => () => void,
): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      for (const type of types) removeEventListener(type, finish, true);
      clearTimeout(timer);
      unsubscribe?.();
      resolve();
    };
    for (const type of types) addEventListener(type, finish, true);
    const timer = setTimeout(finish, maxMs);
    const unsubscribe = subscribe?.(finish);
  });
}

/** Resolves when a tracked timer runs, loading advances or an animation ends, or after `maxMs`. */
export async function waitForProgress(maxMs: number): Promise<void> {
  await waitForEvent([TIMER_SNAPSHOT_EVENT, 'DOMContentLoaded', 'load', ...ANIMATION_END_EVENTS], maxMs);
  // Yield to a new task, so that the callback's microtasks have run too.
  await scheduler.postTask(() => {});
}

/** An off-screen iframe may get no animation frames, so each wait times out after 100 ms. */
export async function waitForAnimationFrames(count: number): Promise<void> {
  for (let remaining = count; remaining > 0; remaining--) {
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 100);
    });
  }
}
