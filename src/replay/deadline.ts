/** The share of the timeout that remains, at least, when an action begins and when its input has been sent. */
const MIN_REMAINING_SHARE = 0.25;

/** The time that the current step may still spend waiting for the page. */
export class Deadline {
  readonly timeoutMs: number;
  #expiresAt = 0;

  constructor(timeoutMs: number) {
    this.timeoutMs = timeoutMs;
    this.restart();
  }

  get remainingMs(): number {
    return Math.max(0, this.#expiresAt - performance.now());
  }

  get expired(): boolean {
    return this.remainingMs === 0;
  }

  restart(): void {
    this.#expiresAt = performance.now() + this.timeoutMs;
  }

  /** Keeps a step that is making progress from giving up on a request that it has only just sent. */
  ensureMinimum(): void {
    this.#expiresAt = Math.max(this.#expiresAt, performance.now() + MIN_REMAINING_SHARE * this.timeoutMs);
  }

  extend(ms: number): void {
    this.#expiresAt += ms;
  }

  /** Runs `task` without counting its duration: for an approval, a model call or a download. */
  async exclude<T>(task: () => T | Promise<T>): Promise<T> {
    const startTime = performance.now();
    try {
      return await task();
    } finally {
      this.extend(performance.now() - startTime);
    }
  }
}
