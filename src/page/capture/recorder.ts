import type { ElementDescription } from '../../capability/fingerprint.ts';
import { getEntryMask, getSecretVariants, mapPageTexts, SECRET_MASK } from '../../capability/masks.ts';
import type { LocatePurpose } from '../../capability/query.ts';
import { COMMON_PASSWORD_PATTERN, isCardNumber } from '../../lexicon/secrets.ts';
import type { ObservedElement, PageObservation } from '../../record/observation.ts';
import { getDocumentOrigin, isOverlayEvent } from '../dom-utils.ts';
import { describeElement } from '../locate/describe.ts';
import { trackPasswordFields } from '../locate/fields.ts';
import { getDeepActiveElement, getDeepElementFromPoint, getShadowRoot, isWithin } from '../locate/shadow.ts';
import { resolveXPath } from '../locate/xpath.ts';
import { MutationTracker } from '../mutation-tracker.ts';
import { describeLists } from './list-context.ts';

type DistributiveOmit<Union, Keys extends PropertyKey> = Union extends unknown ? Omit<Union, Keys> : never;
export type ObservationReport = DistributiveOmit<PageObservation, 'at' | 'frame' | 'origin'>;

export interface CaptureOptions {
  emit(observation: PageObservation): void;
  signal: AbortSignal;
  /** The document was already open when the recording began. */
  first?: boolean;
  /** Sends the bytes of uploaded files too. */
  keepFiles?: boolean;
  /** A script may be driving the page, setting selects and dates with untrusted events. */
  scripted?: boolean;
  ignore?(event: Event): boolean;
}

export const toEpochMs = (time: number = performance.now()): number => performance.timeOrigin + time;

/** The index in the parent's `window.frames`, or -1 for a frame in a shadow root. */
export function getFrameIndex(parent: Window, child: Window | null): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === child) return index;
  return -1;
}

function getFramePath(): number[] {
  const path: number[] = [];
  for (let frame: Window = window; frame.parent && frame !== frame.parent; frame = frame.parent)
    path.unshift(getFrameIndex(frame.parent, frame));
  return path;
}

/** The state shared by one document's capture modules. It only listens, and never changes the page's behaviour. */
export class DocumentRecorder {
  readonly options: CaptureOptions;
  readonly mutations: MutationTracker;
  /** The values typed into secret fields, by entry id. They are never emitted. */
  readonly secrets = new Map<string, string>();
  /** The time and target of the user's last action in this document. */
  lastActionAt = 0;
  lastTarget: Element | undefined;
  readonly #secretFields = new Map<string, Element>();
  readonly #documentId = Math.random().toString(36).slice(2);
  readonly #ids = new WeakMap<Element, string>();
  readonly #flushCallbacks: (() => void)[] = [];
  readonly #actionCallbacks: (() => void)[] = [];
  readonly #listeners: [string, (event: Event) => void][] = [];
  #idCounter = 0;

