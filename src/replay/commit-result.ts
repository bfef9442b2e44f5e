/** The one rule for what became of a commit that did not succeed: refused, so that nothing was saved, or unknown. */
import type { Action } from '../capability/schema.ts';
import { isWrite } from '../util/url-patterns.ts';
import type { ObservedEffects, ObservedRequest } from './tab.ts';

/** What the page showed in answer to the commit. */
export interface PageAnswer {
  hasInvalidField: boolean;
  /** It shows a text that the recording did not. */
  hasReason: boolean;
}

/**
 * A 4xx status means that the server did not act, except for a timeout. A 5xx status does not say, and neither does a
 * redirect, unless it leads to a sign-in page.
 */
const isRejected = ({ status = 0, refusal, isPartial, redirectedTo, reachedSignIn }: ObservedRequest): boolean =>
  redirectedTo === undefined
    ? status < 500 && !isPartial && (refusal !== undefined || (status >= 400 && status !== 408))
    : Boolean(reachedSignIn);

/** True only on positive evidence that nothing was saved. */
export function wasRefused({ effects = {} }: Action, observed: ObservedEffects, page: PageAnswer): boolean {
  const writes = observed.requests.filter(isWrite);
  if (writes.length) {
    // A form that redirected in the recording has come back with its errors.
    const isFormReturned = ({ document, status }: ObservedRequest): boolean =>
      document &&
      status === 200 &&
      effects.navigation !== undefined &&
      !effects.navigation.stays &&
      page.hasReason &&
      observed.urls.some(({ before, now }) => before === now || page.hasInvalidField);
    return writes.every((request) => isRejected(request) || isFormReturned(request));
  }
  const dialogType = observed.unexpectedDialog?.type;
  if (dialogType && dialogType !== 'alert') return true;
  if (observed.pending || observed.loaded) return false;
  // With no recorded write, the page may have saved by other means before it showed a message.
  const expectsWrite = effects.requests?.some((request) => isWrite(request) && !request.late);
  return expectsWrite
    ? page.hasInvalidField || page.hasReason || dialogType === 'alert'
    : page.hasInvalidField && !observed.requests.length;
}
