/** Whether a model's claim of success can be trusted, now and with other inputs. */
import type { Capability, Check } from '../capability/schema.ts';
import { getReferences, resolveText, type Values } from '../capability/text.ts';
import { FINGERPRINT_TEXT_FIELDS, getActionTargets, mapTexts } from '../capability/walk.ts';
import { containsWords } from '../util/text-matching.ts';

/** The page before the first action. */
export interface InitialPage {
  url: string;
  text: string;
}

/** False for a check that already passed on `initialPage`, or whose text consists only of outputs. */
export function isEvidenceOfSuccess(check: Check, initialPage: InitialPage, values: Values): boolean {
  if (check.kind === 'url') return !initialPage.url.includes(resolveText(check.url, values));
  if (check.kind !== 'text') return false;
  const onlyOutputs =
    Array.isArray(check.text) && check.text.every((part) => typeof part === 'object' && 'output' in part);
  return !onlyOutputs && !containsWords(initialPage.text, resolveText(check.text, values));
}

/** Returns the inputs that affect a value, URL or target. Usages in checks and neighbours do not count. */
export function getEffectiveInputs(capability: Capability): Set<string> {
  const used = new Set<string>();
  const addInputs = (text: Parameters<typeof getReferences>[0]): void => {
    for (const reference of getReferences(text)) if ('input' in reference) used.add(reference.input);
  };
  mapTexts(capability, (text, { kind }) => {
    if (kind === 'value' || kind === 'url') addInputs(text);
    return text;
  });
  for (const action of capability.steps.flatMap((step) => step.actions)) {
    if ('input' in action) used.add(action.input);
    for (const { fingerprint } of getActionTargets(action))
      for (const field of FINGERPRINT_TEXT_FIELDS) addInputs(fingerprint?.[field]);
  }
  return used;
}
