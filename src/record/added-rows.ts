/** Marks each target that is in a row which an earlier action of the recording added to a list. */
import { getKeyReferences } from '../capability/bind.ts';
import type { ListRow, ListSnapshot } from '../capability/list-snapshot.ts';
import type { Action, AddedRow, Target } from '../capability/schema.ts';
import { getActionTargets } from '../capability/walk.ts';
import { findAddedRows, findRowByElement, getListRows, hasSameText, wasListed } from '../match/added-rows.ts';
import { isWrite } from '../util/url-patterns.ts';
import { type ActionDraft, hasActionType } from './draft.ts';
import type { ObservedElement } from './observation.ts';

/** How many earlier actions are searched for the one that added a row. */
const MAX_DISTANCE = 40;
const LIST_ITEM_STEP = /\/(?:tr|li)\[/;

export interface BuiltDraft {
  draft: ActionDraft;
  actions: Action[];
}

/** A row around the target, `depth` levels above it. */
type EnclosingRow = { row: ListRow; depth: number };
type RowPosition = Pick<AddedRow, 'depth' | 'index' | 'count'>;

/** The outermost enclosing row that its list has gained since `before`. */
function findInGrownList(before: ListSnapshot, now: ListSnapshot, enclosing: EnclosingRow[]): RowPosition | undefined {
  for (const { row, depth } of enclosing.toReversed()) {
    const oldRows = getListRows(before, row);
    const added = oldRows.length ? findAddedRows(oldRows, getListRows(now, row)) : undefined;
    if (added?.includes(row)) return { depth, index: added.indexOf(row), count: added.length };
  }
}

/** The enclosing row that is the first and only one of a list that `before` lacked. */
function findInNewList(before: ListSnapshot, now: ListSnapshot, enclosing: EnclosingRow[]): RowPosition | undefined {
  const newRows = enclosing.filter(({ row }) => !getListRows(before, row).length);
  const outermost = newRows.at(-1);
  // A list's container has the same text as its only row.
  const entry = outermost && newRows.find(({ row, depth }) => depth > 0 && hasSameText(row, outermost.row));
  const isSole = entry && newRows.every(({ row, depth }) => depth < entry.depth || getListRows(now, row).length === 1);
  return isSole && before.page === now.page ? { depth: entry.depth, index: 0, count: 1 } : undefined;
}

/** Any block may grow a sibling, such as a panel or a dialog. Only a list entry has a row that a later run could repeat. */
function classifyEntry(
  { description }: ObservedElement,
  target: Target,
): { isEntry: boolean; mayBeFirstEntry: boolean } {
  const { row, label, name, tag, lookAlikes = [] } = description.fingerprint;
  const maskDigits = (text = ''): string => text.replace(/\d+/g, '0');
  const hasPeer = lookAlikes.some(
    (other) =>
      other.tag === tag &&
      (name ? maskDigits(other.name) === maskDigits(name) : label !== undefined && other.label === label),
  );
  const isListItem = LIST_ITEM_STEP.test(description.xpath);
  // The sole result of a search is new too. Its keys identify it.
  const isKeyed = getKeyReferences(target.fingerprint).some(({ field }) => field !== 'section');
  return {
    isEntry: isListItem || row !== undefined || hasPeer,
    mayBeFirstEntry: !isKeyed && !hasPeer && (isListItem || /\d{3}/.test(row ?? label ?? name ?? '')),
  };
}

/** Finds the latest of `earlier` before which the list lacked the row of `target`. */
function findOrigin(
  earlier: BuiltDraft[],
  { subject, tab, frame }: ActionDraft,
  target: Target,
): { origin: BuiltDraft; position: RowPosition; isWritten: boolean } | undefined {
  const now = subject?.lists;
  if (!subject || !now) return;
  const { isEntry, mayBeFirstEntry } = classifyEntry(subject, target);
  if (!isEntry && !mayBeFirstEntry) return;
  const enclosing = now.ancestors.flatMap((id, depth) => {
    const row = findRowByElement(now, id);
    return row ? { row, depth } : [];
  });
  const getSnapshot = ({ draft }: BuiltDraft): ListSnapshot | undefined =>
    draft.tab === tab && `${draft.frame}` === `${frame}` && draft.subject?.lists?.isComplete
      ? draft.subject.lists
      : undefined;
  const hadRow = (snapshot: ListSnapshot | undefined): boolean =>
    snapshot !== undefined && enclosing.some(({ row }) => wasListed(snapshot, now, row));
  for (const [index, origin] of [...earlier.entries()].reverse()) {
    const before = getSnapshot(origin);
    if (!before || hadRow(before)) continue;
    const previous = earlier[index - 1]?.draft;
    const isSignIn = hasActionType(previous, 'text') && previous.rawAction.value === undefined;
    const position =
      (isEntry ? findInGrownList(before, now, enclosing) : undefined) ??
      (mayBeFirstEntry && !isSignIn ? findInNewList(before, now, enclosing) : undefined);
    if (!position) continue;
    const { row } = enclosing.find(({ depth }) => depth === position.depth) as EnclosingRow;
    const since = earlier.slice(index);
    // Several rows at once were loaded or revealed. So was one that an earlier view of the list had.
    const lengths = [...since.flatMap((built) => getSnapshot(built) ?? []), now]
      .map((snapshot) => getListRows(snapshot, row).length)
      .filter(Boolean);
    const grewSingly = lengths.every((length, step) => length - (lengths[step - 1] ?? length) <= 1);
    const wasSeenEarlier = earlier.slice(0, index).some((built) => {
      const snapshot = getSnapshot(built);
      return snapshot && wasListed(snapshot, now, row);
    });
    const effects = since.map(({ draft }) => draft.effects);
    const isWritten = effects.some(({ requests }) => requests.some(isWrite));
    const wasFetched = origin.draft.effects.navigation || origin.draft.effects.requests.some(({ late }) => !late);
    return grewSingly && !wasSeenEarlier && (isWritten || !wasFetched) ? { origin, position, isWritten } : undefined;
  }
}

/** Sets `addedRow` on the targets, and `listSnapshot` on the actions before which a run must note the lists. */
export function markAddedRows(built: BuiltDraft[]): void {
  let snapshotCount = 0;
  for (const [index, { draft, actions }] of built.entries()) {
    const { rawAction } = draft;
    const [target] = actions.flatMap(getActionTargets);
    if (!target || ('popup' in rawAction && rawAction.popup) || ('kind' in rawAction && rawAction.kind === 'absent'))
      continue;
    const found = findOrigin(built.slice(Math.max(0, index - MAX_DISTANCE), index), draft, target);
    const [originAction] = found?.origin.actions ?? [];
    if (!found || !originAction) continue;
    originAction.listSnapshot ??= ++snapshotCount;
    target.addedRow = {
      since: originAction.listSnapshot,
      ...found.position,
      ...(found.isWritten && { written: true }),
    };
  }
}
