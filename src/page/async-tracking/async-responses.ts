import { TIMEOUTS_MS } from '../../replay/wait-policy.ts';
import type { MethodWrapper } from './method-wrapper.ts';
import type { TaskTracker } from './task-tracker.ts';

/** Tracks each request to a WebSocket, a worker or IndexedDB until its response arrives. */
export function trackAsyncResponses(
  tracker: TaskTracker,
  wrap: MethodWrapper,
  scheduleUntracked: (callback: () => void, ms: number) => void,
): void {
  const pendingTargets = new WeakSet<EventTarget>();
  let lastId = 0;

  /** Not every message gets a response. While one is outstanding, later messages to `target` are not tracked. */
  function trackResponse(target: EventTarget, events: string[]): void {
    if (pendingTargets.has(target)) return;
    pendingTargets.add(target);
    const controller = new AbortController();
    const onResponse = (): void => {
      controller.abort();
      pendingTargets.delete(target);
    };
    const addListeners = (callback: () => void): number => {
      for (const type of events) target.addEventListener(type, callback, { signal: controller.signal });
      return ++lastId;
    };
    const id = tracker.track('answer', onResponse, 0, addListeners, target.constructor.name);
    scheduleUntracked(() => tracker.untrack('answer', id), TIMEOUTS_MS.unknownRequest);
  }

  for (const [prototype, name] of [
    [WebSocket.prototype, 'send'],
    [Worker.prototype, 'postMessage'],
  ] as const) {
    wrap(prototype, name, (call, args, self) => {
      call(...args);
      trackResponse(self, ['message', 'error', 'close']);
    });
  }
  for (const [prototype, name] of [
    [IDBFactory.prototype, 'open'],
    [IDBDatabase.prototype, 'transaction'],
  ] as const) {
    wrap(prototype, name, (call, args) => {
      const result = call(...args);
      trackResponse(result, name === 'open' ? ['success', 'error'] : ['complete', 'abort']);
      return result;
    });
  }
}
