import { hasTrait } from '../capability/action-traits.ts';
import type { UploadFile } from '../capability/inputs.ts';
import { normalizeMasks } from '../capability/masks.ts';
import { assignNodeIds, type NewStep } from '../capability/node-ids.ts';
import type { Action } from '../capability/schema.ts';
import {
  type Capability,
  type Check,
  FORMAT_VERSION,
  LIMITS,
  type Reference,
  type Text,
} from '../capability/schema.ts';
import { getReferences } from '../capability/text.ts';
import { mapTexts } from '../capability/walk.ts';
import { findBackgroundRequests, getUrlOrigin } from '../util/url-patterns.ts';
import { ActionBuilder } from './actions.ts';
import { type BuiltDraft, markAddedRows } from './added-rows.ts';
import { hasActionType } from './draft.ts';
import { type AdjacentDrafts, buildEffects } from './effects.ts';
import { continuesStep } from './group.ts';
import type { Observation } from './observation.ts';
import { PageEvidenceBuilder } from './page-evidence.ts';
import { buildTimeline } from './timeline.ts';
import { toToggleAction } from './toggle-action.ts';
import { addWriteEvidence, type RecordedAction } from './write-evidence.ts';

function reduceObservations(observations: Observation[]): {
  builder: ActionBuilder;
  parts: Pick<Capability, 'startUrl' | 'origins' | 'steps' | 'notes'>;
} {
  const { startUrl, drafts, notes, pageStates } = buildTimeline(observations);
  const builder = new ActionBuilder();
  const start = startUrl === undefined ? {} : { startUrl: builder.registry.bindUrl(startUrl) };
  const backgroundRequests = findBackgroundRequests(drafts.map(({ effects }) => effects.requests));
  const interactions = drafts.filter((draft) => !hasActionType(draft, 'check') && !hasActionType(draft, 'read'));
  const adjacentByDraft = new Map(
    interactions.map((draft, index) => [draft, { previous: interactions[index - 1], next: interactions[index + 1] }]),
  );
  const evidence = new PageEvidenceBuilder(pageStates, drafts, builder.registry);
  const steps: NewStep[] = [];
  const recordedActions: RecordedAction[] = [];
  const built: BuiltDraft[] = [];
  for (const [index, draft] of drafts.entries()) {
    const adjacent: AdjacentDrafts = adjacentByDraft.get(draft) ?? {};
    const builtActions = builder
      .buildActions(draft)
      .map((action) => toToggleAction(draft, adjacent.next, action) ?? action);
    const effects = buildEffects(draft, adjacent, builder.registry, backgroundRequests);
    recordedActions.push({ draft, effects, inputCount: builder.registry.inputs.length });
    const actions = builtActions.map(
      (action): Action => ({
        ...action,
        ...(draft.tab > 0 && { tab: draft.tab }),
        ...(effects && action === builtActions.at(-1) && { effects }),
      }),
    );
    const lastAction = actions.pop();
    const context = { nextInteraction: adjacent.next, nextDraft: drafts[index + 1] };
    if (lastAction) actions.push(evidence.addEvidence(lastAction, draft, context));
    built.push({ draft, actions });
    const currentStep = steps.at(-1);
    if (
      currentStep &&
      continuesStep(drafts[index - 1], draft) &&
      currentStep.actions.length + actions.length <= LIMITS.actionsPerStep
    )
      currentStep.actions.push(...actions);
    else if (actions.length) steps.push({ actions });
  }
  addWriteEvidence(recordedActions, builder.registry.inputs, backgroundRequests);
  markAddedRows(built);
  const visitedUrls = [
    startUrl,
    ...drafts.map((draft) => (hasActionType(draft, 'goto') ? draft.rawAction.url : undefined)),
    ...drafts.map(({ origin }) => origin),
  ];
  const origins = [...new Set(visitedUrls.map((url) => getUrlOrigin(url ?? '')))].filter((origin) =>
    origin.startsWith('http'),
  );
  return { builder, parts: { ...start, origins, steps: assignNodeIds(steps), ...(notes.length > 0 && { notes }) } };
}

/** Builds a capability from `observations`. Pure, so it is also used to preview a recording in progress. */
export function buildRecordedCapability(
  observations: Observation[],
  { id, name }: Pick<Capability, 'id' | 'name'>,
): Capability {
  const { builder, parts } = reduceObservations(observations);
  const capability: Capability = {
    format: 'rote',
    version: FORMAT_VERSION,
    id,
    name,
    ...parts,
    inputs: builder.registry.inputs,
    outputs: builder.outputs,
    checks: [],
    outcomes: [],
  };
  const normalizePart = (part: string | Reference): string | Reference =>
    typeof part === 'string' ? normalizeMasks(part) : part;
  return mapTexts(capability, (text) => (typeof text === 'string' ? normalizeMasks(text) : text.map(normalizePart)));
}

/** Returns the uploaded files by input name, for the inputs whose file content was captured. */
export function getRecordedFiles(observations: Observation[]): Record<string, UploadFile[]> {
  const hasContent = (files: Partial<UploadFile>[]): files is UploadFile[] =>
    files.every(({ base64 }) => base64 !== undefined);
  return Object.fromEntries(
    Object.entries(reduceObservations(observations).builder.files).flatMap(([name, files]) =>
      hasContent(files) ? [[name, files]] : [],
    ),
  );
}

/** Returns the longest segment of `message` that contains no number placeholder (`#`). */
function getStablePart(message: Text): Text {
  const segments: Exclude<Text, string>[] = [[]];
  for (const part of [message].flat()) {
    const [first = '', ...rest] = typeof part === 'string' ? part.split(/\S*#\S*/) : [part];
    segments.at(-1)?.push(first);
    segments.push(...rest.map((piece) => [piece]));
  }
  const getLength = (parts: Exclude<Text, string>): number =>
    parts.reduce((sum, part) => sum + (typeof part === 'string' ? part.length : 20), 0);
  const longest = segments.reduce((a, b) => (getLength(b) > getLength(a) ? b : a)).filter((part) => part !== '');
  return getReferences(longest).length ? longest : longest.join('').trim();
}

/** Proposes success checks from the last action's effects, best first. */
export function proposeChecks({ steps }: Capability): Check[] {
  const action = steps.flatMap(({ actions }) => actions).findLast((candidate) => hasTrait(candidate, 'interactive'));
  const { confirmation, navigation, address: urlPart } = action?.effects ?? {};
  const fingerprint = action && 'target' in action ? action.target?.fingerprint : undefined;
  const [entity] = navigation ? [fingerprint?.name, fingerprint?.text, fingerprint?.row].flatMap(getReferences) : [];
  const message = confirmation && getStablePart(confirmation);
  // The prefix before a variable segment is the same for every record, so it proves nothing.
  const path =
    navigation && !navigation.stays && !navigation.path.includes('*') && navigation.path.replace(/\/#.*/, '');
  const url = urlPart ?? (path !== '/' && path);
  return [
    ...(message ? [{ kind: 'text', text: message } as const] : []),
    ...(entity ? [{ kind: 'text', text: [entity] } satisfies Check] : []),
    ...(url ? [{ kind: 'url', url } as const] : []),
  ];
}
