import browser from 'webextension-polyfill';
import type { Session } from '../../cdp/host.ts';

/** Chrome's transition types for a navigation from the address bar or a bookmark. */
const USER_TRANSITION_TYPES = new Set(['typed', 'generated', 'keyword', 'auto_bookmark']);
const NAVIGATION_METHODS = new Set(['Page.navigate', 'Page.reload', 'Page.navigateToHistoryEntry']);

interface UserNavigationWatcher {
  start(root: Session, onUserNavigation: () => void): void;
  /** Call with each CDP method sent, so that Rote's own navigations are not attributed to the user. */
  onCommand(method: string): void;
  stop(): void;
}

/** Detects navigation through the browser's own controls, which work even while the tab ignores input. */
export function createUserNavigationWatcher(tabId: number, mayNavigate: () => boolean): UserNavigationWatcher {
  // A navigation that started before the run may still be in progress.
  let isNavigationExpected = true;
  let notify = (): void => {};
  const onCommitted = (event: browser.WebNavigation.OnCommittedDetailsType): void => {
    if (event.tabId !== tabId || event.frameId !== 0) return;
    // A client redirect inherits the transition type of the history entry that it replaces.
    const qualifiers = event.transitionQualifiers;
    const isUserTransition = USER_TRANSITION_TYPES.has(event.transitionType) && !qualifiers.includes('client_redirect');
    // Chrome does not report who initiated back/forward, so assume the user unless the current action may navigate.
    if (!isNavigationExpected && (qualifiers.includes('forward_back') ? !mayNavigate() : isUserTransition)) notify();
    isNavigationExpected = false;
  };
  return {
    start(root: Session, onUserNavigation: () => void): void {
      notify = onUserNavigation;
      browser.webNavigation.onCommitted.addListener(onCommitted);
      // Page and user reloads have the same type, but only a page reload fires `frameRequestedNavigation` first.
      const requestedFrameIds = new Set<string>();
      const tree = root.send('Page.getFrameTree').catch(() => undefined);
      root.on('Page.frameRequestedNavigation', ({ frameId }) => requestedFrameIds.add(frameId));
      // Chrome reloads an error page by itself.
      root.on('Page.frameNavigated', ({ frame }) => frame.unreachableUrl && requestedFrameIds.add(frame.id));
      root.on('Page.frameStartedNavigating', async ({ frameId, navigationType }) => {
        if (requestedFrameIds.delete(frameId) || isNavigationExpected || !navigationType.startsWith('reload')) return;
        if (frameId === (await tree)?.frameTree.frame.id) notify();
      });
    },
    onCommand(method: string): void {
      if (NAVIGATION_METHODS.has(method)) isNavigationExpected = true;
      else if (method.startsWith('Input.')) isNavigationExpected = false;
    },
    stop: () => browser.webNavigation.onCommitted.removeListener(onCommitted),
  };
}
