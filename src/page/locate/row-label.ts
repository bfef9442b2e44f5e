/** Identifies a row whose own text does not name its entity, using an image or another row. */

import { ROW_SELECTOR } from '../../util/row-selectors.ts';
import { getFollowingItemText, getRowText } from './context.ts';
import { isControl } from './control.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { clipText } from './text.ts';

const getOptionalRowText = (row: Element | null | undefined): string => (row ? getRowText(row) : '');

/** A grid with pinned columns renders each row in several parts. */
function getPinnedPartText(row: Element): string {
  const grid = row.ariaRowIndex && row.closest('[role=grid],[role=treegrid]');
  const parts = grid ? [...grid.querySelectorAll(`[role=row][aria-rowindex="${Number(row.ariaRowIndex)}"]`)] : [];
  return getOptionalRowText(parts.find((part) => part !== row));
}

function getImageAltText(row: Element): string {
  const image = row.querySelector<HTMLImageElement>('img[alt]:not([alt=""])');
  return image?.parentElement && !isControl(image.parentElement) ? image.alt : '';
}

const getDistinguishingText = memoizeDomRead((row: Element): string => {
  const text = getOptionalRowText(row);
  const [previous, next] = [row.previousElementSibling, row.nextElementSibling];
  const hasSameText = (other: Element | null | undefined): boolean =>
    other?.localName === row.localName && getOptionalRowText(other) === text;
  if (hasSameText(previous) || hasSameText(next)) return getPinnedPartText(row) || getImageAltText(row);
  // Each item spans two rows, and the second is the same for all items.
  return hasSameText(previous?.previousElementSibling) || hasSameText(next?.nextElementSibling)
    ? getOptionalRowText(previous)
    : '';
});

/** The text that distinguishes the row of `element` from neighbouring rows with the same text. */
export function getRowLabel(element: Element): string {
  const row = element.closest(ROW_SELECTOR);
  return getFollowingItemText(element) || (row ? clipText(getDistinguishingText(row)) : '');
}
