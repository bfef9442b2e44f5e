import { expect, test } from 'vitest';
import {
  findOtherStatus,
  findRowStatuses,
  findTruncatedCell,
  hasIncrementedCounter,
} from '../../src/evidence/list-changes.ts';
import type { Snapshot } from '../../src/evidence/snapshot.ts';

const buildSnapshot = (rows: string[][], footer = ''): Snapshot => ({
  lines: [
    ...rows.flatMap((cells, row) => cells.map((text) => ({ text, area: 'list' as const, position: 0, row }))),
    { text: footer, area: 'text', position: 1 },
  ],
  invalidFields: [],
  dialogCount: 0,
  filledFieldCount: 0,
  rowCount: rows.length,
  hasPasswordField: false,
});

const ROWS = [
  ['Welcome', 'Ada Byron', 'Live', '3 views'],
  ['Prices', 'Ada Byron', 'Live', '3 views'],
];
const before = buildSnapshot(ROWS);

test("an added row's status is a cell that the other rows share, and is no name or number", () => {
  const after = buildSnapshot([...ROWS, ['Hours', 'Ada Byron', 'Live', '3 views']]);
  expect(findRowStatuses(before, after, 'Hours', ['Hours'])).toEqual(['live']);
});

test('an edited row has no status, because its other cells belong to the record', () => {
  const after = buildSnapshot([ROWS[0]!, ['Hours', 'Ada Byron', 'Live', '3 views']]);
  expect(findRowStatuses(before, after, 'Hours', ['Hours'])).toEqual([]);
});

test.for([
  ['Live', undefined],
  ['Blocked', 'Blocked'],
])('an added row with the status %s differs from the recorded one in %s', ([status, expected]) => {
  const after = buildSnapshot([['Jobs', 'Alan Moore', status!, '0 views'], ...ROWS]);
  expect(findOtherStatus({ before, after }, 'Jobs', 'live', ['Jobs'])).toBe(expected);
});

test.for([
  ['Quarterly rep', 'Quarterly rep'],
  ['Quarterly rep…', undefined],
  ['Quarterly', undefined],
])('the truncated value in the cell "%s" is %s', ([cell, expected]) => {
  expect(findTruncatedCell(before, buildSnapshot([...ROWS, [cell!]]), 'Quarterly report')).toBe(expected);
});

test.for([
  ['4 products', '5 products', true],
  ['4 products', '3 products', false],
  ['Synced at 10:14', 'Synced at 10:15', false],
] as const)('"%s" to "%s" increments a counter: %s', ([earlier, later, expected]) => {
  expect(hasIncrementedCounter(buildSnapshot(ROWS, earlier), buildSnapshot(ROWS, later))).toBe(expected);
});
