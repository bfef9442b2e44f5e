import { bindText, isInValues } from '../capability/bind.ts';
import type { Fingerprint } from '../capability/fingerprint.ts';
import type { LocatePurpose } from '../capability/query.ts';
import { redactPageTexts } from '../capability/redaction.ts';
import type { Action, StoredFingerprint, Target } from '../capability/schema.ts';
import { formatText } from '../capability/text.ts';
import { describeAction } from '../capability/titles.ts';
import { FINGERPRINT_TEXT_FIELDS, mapFingerprint } from '../capability/walk.ts';
import { containsWords } from '../util/text-matching.ts';
import { buildTargetQuery } from './commands.ts';
import type { ResolverRequest } from './resolver.ts';
import { type Run, redactText } from './run-state.ts';
import type { Handle } from './tab.ts';

const DEFAULT_MAX_CALLS = 5;

export interface ModelMatch {
  handle: Handle;
  fingerprint: Fingerprint;
  model: string;
}

/** Input values are replaced by `{name}`, and secrets are masked. */
function buildModelRequest(run: Run, action: Action, target: Target, candidates: Fingerprint[]): ResolverRequest {
  const anonymizeText = (text: string): string => formatText(bindText(redactText(run, text), run.values));
  const anonymizeFingerprint = ({ lookAlikes: _, ...traits }: StoredFingerprint): Fingerprint =>
    mapFingerprint(traits, (text) => anonymizeText(formatText(text))) as Fingerprint;
  const context = { isOrdinary: (token: string) => isInValues(token, run.values) };
  // A constant is a field value too, so it is withheld.
  const hasConstant = 'value' in action && typeof action.value === 'string';
  return {
    description: anonymizeText(describeAction(hasConstant ? { ...action, value: 'a value' } : action)),
    expected: target.fingerprint && anonymizeFingerprint(target.fingerprint),
    candidates: candidates.map((candidate) => anonymizeFingerprint(redactPageTexts(candidate, context))),
  };
}

/**
 * Asks the model to choose `target` from a shortlist of the page's elements. `error` is a clause for the run's
 * message. Both fields are absent if there is no model or no candidate.
 */
export async function askModel(
  run: Run,
  action: Action,
  target: Target,
  purpose: LocatePurpose,
): Promise<{ match?: ModelMatch; error?: string }> {
  const { resolver, model = run.capability.model, maxModelCalls = DEFAULT_MAX_CALLS } = run.options;
  if (!resolver) return {};
  if (run.checkpoint.usage.calls >= maxModelCalls)
    return { error: `the run has used its ${maxModelCalls} model calls` };
  const query = buildTargetQuery(run, target);
  const showsKeys = (fingerprint: Fingerprint): boolean =>
    query.element.keys.every(({ value }) =>
      FINGERPRINT_TEXT_FIELDS.some((field) => containsWords(fingerprint[field] ?? '', value)),
    );
  const shortlist = await run.tab.buildShortlist(query, purpose);
  const candidates = shortlist.filter(({ description }) => showsKeys(description.fingerprint));
  if (!candidates.length) return {};

  const fingerprints = candidates.map(({ description }) => description.fingerprint);
  const choice = await resolver(buildModelRequest(run, action, target, fingerprints), { model, signal: run.signal });
  run.emit({
    type: 'model-called',
    model: choice.model,
    candidateCount: candidates.length,
    chosenIndex: choice.index,
    usage: choice.usage,
  });
  const chosen = candidates[choice.index ?? -1];
  if (!chosen) return { error: choice.error?.replace(/\.$/, '') ?? 'the model found no match either' };

  // The page may have changed during the call.
  const current = (await run.tab.describeElement(chosen.handle, purpose))?.fingerprint;
  const { fingerprint } = chosen.description;
  if (!current || FINGERPRINT_TEXT_FIELDS.some((field) => current[field] !== fingerprint[field]))
    return { error: "the model's choice changed before it could be used" };
  return { match: { handle: chosen.handle, fingerprint, model: choice.model } };
}
