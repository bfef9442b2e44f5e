import { TIMEOUTS_MS } from '../../replay/wait-policy.ts';
import type { MethodWrapper } from './method-wrapper.ts';
import type { DeferralLog, LoggedGuard, LoggedTimer } from './timer-messages.ts';

const MAX_TIMER_COUNT = 500;
/** A listener that is removed and added again within this time was only rendered again. */
const RERENDER_MS = 50;

/** Logs the long timers and the `beforeunload` handlers with which a page can postpone a write. */
export class DeferralLogger {
  readonly #timers = new Map<number, LoggedTimer>();
  readonly #listeners = new Map<unknown, LoggedGuard & { signal?: AbortSignal }>();
  #lastRemoved?: LoggedGuard & { source: string; removedAt: number };
  /** The `onbeforeunload` property, which is compared at each action because its setter is not wrapped. */
  #property: LoggedGuard & { handler: unknown } = { handler: window.onbeforeunload, addedAt: -1 };
  #actionStartedAt = -1;

  constructor(wrap: MethodWrapper) {
    this.#logTimers(wrap);
    this.#logListeners(wrap);
  }

  beginAction(): void {
    this.#compareProperty();
    this.#actionStartedAt = performance.now();
  }

  getLog(): DeferralLog {
    this.#compareProperty();
    const listeners = [...this.#listeners.values()].filter(({ signal }) => !signal?.aborted);
    const guards = [...listeners, ...(this.#property.handler ? [this.#property] : [])];
    return { timers: [...this.#timers.values()], guards: guards.map(({ addedAt }) => ({ addedAt })) };
  }

  #compareProperty(): void {
    const handler = window.onbeforeunload;
    if (String(handler) !== String(this.#property.handler))
      this.#property = { handler, addedAt: this.#actionStartedAt };
  }

  #logTimers(wrap: MethodWrapper): void {
    for (const name of ['Timeout', 'Interval']) {
      const repeats = name === 'Interval';
      wrap(window, `set${name}`, (call, args) => {
        const id = call(...args);
        const ms = Number(args[1]) || 0;
        if (this.#actionStartedAt < 0 || ms > TIMEOUTS_MS.deferral || !(repeats || ms > TIMEOUTS_MS.shortTimer))
          return id;
        this.#timers.set(id, { startedAt: performance.now(), ms, repeats });
        if (this.#timers.size > MAX_TIMER_COUNT) this.#dropOneTimer();
        return id;
      });
      wrap(window, `clear${name}`, (call, [id]) => {
        call(id);
        const timer = this.#timers.get(id);
        if (timer && (timer.repeats || performance.now() < timer.startedAt + timer.ms)) timer.cancelled = true;
      });
    }
  }

  /** Drops the oldest timer that has ended, or else the oldest. */
  #dropOneTimer(): void {
    const now = performance.now();
    const ended = this.#timers.entries().find(([, { startedAt, ms, cancelled }]) => cancelled || startedAt + ms < now);
    this.#timers.delete(ended?.[0] ?? this.#timers.keys().next().value ?? 0);
  }

  #logListeners(wrap: MethodWrapper): void {
    const isGuard = (target: unknown, type: unknown): boolean =>
      type === 'beforeunload' && (target ?? window) === window;
    wrap(EventTarget.prototype, 'addEventListener', (call, args, self) => {
      call(...args);
      const [type, listener, options] = args;
      const known = isGuard(self, type) ? this.#listeners.get(listener) : null;
      if (known === null || (known && !known.signal?.aborted)) return;
      const now = performance.now();
      const removed = this.#lastRemoved;
      const isRerender = removed?.source === String(listener) && now - removed.removedAt < RERENDER_MS;
      this.#listeners.set(listener, { addedAt: isRerender ? removed.addedAt : now, signal: options?.signal });
    });
    wrap(EventTarget.prototype, 'removeEventListener', (call, args, self) => {
      call(...args);
      const [type, listener] = args;
      const guard = isGuard(self, type) && this.#listeners.get(listener);
      if (!guard) return;
      this.#listeners.delete(listener);
      this.#lastRemoved = { addedAt: guard.addedAt, source: String(listener), removedAt: performance.now() };
    });
  }
}
