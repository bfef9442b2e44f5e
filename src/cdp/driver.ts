import type { Protocol } from 'devtools-protocol';
import type { Download } from '../capability/checkpoint.ts';
import type { StatusMessage } from '../match/status-messages.ts';
import replaySource from '../page/entry/replay.ts?source';
import timersSource from '../page/entry/timers.ts?source';
import type { PageApi, PageLocateResult, PageState, ValueExpectation } from '../page/page-api.ts';
import type { DialogHandler, LocateRequest, OpenDialog, SettleOptions, TabLossReason } from '../replay/tab.ts';
import type { Timer } from '../replay/wait-policy.ts';
import { withTimeout } from '../util/async.ts';
import { isWrite } from '../util/url-patterns.ts';
import { ignoreGoneErrors } from './errors.ts';
import { type Frame, FrameTree } from './frames.ts';
import type { Host, Session } from './host.ts';
import { type ExecutionContext, IsolatedWorld } from './isolated-world.ts';
import { type TrackedRequest, watchRequests } from './requests.ts';
import { WriteMonitor } from './write-monitor.ts';

const CLEANUP_TIMEOUT_MS = 500;
const MAX_TRACKED_REQUESTS = 500;

/** The network, frame and dialog state of one action. */
export interface ActionState {
  frameId: string;
  initialFrames: Map<string, Pick<Frame, 'url' | 'loadCount'>>;
  dialogHandler: DialogHandler;
  /** Includes earlier write requests that had no response when this action began. */
  requests: TrackedRequest[];
  downloads: Promise<Download>[];
  openedTab: boolean;
  askedForTab?: boolean;
  /** All status messages since the action, by text: a toast may disappear before the page settles. */
  statusMessages: Map<string, StatusMessage>;
  /** The guard saw the action's first event reach its element. */
  reachedTarget: boolean;
  /** The number of responses that the page has had time to render. */
  renderedResponseCount: number;
  expectation?: ValueExpectation;
  /** The predicate from the latest `settle` call that had one. */
  isExpectedRequest?: SettleOptions['expected'];
  /** The page's state immediately after the action, until `settle` consumes it. */
  pageState?: PageState;
  /** The next locate request, and its result if that was returned together with `pageState`. */
  nextRequest?: LocateRequest;
  prefetched?: { result: PageLocateResult; context: ExecutionContext; timestamp: number };
  isIgnored?: SettleOptions['isIgnored'];
  unexpectedDialog?: OpenDialog;
}

export interface DriverListener {
  opened(host: Host): void;
  lost(reason: TabLossReason): void;
  /** A command that nothing awaits has failed, and the tab cannot be used. */
  onError(error: unknown): void;
}

