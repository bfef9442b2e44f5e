import { getComposedParent, OVERLAY_TAG } from './locate/shadow.ts';

const OBSERVER_OPTIONS: MutationObserverInit = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
};

/** How far a control may be below its list. */
const MAX_ENTRY_DEPTH = 3;

/** True if the mutation adds, removes or changes text. A ripple effect or a spinner has none. */
export const isTextMutation = ({ type, addedNodes, removedNodes }: MutationRecord): boolean =>
  type === 'characterData' || [...addedNodes, ...removedNodes].some(({ textContent }) => textContent?.trim());

/** Tracks when each node was last added or modified. Times are from `performance.now()`. */
export class MutationTracker {
  /** The times of the last mutation of any kind, of text, and of an inline style. */
  lastMutationAt = -1;
  lastTextMutationAt = -1;
  lastStyleMutationAt = -1;
  readonly #addedTimes = new WeakMap<Node, number>();
  readonly #modifiedTimes = new WeakMap<Node, number>();
  /** By the parent from which an element was removed. */
  readonly #removalTimes = new WeakMap<Node, number>();
  readonly #listeners = new Set<(records: MutationRecord[]) => void>();
  readonly #observer = new MutationObserver((records) => this.#recordMutations(records));

  constructor(signal: AbortSignal) {
    this.#observer.observe(document, OBSERVER_OPTIONS);
    signal.addEventListener('abort', () => this.#observer.disconnect());
  }

  /** Observes the shadow roots that contain `element`. A `MutationObserver` does not cross shadow boundaries. */
  observeShadowRoots(element: Element): void {
    for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      this.#observer.observe(root, OBSERVER_OPTIONS);
    }
  }

  /** Returns a function that unsubscribes `listener`. */
  subscribe(listener: (records: MutationRecord[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** When `element` or an ancestor was added to the document, or its text was replaced. */
  getAddedTime(element: Element): number {
    let latest = Math.max(
      -1,
      ...[...element.childNodes]
        .slice(0, 5)
        .map((child) => (child instanceof Text ? (this.#addedTimes.get(child) ?? -1) : -1)),
    );
    for (let node: Element | null = element; node; node = getComposedParent(node) ?? null)
      latest = Math.max(latest, this.#addedTimes.get(node) ?? -1);
    return latest;
  }

  /** When a sibling of `element`, or of one of its nearest ancestors, was last removed. */
  getSiblingRemovalTime(element: Element): number {
    let latest = -1;
    let parent = element.parentElement;
    for (let depth = 0; parent && parent !== document.body && depth < MAX_ENTRY_DEPTH; depth++) {
      latest = Math.max(latest, this.#removalTimes.get(parent) ?? -1);
      parent = parent.parentElement;
    }
    return latest;
  }

  /** When `node` itself was added or had an attribute changed. */
  getModifiedTime(node: Node): number {
    return Math.max(this.#addedTimes.get(node) ?? -1, this.#modifiedTimes.get(node) ?? -1);
  }

  #recordMutations(allRecords: MutationRecord[]): void {
    const now = performance.now();
    const records = allRecords.filter(
      ({ target, addedNodes, removedNodes }) =>
        ![target, addedNodes[0], removedNodes[0]].some((node) => node?.nodeName.toLowerCase() === OVERLAY_TAG),
    );
    if (!records.length) return;
    this.lastMutationAt = now;
    if (records.some(isTextMutation)) this.lastTextMutationAt = now;
    for (const { type, target, addedNodes, removedNodes, attributeName } of records) {
      if (removedNodes[0] instanceof Element) this.#removalTimes.set(target, now);
      if (type === 'childList') for (const node of addedNodes) this.#addedTimes.set(node, now);
      else (type === 'attributes' ? this.#modifiedTimes : this.#addedTimes).set(target, now);
      if (attributeName === 'style') this.lastStyleMutationAt = now;
    }
    for (const listener of this.#listeners) listener(records);
  }
}
