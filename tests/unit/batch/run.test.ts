import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { BatchRow } from '../../../src/batch/rows.ts';
import { type RunBatchOptions, runBatch } from '../../../src/batch/run.ts';
import type { Checkpoint } from '../../../src/capability/checkpoint.ts';
import { assignNodeIds } from '../../../src/capability/node-ids.ts';
import type { RunResult } from '../../../src/replay/run-types.ts';
import { buildCapabilityWithInputs } from './support.ts';

const capability = buildCapabilityWithInputs([{ name: 'id', type: 'text' }]);
const buildRows = (...ids: unknown[]) =>
  ids.map((id, index): BatchRow => ({ number: index + 2, inputs: { id: String(id) }, status: 'pending' }));
const buildCheckpoint = (submitted: boolean) => ({ submitted }) as Checkpoint;
const buildResult = (overrides: Partial<RunResult> = {}) =>
  ({
    status: 'success',
    message: 'Done.',
    outputs: {},
    heals: [],
    durationMs: 1,
    capability,
    ...overrides,
  }) as RunResult;
const buildFailure = (overrides: Partial<RunResult> = {}) =>
  buildResult({ status: 'failed', need: 'failure', message: 'No.', checkpoint: buildCheckpoint(false), ...overrides });
const runRows = (rows: BatchRow[], runRow: RunBatchOptions['runRow'], overrides: Partial<RunBatchOptions> = {}) =>
  runBatch({ capability, rows, runRow, save: async () => {}, ...overrides });
const getStatuses = (rows: BatchRow[]) => rows.map((row) => row.status).join(' ');

test('each row ends with its own status', async () => {
  const results = [
    buildResult({ outputs: { total: 3 } }),
    buildResult({ status: 'outcome', outcome: 'GONE' }),
    buildFailure(),
    buildFailure({ checkpoint: buildCheckpoint(true) }),
  ];
  const batchResult = await runRows(buildRows(0, 1, 2, 3), async (_, __, { index }) => results[index]!);
  expect(batchResult.message).toBe('1 done, 1 with an outcome, 1 failed, 1 to review.');
  expect(batchResult.rows).toMatchObject([{ outputs: { total: 3 } }, { outcome: 'GONE' }, {}, { status: 'review' }]);
});

test('three consecutive failures pause the batch, and it resumes at the next row', async () => {
  const rows = buildRows(0, 1, 2, 3, 4, 5);
  const paused = await runRows(rows, async (_, __, { index }) => (index === 1 ? buildResult() : buildFailure()));
  expect([paused.status, getStatuses(rows)]).toEqual(['paused', 'failed success failed failed failed pending']);
  expect((await runRows(rows, async () => buildResult())).counts).toMatchObject({ success: 2, failed: 4 });
});

test('a row that needs the user pauses, then resumes from its checkpoint', async () => {
  const rows = buildRows(0, 1);
  const paused = await runRows(rows, async () => buildFailure({ need: 'approval' }), { canPauseForUser: true });
  expect([paused.need, getStatuses(rows)]).toEqual(['approval', 'paused pending']);
  const abandoned = structuredClone(rows);
  const actual: unknown[] = [];
  const recordOptions: RunBatchOptions['runRow'] = async (_, { resume, start }) =>
    buildResult({ durationMs: actual.push(resume ?? start) });
  await runRows(rows, recordOptions, { resume: { answer: { kind: 'approve' } } });
  expect(actual).toEqual([{ checkpoint: buildCheckpoint(false), answer: { kind: 'approve' } }, 'fresh']);
  await runRows(abandoned, async () => buildResult());
  expect(getStatuses(abandoned)).toBe('review success');
});

test('unattended, a row that hits a login page before submitting stays pending', async () => {
  const paused = await runRows(buildRows(0, 1), async () => buildFailure({ need: 'login' }));
  expect([paused.status, paused.need, getStatuses(paused.rows)]).toEqual(['paused', 'login', 'pending pending']);
});

test('aborting marks the current row for review only if it may have been submitted', async () => {
  for (const [submitted, expected] of [
    [true, 'review pending'],
    [false, 'pending pending'],
  ] as const) {
    const controller = new AbortController();
    const abortRow = async () => {
      controller.abort();
      return buildFailure({ need: undefined, checkpoint: buildCheckpoint(submitted) });
    };
    const stopped = await runRows(buildRows(0, 1), abortRow, { signal: controller.signal });
    expect([stopped.status, getStatuses(stopped.rows)]).toEqual(['stopped', expected]);
  }
});

test("heals apply to later rows once, and the batch's startUrl is not saved with them", async () => {
  const { startUrl: _, ...withoutStartUrl } = capability;
  const withTarget = (xpath: string) => ({
    ...withoutStartUrl,
    steps: assignNodeIds([{ actions: [{ type: 'click', target: { xpath } }] }]),
  });
  const heal = { nodeId: 's1', actionIndex: 0, field: 'target', before: { xpath: '/a' }, after: { xpath: '/b' } };
  const startUrl = 'http://127.0.0.1/form';
  const actual: unknown[] = [];
  let healCount = 0;
  const batchResult = await runRows(
    buildRows(0, 1),
    async (current) => {
      actual.push(current);
      return buildResult({ heals: [heal] });
    },
    { capability: withTarget('/a'), startUrl, onHeal: () => void healCount++ },
  );
  expect(actual).toEqual(['/a', '/b'].map((xpath) => ({ ...withTarget(xpath), startUrl })));
  expect([batchResult.capability, healCount]).toEqual([withTarget('/b'), 1]);
});

test('each of 2,000 rows is saved exactly three times', async () => {
  let saveCount = 0;
  let msLeft: number | undefined;
  const submit: RunBatchOptions['runRow'] = async (_, { onProgress }) => {
    for (const durable of [false, true, true]) await onProgress(buildCheckpoint(durable), durable);
    return buildResult();
  };
  await runRows(buildRows(...Array(2000).keys()), submit, {
    save: async () => void saveCount++,
    onProgress: (progress) => ({ msLeft } = progress),
  });
  expect([saveCount, msLeft]).toEqual([6000, 0]);
});

test('for any crash point, no row is submitted twice and none is lost', async () => {
  const crashes = fc.array(fc.nat(14), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(crashes, fc.integer({ min: 1, max: 3 }), async (crashPoints, concurrency) => {
      const savedRows = buildRows(0, 1, 2, 3, 4, 5);
      const submittedIndexes: number[] = [];
      for (let remainingOperations of [...crashPoints, Infinity]) {
        const crashIfDue = () => {
          if (remainingOperations-- <= 0) throw new Error('Crashed');
        };
        const save = async (row: BatchRow, index: number) => {
          crashIfDue();
          savedRows[index] = structuredClone(row);
        };
        const submit: RunBatchOptions['runRow'] = async (_, { onProgress }, { index }) => {
          await onProgress(buildCheckpoint(true), true);
          crashIfDue();
          submittedIndexes.push(index);
          return buildResult();
        };
        await runRows(structuredClone(savedRows), submit, { save, concurrency: concurrency }).catch(() => {});
      }
      expect(new Set(submittedIndexes).size).toBe(submittedIndexes.length);
      for (const [index, row] of savedRows.entries())
        expect(submittedIndexes.includes(index) ? ['success', 'review'] : ['review']).toContain(row.status);
    }),
    { seed: 3, numRuns: 300 },
  );
});
