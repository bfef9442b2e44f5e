/** Follows each write request through its redirects, and reads its content and its response. */
import type { Protocol } from 'devtools-protocol';
import { listRequestFields, type RequestField } from '../evidence/request-fields.ts';
import type { WriteResponse } from '../evidence/response-signature.ts';
import { withTimeout } from '../util/async.ts';
import { getUrlPath, isWrite } from '../util/url-patterns.ts';
import type { Session } from './host.ts';

export const WRITE_RESOURCE_TYPES: Protocol.Network.ResourceType[] = ['Document', 'XHR', 'Fetch'];
const BODY_TIMEOUT_MS = 1000;
/** A longer part of a request's body is a file. In base64 characters. */
const MAX_BODY_PART_LENGTH = 2_000_000;

export interface TrackedWrite {
  id: string;
  method: string;
  path: string;
  isDocument: boolean;
  /** `Date.now()` at the start. */
  startedAt: number;
  request: Protocol.Network.Request;
  response?: WriteResponse;
  isReadingBody?: boolean;
}

export interface WriteListener {
  onStart?(write: TrackedWrite): void;
  /** Whether the body of the response is worth a call. */
  needsBody(write: TrackedWrite): boolean;
  /** Called when the last response arrives, and again after its body has been read. */
  onResponse(write: TrackedWrite): void;
}

export const getRequestPath = (url: string): string => getUrlPath(url.replace(/#.*/, ''));

/** Undefined if the browser does not have the data: it drops a long body, and all bodies of a document that is left. */
const readBufferedData = <T>(command: Promise<T>): Promise<T | undefined> =>
  withTimeout(
    command.catch(() => undefined),
    BODY_TIMEOUT_MS,
    () => undefined,
  );

const decodeBase64 = (base64: string): string =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));

export function readRequestFields({
  url,
  headers,
  postData,
  postDataEntries,
}: Protocol.Network.Request): RequestField[] {
  const contentType = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
  const parts = postDataEntries?.map(({ bytes = '' }) =>
    bytes.length > MAX_BODY_PART_LENGTH ? '' : decodeBase64(bytes),
  );
  return listRequestFields({ url: url.replace(/#.*/, ''), contentType, body: parts?.join('') ?? postData ?? '' });
}

/** Like `readRequestFields`, but asks for a body that the event left out because it holds a file. */
export async function fetchRequestFields(session: Session, { id, request }: TrackedWrite): Promise<RequestField[]> {
  const isOmitted = request.hasPostData && !request.postData;
  const result = isOmitted && (await readBufferedData(session.send('Network.getRequestPostData', { requestId: id })));
  if (!result) return readRequestFields(request);
  const postData = result.base64Encoded ? decodeBase64(result.postData) : result.postData;
  return readRequestFields({ ...request, postData, postDataEntries: undefined });
}

/** `watchRequests` enables the Network domain. */
export function watchWrites(session: Session, listener: WriteListener): void {
  const openWrites = new Map<string, TrackedWrite>();
  session.on('Network.requestWillBeSent', ({ requestId: id, request, type, redirectResponse }) => {
    const path = getRequestPath(request.url);
    const redirected = openWrites.get(id);
    if (redirected && redirectResponse)
      redirected.response = {
        status: redirected.response?.status ?? redirectResponse.status,
        redirectPath: path,
        redirectCount: (redirected.response?.redirectCount ?? 0) + 1,
      };
    if (redirected || !path || !isWrite(request) || !WRITE_RESOURCE_TYPES.includes(type ?? 'Other')) return;
    const write = { id, method: request.method, path, isDocument: type === 'Document', startedAt: Date.now(), request };
    openWrites.set(id, write);
    listener.onStart?.(write);
  });
  session.on('Network.responseReceived', ({ requestId, response: { status, mimeType } }) => {
    const write = openWrites.get(requestId);
    if (!write) return;
    write.response = { status, ...write.response, final: { status, isHtml: mimeType.includes('html') } };
    // A document is judged by what it shows.
    if (write.isDocument || status === 204 || !/json|^text\/(plain|html)|^$/.test(mimeType))
      openWrites.delete(requestId);
    listener.onResponse(write);
  });
  session.on('Network.loadingFailed', ({ requestId }) => {
    const write = openWrites.get(requestId);
    openWrites.delete(requestId);
    if (!write?.response || write.response.final) return;
    write.response.hasFailed = true;
    listener.onResponse(write);
  });
  session.on('Network.loadingFinished', async ({ requestId }) => {
    const write = openWrites.get(requestId);
    openWrites.delete(requestId);
    if (!write?.response || !listener.needsBody(write)) return;
    write.isReadingBody = true;
    const result = await readBufferedData(session.send('Network.getResponseBody', { requestId }));
    if (result) write.response.body = result.base64Encoded ? decodeBase64(result.body) : result.body;
    write.isReadingBody = false;
    listener.onResponse(write);
  });
}
