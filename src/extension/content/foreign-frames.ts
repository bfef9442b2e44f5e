/**
 * Chrome detaches the debugger from a tab that contains another extension's frame, such as a password manager's menu.
 * Such frames are removed during a run and restored afterwards.
 */
import { getAllElements, getDeepActiveElement, getParentOrHost, getShadowRoot } from '../../page/locate/shadow.ts';
import { createLifetimeController, interceptEvents } from './lifetime.ts';
import { sendReport } from './report.ts';

let controller: AbortController | undefined;

function isForeignFrame(element: Element): element is HTMLIFrameElement {
  if (!(element instanceof HTMLIFrameElement) || element.hasAttribute('srcdoc')) return false;
  if (element.src) return element.src.startsWith('chrome-extension:');
  // Some extensions omit `src` and navigate the frame from a script, inside a closed shadow root.
  return (element.getRootNode() as ShadowRoot).mode === 'closed' && !element.contentDocument;
}

function hideFrame(frame: HTMLIFrameElement, signal: AbortSignal): void {
  // Also hide ancestors that contain only the frame, which would still cover the page.
  let wrapper: HTMLElement = frame;
  for (
    let owner = getParentOrHost(wrapper);
    owner instanceof HTMLElement && owner !== document.body;
    owner = getParentOrHost(wrapper)
  ) {
    const isWrapper =
      (wrapper.parentNode as ShadowRoot).mode === 'closed' ||
      (owner.children.length === 1 && !owner.textContent?.trim());
    if (!isWrapper) break;
    wrapper = owner;
  }
  const { style } = wrapper;
  const [display, priority] = [style.getPropertyValue('display'), style.getPropertyPriority('display')];
  style.setProperty('display', 'none', 'important');
  const placeholder = document.createComment('');
  frame.replaceWith(placeholder);
  void sendReport({ type: 'foreign-frame-hidden' });
  signal.addEventListener('abort', () => {
    style.setProperty('display', display, priority);
    placeholder.replaceWith(frame);
  });
}

/** Each debugger attach blurs and refocuses the page, which would reopen the extension's menu. */
function suppressRefocusEvents(signal: AbortSignal): void {
  let focused = getDeepActiveElement();
  const onFocus = (event: FocusEvent): void => {
    if (event.target === window) return;
    // An element that is blurred only because its page lost focus remains the active element.
    if (event.composedPath()[0] === focused && getDeepActiveElement() === focused) event.stopImmediatePropagation();
    else if (event.type === 'focusin' || event.type === 'focusout') focused = getDeepActiveElement();
  };
  interceptEvents(['focus', 'focusin', 'blur', 'focusout'], onFocus, signal);
}

/** Hides current and future foreign frames until the document unloads or `restoreForeignFrames` is called. */
export function hideForeignFrames(): void {
  if (!controller || controller.signal.aborted) {
    controller = createLifetimeController();
    suppressRefocusEvents(controller.signal);
  }
  const { signal } = controller;
  const observerOptions = { childList: true, subtree: true, attributeFilter: ['src'] };
  const hideFramesUnder = (root: Element): void => {
    const elements = [root, ...getAllElements(root)];
    for (const shadow of elements.map(getShadowRoot)) if (shadow) observer.observe(shadow, observerOptions);
    for (const frame of elements.filter(isForeignFrame)) hideFrame(frame, signal);
  };
  const observer = new MutationObserver((records) => {
    const nodes = records.flatMap((record) => (record.attributeName ? [record.target] : Array.from(record.addedNodes)));
    for (const node of nodes) if (node instanceof Element && node.isConnected) hideFramesUnder(node);
  });
  observer.observe(document, observerOptions);
  signal.addEventListener('abort', () => observer.disconnect());
  if (document.documentElement) hideFramesUnder(document.documentElement);
}

export function restoreForeignFrames(): void {
  controller?.abort();
}
