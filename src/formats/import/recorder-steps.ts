import { z } from 'zod';
import { LIMITS, type Modifier } from '../../capability/schema.ts';
import { normalizeKeyName, parseModifier } from './keys.ts';

export const recorderStepSchema = z.object({
  type: z.string(),
  target: z.string().optional(),
  frame: z.array(z.int().min(0)).max(LIMITS.frameDepth).optional(),
  selectors: z.array(z.union([z.string().transform((selector) => [selector]), z.array(z.string())])).optional(),
  assertedEvents: z.array(z.object({ url: z.string().optional() })).optional(),
  url: z.string().optional(),
  value: z.string().optional(),
  key: z.string().optional(),
  button: z.string().optional(),
  offsetX: z.number().optional(),
  offsetY: z.number().optional(),
  x: z.number().optional(),
  y: z.number().optional(),
  operator: z.enum(['>=', '==', '<=']).optional(),
  count: z.number().optional(),
  visible: z.boolean().optional(),
  properties: z.record(z.string(), z.unknown()).optional(),
  attributes: z.record(z.string(), z.unknown()).optional(),
});

type RawRecorderStep = z.infer<typeof recorderStepSchema>;
export type RecorderStep = RawRecorderStep & { position: number; modifiers?: Modifier[] };

const EDITING_KEY = /^(.|Backspace|Delete|Home|End|Arrow(Left|Right))$/u;
const IGNORED_KEY = /^(CapsLock|NumLock|AltGraph|Dead|Process|Unidentified)$/;

export const getLastSelectorParts = ({ selectors = [] }: RawRecorderStep): string[] =>
  selectors.flatMap((chain) => chain.at(-1) ?? []);

/** The element's tag, where an XPath or a CSS selector ends in one. */
export function getSelectorTag(step: RawRecorderStep): string | undefined {
  const tags = getLastSelectorParts(step).flatMap((part) => {
    if (/^(aria|text)\//.test(part)) return [];
    const stripped = part.replace(/^pierce\//, '').replace(/\[[^[\]]*\]|\([^()]*\)/g, '');
    return /^[a-z][a-z0-9-]*/.exec(stripped.split(/[\s>/]/).at(-1) ?? '')?.[0] ?? [];
  });
  return tags[0];
}

export function targetsSameElement(a: RawRecorderStep | undefined, b: RawRecorderStep): boolean {
  if (!a || (a.target ?? 'main') !== (b.target ?? 'main') || `${a.frame ?? ''}` !== `${b.frame ?? ''}`) return false;
  // A field's name and text may be shared with other fields, or change as it is filled. Its paths do neither.
  const getSelectorPaths = ({ selectors = [] }: RawRecorderStep): string[] => {
    const chains = selectors.slice(0, 16).map((chain) => chain.join('\n'));
    const structural = chains.filter((chain) => !/^(aria|text)\//m.test(chain));
    return structural.length ? structural : chains;
  };
  const pathsOfA = getSelectorPaths(a);
  return getSelectorPaths(b).some((path) => pathsOfA.includes(path));
}

function addChange(steps: RecorderStep[], change: RecorderStep): void {
  const previousIndex = steps.findLastIndex(({ type, key }) => type !== 'keyDown' || !EDITING_KEY.test(key ?? ''));
  const previous = steps[previousIndex];
  if (previous && targetsSameElement(previous, change)) {
    // Early versions of the Recorder follow the click on a checkbox with a change to "on".
    if (previous.type === 'click' && change.value === 'on') return;
    const opensPicker = getSelectorTag(change) === 'select' || change.value?.startsWith('C:\\fakepath\\');
    steps.length =
      (previous.type === 'change' && !previous.assertedEvents) || opensPicker ? previousIndex : previousIndex + 1;
  }
  steps.push(change);
}

/** Keeps only the final value of each text entry, and attaches the held modifiers to each step. */
export function normalizeRecorderSteps(rawSteps: RawRecorderStep[]): RecorderStep[] {
  const steps: RecorderStep[] = [];
  const heldModifiers = new Set<Modifier>();
  rawSteps.forEach((raw, index) => {
    const step: RecorderStep = {
      ...raw,
      position: index + 1,
      modifiers: heldModifiers.size ? [...heldModifiers] : undefined,
    };
    const modifier = parseModifier(raw.key ?? '');
    const last = steps.at(-1);
    if (raw.type === 'keyUp') {
      if (modifier) heldModifiers.delete(modifier);
      if (last && raw.assertedEvents) last.assertedEvents ??= raw.assertedEvents;
    } else if (raw.type === 'keyDown') {
      if (modifier) heldModifiers.add(modifier);
      else if (raw.key && !IGNORED_KEY.test(raw.key)) steps.push({ ...step, key: normalizeKeyName(raw.key) });
    } else if (raw.type === 'change') {
      // Text was entered, so any modifier without a `keyUp` has been released.
      heldModifiers.clear();
      addChange(steps, step);
    } else if (
      !(
        raw.type === 'click' &&
        getSelectorTag(raw) === 'select' &&
        last?.type === 'change' &&
        targetsSameElement(last, raw)
      )
    ) {
      steps.push(step);
    }
  });
  return steps;
}
