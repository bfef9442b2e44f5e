/** Derives each action's value trace and success signature from the snapshots around it. */
import { getActionTraits, hasTrait } from '../capability/action-traits.ts';
import { isSecret } from '../capability/inputs.ts';
import type { Action, Signature, ValueLocation } from '../capability/schema.ts';
import { buildSignature } from '../evidence/build-signature.ts';
import { mergeSnapshots, type Snapshot } from '../evidence/snapshot.ts';
import { type TracedValue, traceKeys } from '../evidence/value-trace.ts';
import { getUrlOrigin, getUrlPath, isWrite } from '../util/url-patterns.ts';
import { type ActionDraft, type DocumentState, hasActionType } from './draft.ts';
import type { InputRegistry } from './input-registry.ts';

/** Only this many of the most recent inputs are traced. */
const MAX_TRACED_VALUE_COUNT = 60;

export interface ActionContext {
  /** The next interaction, and the draft of any type that follows this one. */
  nextInteraction?: ActionDraft;
  nextDraft?: ActionDraft;
}

/** The index of the first state after `timestamp`. `states` is in time order. */
function findIndexAfter(states: DocumentState[], timestamp: number): number {
  let [low, high] = [0, states.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((states[middle] as DocumentState).timestamp <= timestamp) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class PageEvidenceBuilder {
  readonly #statesByDocument: Map<string, DocumentState[]>;
  readonly #registry: InputRegistry;
  /** No action was followed by a write request, so the app saves by other means and any click may commit. */
  readonly #hasNoWrites: boolean;
  readonly #values: TracedValue[] = [];
  #inputCount = 0;

  constructor(states: DocumentState[], drafts: ActionDraft[], registry: InputRegistry) {
    const snapshots = states.filter(({ snapshot }) => snapshot);
    this.#statesByDocument = Map.groupBy(snapshots, ({ tab, frame }) => `${tab}:${frame}`);
    for (const [tab, urls] of Map.groupBy(
      states.filter(({ frame }) => !frame.length),
      ({ tab }) => tab,
    ))
      this.#statesByDocument.set(`${tab}:url`, urls);
    this.#registry = registry;
    this.#hasNoWrites = !drafts.some(({ effects }) => effects.requests.some(isWrite));
  }

  /** `action` with its evidence. Call it for the last action of every draft, in order. */
  addEvidence(action: Action, draft: ActionDraft, context: ActionContext): Action {
    const isRead = hasActionType(draft, 'read');
    const isCommit = this.#isCommit(action, draft, context);
    const before = isRead || isCommit ? this.#getPageAt(draft, draft.startedAt) : undefined;
    const shows = before ? this.#traceKeys(draft, before) : [];
    this.#trackNewInputs(draft);
    const signature = before && isCommit ? this.#buildSignature(action, draft, before, context) : undefined;
    return {
      ...action,
      ...(shows.length > 0 && { shows }),
      ...(signature && { effects: { ...action.effects, signature } }),
    };
  }

  #isCommit(action: Action, draft: ActionDraft, { nextInteraction }: ActionContext): boolean {
    const writes = action.effects?.requests?.filter(isWrite) ?? [];
    // A late POST after typing is usually a search for suggestions.
    if (writes.some(({ late, method }) => !late || method !== 'POST')) return true;
    const entersValue = hasActionType(draft, 'click') && (draft.rawAction.field || draft.rawAction.option);
    const isEditingKey =
      hasActionType(draft, 'key') && draft.rawAction.key !== 'Enter' && !draft.rawAction.modifiers.length;
    if (!getActionTraits(action).activates || entersValue || isEditingKey) return false;
    return writes.length > 0 || !nextInteraction || this.#hasNoWrites || Boolean(action.effects?.dialogs);
  }

  /** The snapshots of the main frame and of the draft's own frame. */
  #listDocuments({ tab, frame }: ActionDraft): DocumentState[][] {
    return [...new Set([`${tab}:`, `${tab}:${frame}`])].map((key) => this.#statesByDocument.get(key) ?? []);
  }

  /** The other frames that the draft's write navigated before `endTime`, as a form with a `target` does. */
  #listTargetFrames(draft: ActionDraft, endTime: number): DocumentState[][] {
    if (!draft.effects.requests.some(isWrite)) return [];
    const ownDocuments = this.#listDocuments(draft);
    return [...this.#statesByDocument.values()].filter((states) => {
      const [earlier, later] = [draft.startedAt, endTime].map((time) => states[findIndexAfter(states, time) - 1]);
      if (later?.tab !== draft.tab || !later.frame.length || ownDocuments.includes(states)) return false;
      return later.url !== earlier?.url && getUrlOrigin(later.url) === draft.origin;
    });
  }

  /** With `since`, a child frame counts only if it has reported after that time: it may have been removed. */
  #getPageAt(
    draft: ActionDraft,
    timestamp: number,
    since: number = 0,
    documents: DocumentState[][] = this.#listDocuments(draft),
  ): Snapshot | undefined {
    const snapshots = documents.flatMap((states) => {
      const state = states[findIndexAfter(states, timestamp) - 1];
      return state?.snapshot && (!state.frame.length || state.timestamp > since) ? state.snapshot : [];
    });
    return snapshots.length > 1 ? mergeSnapshots(snapshots) : snapshots[0];
  }

  #getUrlAt({ tab }: ActionDraft, timestamp: number): string {
    const states = this.#statesByDocument.get(`${tab}:url`) ?? [];
    return states[findIndexAfter(states, timestamp) - 1]?.url ?? '';
  }

  #trackNewInputs(draft: ActionDraft): void {
    const { inputs } = this.#registry;
    for (const input of inputs.slice(this.#inputCount)) {
      const { name, type, default: value } = input;
      if (!value?.trim() || isSecret(input) || type === 'boolean') continue;
      const earlierPage = this.#getPageAt(draft, draft.startedAt);
      this.#values.push({
        name,
        value: value.trim(),
        isChoice: type === 'choice',
        earlierPage,
        earlierUrl: this.#getUrlAt(draft, draft.startedAt),
      });
    }
    this.#inputCount = inputs.length;
  }

  /** The text that only searches for another input's value is left out: the page shows that value instead. */
  #listValues(): TracedValue[] {
    const prefixes = new Set(this.#registry.inputs.flatMap(({ name, prefixOf }) => (prefixOf ? name : [])));
    return this.#values.slice(-MAX_TRACED_VALUE_COUNT).filter(({ name }) => !prefixes.has(name));
  }

  #traceKeys(draft: ActionDraft, page: Snapshot): ValueLocation[] {
    const url = this.#getUrlAt(draft, draft.startedAt);
    return traceKeys(this.#listValues(), page, url, (text) => this.#registry.bindText(text));
  }

  #buildSignature(action: Action, draft: ActionDraft, before: Snapshot, context: ActionContext): Signature | undefined {
    const { navigation, requests, opensTab } = draft.effects;
    const { nextInteraction, nextDraft } = context;
    const writes = Boolean(action.effects?.requests?.some(isWrite));
    // A run does not wait for the autosave of a field that is followed by more steps, so it cannot compare its result.
    const isAutosave = hasTrait(action, 'entersText') && requests.every((request) => request.late || !isWrite(request));
    if (opensTab || !((writes && !isAutosave) || !nextInteraction || action.effects?.confirmation)) return;
    const navigates = navigation !== undefined && getUrlPath(navigation.from) !== getUrlPath(navigation.to);
    const endTime = nextInteraction?.startedAt ?? Number.POSITIVE_INFINITY;
    const documents = [...this.#listDocuments(draft), ...(navigates ? [] : this.#listTargetFrames(draft, endTime))];
    const states = documents
      .flatMap((all) => all.slice(findIndexAfter(all, draft.startedAt), findIndexAfter(all, endTime)))
      .filter(({ url }) => !navigates || url === navigation.to)
      .sort((a, b) => a.timestamp - b.timestamp);
    // The recording ended before the new page reported.
    if (navigates && !states.length) return;
    const after = states.flatMap(
      ({ timestamp }) => this.#getPageAt(draft, timestamp, draft.startedAt, documents) ?? [],
    );
    const lastResponseTime = Math.max(0, ...requests.map(({ ended }) => ended));
    const settled = after[states.findIndex(({ timestamp }) => timestamp >= lastResponseTime)] ?? after.at(-1) ?? before;
    // Where the next step reads the result or acts on a part of it, the new text is data.
    const isResultUsed =
      (nextDraft && hasActionType(nextDraft, 'read')) || (nextInteraction?.subject?.since ?? 0) > draft.startedAt;
    const reportsStatus = !isResultUsed;
    return buildSignature(
      { before, after, settled, values: this.#listValues(), writes, navigates, reportsStatus },
      (text) => this.#registry.bindText(text),
    );
  }
}
