import { getAllElements } from '../../page/locate/shadow.ts';

const TEXTLESS_SELECTOR = 'input, select, textarea, button, a[href], img, svg, canvas';

const hasOwnText = ({ childNodes }: Element): boolean =>
  [...childNodes].some((node) => node instanceof Text && node.data.trim());

const isPickable = (element: Element): boolean =>
  (element.matches(TEXTLESS_SELECTOR) || hasOwnText(element)) && element.checkVisibility({ visibilityProperty: true });

/** Finds the next or previous visible element. The Tab key reaches only controls, and values to read rarely are. */
export function findAdjacentElement(start: Element | null, direction: 1 | -1): Element | undefined {
  const elements = direction > 0 ? getAllElements() : getAllElements().reverse();
  return elements.slice(start ? elements.indexOf(start) + 1 : 0).find(isPickable);
}
