/** The first pass: a pure, timer-free reducer from observations to action drafts. */
import { hasBackgroundName } from '../lexicon/background-requests.ts';
import { getRequestKey, getUrlOrigin, getUrlPath } from '../util/url-patterns.ts';
import { type ActionDraft, hasActionType, type RawAction, type Timeline } from './draft.ts';
import { createFrameFinder } from './frames.ts';
import {
  convertToOptionClick,
  convertToToggle,
  dropCorrectedEntry,
  dropFocusClicks,
  isCaretPreserved,
  markSwitched,
  mergeRepeatedClick,
  undoToggle,
} from './merge.ts';
import type { Observation, ObservationOf, ObservedElement, PreActions } from './observation.ts';
import { DIRECT_EFFECT_WINDOW_MS, type EffectObservation, recordEffect } from './record-effect.ts';

type FrameObservation = Extract<Observation, { frame: number[] }>;

interface TabState {
  tabIndex: number;
  /** The URL of each frame, keyed by frame path. */
  urls: Map<string, string>;
  /** The page started a navigation that has not committed yet. */
  isNavigating: boolean;
  typedUrl?: string;
  /** The URL paths that the user left with the Back button. */
  forwardPaths: string[];
  /** Accepted `beforeunload` dialogs, buffered until their navigation is observed. */
  unloadDialogs: ObservationOf<'dialog'>[];
}

class TimelineReducer {
  readonly timeline: Timeline = { drafts: [], notes: [], pageStates: [] };
  readonly #backgroundKeys = new Set<string>();
  readonly #tabs = new Map<string, TabState>();
  readonly #findFrames: ReturnType<typeof createFrameFinder>;

  constructor(observations: Observation[]) {
    this.#findFrames = createFrameFinder(observations);
    const openedTabIds = observations.flatMap((observation) =>
      observation.type === 'opened' ? observation.child : [],
    );
    for (const id of [observations[0]?.tab ?? '', ...openedTabIds]) this.#addTab(id);
  }

  reduce(observation: Observation): void {
    const tab = this.#tabs.get(observation.tab);
    if (tab) this.#handlers[observation.type](observation as never, tab);
    else this.#addNote('What was done in a tab that the page did not open was not recorded.');
  }

