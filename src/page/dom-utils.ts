import { getComposedParent, OVERLAY_TAG } from './locate/shadow.ts';

/** Returns `element` and its ancestors, innermost first, across shadow roots and slots. */
export function getAncestorChain(element: Element): Element[] {
  const chain: Element[] = [];
  for (let node: Element | null | undefined = element; node; node = getComposedParent(node)) chain.push(node);
  return chain;
}

/** True if `event` targets Rote's own overlay. */
export const isOverlayEvent = (event: Event): boolean =>
  event.target instanceof Element && event.target.localName === OVERLAY_TAG;

/** The document's origin. For an opaque one (a sandboxed or `data:` frame), that of its URL or of an ancestor. */
export const getDocumentOrigin = (): string =>
  [origin, location.origin, ...location.ancestorOrigins].find((candidate) => candidate !== 'null') ?? 'null';

/** All events that a pointer press dispatches. */
export const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
] as const;
