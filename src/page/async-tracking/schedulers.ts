import type { MethodWrapper } from './method-wrapper.ts';
import type { TaskKind, TaskTracker } from './task-tracker.ts';

/** A page that is never idle must not block a run. */
const IDLE_CALLBACK_TIMEOUT_MS = 100;

/** Only an interval's first tick is tracked. Some libraries debounce with an interval. */
const SCHEDULERS: [set: string, clear: string, kind: TaskKind][] = [
  ['setTimeout', 'clearTimeout', 'timer'],
  ['setInterval', 'clearInterval', 'timer'],
  ['requestAnimationFrame', 'cancelAnimationFrame', 'frame'],
  ['requestIdleCallback', 'cancelIdleCallback', 'idle'],
];

/** Tracks the callbacks that the page schedules. */
export function trackSchedulers(
  tracker: TaskTracker,
  wrap: MethodWrapper,
  scheduleUntracked: (task: () => void, ms: number) => void,
): void {
  for (const [scheduleMethod, cancelMethod, kind] of SCHEDULERS) {
    wrap(window, scheduleMethod, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call(callback, ...rest);
      const id = tracker.track(kind, callback, (kind === 'timer' && Number(rest[0])) || 0, (task) =>
        call(task, ...rest),
      );
      if (kind === 'idle') scheduleUntracked(() => tracker.untrack(kind, id), IDLE_CALLBACK_TIMEOUT_MS);
      return id;
    });
    wrap(window, cancelMethod, (call, [id]) => {
      call(id);
      tracker.untrack(kind, id);
    });
  }
}
