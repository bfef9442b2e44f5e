import { z } from 'zod';
import { UsageError } from '../../capability/errors.ts';
import { parseWithSchema } from '../../capability/parse-schema.ts';
import { type Action, type Capability, LIMITS, type Locator, type Target } from '../../capability/schema.ts';
import { formatText } from '../../capability/text.ts';
import { CapabilityBuilder } from './capability-builder.ts';
import { replaceValue } from './captions.ts';
import { convertMethodCall } from './methods.ts';
import { createXPathLocator } from './xpath.ts';

const actionSchema = z.object({
  selector: z.string(),
  description: z.string().nullish(),
  method: z.string().nullish(),
  arguments: z.array(z.union([z.string(), z.number()])).nullish(),
});

const stepSchema = z.object({
  type: z.string(),
  instruction: z.string().nullish(),
  actions: z.array(actionSchema).nullish(),
  observeResults: z.array(actionSchema).nullish(),
  url: z.string().nullish(),
  timeMs: z.number().nullish(),
  deltaX: z.number().nullish(),
  deltaY: z.number().nullish(),
  playwrightArguments: z
    .object({ method: z.string(), text: z.string().nullish(), keys: z.string().nullish(), times: z.int().nullish() })
    .nullish(),
});

const actEntrySchema = z.object({
  instruction: z.string(),
  url: z.string().nullish(),
  variableKeys: z.array(z.string()).nullish(),
  actions: z.array(actionSchema),
});

const agentEntrySchema = z.object({
  instruction: z.string(),
  startUrl: z.string().nullish(),
  configSignature: z.string().nullish(),
  steps: z.array(stepSchema),
  result: z.object({ success: z.boolean().nullish() }).nullish(),
});

type AgentStep = z.infer<typeof stepSchema>;

/** Stagehand scrolls by pixels from where it is, and Rote by screens. */
const SCREEN_HEIGHT_PX = 720;

/** `%C3%A9` in a URL and "10%off%" in a text are not variables, so `isVariable` decides each match. */
function splitVariables(text: string, isVariable: (name: string) => boolean): string[] {
  const parts = [''];
  text.split(/%([\p{L}_][\p{L}\p{N}_.-]{0,79})%/u).forEach((piece, index) => {
    if (index % 2 && isVariable(piece)) parts.push(piece, '');
    else parts[parts.length - 1] += index % 2 ? `%${piece}%` : piece;
  });
  return parts;
}

