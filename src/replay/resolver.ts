import type { Fingerprint } from '../capability/fingerprint.ts';
import type { Usage } from '../capability/schema.ts';

/** A target that local healing could not resolve. The run has already removed secrets and input values from it. */
export interface ResolverRequest {
  /** The step, as a sentence. */
  description: string;
  expected?: Fingerprint;
  candidates: Fingerprint[];
}

export interface ResolverResponse {
  /** An index into the candidates, or undefined for "none". */
  index?: number;
  /** Why there is no usable answer (a timeout, a 401, a malformed reply), as a sentence for the user. */
  error?: string;
  /** The model that was asked. */
  model: string;
  usage: Usage;
}

/** Asks a model, by default the resolver's own. Rejects only when the signal aborts. */
export type Resolver = (
  request: ResolverRequest,
  options: { model?: string; signal?: AbortSignal },
) => Promise<ResolverResponse>;
