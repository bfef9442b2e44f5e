import type { ObservedElement } from '../../record/observation.ts';
import { getAncestorIds, takeListSnapshot } from '../locate/list-snapshot.ts';

/** These bound the time that the user's click waits, and the size of an observation. */
const MAX_NODE_COUNT = 60_000;
const MAX_ROW_COUNT = 5000;

/** The lists around `element`. With `isComplete`, all lists of the page, since the action may add a row to any. */
export function describeLists(element: Element, isComplete: boolean): ObservedElement['lists'] {
  const snapshot = takeListSnapshot(MAX_NODE_COUNT);
  if (!snapshot || snapshot.rows.length > MAX_ROW_COUNT) return;
  const ancestors = getAncestorIds(element);
  const ownLists = new Set(snapshot.rows.filter(([, id]) => ancestors.includes(id)).map(([list]) => list));
  const rows = isComplete ? snapshot.rows : snapshot.rows.filter(([list]) => ownLists.has(list));
  return { page: snapshot.page, rows, ancestors, isComplete };
}