  constructor(options: CaptureOptions) {
    this.options = options;
    this.mutations = new MutationTracker(options.signal);
    this.mutations.subscribe(trackPasswordFields);
    // `document.open()` removes listeners; adding them again is otherwise a no-op.
    this.mutations.subscribe((records) => {
      if (records.some(({ target }) => target === document))
        for (const [type, listener] of this.#listeners) this.#addListener(window, type, listener);
    });
  }

  /** Listens in the capture phase, before the page's handlers. `handler` also receives the innermost target element. */
  on<Type extends keyof WindowEventMap>(
    type: Type,
    handler: (event: WindowEventMap[Type], element: Element) => void,
    allowUntrusted = false,
  ): void {
    let lastEvent: Event | undefined;
    const listener = (event: Event): void => {
      if (
        event === lastEvent ||
        !(event.isTrusted || allowUntrusted) ||
        isOverlayEvent(event) ||
        this.options.ignore?.(event)
      )
        return;
      lastEvent = event;
      handler(event as WindowEventMap[Type], this.#getEventTarget(event));
    };
    this.#listeners.push([type, listener]);
    this.#addListener(window, type, listener);
  }

  /** `change` and `scroll` do not leave a shadow root, so each root that is used gets listeners of its own. */
  observeShadowRoots(element: Element): void {
    this.mutations.observeShadowRoots(element);
    for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) {
      for (const [type, listener] of this.#listeners)
        if (type === 'change' || type === 'scroll') this.#addListener(root, type, listener);
    }
  }

  addSecret(entryId: string, value: string, field: Element): void {
    this.secrets.set(entryId, value);
    this.#secretFields.set(entryId, field);
  }

  createId(): string {
    return `${this.#documentId}:${this.#idCounter++}`;
  }

  getElementId(element: Element): string {
    const id = this.#ids.get(element) ?? this.createId();
    this.#ids.set(element, id);
    return id;
  }

  /** Gives a re-rendered `element` the `id` of the element that it replaces. */
  setElementId(element: Element, id: string): void {
    this.#ids.set(element, id);
  }

  /** `mayAddRow`: the action is a press or Enter, which may add a row to any list of the page. */
  describeSubject(element: Element, purpose: LocatePurpose = 'act', mayAddRow: boolean = false): ObservedElement {
    const description: ElementDescription = describeElement(element, purpose);
    return {
      id: this.getElementId(element),
      description,
      since: toEpochMs(Math.max(0, this.mutations.getAddedTime(element))),
      filteredAt: toEpochMs(Math.max(0, this.mutations.getSiblingRemovalTime(element))),
      lists: describeLists(element, mayAddRow),
    };
  }

  report(report: ObservationReport, timestamp: number = toEpochMs()): void {
    const picked = 'description' in report && report.description && resolveXPath(report.description.xpath);
    this.options.emit({
      ...mapPageTexts(report, (text) => this.#maskSecrets(text)),
      ...(picked && { lists: describeLists(picked, false) }),
      at: timestamp,
      frame: getFramePath(),
      origin: getDocumentOrigin(),
    } as PageObservation);
  }

  /** Registers a `callback` that reports buffered observations before the next action or the end of the recording. */
  onFlush(callback: () => void): void {
    this.#flushCallbacks.push(callback);
  }

  /** Registers a `callback` that resets per-action state. */
  onAction(callback: () => void): void {
    this.#actionCallbacks.push(callback);
  }

  flush(): void {
    for (const callback of this.#flushCallbacks) callback();
  }

  markAction(element: Element | undefined): void {
    this.lastActionAt = performance.now();
    this.lastTarget = element;
    for (const callback of this.#actionCallbacks) callback();
  }

  #addListener(target: EventTarget, type: string, listener: (event: Event) => void): void {
    target.addEventListener(type, listener, { capture: true, passive: true, signal: this.options.signal });
  }

  /** From outside a closed shadow root, an event shows only the host. */
  #getEventTarget(event: Event): Element {
    const [first] = event.composedPath();
    const element = first instanceof Element ? first : document.documentElement;
    if (element.shadowRoot || !getShadowRoot(element)) return element;
    const hasCoordinates = event instanceof MouseEvent && (event.detail > 0 || event.type !== 'click');
    const inner = hasCoordinates ? getDeepElementFromPoint(event.clientX, event.clientY) : getDeepActiveElement();
    return inner && isWithin(inner, element) ? inner : element;
  }

  /** A page may display a secret anywhere: in a label, a row, a message or its URL. */
  #maskSecrets(text: string): string {
    let masked = text;
    for (const [entryId, secret] of this.secrets) {
      // A later view may say "admin" for its own reasons, so there `SecretRedactor` decides by the caption.
      const isAmbiguous = COMMON_PASSWORD_PATTERN.test(secret.trim()) && !this.#secretFields.get(entryId)?.isConnected;
      for (const spelling of secret.trim().length > 2 && !isAmbiguous ? getSecretVariants(secret) : [])
        masked = masked.replaceAll(spelling, getEntryMask(entryId));
    }
    return masked.replace(/\b\d(?:[ -]?\d){12,18}\b/g, (digits) => (isCardNumber(digits) ? SECRET_MASK : digits));
  }
}
