import { existsSync } from 'node:fs';
import { appendFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createRow } from '../../../src/batch/row-state.ts';
import { deleteProgress, openProgressFile } from '../../../src/node/batch-progress.ts';

const PRODUCTION = { capabilityId: 'pay', origin: 'https://app.example' };
const STAGING = { capabilityId: 'pay', origin: 'https://staging.example', isRebased: true };

let file: string;
beforeEach(async () => {
  file = path.join(await mkdtemp(path.join(tmpdir(), 'rote-progress-')), 'progress');
});
afterEach(() => rm(path.dirname(file), { recursive: true }));

const buildRows = (table: string) =>
  table.split(' ').map((id, index) => createRow(index + 2, { id: id.replace('*', '') }));

/** Opens the file for `table`, and completes each row marked with `*`. Returns the table with the rows that were done marked. */
async function runTable(table: string, scope = PRODUCTION) {
  await using progress = await openProgressFile(file, scope, buildRows(table));
  for (const [index, id] of table.split(' ').entries())
    if (id.endsWith('*')) await progress.save({ ...progress.rows[index]!, status: 'success' }, index);
  return progress.rows.map(({ inputs, status }) => inputs.id + (status === 'success' ? '*' : '')).join(' ');
}

test('matches reordered or added rows, and tolerates a truncated last line', async () => {
  await runTable('a* a b');
  await appendFile(file, '{"key":"cut o');
  expect(await runTable('c b a a')).toBe('c b a* a');
});

test.each([
  ['Ann* Bob Ann', 'Bob Ann'],
  ['Ann* Bob* Ann', 'Bob* Ann'],
  ['Ann* Bob Ann', 'Ann* Bob'],
  ['Ann* Ann* Bob Ann Ann', 'Ann* Bob Ann'],
  ['Ann* Bob Ann*', 'Ann*'],
])('of equal rows, the order tells which was deleted: %s to %s', async (before, after) => {
  await runTable(before);
  for (const expected of [after, after, before]) expect(await runTable(expected.replaceAll('*', ''))).toBe(expected);
});

test.each([
  ['Ann* Ann', 'Ann'],
  ['Ann* Bob* Ann', 'Ann'],
  ['Ann* Ann Ann*', 'Ann'],
  ['Ann* Bob Cy Ann', 'Ann Cy Bob'],
])('rejects a deletion that the order does not explain: %s to %s', async (before, after) => {
  await runTable(before);
  await expect(runTable(after)).rejects.toThrow(/had equal values/);
  expect(await runTable(before.replaceAll('*', ''))).toBe(before);
});

test('rejects a completed row whose values were reformatted, and another capability', async () => {
  await runTable('01* 02');
  await expect(runTable('1 2')).rejects.toThrow(/Row 2 has run/);
  await expect(runTable('01', { ...PRODUCTION, capabilityId: 'other' })).rejects.toThrow(/another capability/);
});

test('each origin has its own progress, and the file is deleted with the last', async () => {
  await runTable('a* b');
  expect(await runTable('a b*', STAGING)).toBe('a b');
  expect([await runTable('a b'), await runTable('a b', STAGING)]).toEqual(['a* b', 'a b*']);
  await deleteProgress(file, STAGING);
  expect(await runTable('a b')).toBe('a* b');
  await deleteProgress(file, PRODUCTION);
  expect(existsSync(file)).toBe(false);
});

test('version 1 rows are repeated on no origin, and a trial neither adds to them nor deletes them', async () => {
  const entries = buildRows('a b').map((row, index) => ({ key: `hash${index}/1`, ...row }));
  const lines = [
    { format: 'rote-batch', version: 1, capability: 'pay' },
    ...entries,
    { ...entries[0], status: 'success' },
  ];
  await writeFile(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  expect(await runTable('a b*', STAGING)).toBe('a* b');
  await deleteProgress(file, STAGING);
  expect([await runTable('a b'), await runTable('a b', STAGING)]).toEqual(['a* b', 'a b']);
});

test('does not modify a file of another format', async () => {
  await writeFile(file, 'id\n1');
  await expect(runTable('1')).rejects.toThrow(/not a batch's progress file/);
  expect(await readFile(file, 'utf8')).toBe('id\n1');
});

test('is locked by one batch at a time', async () => {
  await using _progress = await openProgressFile(file, PRODUCTION, buildRows('1'));
  await expect(runTable('1')).rejects.toThrow(/Another batch/);
});
