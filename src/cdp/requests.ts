import { isBackground } from '../lexicon/background-requests.ts';
import { getUrlOrigin, getUrlPath } from '../util/url-patterns.ts';
import type { Session } from './host.ts';

export interface TrackedRequest {
  /** The same for each hop of a redirect. */
  id: string;
  method: string;
  path: string;
  kind: 'Document' | 'Script' | 'Stylesheet' | 'XHR' | 'Fetch';
  frameId?: string;
  /** True if the request goes to the same site as its initiator. */
  sameSite: boolean;
  /** `Date.now()` at the start, at the response headers, and at the latest chunk of the body. */
  startedAt: number;
  respondedAt?: number;
  lastDataAt?: number;
  done: boolean;
  status?: number;
  error?: string;
}

const TRACKED_RESOURCE_TYPES = new Set(['Document', 'Script', 'Stylesheet', 'XHR', 'Fetch']);

export interface RequestListener {
  onStart?(tracked: TrackedRequest): void;
  /** Called when the status or an error arrives. */
  onResponse?(tracked: TrackedRequest): void;
  onEnd?(tracked: TrackedRequest): void;
}

/** Tracks the requests that can be part of a task. Each hop of a redirect is a separate `TrackedRequest`. */
export async function watchRequests(session: Session, listener: RequestListener): Promise<void> {
  const openRequests = new Map<string, TrackedRequest>();
  function recordResponse(id: string, result: Pick<TrackedRequest, 'status' | 'error'>): void {
    const tracked = openRequests.get(id);
    if (!tracked || tracked.respondedAt) return;
    Object.assign(tracked, result, { respondedAt: Date.now(), lastDataAt: Date.now() });
    listener.onResponse?.(tracked);
  }
  function endRequest(id: string): void {
    const tracked = openRequests.get(id);
    openRequests.delete(id);
    if (!tracked) return;
    tracked.done = true;
    listener.onEnd?.(tracked);
  }
  session.on('Network.requestWillBeSent', (event) => {
    const { requestId, loaderId, request, type, frameId, redirectResponse, documentURL } = event;
    if (redirectResponse) {
      recordResponse(requestId, { status: redirectResponse.status });
      endRequest(requestId);
    }
    const path = getUrlPath(request.url.replace(/#.*/, ''));
    // A worker's script has no loader, and its completion is reported only to the worker.
    if (!path || !loaderId || !TRACKED_RESOURCE_TYPES.has(type ?? '')) return;
    const tracked = {
      id: requestId,
      method: request.method,
      path,
      kind: type as TrackedRequest['kind'],
      frameId,
      sameSite: request.isSameSite !== false,
      startedAt: Date.now(),
      done: false,
    };
    // In a cross-site frame, `isSameSite` is false even for the frame's own origin.
    const sameSite = tracked.sameSite || getUrlOrigin(request.url) === getUrlOrigin(documentURL);
    if (type !== 'Document' && isBackground({ ...tracked, sameSite })) return;
    openRequests.set(requestId, tracked);
    listener.onStart?.(tracked);
  });
  session.on('Network.responseReceived', ({ requestId, response, type }) => {
    recordResponse(requestId, { status: response.status });
    // A document's body may end in another session, and a stream's never does.
    if (type === 'Document' || response.mimeType === 'text/event-stream') endRequest(requestId);
  });
  session.on('Network.dataReceived', ({ requestId }) => {
    const tracked = openRequests.get(requestId);
    if (tracked) tracked.lastDataAt = Date.now();
  });
  session.on('Network.loadingFinished', ({ requestId }) => endRequest(requestId));
  session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
    recordResponse(requestId, canceled ? {} : { error: errorText });
    endRequest(requestId);
  });
  // Only the short response to a write is read, as soon as it ends, so the buffer is small.
  await session.send('Network.enable', {
    maxTotalBufferSize: 1_000_000,
    maxResourceBufferSize: 100_000,
    maxPostDataSize: 0,
  });
}
