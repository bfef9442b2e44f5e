/** Converts a tool call to a capability action, and decides whether it needs approval. */

import { bindText, bindUrl } from '../capability/bind.ts';
import { isSecret } from '../capability/inputs.ts';
import type { Action, Input, Target, Text } from '../capability/schema.ts';
import { joinTextParts, type Values } from '../capability/text.ts';
import { maskUrl } from '../capability/url-secrets.ts';
import { NAVIGATION_LINK_PATTERN, SEARCH_CAPTION_PATTERN } from '../lexicon/captions.ts';
import { isConsequential } from '../replay/commits.ts';
import type { OutlineItem } from '../replay/outline.ts';
import { splitIdentifierWords } from '../util/text-matching.ts';
import { type ParsedToolCall, ToolCallError } from './tools.ts';

export type ActionCall = Exclude<ParsedToolCall, { tool: 'look' | 'read' | 'finish' | 'give_up' }>;

export interface CallContext {
  inputs: Input[];
  values: Values;
  /** The tab's URL. */
  url: string;
  /** The element that the call names, if it names one. */
  item?: OutlineItem;
  target?: Target;
}

function getCompatibleInput({ inputs }: CallContext, name: string, isCompatible: (input: Input) => boolean): Input {
  const input = inputs.find(
    (candidate) => candidate.name === name.replace(/^\{(.*)\}$/, '$1') && isCompatible(candidate),
  );
  if (input) return input;
  const names = inputs.filter(isCompatible).map((candidate) => candidate.name);
  throw new ToolCallError(`"${name}" is no input that fits here. Those that do: ${names.join(', ') || 'none'}.`);
}

/** Converts `{name}` and literal occurrences of `values` in `text` to references. `values` excludes secrets. */
export function parseModelText(text: string, values: Values): Text {
  const variables = { ...values.outputs, ...values.inputs };
  const parts = text.split(/(\{[\p{L}\p{M}\p{N}_]+\})/u).flatMap((part) => {
    const name = /^\{(.*)\}$/.exec(part)?.[1] ?? '';
    if (!Object.hasOwn(variables, name)) return part ? bindText(part, values) : [];
    return Object.hasOwn(values.inputs, name) ? { input: name } : { output: name };
  });
  return joinTextParts(parts);
}

function resolveCallValue({ input, text }: { input?: string; text?: string }, context: CallContext): Text {
  if (input === undefined) {
    if (text === undefined) throw new ToolCallError('Give input or text.');
    if (context.item?.secret && text) throw new ToolCallError('This field takes a secret, so it needs a secret input.');
    return parseModelText(text, context.values);
  }
  const declaredInput = getCompatibleInput(context, input, ({ type }) => type !== 'file');
  // Otherwise a page could ask for the password in a comment box.
  const acceptsSecret =
    context.item?.secret ||
    splitIdentifierWords(context.item?.text ?? '').join('') === splitIdentifierWords(declaredInput.name).join('');
  if (isSecret(declaredInput) && !acceptsSecret)
    throw new ToolCallError('A secret goes only into a field that is marked secret, or has its name.');
  if (!isSecret(declaredInput) && context.item?.secret)
    throw new ToolCallError(`This field takes a secret, and "${declaredInput.name}" was not given as one.`);
  return [{ input: declaredInput.name }];
}

export function convertToolCall(call: ActionCall, context: CallContext): Action {
  const target = context.target as Target;
  switch (call.tool) {
    case 'click':
      return {
        type: 'click',
        target,
        ...(call.double && { count: 2 }),
        ...(call.modifiers && { modifiers: call.modifiers }),
      };
    case 'fill':
    case 'select':
      return { type: call.tool, target, value: resolveCallValue(call, context) };
    case 'toggle': {
      const input = call.input && getCompatibleInput(context, call.input, ({ type }) => type === 'boolean');
      return { type: 'toggle', target, checked: input ? [{ input: input.name }] : (call.checked ?? true) };
    }
    case 'press':
      return { type: 'press', target, key: call.key, ...(call.modifiers && { modifiers: call.modifiers }) };
    case 'hover':
      return { type: 'hover', target };
    case 'upload':
      return {
        type: 'upload',
        target,
        input: getCompatibleInput(context, call.input, ({ type }) => type === 'file').name,
      };
    case 'scroll':
      return { type: 'scroll', ...(context.target && { target }), y: call.screens, unit: 'screens' };
    case 'back':
      return { type: 'history', go: 'back' };
    case 'goto': {
      if (!URL.canParse(call.url, context.url)) throw new ToolCallError('That is not an address.');
      const { href } = new URL(call.url, context.url);
      if (maskUrl(href) !== href)
        throw new ToolCallError('That address holds a token, which cannot be saved. Use the page.');
      return { type: 'goto', url: bindUrl(href, context.values) };
    }
  }
}

const isActivation = (call: ActionCall): boolean =>
  call.tool === 'click' || (call.tool === 'press' && call.key === 'Enter');

/** Returns the URL that `call` would open, if the outline shows it. */
export function getDestinationUrl(call: ActionCall, { item, url }: CallContext): string | undefined {
  if (call.tool === 'goto') return new URL(call.url, url).href;
  const canNavigate = call.tool === 'click' ? item?.role === 'link' || item?.role === 'button' : isActivation(call);
  // A `javascript:` link acts as a button and has no destination.
  return canNavigate && !item?.href?.startsWith('javascript:') ? item?.href : undefined;
}

/** Returns the reason why the user must approve `call`, or undefined if no approval is needed. */
export function getCallApprovalReason(call: ActionCall, { item, url }: CallContext): string | undefined {
  const isRiskyName = (name: string): boolean =>
    isConsequential({ type: 'press', key: 'Enter' }, { tag: 'button', name });
  const getRiskReason = (name: string): string | undefined =>
    isRiskyName(name) ? `the model chose "${name}", which may pay, send or delete` : undefined;
  if (call.tool === 'goto') return getRiskReason(new URL(call.url, url).pathname.split('/').findLast(Boolean) ?? '');
  if (!item || !isActivation(call)) return undefined;
  if (call.tool === 'click' && call.confirm) return "the model wants to accept the page's confirmation";
  if (item.role === 'link' && NAVIGATION_LINK_PATTERN.test(item.text)) return undefined;
  if (!/textbox|searchbox|combobox|spinbutton/.test(item.role))
    return getRiskReason(item.text) ?? (call.tool === 'press' ? getRiskReason(item.submits ?? '') : undefined);
  if (call.tool === 'click') return undefined;
  if (item.submits) return getRiskReason(item.submits);
  return item.role === 'textbox' && !SEARCH_CAPTION_PATTERN.test(item.text)
    ? `Enter in "${item.text}" may send what was typed`
    : undefined;
}
