/** Reduces the effects observed after an action to those that replay can verify. The recorder and discovery share it. */

import { bindText, bindTextAndNumbers, isInValues } from '../capability/bind.ts';
import { redactPageTexts } from '../capability/redaction.ts';
import { type Dialog, type Effects, MAX_WRITE_DELAY_MS, type Text } from '../capability/schema.ts';
import type { Values } from '../capability/text.ts';
import { hasBackgroundName } from '../lexicon/background-requests.ts';
import { IN_PROGRESS_MESSAGE } from '../lexicon/status-words.ts';
import { classifyMessage, isSuccessText, maskNumbers, type StatusMessage } from '../match/status-messages.ts';
import {
  buildPathPattern,
  getRequestKey,
  getUrlPath,
  isWrite,
  MIN_POLLING_REQUEST_COUNT,
} from '../util/url-patterns.ts';

/** What followed one action, with literal values. */
export interface ActionEffects {
  navigation?: { from: string; to: string };
  /**
   * Successful requests. `late`: not started directly by the action. `incidental`: the task did not wait for it.
   * `delayMs`: the time from the action to a late request that it may have caused.
   */
  requests: { method: string; path: string; late: boolean; incidental?: boolean; delayMs?: number }[];
  /** `soon`: the message directly followed the action. */
  messages: (StatusMessage & { soon: boolean })[];
  /** Already bound with `bindDialogMessage`, because a prompt's answer becomes an input. */
  dialogs: Dialog[];
  delayed?: boolean;
  opensTab?: boolean;
  download?: boolean;
}

export interface EffectContext {
  /** The values that become references in messages, and wildcards in paths. */
  values: Values;
  /** The action enters text, so it may send one request for each key, and a write may be an autosave. */
  isTyping: boolean;
  /** A message that follows the action may be its confirmation. */
  isConfirmable: boolean;
  isLastAction: boolean;
}

export const MAX_MESSAGE_COUNT = 16;
const MAX_REQUEST_COUNT = 12;

const listValues = ({ inputs, outputs }: Values): string[] =>
  Object.values({ ...inputs, ...outputs }).filter((value) => value !== undefined);

/** An alert's unbound numbers may vary, so none is bound by coincidence. */
export const bindDialogMessage = (type: Dialog['type'], message: string, values: Values): Text =>
  type === 'alert' ? bindText(message, values) : bindTextAndNumbers(message, values);

function buildExpectedRequests(
  observed: ActionEffects['requests'],
  { values, isTyping, isConfirmable, isLastAction }: EffectContext,
): NonNullable<Effects['requests']> {
  const requests = new Map<string, NonNullable<Effects['requests']>[number]>();
  for (const request of observed) {
    const repeatCount = observed.filter((other) => getRequestKey(other) === getRequestKey(request)).length;
    const isPolling = repeatCount >= MIN_POLLING_REQUEST_COUNT && !isTyping;
    if (!isWrite(request) && (request.incidental || isPolling)) continue;
    const late = request.late || isTyping;
    const { delayMs = Infinity } = request;
    const isDeferred =
      isConfirmable &&
      isWrite(request) &&
      !isPolling &&
      !hasBackgroundName(request.path) &&
      delayMs <= MAX_WRITE_DELAY_MS;
    const expected = {
      method: request.method,
      path: buildPathPattern(request.path, listValues(values)),
      ...(late && { late }),
      ...(isDeferred && { delayMs }),
    };
    // The last action keeps both a direct and a late request with the same key: the run must wait for the late one.
    const key = getRequestKey(expected) + (isLastAction ? late : '');
    if (!requests.has(key)) requests.set(key, expected);
  }
  return [...requests.values()].sort((a, b) => Number(isWrite(b)) - Number(isWrite(a))).slice(0, MAX_REQUEST_COUNT);
}

function buildMessageTemplate(text: string, values: Values): Text {
  const context = { isOrdinary: (token: string) => isInValues(token, values), isGenerated: () => true };
  const bound = bindText(redactPageTexts({ text }, context).text, values);
  return typeof bound === 'string'
    ? maskNumbers(bound)
    : bound.map((part) => (typeof part === 'string' ? maskNumbers(part) : part));
}

function findConfirmation(
  { navigation, messages }: ActionEffects,
  hasDirectWrite: boolean,
  { values, isLastAction }: EffectContext,
): string | undefined {
  const hasPathChanged = navigation && getUrlPath(navigation.from) !== getUrlPath(navigation.to);
  const candidates = messages.filter(
    ({ soon, text }) => (hasDirectWrite || soon || isLastAction) && !IN_PROGRESS_MESSAGE.test(text),
  );
  const filterByTone = (tone: string): typeof candidates =>
    candidates.filter((message) => classifyMessage(message, listValues(values)) === tone);
  // A page that was only opened may display an unrelated status, such as "Saved" or "Paid".
  const successMessages = filterByTone('good').filter(
    ({ live, text }) =>
      hasDirectWrite || (hasPathChanged ? isLastAction && live && isSuccessText(text) : live || isLastAction),
  );
  const neutralMessages =
    hasDirectWrite && !hasPathChanged
      ? filterByTone('plain').filter(({ live, text }) => live && /\p{L}{2}/u.test(text))
      : [];
  return (successMessages.findLast(({ live }) => live) ?? successMessages.at(-1) ?? neutralMessages.at(-1))?.text;
}

/** Returns an empty object if there is nothing to verify. */
export function buildExpectedEffects(observed: ActionEffects, context: EffectContext): Effects {
  const { navigation, messages, dialogs, delayed, opensTab, download } = observed;
  const { values } = context;
  const requests = buildExpectedRequests(observed.requests, context);
  const hasDirectWrite = requests.some((request) => isWrite(request) && !request.late);
  const confirmation = context.isConfirmable && findConfirmation(observed, hasDirectWrite, context);
  const warnings = messages
    .filter((message) => classifyMessage(message, listValues(values)) === 'bad')
    .slice(0, MAX_MESSAGE_COUNT);
  const toPathPattern = (url: string): string => buildPathPattern(getUrlPath(url), listValues(values));
  const path = navigation && toPathPattern(navigation.to);
  const stays = navigation && path === toPathPattern(navigation.from);
  return {
    ...(path && { navigation: { path, ...(stays && { stays }) } }),
    ...(requests.length > 0 && { requests }),
    ...(confirmation && { confirmation: buildMessageTemplate(confirmation, values) }),
    ...(warnings.length > 0 && { warnings: warnings.map(({ text }) => buildMessageTemplate(text, values)) }),
    ...(delayed && { delayed }),
    ...(dialogs.length > 0 && { dialogs: dialogs.slice(0, MAX_MESSAGE_COUNT) }),
    ...(opensTab && { opensTab }),
    ...(download && { download }),
  };
}
