import { MAX_TRACKED_TIMER_MS, TIMER_SNAPSHOT_EVENT, type TimerSnapshot } from './timer-messages.ts';

/** A longer chain of callbacks counts as a loop, as does a callback that runs `MAX_REPEATS` times after one action. */
const MAX_DEPTH = 4;
const MAX_REPEATS = 3;
const TYPING_EVENT_PATTERN = /^(key|input|beforeinput|change|textInput)/;

interface TaskOrigin {
  depth: number;
  /** The sum of the delays along the chain. */
  ms: number;
  typing: boolean;
  /** The number of the action that began the chain. */
  action: number;
}

export type TaskCallback = (...args: never[]) => void;
/** Callbacks of different kinds may have the same id. */
export type TaskKind = 'timer' | 'frame' | 'idle' | 'answer';

/** Tracks the pending callbacks that actions have scheduled, directly or indirectly. */
export class TaskTracker {
  readonly #pendingTasks = new Map<string, TaskOrigin & { hover: boolean }>();
  readonly #loopSignatures = new Set<string>();
  #repeatCounts = new Map<string, number>();
  #currentTask: TaskOrigin | undefined;
  #isTyping = false;
  #actionNumber = 0;
  #lastFrameAt = -1000;
  /** Clears `#currentTask` in the next task, so that it also covers the callback's microtasks. */
  readonly #taskEndChannel = new MessageChannel();

  constructor(signal: AbortSignal) {
    signal.addEventListener('abort', () => this.#taskEndChannel.port1.close());
    this.#taskEndChannel.port1.onmessage = () => {
      this.#currentTask = undefined;
    };
  }

  beginAction(typing: boolean): void {
    this.#isTyping = typing;
    this.#currentTask = undefined;
    this.#repeatCounts = new Map();
    this.#actionNumber++;
    for (const [key, task] of this.#pendingTasks) {
      // A debounce timer stays current while typing continues in other fields.
      if (task.typing && typing) task.action = this.#actionNumber;
      else if (task.hover || !key.startsWith('timer')) this.#pendingTasks.delete(key);
    }
  }

  /** Schedules `callback` through `schedule` and returns its id. `source` identifies it for loop detection. */
  track(
    kind: TaskKind,
    callback: TaskCallback,
    ms: number,
    schedule: (wrapped: TaskCallback) => number,
    source?: string,
  ): number {
    const event = window.event instanceof UIEvent || window.event?.type === 'change' ? window.event : undefined;
    const root = { depth: 0, ms: 0, typing: this.#isTyping, action: this.#actionNumber };
    const parent = event
      ? { ...root, typing: this.#isTyping && TYPING_EVENT_PATTERN.test(event.type) }
      : (this.#currentTask ?? root);
    const task = {
      depth: parent.depth + 1,
      ms: parent.ms + ms,
      typing: parent.typing && parent.depth < 2,
      action: parent.action,
      hover: /^(mouse|pointer)(move|over|enter)/.test(event?.type ?? ''),
    };
    const signature =
      task.depth > MAX_DEPTH || task.ms > MAX_TRACKED_TIMER_MS
        ? undefined
        : `${ms} ${source ?? Function.prototype.toString.call(callback).slice(0, 200)}`;
    const tracker = this;
    const id = schedule(function (this: unknown, ...args) {
      const wasPending = tracker.#pendingTasks.delete(kind + id);
      if (wasPending && signature && !event) tracker.#countRepeat(signature);
      if (kind === 'frame') tracker.#lastFrameAt = performance.now();
      tracker.#currentTask = wasPending ? task : { ...root, depth: MAX_DEPTH, typing: false };
      tracker.#taskEndChannel.port2.postMessage(null);
      try {
        callback.apply(this, args);
      } finally {
        if (wasPending) tracker.publishSnapshot();
      }
    });
    if (signature !== undefined && (event !== undefined || !this.#loopSignatures.has(signature)))
      this.#pendingTasks.set(kind + id, task);
    return id;
  }

  untrack(kind: TaskKind, id: number | undefined): void {
    if (this.#pendingTasks.delete(kind + id) && !this.#pendingTasks.size) queueMicrotask(() => this.publishSnapshot());
  }

  publishSnapshot(): void {
    const timers = [...this.#pendingTasks.values()].map(({ ms, typing, hover, action }) => ({
      ms,
      typing,
      hover,
      earlier: action < this.#actionNumber,
    }));
    const snapshot: TimerSnapshot = { timers, animating: performance.now() - this.#lastFrameAt < 50 };
    dispatchEvent(new CustomEvent(TIMER_SNAPSHOT_EVENT, { detail: JSON.stringify(snapshot) }));
  }

  #countRepeat(signature: string): void {
    const repeatCount = (this.#repeatCounts.get(signature) ?? 0) + 1;
    this.#repeatCounts.set(signature, repeatCount);
    if (repeatCount === MAX_REPEATS) this.#loopSignatures.add(signature);
  }
}
