import type { Protocol } from 'devtools-protocol';
import type { WorldApi } from '../page/page-api.ts';
import { ignoreGoneErrors } from './errors.ts';
import type { Session } from './host.ts';

/** The execution context of an isolated world in one document. */
export interface ExecutionContext {
  session: Session;
  id: number;
  frameId: string;
}

type Methods<Api> = { [Name in keyof Api]: Api[Name] extends (...args: never[]) => unknown ? Api[Name] : never };
type ApiMethod<Api, Name extends keyof Api> = Methods<Api>[Name];

/** Shadow roots inside shadow roots are opened to this depth. */
const MAX_CLOSED_ROOT_DEPTH = 8;
const OBJECT_GROUP = 'rote';

/**
 * Runs `source` in an isolated world of every document of one tab. The script sets `globalThis.rote`, and sends
 * messages through the binding `name`.
 */
export class IsolatedWorld<Api> {
  readonly #name: string;
  readonly #source: string;
  readonly #onMessage: (message: string, context: ExecutionContext) => void;
  /** While a frame moves to another process, two sessions may each report a context for it. */
  #contexts: ExecutionContext[] = [];

  constructor(name: string, source: string, onMessage: (message: string, context: ExecutionContext) => void) {
    this.#name = name;
    this.#source = source;
    this.#onMessage = onMessage;
  }

  async addSession(session: Session): Promise<void> {
    const removeContexts = (predicate: (context: ExecutionContext) => boolean): void => {
      this.#contexts = this.#contexts.filter((context) => context.session !== session || !predicate(context));
    };
    session.on('Runtime.executionContextCreated', ({ context: { id, name, auxData } }) => {
      if (name !== this.#name) return;
      removeContexts(({ frameId }) => frameId === auxData.frameId);
      this.#contexts.push({ session, id, frameId: auxData.frameId });
    });
    session.on('Page.frameDetached', (detached) => removeContexts(({ frameId }) => frameId === detached.frameId));
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
      removeContexts(({ id }) => id === executionContextId),
    );
    session.on('Runtime.executionContextsCleared', () => removeContexts(() => true));
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId: id }) => {
      if (name !== this.#name) return;
      this.#onMessage(
        payload,
        this.getContexts().find((context) => context.session === session && context.id === id) ?? {
          session,
          id,
          frameId: '',
        },
      );
    });
    await Promise.all([
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: this.#name, executionContextName: this.#name }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: this.#source,
        worldName: this.#name,
        runImmediately: true,
      }),
    ]);
  }

  getContexts(): ExecutionContext[] {
    return this.#contexts;
  }

  findContext(frameId: string): ExecutionContext | undefined {
    return this.#contexts.findLast((context) => context.frameId === frameId);
  }

  /** Injects the script into a document that started without it, such as a new frame's initial empty document. */
  async install(session: Session, frameId: string): Promise<ExecutionContext | undefined> {
    const created = await ignoreGoneErrors(
      session.send('Page.createIsolatedWorld', { frameId, worldName: this.#name }),
    );
    if (!created) return;
    const context = { session, id: created.executionContextId, frameId };
    await ignoreGoneErrors(
      session.send('Runtime.evaluate', {
        expression: `if (!globalThis.rote) {\n${this.#source}\n}`,
        contextId: context.id,
      }),
    );
    return this.findContext(frameId) ?? context;
  }

  /** Calls `method` in `context`. Returns undefined if the document has been destroyed. */
  async call<Name extends keyof (Api & WorldApi) & string>(
    context: ExecutionContext,
    method: Name,
    ...args: Parameters<ApiMethod<Api & WorldApi, Name>>
  ): Promise<Awaited<ReturnType<ApiMethod<Api & WorldApi, Name>>> | undefined> {
    return (await this.#evaluate(context, method, args, true))?.value;
  }

  /** Like `call`, for a method that returns an element. */
  async callForNode(
    context: ExecutionContext,
    method: keyof Api & string,
    ...args: unknown[]
  ): Promise<Protocol.DOM.Node | undefined> {
    const objectId = (await this.#evaluate(context, method, args, false))?.objectId;
    return objectId
      ? (await ignoreGoneErrors(context.session.send('DOM.describeNode', { objectId })))?.node
      : undefined;
  }

  /** Calls `method` with the node that has `backendNodeId`. */
  async callWithNode(
    context: ExecutionContext,
    method: keyof (Api & WorldApi) & string,
    backendNodeId: number,
  ): Promise<unknown> {
    const { session, id } = context;
    const node = await ignoreGoneErrors(
      session.send('DOM.resolveNode', { backendNodeId, executionContextId: id, objectGroup: OBJECT_GROUP }),
    );
    const functionDeclaration = `function () { return rote.${method}(this); }`;
    const reply =
      node &&
      (await ignoreGoneErrors(
        session.send('Runtime.callFunctionOn', {
          objectId: node.object.objectId,
          functionDeclaration,
          returnByValue: true,
        }),
      ));
    return reply?.result.value;
  }

  /** Passes the script the closed shadow roots of its candidate elements. Returns true if there were any. */
  async openClosedRoots(context: ExecutionContext, depth = MAX_CLOSED_ROOT_DEPTH): Promise<boolean> {
    const { session } = context;
    const candidates = await this.#evaluate(context, 'findClosedRootCandidates', [], false);
    if (!candidates?.objectId || candidates.description === 'Array(0)') return false;
    const properties = await ignoreGoneErrors(
      session.send('Runtime.getProperties', { objectId: candidates.objectId, ownProperties: true }),
    );
    const opened = await Promise.all(
      (properties?.result ?? []).map(async ({ value }) => {
        if (value?.subtype !== 'node') return false;
        const described = await ignoreGoneErrors(
          session.send('DOM.describeNode', { objectId: value.objectId, pierce: true, depth: 0 }),
        );
        const root = described?.node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed');
        if (root) await this.callWithNode(context, 'addClosedRoot', root.backendNodeId);
        return Boolean(root);
      }),
    );
    if (!opened.includes(true)) return false;
    if (depth > 1) await this.openClosedRoots(context, depth - 1);
    return true;
  }

  async #evaluate(
    { session, id }: ExecutionContext,
    method: string,
    args: unknown[],
    returnByValue: boolean,
  ): Promise<Protocol.Runtime.RemoteObject | undefined> {
    const expression = `globalThis.rote?.${method}(...${JSON.stringify(args)})`;
    const reply = await ignoreGoneErrors(
      session.send('Runtime.evaluate', {
        expression,
        contextId: id,
        returnByValue,
        awaitPromise: true,
        objectGroup: OBJECT_GROUP,
      }),
    );
    const exceptionDetails = reply?.exceptionDetails;
    if (exceptionDetails)
      throw new Error(
        `Rote's page script failed in ${method}: ${exceptionDetails.exception?.description ?? exceptionDetails.text}`,
      );
    return reply?.result;
  }
}
