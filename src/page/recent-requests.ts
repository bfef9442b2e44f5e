import type { RecentRequests } from '../replay/tab.ts';
import { getUrlPath } from '../util/url-patterns.ts';

/** What the Performance API knows of this document's requests after `since`, in milliseconds since the epoch. */
export function getRecentRequests(since: number): RecentRequests {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isNewDocument = performance.timeOrigin > since && navigation?.type === 'navigate';
  const fetches = (performance.getEntriesByType('resource') as PerformanceResourceTiming[]).filter(
    ({ initiatorType, startTime, responseStatus }) =>
      /^(?:fetch|xmlhttprequest)$/.test(initiatorType) &&
      performance.timeOrigin + startTime > since &&
      responseStatus < 400,
  );
  return {
    paths: [...(isNewDocument ? [navigation] : []), ...fetches].map(({ name }) => getUrlPath(name)),
    redirected: isNewDocument && navigation.redirectCount > 0,
  };
}
