import { signal } from '@preact/signals';
import browser from 'webextension-polyfill';
import { currentTab } from './current-tab.ts';

export const EDITOR_TABS = ['Steps', 'Inputs', 'Checks', 'Batch', 'History'] as const;
export type EditorTab = (typeof EDITOR_TABS)[number];

export type Route =
  { screen: 'home' } | { screen: 'capability'; id: string; tab?: EditorTab } | { screen: 'run' | 'batch'; id: string };

export const isPopup = document.documentElement.classList.contains('popup');

/** What the side panel shows. */
export const currentRoute = signal<Route>({ screen: 'home' });

/** Shows `route` in the side panel. From the popup, call it synchronously in a click: opening needs a user gesture. */
export async function navigateToRoute(route: Route): Promise<void> {
  if (!isPopup) {
    currentRoute.value = route;
    return;
  }
  const windowId = currentTab.value?.windowId ?? browser.windows.WINDOW_ID_CURRENT;
  await Promise.all([chrome.sidePanel.open({ windowId }), browser.storage.session.set({ panelRoute: route })]);
  window.close();
}

/** Applies the route that the popup has stored in `panelRoute`, at startup and on each change. */
export function listenForPopupRoutes(): void {
  const applyRoute = (route: unknown): void => {
    if (!route) return;
    currentRoute.value = route as Route;
    void browser.storage.session.remove('panelRoute');
  };
  browser.storage.session.onChanged.addListener(({ panelRoute }) => applyRoute(panelRoute?.newValue));
  void browser.storage.session.get('panelRoute').then(({ panelRoute }) => applyRoute(panelRoute));
}
