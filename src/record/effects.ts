/** Builds a draft's effects: those of `buildExpectedEffects`, and those that only a recording can know. */
import { bindUrl } from '../capability/bind.ts';
import type { Dialog, Effects, Reference, Text } from '../capability/schema.ts';
import { getReferenceName } from '../capability/text.ts';
import { getRequestKey, getUrlOrigin, isWrite } from '../util/url-patterns.ts';
import { type ActionDraft, hasActionType, hasReplayableEffect, type RawAction } from './draft.ts';
import { bindDialogMessage, buildExpectedEffects, MAX_MESSAGE_COUNT } from './expected-effects.ts';
import type { InputRegistry } from './input-registry.ts';

/** The previous and next actions of a draft. */
export interface AdjacentDrafts {
  previous?: ActionDraft;
  next?: ActionDraft;
}

const UNCONFIRMABLE_TYPES = new Set<RawAction['type']>(['text', 'hover', 'scroll', 'goto', 'history']);

/** A request sent while the user types or changes fields may be an autosave of earlier input. */
const isFieldInteraction = (rawAction: RawAction): boolean =>
  rawAction.type === 'text' ||
  (rawAction.type === 'click' && rawAction.field !== undefined) ||
  (rawAction.type === 'key' && rawAction.key === 'Tab');

function buildExpectedDialogs({ effects, origin }: ActionDraft, registry: InputRegistry): Dialog[] {
  return effects.dialogs
    .slice(0, MAX_MESSAGE_COUNT)
    .map(({ kind, message, accept, answer, secret, entry, at: timestamp }) => {
      const boundMessage = bindDialogMessage(kind, message, registry.values);
      const declaration = secret
        ? ({ type: 'secret', secret, ...(origin && getUrlOrigin(origin) !== 'null' && { origin }) } as const)
        : ({ type: 'text', default: answer } as const);
      const input = accept && (secret || answer) ? registry.add(message, declaration, timestamp) : undefined;
      if (input && entry) registry.trackSecret(input, entry, timestamp);
      return { type: kind, message: boundMessage, accept, ...(input && { answer: [{ input: input.name }] }) };
    });
}

/** Returns the segment or parameter of `url` that is an input's value: `/members/{member}`, or `q={search}`. */
function findInputUrlPart(url: string, registry: InputRegistry): Text | undefined {
  const parts = [bindUrl(url, registry.values)].flat();
  const isDistinctiveInput = (part: string | Reference): boolean =>
    typeof part !== 'string' &&
    registry.inputs.some((input) => input.name === getReferenceName(part) && (input.default?.length ?? 0) > 2);
  const index = parts.findIndex(isDistinctiveInput);
  const [before, reference] = [parts[index - 1], parts[index]];
  const prefix = typeof before === 'string' && /((\/[a-z_-]{1,30})?\/|[a-z_-]{0,30}=)$/i.exec(before)?.[0];
  return prefix && reference ? [prefix, reference] : undefined;
}

/** A page may ignore a rapidly repeated click, and no later step would detect that it ignored the last action. */
function requiresTextChange(draft: ActionDraft, { previous, next }: AdjacentDrafts): boolean {
  if (
    !hasActionType(draft, 'click') ||
    !draft.effects.worded ||
    (draft.rawAction.switched && !draft.rawAction.switched.indicator) ||
    draft.rawAction.option ||
    hasReplayableEffect(draft)
  )
    return false;
  return !next || (hasActionType(previous, 'click') && previous.subject?.id === draft.subject?.id);
}

export function buildEffects(
  draft: ActionDraft,
  adjacent: AdjacentDrafts,
  registry: InputRegistry,
  backgroundRequests: Set<string>,
): Effects | undefined {
  const { next } = adjacent;
  const { navigation } = draft.effects;
  const isTyping = hasActionType(draft, 'text');
  // This registers the answers to prompts as inputs, so it precedes every other use of `registry`.
  const dialogs = buildExpectedDialogs(draft, registry);
  const requests = draft.effects.requests.map((request) => {
    const isBackground = backgroundRequests.has(getRequestKey(request));
    return {
      ...request,
      late: request.late || isFieldInteraction(draft.rawAction) || isBackground,
      delayMs: request.late && !isBackground && !isFieldInteraction(draft.rawAction) ? request.delayMs : undefined,
      incidental: isBackground || (next !== undefined && request.ended > next.startedAt),
    };
  });
  const isConfirmable = !UNCONFIRMABLE_TYPES.has(draft.rawAction.type);
  const effects = buildExpectedEffects(
    { ...draft.effects, requests, dialogs },
    { values: registry.values, isTyping, isConfirmable, isLastAction: !next },
  );
  const urlPart = navigation && !next && !draft.frame.length && findInputUrlPart(navigation.to, registry);
  if (urlPart) effects.address = urlPart;
  if (effects.navigation && !next && draft.effects.admitted && effects.requests?.some(isWrite))
    effects.navigation.admitted = true;
  // The effects of typing depend on the value.
  if (draft.effects.lagged && !isTyping && next) effects.lagged = true;
  if (!effects.confirmation && requiresTextChange(draft, adjacent)) effects.answered = true;
  return Object.keys(effects).length ? effects : undefined;
}
