/** Finds the timers that a busy indicator stands for. An indicator with no timer, such as an endless spinner, has none. */
import { TIMEOUTS_MS, type Timer } from '../../replay/wait-policy.ts';
import type { MutationTracker } from '../mutation-tracker.ts';
import { getDeferralLog } from './timers.ts';

const BUSY_SELECTOR = '[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])';
/** An indicator and its timer start within this time of each other. */
const START_WINDOW_MS = 200;

/** When each visible indicator appeared. An infinite animation is a spinner. */
function listIndicatorTimes(mutations: MutationTracker): number[] {
  const elementTimes = [...document.querySelectorAll(BUSY_SELECTOR)]
    .filter((element) => element.checkVisibility({ visibilityProperty: true }))
    .map((element) => Math.max(mutations.getAddedTime(element), mutations.getModifiedTime(element)));
  const animationTimes = document
    .getAnimations()
    .filter(({ effect, playState }) => playState === 'running' && effect?.getComputedTiming().endTime === Infinity)
    .map(({ startTime }) => Number(startTime ?? performance.now()));
  return [...elementTimes, ...animationTimes].filter((time) => time > 0);
}

/** The pending timers that started together with a busy indicator that is still showing. */
export function getBusyTimers(mutations: MutationTracker): Timer[] {
  const now = performance.now();
  const pending = getDeferralLog().timers.filter(
    ({ startedAt, ms, repeats, cancelled }) =>
      !repeats &&
      !cancelled &&
      ms > TIMEOUTS_MS.commit &&
      ms <= TIMEOUTS_MS.busy &&
      startedAt + ms > now - START_WINDOW_MS,
  );
  const indicatorTimes = pending.length ? listIndicatorTimes(mutations) : [];
  return pending
    .filter(({ startedAt }) => indicatorTimes.some((time) => Math.abs(time - startedAt) < START_WINDOW_MS))
    .map(({ ms }) => ({ ms, typing: false, earlier: true, busy: true }));
}