function parseSelector(selector: string): Target | undefined {
  const locators = selector.split(' >> ').flatMap((segment): Locator[] => {
    const path = segment.trim().replace(/^(xpath|css)=/, '');
    if (!path) return [];
    if (!/^[/(]/.test(path)) return [{ xpath: '', selectors: [[path]] }];
    return path.split(/(?<=\/i?frame(?:\[\d{1,6}\])?)(?=\/)/i).map(createXPathLocator);
  });
  const element = locators.pop();
  return element && { ...element, frames: locators.length ? locators : undefined };
}

function convertActions(
  cached: z.infer<typeof actionSchema>[],
  instruction: string,
  builder: CapabilityBuilder,
): Action[] {
  return cached.flatMap(({ selector, description, method, arguments: args }): Action[] => {
    const argument = String(args?.[0] ?? '');
    const target = parseSelector(selector);
    const caption = description ?? '';
    // An instruction for several fields may mention a password that applies to only one of them.
    const context = `${selector} ${cached.length === 1 ? instruction : ''}`;
    const to = method === 'dragAndDrop' ? parseSelector(argument) : undefined;
    const actions: Action[] =
      target && to
        ? [{ type: 'drag', target, to }]
        : convertMethodCall({ method: method ?? '', target, argument, caption, context }, builder);
    const [action] = actions;
    const hint = action && 'value' in action ? replaceValue(caption, argument, formatText(action.value)) : caption;
    if (target) target.hint = builder.formatDescription(hint) || undefined;
    return actions;
  });
}

function addKeyActions({ playwrightArguments, instruction }: AgentStep, builder: CapabilityBuilder): void {
  const { method, text, keys, times } = playwrightArguments ?? {};
  const count = Math.max(times ?? 1, 1);
  const last = builder.steps.at(-1)?.actions.at(-1);
  const focusedCaption = (last && 'target' in last && last.target?.hint) || '';
  if (count > LIMITS.actionsPerStep) builder.skipStep('keys', `it repeats more than ${LIMITS.actionsPerStep} times`);
  else if (method === 'type' && text) {
    const value = builder.bindValue(text, { caption: focusedCaption, context: instruction ?? '' });
    builder.addStep(...Array.from({ length: count }, (): Action => ({ type: 'type', value })));
  } else if (method === 'press' && keys) {
    const [press] = convertMethodCall({ method, argument: keys, caption: '' }, builder);
    if (press) builder.addStep(...Array.from({ length: count }, () => press));
  } else builder.skipStep('keys', 'it holds no keys');
}

function addStep(step: AgentStep, builder: CapabilityBuilder): void {
  const { type, actions, observeResults, deltaX, deltaY } = step;
  if (type === 'act' || type === 'fillForm') {
    const cached = actions?.length ? actions : (observeResults ?? []);
    if (!cached.length) builder.skipStep(type, 'it holds no cached action');
    builder.addStep(...convertActions(cached, step.instruction ?? '', builder));
  } else if (type === 'goto') builder.addNavigation(step.url ?? '');
  else if (type === 'navback') builder.addStep({ type: 'history', go: 'back' });
  else if (type === 'wait') builder.addWait(step.timeMs ?? 0);
  else if (type === 'keys') addKeyActions(step, builder);
  else if (type === 'scroll') {
    if (deltaX) builder.skipStep('sideways scroll', 'Rote brings each target into view by itself');
    if (deltaY)
      builder.addStep({ type: 'scroll', y: Math.round((100 * deltaY) / SCREEN_HEIGHT_PX) / 100, unit: 'screens' });
  } else if (type === 'extract') builder.skipStep(type, 'it needs a model on every run');
  else if (!['done', 'close', 'screenshot', 'ariaTree', 'think'].includes(type)) {
    builder.skipStep(type, 'Rote does not know this kind of step');
  }
}

function importAct(data: unknown): Capability {
  const { instruction, url, variableKeys, actions } = parseWithSchema(actEntrySchema, data);
  const builder = new CapabilityBuilder((text) => splitVariables(text, (name) => variableKeys?.includes(name) ?? true));
  if (url) builder.addNavigation(url);
  builder.addStep(...convertActions(actions, instruction, builder));
  return builder.build({ name: builder.formatDescription(instruction) });
}

function importAgent(data: unknown): Capability {
  const { instruction, startUrl, configSignature, steps, result } = parseWithSchema(agentEntrySchema, data);
  const builder = new CapabilityBuilder((text, inUrl) =>
    splitVariables(text, (name) => !inUrl || instruction.includes(`%${name}%`)),
  );
  if (startUrl) builder.addNavigation(startUrl);
  steps.forEach((step, index) => {
    builder.position = index + 1;
    addStep(step, builder);
  });
  if (result?.success === false) builder.addFailedRunNote();
  const getConfigValue = (field: string): string | undefined =>
    new RegExp(`"${field}":\\s*"(?:openai/)?([^"\\\\]{1,200})"`).exec(configSignature ?? '')?.[1];
  const goal = builder.formatDescription(instruction);
  const agentModel = getConfigValue('executionModel') ?? getConfigValue('model');
  // `v3Model` is the Stagehand instance's default. It is part of the id, to which progress files refer, but it must not
  // override the user's default model.
  const capability = builder.build({ name: goal, description: goal, model: agentModel ?? getConfigValue('v3Model') });
  if (!agentModel) delete capability.model;
  return capability;
}

export function importStagehand(data: Record<string, unknown>): Capability {
  if (data.version !== 1)
    throw new UsageError('version: Rote reads version 1 of Stagehand’s cache entries.', 'UNSUPPORTED_VERSION');
  return 'steps' in data ? importAgent(data) : importAct(data);
}
