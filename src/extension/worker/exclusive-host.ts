import { ignoreGoneErrors } from '../../cdp/errors.ts';
import type { Host, HostListener, Session } from '../../cdp/host.ts';
import type { TabLossReason } from '../../replay/tab.ts';
import { createDebuggerHost } from './debugger-host.ts';
import { createUserNavigationWatcher } from './user-navigation.ts';

/** The commands that Chrome drops while a tab ignores input. `Input.insertText` is not affected. */
const INPUT_DISPATCH_METHOD = /^Input\.dispatch/;

/** The next press often follows within this delay. Meanwhile the in-page input guard blocks user input. */
const BETWEEN_PRESSES_MS = 10;

/** `steered`: the user navigated or reloaded the tab. */
export type InterruptionReason = TabLossReason | 'user-navigation';

export interface ExclusiveHostListener {
  onLost(reason: InterruptionReason, tabId: number): void;
  onSession(session: Session): void;
  /** True if the current action may cause a navigation. */
  mayNavigate(): boolean;
}

/**
 * Creates a host whose tab ignores the user's mouse and keyboard while attached, so that they cannot interfere with a
 * run. Chrome then drops Rote's events too, so input is enabled only while those are in flight.
 */
export function createExclusiveHost(tabId: number, hostListener: ExclusiveHostListener): Host {
  const host = createDebuggerHost(tabId, (openedTabId) => createExclusiveHost(openedTabId, hostListener));
  let root: Session | undefined;
  const navigationWatcher = createUserNavigationWatcher(tabId, hostListener.mayNavigate);
  let inFlightCount = 0;
  let isIgnoringInput = false;
  let ignoreTimer: ReturnType<typeof setTimeout> | undefined;
  const setIgnoreInput = (ignore: boolean): void => {
    clearTimeout(ignoreTimer);
    if (root && ignore !== isIgnoringInput)
      ignoreGoneErrors(root.send('Input.setIgnoreInputEvents', { ignore })).catch(console.error);
    isIgnoringInput = ignore;
  };
  const onKeyDelivered = (): void => {
    if (--inFlightCount === 0) setIgnoreInput(true);
  };
  const onPressDelivered = (): void => {
    if (--inFlightCount === 0) ignoreTimer = setTimeout(setIgnoreInput, BETWEEN_PRESSES_MS, true);
  };
  const wrapSession = (session: Session): Session => ({
    on: session.on,
    send(method, params) {
      navigationWatcher.onCommand(method);
      if (!INPUT_DISPATCH_METHOD.test(method)) return session.send(method, params);
      if (inFlightCount++ === 0) setIgnoreInput(false);
      const response = session.send(method, params);
      // A key event is delivered immediately. A mouse event may first wait for a hit test.
      if (method === 'Input.dispatchKeyEvent') queueMicrotask(onKeyDelivered);
      else response.then(onPressDelivered, onPressDelivered);
      return response;
    },
  });
  return {
    id: host.id,
    async attach(listener: HostListener): Promise<Session> {
      root = await host.attach({
        opened: (child) => listener.opened(child),
        download: (finished) => listener.download(finished),
        frameSession(session: Session): void {
          hostListener.onSession(session);
          listener.frameSession(wrapSession(session));
        },
        onLost(reason: TabLossReason): void {
          hostListener.onLost(reason, tabId);
          listener.onLost(reason);
        },
      });
      setIgnoreInput(true);
      hostListener.onSession(root);
      navigationWatcher.start(root, () => {
        hostListener.onLost('user-navigation', tabId);
        listener.onLost('dismissed');
      });
      return wrapSession(root);
    },
    detach(): Promise<void> {
      navigationWatcher.stop();
      clearTimeout(ignoreTimer);
      return host.detach();
    },
  };
}
