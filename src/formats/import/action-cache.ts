import { z } from 'zod';
import { parseWithSchema } from '../../capability/parse-schema.ts';
import type { Capability } from '../../capability/schema.ts';
import { formatText } from '../../capability/text.ts';
import { CapabilityBuilder } from './capability-builder.ts';
import { replaceValue } from './captions.ts';
import { convertMethodCall } from './methods.ts';
import { createXPathLocator } from './xpath.ts';

export const cachedActionSchema = z.object({
  stepIndex: z.number().nullish(),
  actionType: z.string(),
  instruction: z.string().nullish(),
  method: z.string().nullish(),
  arguments: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).nullish(),
  actionParams: z.object({ url: z.unknown().optional() }).nullish(),
  frameIndex: z.int().min(0).nullish(),
  xpath: z.string().nullish(),
  success: z.boolean().nullish(),
});
type CachedAction = z.infer<typeof cachedActionSchema>;

const fileSchema = z.object({
  actions: z.array(cachedActionSchema),
  finalState: z.object({ success: z.boolean().nullish() }).nullish(),
});

function addElementAction(
  { instruction, method, xpath, frameIndex }: CachedAction,
  argument: string,
  builder: CapabilityBuilder,
): void {
  const caption = instruction ?? '';
  const target = xpath ? { ...createXPathLocator(xpath), frameIndex: frameIndex || undefined } : undefined;
  for (const action of convertMethodCall({ method: method ?? '', target, argument, caption }, builder)) {
    const description = 'value' in action ? replaceValue(caption, argument, formatText(action.value)) : caption;
    action.description = builder.formatDescription(description) || undefined;
    if (target) target.hint = action.description;
    builder.addStep(action);
  }
}

function addAction(cached: CachedAction, builder: CapabilityBuilder): void {
  const argument = String(cached.arguments?.[0] ?? '');
  const type = cached.actionType;
  if (cached.success === false) builder.skipStep(type, 'it failed when it was recorded');
  else if (type === 'actElement') addElementAction(cached, argument, builder);
  else if (type === 'goToUrl') builder.addNavigation(argument || String(cached.actionParams?.url ?? ''));
  else if (type === 'refreshPage') builder.addStep({ type: 'history', go: 'reload' });
  else if (type === 'wait') builder.addWait(Number.parseFloat(argument));
  else if (type === 'extract' || type === 'analyzePdf') builder.skipStep(type, 'it needs a model on every run');
  else if (type !== 'complete') builder.skipStep(type, 'Rote does not know this kind of action');
}

export function importCachedActions(actions: CachedAction[], succeeded: boolean): Capability {
  const builder = new CapabilityBuilder((text) => text.split(/<<([\p{L}\p{N}_.-]{1,80})>>/u));
  const numbered = actions.map((action, index) => ({ action, index, order: action.stepIndex ?? index }));
  for (const { action, index } of numbered.sort((a, b) => a.order - b.order)) {
    builder.position = index + 1;
    addAction(action, builder);
  }
  if (!succeeded) builder.addFailedRunNote();
  return builder.build({ name: builder.origin ? `Task on ${new URL(builder.origin).host}` : '' });
}

export function importActionCache(data: unknown): Capability {
  const { actions, finalState } = parseWithSchema(fileSchema, data);
  return importCachedActions(actions, finalState?.success !== false);
}
