/** Holds a run's writes until their fields have been checked, and compares their responses with the recording. */
import type { Protocol } from 'devtools-protocol';
import { isSuperseded, judgeResponse, type ResponseVerdict } from '../evidence/response-signature.ts';
import { findFieldMismatch } from '../evidence/write-guard.ts';
import type { ExpectedWrite, ObservedRequest } from '../replay/tab.ts';
import { withTimeout } from '../util/async.ts';
import { matchesPathPattern } from '../util/url-patterns.ts';
import { ignoreGoneErrors } from './errors.ts';
import type { Session } from './host.ts';
import type { ExecutionContext } from './isolated-world.ts';
import type { TrackedRequest } from './requests.ts';
import { getRequestPath, readRequestFields, type TrackedWrite, WRITE_RESOURCE_TYPES, watchWrites } from './writes.ts';

/** A busy cross-site frame must not hold the action. */
const ENABLE_TIMEOUT_MS = 2000;
/** The page has cancelled the request, or the run is ending. */
const RELEASED_REQUEST_ERROR = /Invalid InterceptionId|Invalid state for|Fetch domain is not enabled/;
const AWAIT_TASK_SOURCE = `new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(port1.close());
  port2.postMessage(0);
})`;

interface MonitoredWrite {
  write: TrackedWrite;
  expected: ExpectedWrite[];
  verdict?: ResponseVerdict;
}

const filterMatching = (writes: ExpectedWrite[], method: string, path: string): ExpectedWrite[] =>
  writes.filter((write) => write.method === method && matchesPathPattern(write.path, path));

/**
 * Stops a request before it reaches the network. A script gets status 400, because pages retry or queue a write after
 * a network error, and the retry could come after the run has ended. A form stays on its page.
 */
function blockRequest(session: Session, event: Protocol.Fetch.RequestPausedEvent): Promise<unknown> {
  const { requestId, request, resourceType } = event;
  if (resourceType === 'Document') return session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  const responseHeaders = [
    { name: 'Access-Control-Allow-Origin', value: request.headers.Origin ?? '*' },
    { name: 'Access-Control-Allow-Credentials', value: 'true' },
  ];
  return session.send('Fetch.fulfillRequest', { requestId, responseCode: 400, responseHeaders, body: '' });
}

/** The writes of one tab. Chrome releases a held request when the session ends, so none outlasts the run. */
export class WriteMonitor {
  /** Called if a held request could not be answered. Ending the session releases it. */
  onError?: (error: unknown) => void;
  readonly #sessions = new Set<Session>();
  readonly #urlPatterns = new Set<string>();
  /** By request id. */
  readonly #writes = new Map<string, MonitoredWrite>();
  readonly #mismatches = new Map<string, string>();
  readonly #onChange: () => void;
  readonly #getContexts: () => ExecutionContext[];
  #next: ExpectedWrite[] = [];
  #current: ExpectedWrite[] = [];
  /** The writes of earlier actions that have not been sent yet, such as a debounced autosave. */
  #outstanding: ExpectedWrite[] = [];
  readonly #sent = new WeakSet<ExpectedWrite>();

  constructor(onChange: () => void, getContexts: () => ExecutionContext[]) {
    this.#getContexts = getContexts;
    this.#onChange = onChange;
  }

