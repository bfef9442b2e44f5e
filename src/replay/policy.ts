/** The policy that every action passes before it is sent: allow, deny, or ask for approval. */
import type { Checkpoint } from '../capability/checkpoint.ts';
import { UsageError } from '../capability/errors.ts';
import type { Fingerprint } from '../capability/fingerprint.ts';
import { isSecret } from '../capability/inputs.ts';
import type { Action, Capability, Input } from '../capability/schema.ts';
import { getReferences, resolveText, type Values } from '../capability/text.ts';
import { getUrlOrigin } from '../util/url-patterns.ts';
import { isConsequential } from './commits.ts';
import type { RunOptions } from './run-types.ts';

export interface Origins {
  allowed: Set<string>;
  /** Moves a URL on the recorded start origin to the run's `baseUrl`. */
  rebase(url: string): string;
}

export interface PolicyRequest {
  action: Action;
  /** The origin of the document that is acted on, or of the URL that is opened. */
  origin: string;
  /** The step's `approval` setting. */
  approval?: boolean;
  /** The element that the model chose as the target, if it chose one. */
  chosenByModel?: Fingerprint;
}

export type PolicyDecision = { kind: 'allow' } | { kind: 'deny' | 'ask'; reason: string };

export function validateBaseUrl(baseUrl: string | undefined): void {
  if (baseUrl !== undefined && !/^https?:/.test(getUrlOrigin(baseUrl))) {
    throw new UsageError(`The base URL "${baseUrl}" is not an http or https address.`, 'INVALID_ARGUMENT');
  }
}

/** The origins that the run may act on. If the capability lists none, stores the start origin in `checkpoint`. */
export function resolveOrigins(
  { startUrl, origins }: Capability,
  { baseUrl, allowOrigins = [] }: RunOptions,
  values: Values,
  checkpoint: Checkpoint,
  currentUrl: string,
): Origins {
  validateBaseUrl(baseUrl);
  const recorded = startUrl === undefined ? origins[0] : getUrlOrigin(resolveText(startUrl, values));
  const base = baseUrl && getUrlOrigin(baseUrl);
  const rebase = (url: string): string =>
    base && recorded && getUrlOrigin(url) === recorded ? base + url.replace(/^[a-z]+:\/\/[^/?#]*/i, '') : url;
  if (!origins.length) checkpoint.startOrigin ??= base || (recorded ?? getUrlOrigin(currentUrl));
  const own = origins.length ? origins.map(rebase) : [checkpoint.startOrigin ?? ''];
  return { allowed: new Set([...own, ...allowOrigins.map(getUrlOrigin)]), rebase };
}

/** The secret inputs whose values the action types, opens as part of a URL, or gives to a prompt. */
export function findSecretInputs(capability: Capability, action: Action): Input[] {
  const answers = action.effects?.dialogs?.map(({ answer }) => answer) ?? [];
  const texts = ['value' in action ? action.value : undefined, 'url' in action ? action.url : undefined, ...answers];
  const names = texts.flatMap(getReferences).flatMap((reference) => ('input' in reference ? reference.input : []));
  return names.length ? capability.inputs.filter((input) => isSecret(input) && names.includes(input.name)) : [];
}

export function evaluatePolicy(
  capability: Capability,
  origins: Origins,
  { action, origin, approval, chosenByModel }: PolicyRequest,
): PolicyDecision {
  if ('url' in action && !/^https?:/.test(origin))
    return { kind: 'deny', reason: 'only http and https addresses may be opened' };
  if (!origins.allowed.has(origin)) {
    const allowed = [...origins.allowed].join(', ');
    return { kind: 'deny', reason: `${origin} is not one of this capability's sites (${allowed})` };
  }
  const foreignSecret = findSecretInputs(capability, action).find(
    (input) => input.origin && origins.rebase(input.origin) !== origin,
  );
  if (foreignSecret) {
    const reason = `the secret "${foreignSecret.name}" belongs to ${foreignSecret.origin}, and this field is on ${origin}`;
    return { kind: 'deny', reason };
  }
  if (chosenByModel && approval !== false && isConsequential(action, chosenByModel)) {
    const name = chosenByModel.name ?? chosenByModel.text ?? chosenByModel.tag;
    return { kind: 'ask', reason: `the model chose "${name}" for a step that may pay, send or delete` };
  }
  return { kind: 'allow' };
}
