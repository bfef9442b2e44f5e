/** Records the events that only the browser can observe: dialogs, requests, typed URLs, tabs and downloads. */

import type { Protocol } from 'devtools-protocol';
import { getSecretDigests } from '../capability/redaction.ts';
import { maskUrl } from '../capability/url-secrets.ts';
import { isSecretAnswer } from '../lexicon/ordinary-values.ts';
import awaitFilesSource from '../page/entry/await-files.ts?source';
import type { BrowserObservation, Observation, ObservationOf } from '../record/observation.ts';
import { MAX_DIALOG_MESSAGE_LENGTH } from '../replay/dialogs.ts';
import type { TabLossReason } from '../replay/tab.ts';
import { buildPathPattern, getUrlOrigin } from '../util/url-patterns.ts';
import type { Host, Session } from './host.ts';
import { runObserverTask } from './observation-errors.ts';
import { observeWrites } from './observe-writes.ts';
import { watchRequests } from './requests.ts';

export interface BrowserObserver {
  emit(observation: Observation): void;
  keepFiles?: boolean;
  /** A tab was opened by one that is observed, and is observed too. */
  opened?(host: Host): void;
  lost?(host: Host, reason: TabLossReason): void;
  /** Called for each session of each tab, so that the host can do additional setup. */
  session?(session: Session, host: Host): Promise<void>;
}

type Emit = (
  observation: BrowserObservation | Omit<ObservationOf<'upload'>, 'tab'> | Omit<ObservationOf<'unrecordable'>, 'tab'>,
) => void;

function observeDialogs(session: Session, emit: Emit): void {
  let openDialog: (Protocol.Page.JavascriptDialogOpeningEvent & { at: number }) | undefined;
  session.on('Page.javascriptDialogOpening', (dialog) => {
    openDialog = { ...dialog, at: Date.now() + 1 };
  });
  session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
    if (!openDialog) return;
    const { type: kind, message, at: timestamp } = openDialog;
    const secret = kind === 'prompt' && result && isSecretAnswer(message, userInput);
    emit({
      type: 'dialog',
      at: timestamp,
      kind,
      message: message.slice(0, MAX_DIALOG_MESSAGE_LENGTH),
      accept: result,
      secret,
      answer: kind === 'prompt' && result && !secret ? userInput : undefined,
      ...(secret && { entry: `prompt:${timestamp}`, traces: getSecretDigests(userInput) }),
      closedAt: Date.now(),
    });
  });
}

/** Reports each URL as it was typed, before any redirect. */
function observeTypedUrls(session: Session, emit: Emit): void {
  const requestedUrls = new Map<string, string>();
  const startedNavigations = new Map<string, { url: string; at: number }>();
  session.on('Page.frameRequestedNavigation', ({ frameId, url }) => requestedUrls.set(frameId, url));
  session.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
    if (navigationType === 'differentDocument') startedNavigations.set(frameId, { url, at: Date.now() });
    else startedNavigations.delete(frameId);
  });
  session.on('Page.frameNavigated', ({ frame: { id, parentId } }) => {
    const start = startedNavigations.get(id);
    if (start && !parentId && requestedUrls.get(id) !== start.url)
      emit({ type: 'address', at: start.at, url: maskUrl(start.url) });
    startedNavigations.delete(id);
    requestedUrls.delete(id);
  });
}

async function observeFileChooser(
  session: Session,
  { frameId, backendNodeId }: Protocol.Page.FileChooserOpenedEvent,
  emit: Emit,
  includeContent: boolean,
): Promise<void> {
  const { executionContextId } = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'roteFiles' });
  const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId });
  const functionDeclaration = `function (keep) {\n${awaitFilesSource}\nreturn roteEntry.awaitFiles(this, keep); }`;
  const { result } = await session.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration,
    arguments: [{ value: includeContent }],
    awaitPromise: true,
    returnByValue: true,
  });
  if (result.value?.length)
    emit({ type: 'upload', at: Date.now(), frame: [], origin: getUrlOrigin(''), files: result.value });
}

export async function observeBrowser(firstHost: Host, observer: BrowserObserver): Promise<{ stop(): Promise<void> }> {
  const hosts: Host[] = [];
  let isStopped = false;

  async function observeTab(host: Host): Promise<void> {
    hosts.push(host);
    const emit: Emit = (observation) => observer.emit({ ...observation, tab: host.id });
    async function addSession(session: Session): Promise<void> {
      session.on(
        'Page.fileChooserOpened',
        (event) =>
          void runObserverTask(
            observeFileChooser(session, event, emit, observer.keepFiles ?? false),
            'a file chooser',
            emit,
          ),
      );
      observeWrites(session, emit);
      await Promise.all([
        observer.session?.(session, host),
        session.send('Page.enable', { enableFileChooserOpenedEvent: true }),
        watchRequests(session, {
          onResponse({ kind, method, path, status = 400, startedAt }) {
            if (
              status >= 400 ||
              kind === 'Script' ||
              kind === 'Stylesheet' ||
              (kind === 'Document' && method === 'GET')
            )
              return;
            // Add 1 ms: the page's clock has sub-millisecond precision, and the action must sort before its request.
            emit({ type: 'request', at: startedAt + 1, ended: Date.now(), method, path: buildPathPattern(path) });
          },
        }),
      ]);
    }
    const frameSetups: Promise<unknown>[] = [];
    const session = await host.attach({
      frameSession: (child) => frameSetups.push(runObserverTask(addSession(child), 'a frame', emit)),
      opened(child) {
        if (isStopped) return;
        emit({ type: 'opened', at: Date.now(), child: child.id });
        observer.opened?.(child);
        void runObserverTask(observeTab(child), 'a new tab', emit);
      },
      download(finished) {
        finished.catch(() => {});
        emit({ type: 'download', at: Date.now() });
      },
      onLost: (reason) => observer.lost?.(host, reason),
    });
    observeDialogs(session, emit);
    observeTypedUrls(session, emit);
    await Promise.all([addSession(session), ...frameSetups]);
  }

  async function stop(): Promise<void> {
    isStopped = true;
    await Promise.all(hosts.map((host) => host.detach()));
  }

  await observeTab(firstHost).catch(async (error) => {
    await stop();
    throw error;
  });
  return { stop };
}
