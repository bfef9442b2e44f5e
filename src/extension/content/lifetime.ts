const ORPHAN_CHECK_MS = 500;

/** Creates an AbortController that also aborts when a reload or removal of the extension orphans this script. */
export function createLifetimeController(): AbortController {
  const controller = new AbortController();
  const timer = setInterval(() => chrome.runtime?.id || controller.abort(), ORPHAN_CHECK_MS);
  controller.signal.addEventListener('abort', () => clearInterval(timer));
  return controller;
}

/** Adds capture-phase listeners on the window, which run before the page's, until `signal` aborts. */
export function interceptEvents<Type extends keyof WindowEventMap>(
  types: readonly Type[],
  listener: (event: WindowEventMap[Type]) => void,
  signal: AbortSignal,
): void {
  for (const type of types) addEventListener(type, listener, { capture: true, signal });
}

export function suppressEvent(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
