import type { Capability, Step, Target } from '../../../capability/schema.ts';
import { formatText } from '../../../capability/text.ts';
import { describeCheck, describeTarget, getStepTitle } from '../../../capability/titles.ts';
import { getActionTargets } from '../../../capability/walk.ts';

export interface DiffLine {
  text: string;
  /** The XPaths of the line's targets, shown when `text` is the same before and after. */
  detail?: string;
}

export interface CapabilityDiff {
  before: DiffLine[];
  after: DiffLine[];
}

/** A line with its serialized source. Two parts are equal if their `data` is equal. */
type DiffPart = DiffLine & { data: string };

const createPart = (text: string, data: unknown = text, detail?: string): DiffPart => ({
  text,
  data: JSON.stringify(data),
  detail,
});
const joinWithNotes = (text: string, notes: unknown[]): string => [text, ...notes.filter(Boolean)].join(' · ');

export const toTargetDiffLine = (target: Target): DiffLine => ({ text: describeTarget(target), detail: target.xpath });

function createStepPart(step: Step, index: number): DiffPart {
  const notes = [
    step.optional && 'optional',
    step.approval !== undefined && (step.approval ? 'needs approval' : 'never asks'),
    ...[...(step.before ?? []), ...(step.after ?? [])].map((check) => describeCheck(check)),
  ];
  const xpaths = step.actions.flatMap(getActionTargets).map(({ xpath }) => xpath);
  return createPart(joinWithNotes(`Step ${index + 1}: ${getStepTitle(step)}`, notes), step, xpaths.join(' '));
}

function listParts({
  startUrl,
  origins,
  description,
  model,
  inputs,
  outputs,
  steps,
  checks,
  outcomes,
  notes,
}: Capability): DiffPart[] {
  return [
    createPart(`Starts on ${startUrl === undefined ? 'the page that is showing' : formatText(startUrl)}`),
    createPart(`Acts on ${origins.join(', ') || 'the site that it starts on'}`),
    ...(description ? [createPart(`Description: ${description}`)] : []),
    ...(model ? [createPart(`Model: ${model}`)] : []),
    ...inputs.map((input) => {
      const rules = [
        input.required && 'required',
        input.oneTime && 'one-time',
        input.pattern,
        input.options?.join(', '),
      ];
      return createPart(joinWithNotes(`Input {${input.name}}`, [input.type, input.default, ...rules]), input);
    }),
    ...outputs.map((output) => createPart(`Output {${output.name}} · ${output.type}`)),
    ...steps.map(createStepPart),
    ...checks.map((check) => createPart(`Check that ${describeCheck(check)}`, check)),
    ...outcomes.map((outcome) => createPart(`${outcome.code} when ${describeCheck(outcome.when)}`, outcome)),
    ...(notes ?? []).map((note) => createPart(`Warning: ${note}`)),
  ];
}

/** Returns the multiset difference `parts` minus `others`. */
function subtractParts(parts: DiffPart[], others: DiffPart[]): DiffPart[] {
  const remainingCounts = new Map<string, number>();
  for (const { data } of others) remainingCounts.set(data, (remainingCounts.get(data) ?? 0) + 1);
  return parts.filter(({ data }) => {
    const remaining = remainingCounts.get(data) ?? 0;
    remainingCounts.set(data, remaining - 1);
    return remaining <= 0;
  });
}

/** Returns the human-readable lines that were removed from `before` and added in `after`. */
export function diffCapabilities(before: Capability, after: Capability): CapabilityDiff {
  const [beforeParts, afterParts] = [listParts(before), listParts(after)];
  let [removed, added] = [subtractParts(beforeParts, afterParts), subtractParts(afterParts, beforeParts)];
  if (!removed.length && !added.length) {
    // The same parts in another order.
    removed = beforeParts.filter(({ data }, index) => data !== afterParts[index]?.data);
    added = afterParts.filter(({ data }, index) => data !== beforeParts[index]?.data);
  }
  const toLines = (parts: DiffPart[], others: DiffPart[]): DiffLine[] => {
    const texts = new Set(others.map(({ text }) => text));
    return parts.map(({ text, detail }) => (texts.has(text) ? { text, detail } : { text }));
  };
  return { before: toLines(removed, added), after: toLines(added, removed) };
}
