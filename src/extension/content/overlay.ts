import { OVERLAY_TAG } from '../../page/locate/shadow.ts';
import css from './overlay.css?inline';

export function createOverlayElement(tag: string, className: string, text: string = ''): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/** Shows `content` above the page, isolated from the page's scripts and styles, until `signal` aborts. */
export function showOverlay(content: HTMLElement, signal: AbortSignal): void {
  const host = document.createElement(OVERLAY_TAG);
  const root = host.attachShadow({ mode: 'closed' });
  // Unlike a <style>, a constructed sheet is not subject to the page's CSP.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  root.adoptedStyleSheets = [sheet];
  root.append(content);
  host.popover = 'manual';

  // Waits for <body>, so that the host is inserted after it, and reattaches if the page replaces its root element.
  const attach = (): void => {
    if (!document.documentElement) return;
    observer.observe(document.documentElement, { childList: true });
    if (host.isConnected || !document.body) return;
    document.documentElement.append(host);
    host.showPopover();
  };
  const observer = new MutationObserver(attach);
  observer.observe(document, { childList: true });
  attach();

  // The top layer stacks in order of opening, so show the host again whenever a dialog toggles.
  const moveToTopLayer = ({ target }: Event): void => {
    if (!(target instanceof HTMLDialogElement) || !host.isConnected) return;
    host.hidePopover();
    host.showPopover();
  };
  addEventListener('toggle', moveToTopLayer, { capture: true, signal });
  signal.addEventListener('abort', () => {
    observer.disconnect();
    host.remove();
  });
}

/** Shows an outline that tracks an element until `signal` aborts. Returns a function that sets the element. */
export function showElementOutline(signal: AbortSignal): (target: Element | undefined) => void {
  const outline = createOverlayElement('div', 'outline');
  let trackedElement: Element | undefined;
  const updatePosition = (): void => {
    if (signal.aborted) return;
    const rect = trackedElement?.getBoundingClientRect();
    outline.hidden = !rect;
    if (rect) outline.style.cssText = `left:${rect.x}px;top:${rect.y}px;width:${rect.width}px;height:${rect.height}px`;
    requestAnimationFrame(updatePosition);
  };
  showOverlay(outline, signal);
  updatePosition();
  return (target) => {
    trackedElement = target;
  };
}
