import { getShadowRoot } from './shadow.ts';

/** True if `element` is rendered with a non-empty box. It may still be transparent, covered or scrolled out of view. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(element).display === 'contents' && hasVisibleContent(element);
  }
  const { width, height } = element.getBoundingClientRect();
  if (width > 0 && height > 0) return true;
  // A straight SVG line has no area, and neither has a box whose children float.
  if (element instanceof SVGGeometryElement) return width > 0 || height > 0;
  return getComputedStyle(element).overflow === 'visible' && hasVisibleContent(element);
}

function hasVisibleContent(element: Element): boolean {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  const children = assigned.length ? assigned : Array.from((getShadowRoot(element) ?? element).childNodes);
  return children.some((child) => {
    if (child instanceof Element) return isVisible(child);
    if (!(child instanceof Text) || getComputedStyle(element).visibility !== 'visible') return false;
    const range = new Range();
    range.selectNode(child);
    const { width, height } = range.getBoundingClientRect();
    return width > 0 && height > 0;
  });
}