/** One attached tab: its sessions, frames and scripts, and what has happened in it since the latest action. */
export class TabDriver {
  readonly host: Host;
  readonly frames = new FrameTree(() => this.#notifyActivity());
  readonly world = new IsolatedWorld<PageApi>('roteReplay', replaySource, () => {
    this.actionState.reachedTarget = true;
  });
  readonly writes = new WriteMonitor(
    () => this.#notifyActivity(),
    () => this.world.getContexts(),
  );
  /** The timers that were pending in each frame when it was last queried. */
  readonly timers = new Map<string, Timer[]>();
  /** The method and path of each request that has been classified as polling. */
  readonly pollingRequests = new Set<string>();
  /** The latest write requests, of all actions. */
  readonly sentWrites: TrackedRequest[] = [];
  actionState: ActionState = {
    frameId: '',
    initialFrames: new Map(),
    dialogHandler: () => undefined,
    requests: [],
    downloads: [],
    openedTab: false,
    reachedTarget: false,
    renderedResponseCount: 0,
    statusMessages: new Map(),
  };
  /** The file chooser that the page has opened. It is never shown. */
  fileChooser?: { frameId: string; backendNodeId: number };
  /** Set during a drag, to receive the data of a native drag. */
  onDrag?: (data: Protocol.Input.DragData) => void;
  lossReason?: TabLossReason;
  /** A cross-site frame whose setup failed fails a run only if the run uses that frame. */
  readonly #frameSetupErrors = new WeakMap<Session, unknown>();
  #activityWaiters: (() => void)[] = [];

  constructor(host: Host) {
    this.host = host;
  }

  async attach(listener: DriverListener): Promise<void> {
    this.writes.onError = listener.onError;
    const frameSetups: Promise<unknown>[] = [];
    const session = await this.host.attach({
      frameSession: (child) =>
        frameSetups.push(
          ignoreGoneErrors(this.#addSession(child)).catch((error) => this.#frameSetupErrors.set(child, error)),
        ),
      opened: (host) => {
        this.actionState.openedTab = true;
        listener.opened(host);
        this.#notifyActivity();
      },
      download: (finished) => {
        finished.catch(() => {});
        this.actionState.downloads.push(finished);
        this.frames.main.navigation = undefined;
        this.#notifyActivity();
      },
      onLost: (reason) => {
        this.lossReason = reason;
        listener.lost(reason);
        this.#notifyActivity();
      },
    });
    session.on('Page.windowOpen', () => {
      this.actionState.askedForTab = true;
    });
    session.on('Page.javascriptDialogOpening', ({ type, message }) => {
      const response = this.actionState.dialogHandler({ type, message });
      if (!response) this.actionState.unexpectedDialog ??= { type, message };
      if (type === 'beforeunload' && !response?.accept) this.frames.main.navigation = undefined;
      ignoreGoneErrors(
        session.send('Page.handleJavaScriptDialog', {
          accept: response?.accept ?? false,
          promptText: response?.answer,
        }),
      ).catch(listener.onError);
    });
    const [hiddenResult] = await Promise.all([
      ignoreGoneErrors(session.send('Runtime.evaluate', { expression: 'document.hidden' })),
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      this.#addSession(session),
      ...frameSetups,
    ]);
    this.beginAction(this.frames.main, () => undefined);
    // A tab that has never been painted drops input without an error.
    const context = hiddenResult?.result.value && (await this.ensureContext(this.frames.main));
    if (context) await this.world.call(context, 'waitForAnimationFrames', 2);
  }

  async ensureContext(frame: Frame): Promise<ExecutionContext | undefined> {
    if (this.#frameSetupErrors.has(frame.session)) throw this.#frameSetupErrors.get(frame.session);
    return this.world.findContext(frame.id) ?? this.world.install(frame.session, frame.id);
  }

  beginAction(frame: Frame, dialogHandler: DialogHandler): ActionState {
    const initialFrames = new Map([frame, this.frames.main].map(({ id, url, loadCount }) => [id, { url, loadCount }]));
    const requests = this.writes.beginAction(this.actionState.requests);
    this.actionState = {
      frameId: frame.id,
      initialFrames,
      dialogHandler,
      requests,
      downloads: [],
      openedTab: false,
      reachedTarget: false,
      renderedResponseCount: 0,
      statusMessages: new Map(),
    };
    return this.actionState;
  }

  /** Resolves on the next frame or request event, or after `maxMs`. */
  async waitForActivity(maxMs: number): Promise<void> {
    await withTimeout(new Promise<void>((resolve) => this.#activityWaiters.push(resolve)), maxMs, () => {});
  }

  async detach(): Promise<void> {
    const stopped = Promise.allSettled(this.world.getContexts().map((context) => this.world.call(context, 'stop')));
    if (!this.lossReason) await withTimeout(stopped, CLEANUP_TIMEOUT_MS, () => {});
    await this.host.detach();
  }

  #notifyActivity(): void {
    for (const resolve of this.#activityWaiters.splice(0)) resolve();
  }

  async #addSession(session: Session): Promise<void> {
    session.on('Page.fileChooserOpened', ({ frameId, backendNodeId }) => {
      if (backendNodeId) this.fileChooser = { frameId, backendNodeId };
    });
    session.on('Input.dragIntercepted', ({ data }) => this.onDrag?.(data));
    await Promise.all([
      this.world.addSession(session),
      this.frames.addSession(session),
      this.writes.addSession(session),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: timersSource, runImmediately: true }),
      session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      watchRequests(session, {
        onStart: (request) => {
          if (isWrite(request) && this.sentWrites.push(request) > MAX_TRACKED_REQUESTS) this.sentWrites.shift();
          if (this.actionState.requests.length < MAX_TRACKED_REQUESTS || request.method !== 'GET')
            this.actionState.requests.push(request);
          this.#notifyActivity();
        },
        onEnd: () => this.#notifyActivity(),
      }),
    ]);
  }
}
