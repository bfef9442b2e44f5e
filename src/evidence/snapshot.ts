/** What a page shows at one moment. The recorder and the run take the same snapshot, so the two can be compared. */
import type { PageArea } from '../capability/schema.ts';

export const MAX_LINE_LENGTH = 300;
/** The recorder's limits. A run reads further, so that it does not miss what the recording saw. */
export const RECORDING_LIMITS = { lineCount: 500, rowCount: 40 } as const;
export const REPLAY_LIMITS = { lineCount: 20_000, rowCount: 1000 } as const;

export interface SnapshotLimits {
  lineCount: number;
  /** Of each list or table. */
  rowCount: number;
}

export interface Line {
  /** The visible text of one block, or the value of a field that the page filled in. */
  text: string;
  area: PageArea;
  /** A hash of the element's XPath. */
  position: number;
  /** In a list: the position of the line's row. */
  row?: number;
}

export interface Snapshot {
  lines: Line[];
  /** Visible fields that the page or the browser marks as invalid, each with its validation message. */
  invalidFields: { label: string; text: string }[];
  dialogCount: number;
  /** The number of fields that were typed into and still hold a value. */
  filledFieldCount: number;
  /** The number of rows in the longest list or table. */
  rowCount: number;
  hasPasswordField: boolean;
}

/** True if `text` ends as a sentence does, in any script. Captions, names and values do not. */
export const isSentence = (text: string): boolean => /\p{L}.*(?<!\.)\p{Sentence_Terminal}$/u.test(text);

/** One snapshot for the documents of several frames. */
export function mergeSnapshots(snapshots: Snapshot[]): Snapshot {
  const sum = (field: 'dialogCount' | 'filledFieldCount'): number =>
    snapshots.reduce((total, snapshot) => total + snapshot[field], 0);
  return {
    lines: snapshots.flatMap(({ lines }) => lines),
    invalidFields: snapshots.flatMap(({ invalidFields }) => invalidFields),
    dialogCount: sum('dialogCount'),
    filledFieldCount: sum('filledFieldCount'),
    rowCount: Math.max(0, ...snapshots.map(({ rowCount }) => rowCount)),
    hasPasswordField: snapshots.some(({ hasPasswordField }) => hasPasswordField),
  };
}

/** The lines of `after` that `before` lacks. A text that occurs more often than it did counts as added. */
export function findAddedLines(before: Snapshot, after: Snapshot): Line[] {
  const remaining = new Map<string, number>();
  for (const { text } of before.lines) remaining.set(text, (remaining.get(text) ?? 0) + 1);
  return after.lines.filter(({ text, area }) => {
    const count = remaining.get(text) ?? 0;
    remaining.set(text, count - 1);
    return count <= 0 && area !== 'field';
  });
}
