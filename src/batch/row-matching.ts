/** Matches a table's rows to saved ones by their values, so that the table may be sorted, corrected or extended. */
import { UsageError } from '../capability/errors.ts';
import { interruptRow } from './row-state.ts';
import type { BatchRow } from './rows.ts';

/** `removed`: the latest table did not have the row. It is kept, so that it does not run again if it is put back. */
export type SavedRow = BatchRow & { removed?: boolean };

export interface RowMatch {
  /** The table's rows, each in its saved state if it has one. */
  rows: BatchRow[];
  /** The saved rows that the table does not have. */
  removedRows: SavedRow[];
}

interface KeyedRow {
  row: SavedRow;
  /** Equal for rows with equal values. */
  key: string;
}

const addKeys = (rows: SavedRow[]): KeyedRow[] =>
  rows.map((row) => ({ row, key: JSON.stringify(Object.entries(row.inputs).sort()) }));

const groupByKey = (rows: KeyedRow[]): Map<string, KeyedRow[]> => Map.groupBy(rows, ({ key }) => key);

const hasRun = (row: BatchRow): boolean =>
  row.status === 'success' || row.status === 'outcome' || interruptRow(row).status === 'review';

/** The earliest subsequence of `saved` that has the keys of `planned`. Empty if the rows were reordered. */
function findSubsequence(saved: KeyedRow[], planned: KeyedRow[]): KeyedRow[] {
  const matches: KeyedRow[] = [];
  for (const entry of saved) if (entry.key === planned[matches.length]?.key) matches.push(entry);
  return matches.length === planned.length ? matches : [];
}

/**
 * Returns a function that selects the rows that remain of a `group` of equal rows, some of which were deleted. The
 * order of the other rows tells which: of Ann, Bob, Ann, the table Bob, Ann has kept the second Ann.
 */
function createRemainingRowSelector(
  saved: KeyedRow[],
  planned: KeyedRow[],
): (group: KeyedRow[], count: number) => KeyedRow[] {
  const [savedGroups, plannedGroups] = [groupByKey(saved), groupByKey(planned)];
  const known = planned.filter(
    ({ key }) => (plannedGroups.get(key)?.length ?? 0) <= (savedGroups.get(key)?.length ?? 0),
  );
  const earliestGroups = groupByKey(findSubsequence(saved, known));
  const latestGroups = groupByKey(findSubsequence(saved.toReversed(), known.toReversed()).reverse());
  return (group, count) => {
    const { key } = group[0] as KeyedRow;
    const earliest = earliestGroups.get(key) ?? group.slice(0, count);
    const latest = latestGroups.get(key) ?? group.slice(-count);
    // Adjacent rows of the group that have all run, or have all not, are interchangeable. They form a segment.
    const segmentByEntry = new Map<KeyedRow | undefined, number>();
    let segment = 0;
    for (const [index, entry] of group.entries()) {
      if (hasRun(entry.row) !== hasRun((group[index - 1] ?? entry).row)) segment++;
      segmentByEntry.set(entry, segment);
    }
    if (earliest.every((entry, index) => segmentByEntry.get(entry) === segmentByEntry.get(latest[index])))
      return earliest;
    const numbers = group.slice(0, 10).map(({ row }) => row.number);
    throw new UsageError(
      `Rows ${numbers.join(', ')} had equal values, and only some have run. The table now has ${count} of the ${group.length}, and its order does not show which. Put the deleted rows back.`,
      'INVALID_CHECKPOINT',
    );
  };
}

/** Throws a UsageError where a match would be a guess, which could repeat a row or skip one. */
export function matchRows(plannedRows: BatchRow[], savedRows: SavedRow[]): RowMatch {
  const planned = addKeys(plannedRows);
  const saved = addKeys(savedRows.toSorted((a, b) => a.number - b.number));
  const listed = saved.filter(({ row }) => !row.removed);
  const [listedGroups, removedGroups] = [groupByKey(listed), groupByKey(saved.filter(({ row }) => row.removed))];
  const selectRemainingRows = createRemainingRowSelector(listed, planned);
  const savedByPlanned = new Map<BatchRow, SavedRow>();
  for (const [key, plannedGroup] of groupByKey(planned)) {
    const group = listedGroups.get(key) ?? [];
    const restored = (removedGroups.get(key) ?? []).toSorted((a, b) => Number(hasRun(b.row)) - Number(hasRun(a.row)));
    const matches =
      plannedGroup.length < group.length
        ? selectRemainingRows(group, plannedGroup.length)
        : [...group, ...restored].slice(0, plannedGroup.length).sort((a, b) => a.row.number - b.row.number);
    for (const [index, { row }] of matches.entries()) savedByPlanned.set((plannedGroup[index] as KeyedRow).row, row);
  }

  const matchedRows = new Set(savedByPlanned.values());
  const removedRows = savedRows.filter((row) => !matchedRows.has(row));
  const changedRow = removedRows.find((row) => row.status === 'success' || row.submitted);
  // A spreadsheet may have reformatted the row's values, and it would then run a second time.
  if (changedRow && savedByPlanned.size < plannedRows.length)
    throw new UsageError(
      `Row ${changedRow.number} has run, but has since changed or gone. Put it back, or name another progress file for a new batch.`,
      'INVALID_CHECKPOINT',
    );
  return {
    rows: plannedRows.map((row) => {
      const { removed: _, ...state }: SavedRow = savedByPlanned.get(row) ?? row;
      return { ...state, number: row.number };
    }),
    removedRows: removedRows.map((row) => ({ ...row, removed: true })),
  };
}