  async addSession(session: Session): Promise<void> {
    this.#sessions.add(session);
    session.on('Fetch.requestPaused', (event) =>
      ignoreGoneErrors(this.#checkRequest(session, event), RELEASED_REQUEST_ERROR).catch((error) =>
        this.onError?.(error),
      ),
    );
    watchWrites(session, {
      onStart: (write) => this.#writes.set(write.id, { write, expected: this.#findExpected(write.method, write.path) }),
      needsBody: ({ id, response }) =>
        Math.floor((response?.status ?? 0) / 100) === 4 ||
        Boolean(response?.redirectPath && response.final?.isHtml) ||
        Boolean(this.#writes.get(id)?.expected.some(({ responses }) => responses.some(({ shape }) => shape))),
      onResponse: (write) => this.#judgeWrite(write),
    });
    if (this.#urlPatterns.size) await this.#enableInterception(session);
  }

  /** Sets the writes of the action that begins next. Resolves when those with guarded fields are intercepted. */
  async expectWrites(writes: ExpectedWrite[]): Promise<void> {
    this.#next = writes;
    const patternCount = this.#urlPatterns.size;
    for (const { path, fields } of writes)
      if (fields.length) this.#urlPatterns.add(`*${path.replace(/[\\?]/g, '\\$&')}*`);
    if (this.#urlPatterns.size === patternCount) return;
    const enabling = Promise.all([...this.#sessions].map((session) => this.#enableInterception(session)));
    await withTimeout(enabling, ENABLE_TIMEOUT_MS, () => {});
  }

  /** Returns those of the previous action's `requests` that the new action inherits: the open and the refused writes. */
  beginAction(requests: TrackedRequest[]): TrackedRequest[] {
    const isStillExpected = (write: ExpectedWrite): boolean =>
      !this.#sent.has(write) && !this.#next.some(({ method, path }) => method === write.method && path === write.path);
    this.#outstanding = [...this.#outstanding, ...this.#current].filter(isStillExpected);
    [this.#current, this.#next] = [this.#next, []];
    const inherited = requests.filter(
      (request) =>
        (!request.respondedAt && request.method !== 'GET') ||
        this.isPending(request) ||
        this.#isUnresolvedRefusal(request),
    );
    for (const { id } of requests) if (!inherited.some((request) => request.id === id)) this.#writes.delete(id);
    return inherited;
  }

  /** True while the body of the response to `request` is being read. */
  isPending({ id }: TrackedRequest): boolean {
    return Boolean(this.#writes.get(id)?.write.isReadingBody);
  }

  describeRequest({ id, method, path }: TrackedRequest): Partial<ObservedRequest> {
    const mismatch = this.#mismatches.get(id);
    if (mismatch) return { refusal: `was not sent: ${mismatch}`, blocked: true, status: undefined, done: true };
    const { write, verdict, expected = [] } = this.#writes.get(id) ?? {};
    // The hops of a redirect share one id.
    if (!verdict || write?.method !== method || write.path !== path) return {};
    const verdicts = [...this.#writes.values()].flatMap((other) => other.verdict ?? []);
    // An autosave replaces the ones before it, so only a later one can make up for it.
    if (expected.every(({ late }) => late)) verdicts.splice(0, verdicts.indexOf(verdict));
    const { refusal, isPartial, redirectedTo, redirectedOnce, reachedSignIn } = verdict;
    return {
      ...(refusal && !isSuperseded(verdict, verdicts) && { refusal, isPartial }),
      ...(redirectedTo && { redirectedTo, redirectedOnce, reachedSignIn }),
    };
  }

  /** A late write may be refused after its action was verified. A run that had seen the refusal would have stopped. */
  #isUnresolvedRefusal(request: TrackedRequest): boolean {
    return (
      this.#mismatches.has(request.id) || ((request.status ?? 0) < 300 && 'refusal' in this.describeRequest(request))
    );
  }

  #findExpected(method: string, path: string): ExpectedWrite[] {
    const current = filterMatching(this.#current, method, path);
    return current.length ? current : filterMatching(this.#outstanding, method, path);
  }

  async #enableInterception(session: Session): Promise<void> {
    const patterns = [...this.#urlPatterns].flatMap((urlPattern) =>
      WRITE_RESOURCE_TYPES.map((resourceType) => ({ urlPattern, resourceType })),
    );
    await ignoreGoneErrors(session.send('Fetch.enable', { patterns }));
    // A loaded document is intercepted only after a task in its renderer, which input events overtake.
    const contextId = this.#getContexts().find((context) => context.session === session)?.id;
    if (contextId !== undefined)
      await ignoreGoneErrors(
        session.send('Runtime.evaluate', { contextId, expression: AWAIT_TASK_SOURCE, awaitPromise: true }),
      );
  }

  #findMismatch(request: Protocol.Network.Request): string | undefined {
    const expected = this.#findExpected(request.method, getRequestPath(request.url));
    const expectedFields = expected.flatMap(({ fields }) => fields);
    return expectedFields.length ? findFieldMismatch(expectedFields, readRequestFields(request)) : undefined;
  }

  async #checkRequest(session: Session, event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, networkId = requestId, request } = event;
    let mismatch: string | undefined;
    try {
      mismatch = this.#findMismatch(request);
    } catch (error) {
      mismatch = `its fields could not be read (${error})`;
    }
    if (!mismatch) return void (await session.send('Fetch.continueRequest', { requestId }));
    this.#mismatches.set(networkId, mismatch);
    await blockRequest(session, event);
  }

  #judgeWrite(write: TrackedWrite): void {
    const monitored = this.#writes.get(write.id);
    if (monitored && write.response && !this.#mismatches.has(write.id)) {
      const signatures = monitored.expected.flatMap(({ responses }) => responses);
      const fields = write.response.body === undefined ? [] : readRequestFields(write.request);
      monitored.verdict = judgeResponse(signatures, { ...write, fields }, write.response);
      if (write.response.status < 400) for (const expected of monitored.expected) this.#sent.add(expected);
    }
    this.#onChange();
  }
}
