import { z } from 'zod';
import { bindText } from '../../capability/bind.ts';
import { parseWithSchema } from '../../capability/parse-schema.ts';
import type { Action, Capability, Check, Effects, Locator, Target } from '../../capability/schema.ts';
import { isHttpUrl } from '../../capability/validate.ts';
import { CapabilityBuilder } from './capability-builder.ts';
import { extractCaption } from './captions.ts';
import {
  getLastSelectorParts,
  getSelectorTag,
  normalizeRecorderSteps,
  type RecorderStep,
  recorderStepSchema,
  targetsSameElement,
} from './recorder-steps.ts';
import { normalizeXPath } from './xpath.ts';

const fileSchema = z.object({ title: z.string().optional(), steps: z.array(recorderStepSchema) });

/** The tab or cross-site frame that a step's `target` URL refers to. */
type BrowsingContext = { tab?: number; frames?: Locator[] };

const BUTTONS = new Map<string, 'middle' | 'right' | undefined>([
  ['primary', undefined],
  ['auxiliary', 'middle'],
  ['secondary', 'right'],
]);

const TEXT_PROPERTIES = ['innerText', 'textContent'];

const SKIP_REASONS = new Map([
  ['setViewport', 'Rote uses the window as it is'],
  ['emulateNetworkConditions', 'Rote uses the network as it is'],
  ['waitForExpression', 'it is code, and Rote runs no code from a file'],
  ['customStep', 'only its own extension knows what it does'],
  ['close', 'Rote leaves tabs open'],
]);

function getSelectorText(step: RecorderStep, kind: 'aria' | 'text'): string | undefined {
  const parts = getLastSelectorParts(step).filter((part) => part.startsWith(`${kind}/`));
  return parts.map((part) => part.slice(5).replace(/\[role="\w*"\]$/, '')).find(Boolean);
}

