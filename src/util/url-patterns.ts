/** URL paths as patterns, so that a request or page of the recording can be recognised in a run with other ids. */

/** The path of `url`, with the route that a single-page app keeps in its fragment. */
export function getUrlPath(url: string): string {
  if (!URL.canParse(url)) return '';
  const { pathname, hash, protocol } = new URL(url);
  if (!protocol.startsWith('http')) return '';
  return pathname.replace(/\/$/, '') + (/^#!?\//.test(hash) ? `/${hash.replace(/\?.*/, '')}` : '') || '/';
}

export const getUrlOrigin = (url: string): string => (URL.canParse(url) ? new URL(url).origin : 'null');

const normalizeSegment = (text: string): string => text.toLowerCase().replace(/%[0-9a-f]{2}|[^a-z0-9]/g, '');

/** The path with `*` for each segment that is an id or holds one of the values. */
export function buildPathPattern(path: string, values: string[] = []): string {
  const normalizedValues = values
    .map((value) => normalizeSegment(encodeURIComponent(value.toWellFormed())))
    .filter((word) => word.length > 2);
  const isVariable = (segment: string): boolean =>
    (/\d|%/.test(segment) && !/^v\d$/.test(segment)) ||
    segment.length > 30 ||
    normalizedValues.some((word) => normalizeSegment(segment).includes(word));
  return path
    .split('/')
    .map((segment) => (isVariable(segment) ? '*' : segment))
    .join('/')
    .slice(0, 500);
}

export function matchesPathPattern(pattern: string, path: string): boolean {
  const [expected, actual] = [pattern.split('/'), path.split('/')];
  return (
    expected.length === actual.length &&
    expected.every((segment, index) => segment === '*' || segment === actual[index])
  );
}

/** True if `path` matches `pattern` apart from one segment after the first, which may be a record's name. */
export function isSimilarPath(pattern: string, path: string): boolean {
  const segments = pattern.split('/');
  return (
    matchesPathPattern(pattern, path) ||
    segments.some((_, index) => index > 1 && matchesPathPattern(segments.with(index, '*').join('/'), path))
  );
}

/** A request that is repeated this many times after one action is polling. */
export const MIN_POLLING_REQUEST_COUNT = 3;

export const isWrite = ({ method }: { method: string }): boolean => !['GET', 'HEAD', 'OPTIONS'].includes(method);

export const getRequestKey = ({ method, path }: { method: string; path: string }): string => `${method} ${path}`;

/** The keys of the requests that the page sends on its own schedule: those that came late after several actions. */
export function findBackgroundRequests(
  requestsByAction: { method: string; path: string; late?: boolean }[][],
): Set<string> {
  const late = requestsByAction.flatMap((requests) => [
    ...new Set(requests.filter((request) => request.late).map(getRequestKey)),
  ]);
  const seenKeys = new Set<string>();
  return new Set(late.filter((key) => seenKeys.has(key) || !seenKeys.add(key)));
}
