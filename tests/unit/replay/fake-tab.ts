/** A `Tab` that drives a `FakeApp`, and reports each call so that a test can interrupt a run at it. */

import type { ElementDescription } from '../../../src/capability/fingerprint.ts';
import { mergeSnapshots } from '../../../src/evidence/snapshot.ts';
import { type Handle, type LocateResult, type Tab, TabLostError } from '../../../src/replay/tab.ts';
import { type FakeApp, type FakeElement, getXpath } from './fake-app.ts';

export interface TabCall {
  method: keyof Tab;
  /** `before`: the call has had no effect yet. `after`: it has, and the run has not received the result. */
  phase: 'before' | 'after';
  /** Loses the tab. This call, if it is asynchronous, and every later one reject with `TabLostError`. */
  disconnect(reason: TabLostError['reason']): void;
}

export type TabCallListener = (call: TabCall) => void;

export const delay = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

const describeElement = ({ name, tag, xpath = getXpath(name) }: FakeElement): ElementDescription => ({
  xpath,
  fingerprint: { tag, name },
});

export function createFakeTab(app: FakeApp, onCall?: TabCallListener): Tab {
  const connection = new AbortController();
  const disconnect: TabCall['disconnect'] = (reason) => connection.abort(new TabLostError(reason));
  const elementsByHandle = new WeakMap<Handle, FakeElement>();
  let latestEffects = app.createEmptyEffects();

  function callSync<T>(method: keyof Tab, getResult: () => T): T {
    onCall?.({ method, phase: 'before', disconnect });
    return getResult();
  }

  async function callAsync<T>(method: keyof Tab, getResult: () => T | Promise<T>): Promise<T> {
    onCall?.({ method, phase: 'before', disconnect });
    connection.signal.throwIfAborted();
    const result = await getResult();
    onCall?.({ method, phase: 'after', disconnect });
    connection.signal.throwIfAborted();
    return result;
  }

  function createHandle(element: FakeElement): Handle {
    const handle: Handle = { origin: new URL(app.url).origin };
    elementsByHandle.set(handle, element);
    return handle;
  }

  const findElement = (handle: Handle | undefined): FakeElement | undefined =>
    app.listElements().find((element) => handle && element === elementsByHandle.get(handle));

  function createSearchResult(element: FakeElement | undefined, by: 'cache' | 'local'): LocateResult {
    if (!element) return { status: 'missing' };
    const { obstacle } = element;
    return {
      status: 'found',
      by,
      handle: createHandle(element),
      isNew: false,
      wasJustPressed: false,
      hasUnchangedText: false,
      obstacle,
    };
  }

  return {
    lost: connection.signal,
    getTabIds: () => callSync('getTabIds', () => ['tab-1']),
    getUrl: () => callSync('getUrl', () => app.url),
    inspectPendingWork: () => callAsync('inspectPendingWork', () => ({ deferrals: [], writes: [] })),
    hasPendingTimers: () => callSync('hasPendingTimers', () => false),
    switchToTab: (index) => callAsync('switchToTab', () => index === 0),
    locateElement: ({ element: query }, _, { heal }) =>
      callAsync('locateElement', (): LocateResult => {
        const matches = app.listElements().filter(({ name }) => name === query.fingerprint?.name);
        const cached = matches.find((element) => describeElement(element).xpath === query.xpath);
        if (cached || !heal) return createSearchResult(cached, 'cache');
        return matches.length > 1 ? { status: 'ambiguous' } : createSearchResult(matches[0], 'local');
      }),
    prepareElement: (handle) => callAsync('prepareElement', () => createSearchResult(findElement(handle), 'cache')),
    buildOutline: () => Promise.reject(new Error('A replay must not call `buildOutline`.')),
    buildShortlist: ({ element: query }) =>
      callAsync('buildShortlist', () =>
        app
          .listElements()
          .filter(({ recordedName }) => recordedName === query.fingerprint?.name)
          .map((element) => ({ handle: createHandle(element), description: describeElement(element) })),
      ),
    describeElement: (handle) =>
      callAsync('describeElement', () => {
        const element = findElement(handle);
        return element && { ...describeElement(element), frames: [] };
      }),
    readContent: (handle) =>
      callAsync('readContent', () => {
        const element = findElement(handle);
        if (!element) return;
        const value = element.tag === 'input' ? (app.fieldValues[element.name] ?? '') : undefined;
        return { visible: true, text: element.text ?? '', value, filled: Boolean(value), loadedAt: app.loadedAt };
      }),
    containsText: (expected) =>
      callAsync('containsText', () =>
        [...app.listElements(), ...app.messages].some(({ text }) => text?.includes(expected)),
      ),
    getStatusMessages: () => callAsync('getStatusMessages', () => app.messages),
    takeSnapshot: () =>
      callAsync('takeSnapshot', () => ({
        ...mergeSnapshots([]),
        lines: app
          .listElements()
          .flatMap(({ text }, position) => (text ? { text, area: 'text' as const, position } : [])),
      })),
    getRecentRequests: (since) =>
      callAsync('getRecentRequests', () => ({
        paths: app.writes.filter(({ timestamp }) => timestamp >= since).map(({ path }) => path),
        redirected: false,
      })),
    detectAuthChallenge: () => callAsync('detectAuthChallenge', () => app.page.challenge),
    expectWrites: async () => {},
    sendCommand: (command, answerDialog) =>
      callAsync('sendCommand', () => {
        const element = findElement('handle' in command ? command.handle : undefined);
        const result = element?.deliveryResults?.shift();
        if (!result) latestEffects = app.applyCommand(command, element, answerDialog);
        return result ?? { state: 'done' };
      }),
    settle: () => callAsync('settle', () => latestEffects),
    waitForChange: (maxMs) => callAsync('waitForChange', () => delay(Math.max(1, maxMs))),
    takeScreenshot: (secrets) => callAsync('takeScreenshot', () => `screenshot without ${secrets.length} secrets`),
    close: () => callAsync('close', () => {}),
  };
}