function buildTarget(step: RecorderStep, { frames }: BrowsingContext, builder: CapabilityBuilder): Target | undefined {
  // A field's `text/` selector is its content, which is not what identifies it and may be a password.
  const selectors = (step.selectors ?? [])
    .filter((chain) => chain.length && !(step.type === 'change' && chain.at(-1)?.startsWith('text/')))
    .slice(0, 16);
  if (!selectors.length) return undefined;
  const [xpath = ''] = selectors.flatMap(
    ([first, second]) => (!second && normalizeXPath(first?.replace(/^xpath\//, '') ?? '')) || [],
  );
  const location = { frames, frameIndex: step.frame?.length ? step.frame : undefined, xpath };
  const hint = getSelectorText(step, 'aria') ?? (step.type === 'change' ? undefined : getSelectorText(step, 'text'));
  const name = hint && step.type !== 'change' ? bindText(hint, builder.values) : '';
  if (typeof name === 'string') return { ...location, selectors, hint };
  // The element shows a typed value. Its selectors would match the recorded one for any input, so match by name.
  return { ...location, fingerprint: { tag: getSelectorTag(step) ?? '', name } };
}

/** The Recorder stores a `<select>`'s value, not its label. A step whose selectors name no tag may act on one. */
const getRecorderMatch = (step: RecorderStep): 'value' | undefined =>
  (getSelectorTag(step) ?? 'select') === 'select' ? 'value' : undefined;

function convertChangeStep(step: RecorderStep, target: Target, builder: CapabilityBuilder): Action {
  const { value = '' } = step;
  const selectorParts = getLastSelectorParts(step).filter((part) => !part.startsWith('text/'));
  const attributeValues = selectorParts.map(
    (part) => /(?:#|(?:name|id|testid)=["']?)([\w-]+)["'\]]*$/.exec(part.slice(-200))?.[1],
  );
  const caption = target.hint ?? attributeValues.find(Boolean) ?? '';
  if (value.startsWith('C:\\fakepath\\')) {
    return {
      type: 'upload',
      target,
      input: builder.declareInput(extractCaption(caption, '').trim() || 'file', { type: 'file' }),
    };
  }
  if (getSelectorTag(step) === 'select')
    return { type: 'select', target, value: builder.bindValue(value, { caption, type: 'choice' }), by: 'value' };
  // Only the last segment of a selector describes the field itself.
  const fieldSelectors = selectorParts.map((part) => (part.startsWith('aria/') ? part : part.split(/ > |\//).at(-1)));
  return {
    type: 'fill',
    target,
    value: builder.bindValue(value, { caption, context: fieldSelectors.join(' ') }),
    by: getRecorderMatch(step),
  };
}

function convertWaitStep(step: RecorderStep, target: Target, builder: CapabilityBuilder): Check[] {
  const { operator = '>=', count = 1, visible = true, properties = {}, attributes = {} } = step;
  const { value } = properties;
  const text = TEXT_PROPERTIES.map((name) => properties[name]).find((property) => property !== undefined);
  const expectsNone = count === 0 && operator !== '>=';
  const expectsSome = count >= 1 && operator !== '<=';
  const details = Object.keys({ ...properties, ...attributes });
  const others = Object.keys(properties).filter((name) => name !== 'value' && !TEXT_PROPERTIES.includes(name));
  const unsupported = [
    ...others,
    ...Object.keys(attributes),
    ...(expectsNone || (expectsSome && count === 1) ? [] : ['the count']),
  ];
  if (!(expectsNone || expectsSome) || ((expectsNone || !visible) && (details.length || unsupported.length))) {
    builder.skipStep(step.type, 'Rote has no check for this condition');
    return [];
  }
  if (unsupported.length) builder.skipStep(`part of ${step.type}`, `Rote has no check for ${unsupported.join(', ')}`);
  if (expectsNone === visible) return [{ kind: 'absent', target }];
  const checks: Check[] = [];
  if (typeof value === 'string')
    checks.push({ kind: 'value', target, value: builder.bindExpectedText(value), by: getRecorderMatch(step) });
  if (typeof text === 'string') checks.push({ kind: 'text', target, text: builder.bindExpectedText(text) });
  return checks.length ? checks : [{ kind: 'visible', target }];
}

function convertStep(
  step: RecorderStep,
  browsingContext: BrowsingContext,
  builder: CapabilityBuilder,
): Action[] | string {
  const { type, modifiers } = step;
  const target = buildTarget(step, browsingContext, builder);
  if (type === 'keyDown') return [{ type: 'press', key: step.key ?? '', modifiers }];
  if (type === 'scroll') {
    const { frames } = browsingContext;
    const frameTarget =
      frames || step.frame?.length ? { frames, frameIndex: step.frame, xpath: '/html[1]' } : undefined;
    return [{ type: 'scroll', target: target ?? frameTarget, x: step.x, y: step.y ?? 0 }];
  }
  if (!['click', 'doubleClick', 'hover', 'change', 'waitForElement'].includes(type)) {
    return SKIP_REASONS.get(type) ?? 'Rote does not know this kind of step';
  }
  if (!target) return 'it has no selector';
  if (type === 'hover') return [{ type: 'hover', target }];
  if (type === 'change') return [convertChangeStep(step, target, builder)];
  if (type === 'waitForElement')
    return convertWaitStep(step, target, builder).map((check) => ({ type: 'check', check }));
  const { button = 'primary', offsetX: x, offsetY: y } = step;
  if (!BUTTONS.has(button)) return `Rote does not press the mouse's ${button.slice(0, 20)} button`;
  const isPositional =
    getSelectorTag(step) === 'canvas' ||
    getLastSelectorParts(step).some((part) => /canvas[\w-]*$|role="slider"/i.test(part));
  const point = isPositional && x !== undefined && y !== undefined ? { x, y } : undefined;
  const count = type === 'doubleClick' ? 2 : undefined;
  return [{ type: 'click', target, button: BUTTONS.get(button), count, modifiers, point }];
}

/** Replaces variable path segments with `*`: those with a digit or an escape (likely ids), or a typed value. */
function buildNavigationEffect(url: string, builder: CapabilityBuilder): Effects {
  const typedWords = Object.values(builder.values.inputs).map((value = '') => value.toLowerCase().split(' ')[0] || '/');
  const isVariable = (segment: string): boolean =>
    /[\d%]/.test(segment) || typedWords.some((word) => segment.toLowerCase().includes(word));
  const segments = new URL(url).pathname.split('/').map((segment) => (isVariable(segment) ? '*' : segment));
  return { navigation: { path: segments.join('/') } };
}

const getSite = (url: string): string => new URL(url).hostname.split('.').slice(-2).join('.');

/** The Recorder identifies both new tabs and cross-site frames by URL. Only a tab is ever closed or navigated. */
function createContextResolver(steps: RecorderStep[], builder: CapabilityBuilder): (target: string) => BrowsingContext {
  const tabUrls = new Set(
    steps.filter(({ type }) => type === 'close' || type === 'navigate').map((step) => step.target),
  );
  let tabCount = 0;
  return (url) => {
    const previousOrigin = builder.origin;
    const isFrame = isHttpUrl(url) && !tabUrls.has(url) && previousOrigin && getSite(previousOrigin) !== getSite(url);
    const guess = isFrame ? 'a frame' : 'a new tab';
    builder.addNote(
      `Step ${builder.position} of the file acts outside the main page, in what Rote takes to be ${guess}.`,
    );
    if (isFrame) return { frames: [{ xpath: '', selectors: [[`iframe[src^="${new URL(url).origin}"]`]] }] };
    const opener = builder.steps.at(-1)?.actions.at(-1);
    if (opener) opener.effects = { ...opener.effects, opensTab: true };
    return { tab: ++tabCount };
  };
}

export function importRecorderFlow(data: unknown): Capability {
  const file = parseWithSchema(fileSchema, data);
  const steps = normalizeRecorderSteps(file.steps);
  const builder = new CapabilityBuilder();
  const contextsByTarget = new Map<string, BrowsingContext>([['main', {}]]);
  const resolveContext = createContextResolver(steps, builder);
  let mainUrl = '';

  for (const [index, step] of steps.entries()) {
    builder.position = step.position;
    const { target = 'main', type } = step;
    const browsingContext = contextsByTarget.get(target) ?? resolveContext(target);
    contextsByTarget.set(target, browsingContext);
    builder.setCurrentUrl(target === 'main' ? mainUrl : target);
    const navigatedUrl = step.assertedEvents?.map(({ url = '' }) => url).findLast(isHttpUrl);
    if (type === 'navigate') builder.addNavigation(step.url ?? '', browsingContext.tab);
    else {
      const converted = convertStep(step, browsingContext, builder);
      if (typeof converted === 'string') {
        builder.skipStep(type, converted);
        continue;
      }
      const effects = navigatedUrl ? buildNavigationEffect(navigatedUrl, builder) : undefined;
      const actions = converted.map((action): Action => ({ ...action, tab: browsingContext.tab, effects }));
      const previous = steps[index - 1];
      const previousActions = builder.steps.at(-1)?.actions;
      const continuesClick = type === 'change' && previous?.type === 'click' && targetsSameElement(previous, step);
      if (continuesClick && previousActions?.at(-1)?.type === 'click') previousActions.push(...actions);
      else builder.addStep(...actions);
    }
    const url = navigatedUrl ?? step.url;
    if (!url) continue;
    builder.setCurrentUrl(url);
    if (target !== 'main') contextsByTarget.set(url, browsingContext);
    else if (!step.frame?.length) mainUrl = url;
  }
  return builder.build({ name: file.title ?? '' });
}