  readonly #handlers: { [Type in Observation['type']]: (observation: ObservationOf<Type>, tab: TabState) => unknown } =
    {
      press: (observation) => {
        const { button, modifiers, point, precise, field, option, popup } = observation;
        this.#addPreActions(observation, observation.lead);
        this.#addDraft(
          observation,
          { type: 'click', count: 1, button, modifiers, point, precise, field, option, popup },
          observation.subject,
        );
      },
      repeat: ({ count }) => mergeRepeatedClick(this.timeline.drafts, count),
      drag: ({ at: timestamp, to, point }) => {
        const last = this.timeline.drafts.at(-1);
        if (hasActionType(last, 'click'))
          Object.assign(last, {
            updatedAt: timestamp,
            rawAction: { type: 'drag', point: last.rawAction.point, to, toPoint: point },
          });
      },
      picked: ({ subject }) => convertToOptionClick(this.timeline.drafts, subject),
      retract: () => hasActionType(this.timeline.drafts.at(-1), 'click') && this.timeline.drafts.pop(),
      key: (observation) =>
        this.#addDraft(
          observation,
          { type: 'key', key: observation.key, modifiers: observation.modifiers },
          observation.subject,
        ),
      text: (observation) => this.#handleText(observation),
      select: (observation) =>
        this.#addValueEntry(
          observation,
          { type: 'select', value: observation.value, options: observation.options, anew: observation.anew },
          observation.subject,
        ),
      toggle: ({ checked, subject }) => convertToToggle(this.timeline.drafts, subject, checked),
      untoggled: () => undoToggle(this.timeline.drafts),
      switched: (observation) => markSwitched(this.timeline.drafts, observation),
      upload: (observation) => {
        const existing = this.timeline.drafts.findLast(
          (draft) => hasActionType(draft, 'upload') && draft.startedAt === observation.at,
        );
        const rawAction = { type: 'upload', files: observation.files } as const;
        if (existing) existing.rawAction = rawAction;
        else this.#addValueEntry(observation, rawAction, observation.subject);
      },
      check: (observation) => this.#addCheckOrRead(observation),
      read: (observation) => this.#addCheckOrRead(observation),
      unrecordable: ({ message }) => this.#addNote(message),
      frames: () => {},
      leaving: ({ frame }, tab) => frame.length || Object.assign(tab, { isNavigating: true }),
      address: ({ url }, tab) => Object.assign(tab, { typedUrl: url, isNavigating: false }),
      arrived: (observation, tab) => {
        this.#handleNavigation(observation, tab);
        this.#addPageState(observation, tab);
      },
      snapshot: (observation, tab) => this.#addPageState(observation, tab),
      changed: (observation, tab) => this.#handleEffect(observation, tab),
      landed: (observation, tab) => this.#handleEffect(observation, tab),
      notice: (observation, tab) => this.#handleEffect(observation, tab),
      request: (observation, tab) => this.#handleRequest(observation, tab),
      write: (observation, tab) => this.#handleEffect(observation, tab),
      opened: (observation, tab) => this.#handleEffect(observation, tab),
      download: (observation, tab) => this.#handleEffect(observation, tab),
      dialog: (observation, tab) =>
        observation.kind === 'beforeunload' && observation.accept
          ? tab.unloadDialogs.push(observation)
          : this.#handleEffect(observation, tab),
    };

  #addCheckOrRead(observation: ObservationOf<'check' | 'read'>): void {
    const { description, lists, at: timestamp } = observation;
    this.#addDraft(observation, observation, description && { id: '', description, lists, since: timestamp });
  }

  #addPageState(observation: ObservationOf<'arrived' | 'snapshot'>, { tabIndex, urls }: TabState): void {
    const { frame, at: timestamp } = observation;
    const snapshot = observation.type === 'snapshot' ? observation.snapshot : undefined;
    this.timeline.pageStates.push({ tab: tabIndex, frame, timestamp, url: urls.get(`${frame}`) ?? '', snapshot });
  }

  #addTab(id: string): void {
    if (!this.#tabs.has(id))
      this.#tabs.set(id, {
        tabIndex: this.#tabs.size,
        urls: new Map(),
        isNavigating: false,
        forwardPaths: [],
        unloadDialogs: [],
      });
  }

  #addNote(note: string): void {
    if (!this.timeline.notes.includes(note)) this.timeline.notes.push(note);
  }

  #createDraft(
    { tab, frame, at: timestamp, origin }: FrameObservation,
    rawAction: RawAction,
    subject?: ObservedElement,
  ): ActionDraft | undefined {
    const frames = subject ? this.#findFrames(tab, frame, timestamp) : [];
    if (!frames) return void this.#addNote('An action in a frame that could not be identified was not recorded.');
    const effects = { requests: [], messages: [], dialogs: [] };
    return {
      rawAction,
      subject,
      startedAt: timestamp,
      updatedAt: timestamp,
      tab: this.#tabs.get(tab)?.tabIndex ?? 0,
      frame,
      frames,
      origin,
      effects,
    };
  }

  #addDraft(observation: FrameObservation, rawAction: RawAction, subject?: ObservedElement): void {
    const draft = this.#createDraft(observation, rawAction, subject);
    if (draft) this.timeline.drafts.push(draft);
  }

  #addPreActions(observation: FrameObservation, { scroll, hovers = [] }: PreActions): void {
    if (scroll) this.#addDraft(observation, { type: 'scroll', x: scroll.x, y: scroll.y }, scroll.subject);
    for (const subject of hovers) this.#addDraft(observation, { type: 'hover' }, subject);
  }

  #addValueEntry(observation: FrameObservation, rawAction: RawAction, subject?: ObservedElement): void {
    const { drafts } = this.timeline;
    const draft = this.#createDraft(observation, rawAction, subject);
    if (!draft) return;
    dropFocusClicks(drafts, draft);
    const corrected = rawAction.type === 'upload' ? undefined : dropCorrectedEntry(drafts, draft);
    if (corrected) Object.assign(draft, { startedAt: corrected.startedAt, subject: corrected.subject });
    if (hasActionType(corrected, 'text') && rawAction.type === 'text')
      Object.assign(rawAction, {
        entries: [...corrected.rawAction.entries, ...rawAction.entries],
        keys: rawAction.keys || corrected.rawAction.keys,
      });
    drafts.push(draft);
  }

  #handleText(observation: ObservationOf<'text'>): void {
    const { drafts } = this.timeline;
    const { entry, kind, value, keys, twin, anew, absorbs, at: timestamp } = observation;
    if (absorbs && hasActionType(drafts.at(-1), 'key')) drafts.pop();
    const existing = drafts
      .slice(-4)
      .findLast((draft) => hasActionType(draft, 'text') && draft.rawAction.entries.includes(entry));
    if (hasActionType(existing, 'text')) {
      Object.assign(existing, {
        updatedAt: timestamp,
        rawAction: { ...existing.rawAction, kind, value, twin, keys: keys || existing.rawAction.keys },
      });
      return;
    }
    const mode =
      observation.mode === 'append' && isCaretPreserved(drafts, observation.subject.id) ? 'caret' : observation.mode;
    this.#addPreActions(observation, observation.lead);
    this.#addValueEntry(
      observation,
      { type: 'text', entries: [entry], mode, kind, value, keys, twin, anew },
      observation.subject,
    );
  }

  /** Returns the action to which new effects in `tab` are attributed. */
  #findCause(tab: TabState): ActionDraft | undefined {
    const cause = this.timeline.drafts.findLast(
      ({ rawAction }) => rawAction.type !== 'check' && rawAction.type !== 'read',
    );
    return cause?.tab === tab.tabIndex ? cause : undefined;
  }

  #handleNavigation(observation: ObservationOf<'arrived'>, tab: TabState): void {
    const { url, cause, frame, at: timestamp } = observation;
    const from = tab.urls.get(`${frame}`);
    tab.urls.set(`${frame}`, url);
    const last = this.#findCause(tab);
    if (!frame.length) {
      const { isNavigating, typedUrl } = tab;
      const unloadDialogs = tab.unloadDialogs.splice(0);
      Object.assign(tab, { isNavigating: false, typedUrl: undefined });
      if (from === undefined || (tab.tabIndex > 0 && from === 'about:blank')) {
        if (tab.tabIndex === 0 && url !== 'about:blank') this.timeline.startUrl ??= url;
        return;
      }
      // A script's `history.back()` to another site produces no `leaving` observation.
      const isScripted =
        cause === 'history' &&
        last &&
        hasActionType(last, 'click') &&
        timestamp - last.updatedAt < DIRECT_EFFECT_WINDOW_MS &&
        getUrlOrigin(from) !== getUrlOrigin(url);
      if (!isNavigating && !isScripted && cause !== 'page' && (cause !== 'start' || typedUrl)) {
        this.#handleUserNavigation(observation, tab, from, typedUrl, unloadDialogs);
        return;
      }
      last?.effects.dialogs.push(...unloadDialogs);
    }
    if (!last || from === undefined || url === 'about:blank' || (frame.length && `${frame}` !== `${last.frame}`))
      return;
    last.effects.navigation = { from: last.effects.navigation?.from ?? from, to: url };
    // Replay cannot wait for messages on the previous page.
    if (getUrlPath(from) !== getUrlPath(url)) last.effects.messages = [];
  }

  #handleUserNavigation(
    observation: ObservationOf<'arrived'>,
    tab: TabState,
    from: string,
    typedUrl: string | undefined,
    dialogs: ObservationOf<'dialog'>[],
  ): void {
    const { url, cause } = observation;
    const { timeline } = this;
    if (cause === 'address' || cause === 'start') {
      if (url === 'about:blank') this.#addNote("A visit to one of the browser's own pages was not recorded.");
      else if (!timeline.drafts.length) timeline.startUrl = typedUrl ?? url;
      else this.#addDraft(observation, { type: 'goto', url: typedUrl ?? url });
    } else if (cause === 'reload') {
      if (timeline.drafts.length) this.#addDraft(observation, { type: 'history', go: 'reload' });
    } else if (cause !== 'page') {
      const direction =
        cause === 'history' ? (tab.forwardPaths.at(-1) === getUrlPath(url) ? 'forward' : 'back') : cause;
      if (direction === 'back') tab.forwardPaths.push(getUrlPath(from));
      else tab.forwardPaths.pop();
      this.#addDraft(observation, { type: 'history', go: direction });
    }
    const effects = timeline.drafts.at(-1)?.effects;
    effects?.dialogs.push(...dialogs);
    if (effects && hasActionType(timeline.drafts.at(-1), 'history')) effects.navigation = { from, to: url };
  }

  /** A request that is named like analytics, and that the page also sent before the first action, is no effect. */
  #handleRequest(observation: ObservationOf<'request'>, tab: TabState): void {
    const key = getRequestKey(observation);
    if (!this.timeline.drafts.length && hasBackgroundName(observation.path)) this.#backgroundKeys.add(key);
    if (!this.#backgroundKeys.has(key)) this.#handleEffect(observation, tab);
  }

  #handleEffect(observation: EffectObservation, tab: TabState): void {
    const cause = this.#findCause(tab);
    if (cause) recordEffect(cause, observation);
  }
}

export function buildTimeline(observations: Observation[]): Timeline {
  const sorted = observations.toSorted((a, b) => a.at - b.at);
  const reducer = new TimelineReducer(sorted);
  for (const observation of sorted) reducer.reduce(observation);
  return reducer.timeline;
}
