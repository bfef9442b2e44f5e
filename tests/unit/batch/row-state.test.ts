import { expect, test } from 'vitest';
import {
  applyRunFailure,
  createRow,
  finishRow,
  interruptRow,
  isRowActive,
  markRowSubmitted,
  pauseRow,
  resolveRow,
  retryRow,
  startRow,
} from '../../../src/batch/row-state.ts';
import { ROW_STATUSES } from '../../../src/batch/rows.ts';

const pending = Object.freeze(createRow(2, { id: '7' }));
const running = Object.freeze(startRow(pending));
const submitted = Object.freeze(markRowSubmitted(running));
const paused = Object.freeze(pauseRow(running, { need: 'login', checkpoint: { submitted: false }, message: 'Wait.' }));
const failure = { status: 'failed', code: 'REQUEST_FAILED', message: 'No.', outputs: {}, durationMs: 1.4 };
const listChangedStatuses = (transition) =>
  ROW_STATUSES.filter((status) => transition({ ...pending, status }).status !== status);

test('only running and paused rows are active', () => {
  expect(ROW_STATUSES.filter((status) => isRowActive({ ...pending, status }))).toEqual(['running', 'paused']);
});

test('resuming drops the pause, and counts the row as possibly submitted', () => {
  expect(running).toEqual({ ...pending, status: 'running', submitted: false });
  expect(paused).toMatchObject({ status: 'paused', need: 'login', message: 'Wait.' });
  expect(startRow(paused)).toEqual({ ...pending, status: 'running', submitted: true });
});

test('an interrupted row is pending only if nobody could have submitted it', () => {
  expect(interruptRow(running)).toEqual(pending);
  for (const row of [submitted, paused, startRow(paused)])
    expect(interruptRow(row, 'Crashed.')).toEqual({
      ...pending,
      status: 'review',
      submitted: true,
      message: 'Crashed. It may have been submitted: check the result in the app.',
    });
});

test('a finished row keeps its result and drops the state of its run', () => {
  const result = { status: 'outcome', outcome: 'GONE', message: 'Gone.', outputs: { total: 3 }, proven: false };
  expect(finishRow(submitted, { ...result, durationMs: 1.6 })).toEqual({ ...pending, ...result, durationMs: 2 });
});

test.each([
  ['before any commit', 'failed', running, { checkpoint: { submitted: false } }, false],
  ['at a commit that submitted nothing', 'failed', submitted, { checkpoint: { submitted: false } }, false],
  ['after a commit', 'review', submitted, { checkpoint: { submitted: true } }, false],
  ['after a commit, with no checkpoint', 'review', submitted, {}, false],
  ['with an unknown result', 'review', running, { need: 'unsure', checkpoint: { submitted: false } }, false],
  [
    'at a refusal after a pause',
    'failed',
    startRow(paused),
    { commit: 'refused', checkpoint: { submitted: false } },
    true,
  ],
  [
    'at a refusal after an earlier commit',
    'review',
    submitted,
    { commit: 'refused', checkpoint: { submitted: true } },
    false,
  ],
  ['after the user had the tab', 'review', startRow(paused), { checkpoint: { submitted: false } }, true],
])('a row that fails %s is %s', (_, status, row, fields, wasResumed) => {
  const result = { ...failure, ...fields };
  const finished = finishRow(applyRunFailure(row, result, wasResumed), result);
  expect(finished).toMatchObject({ status, code: 'REQUEST_FAILED', message: expect.stringMatching(/^No\./) });
  expect(Boolean(finished.submitted)).toBe(status === 'review');
});

test('a retry resets only failed rows, and the user may also resolve rows to review', () => {
  expect(listChangedStatuses(retryRow)).toEqual(['failed']);
  for (const status of ['pending', 'success'])
    expect(listChangedStatuses((row) => resolveRow(row, status))).toEqual(['failed', 'review']);
  const review = finishRow(submitted, failure);
  expect(resolveRow(review, 'pending')).toEqual(pending);
  expect(resolveRow(review, 'success')).not.toHaveProperty('code');
});
