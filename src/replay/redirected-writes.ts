/** Recognizes a script's write that was redirected to a page, as a server does when the session has expired. */
import type { Action } from '../capability/schema.ts';
import { isSimilarPath } from '../util/url-patterns.ts';
import { isSigningIn } from './auth-challenges.ts';
import { isRecordedRequest } from './evidence.ts';
import type { Run } from './run-state.ts';
import type { ObservedEffects, ObservedRequest } from './tab.ts';

/**
 * A recorded write that was redirected to a page which the recording did not reach. The script receives that page with
 * status 200, so it may well report a success.
 */
export function findRedirectedWrite(
  run: Run,
  { effects = {} }: Action,
  { requests }: ObservedEffects,
): ObservedRequest | undefined {
  const { requests: recorded = [], navigation } = effects;
  const recordedPaths = [...recorded, ...(navigation ? [navigation] : [])].map(({ path }) => path);
  const write = requests.find((request) => {
    const { redirectedTo, reachedSignIn, refusal } = request;
    if (redirectedTo === undefined || !isRecordedRequest(run.recordedWrites, request)) return false;
    if (refusal) return true;
    // The recording has no response signature, but it lists the redirect that a direct write followed as a request.
    if (recordedPaths.some((path) => isSimilarPath(path, redirectedTo))) return false;
    return (
      reachedSignIn ||
      isRecordedRequest(
        recorded.filter(({ late }) => !late),
        request,
      )
    );
  });
  return write && !isSigningIn(run) ? write : undefined;
}

export const describeRedirectedWrite = ({ method, path, redirectedTo, reachedSignIn }: ObservedRequest): string =>
  `${method} ${path} was redirected to ${redirectedTo}, ${reachedSignIn ? 'a sign-in page' : 'unlike the recorded request'}. The session may have expired: sign in, then resume`;
