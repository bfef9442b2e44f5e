import { expect, test } from 'vitest';
import { createCheckpoint } from '../../../src/capability/checkpoint.ts';
import type { Capability } from '../../../src/capability/schema.ts';
import type { RunEvent } from '../../../src/replay/events.ts';
import { createResultReducer } from '../../../src/replay/results.ts';
import type { RunOptions, RunResult } from '../../../src/replay/run-types.ts';
import { type FakeApp, getXpath } from './fake-app.ts';
import {
  buildCapability,
  buildClick,
  buildFill,
  buildFormCapability,
  buildRead,
  buildResume,
  createDisconnectListener,
  createFormApp,
  runInApp,
  SAVE_EFFECTS,
  useFakeClock,
} from './helpers.ts';

useFakeClock();

async function collectEvents(app: FakeApp, capability: Capability, options?: RunOptions): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  await runInApp(app, capability, { ...options, onEvent: (event) => events.push(event) });
  return events;
}

test('events arrive in order, each in the span of its run, step or action', async () => {
  const app = createFormApp();
  app.loadPage('/form');
  const capability = buildCapability([buildClick('Save', SAVE_EFFECTS)], { checks: [{ kind: 'text', text: 'Saved' }] });
  const [runSpan, stepSpan, actionSpan] = [{ spanId: 0 }, { spanId: 1, parentId: 0 }, { spanId: 2, parentId: 1 }];
  expect(await collectEvents(app, capability)).toMatchObject([
    { type: 'run-started', resumed: false, ...runSpan },
    { type: 'waited', cause: 'page-load', ...runSpan },
    { type: 'step-started', nodeId: 's1', ...stepSpan },
    { type: 'action-started', nodeId: 's1', actionIndex: 0, actionType: 'click', ...actionSpan },
    { type: 'target-searched', result: 'found', healing: false, ...actionSpan },
    { type: 'input-sent', commit: true, result: 'done', ...actionSpan },
    { type: 'waited', cause: 'effects', ...actionSpan },
    { type: 'effects-observed', requests: [{ path: '/api/save', status: 200 }], messages: ['Saved'], ...actionSpan },
    { type: 'action-ended', resolvedBy: 'cache', ...actionSpan },
    { type: 'step-ended', status: 'success', ...stepSpan },
    { type: 'success-checks-started', ...runSpan },
    { type: 'check-evaluated', passed: true, ...runSpan },
    { type: 'run-ended', status: 'success', ...runSpan },
  ]);
});

test('a failed run closes its spans, and reports a repeated search once', async () => {
  const events = await collectEvents(createFormApp({ obstacle: 'disabled' }), buildFormCapability());
  expect(events.slice(-3)).toMatchObject([
    { type: 'action-ended', nodeId: 's2', spanId: 4, parentId: 3 },
    { type: 'step-ended', status: 'failed', spanId: 3, parentId: 0 },
    { type: 'run-ended', status: 'failed', code: 'TARGET_NOT_ACTIONABLE', nodeId: 's2', spanId: 0 },
  ]);
  expect(events.filter((event) => event.type === 'target-searched' && event.obstacle === 'disabled')).toHaveLength(1);
  const times = events.map(({ time }) => time);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test.each(['hunter2 & "co"', '  hunter2\n'])('no event holds the secret %j, plain or URL-encoded', async (secret) => {
  const app = createFormApp(
    { postPath: `/api/${encodeURIComponent(secret)}`, message: { text: `Saved ${secret}`, tone: 'good' } },
    [{ name: 'echo', tag: 'p', text: `key ${secret} stored` }],
  );
  const capability = buildCapability(
    [
      buildFill('title'),
      buildClick('Save', { ...SAVE_EFFECTS, confirmation: ['Saved ', { input: 'title' }] }),
      buildRead('echo'),
    ],
    {
      inputs: [{ name: 'title', type: 'secret' }],
      outputs: [{ name: 'echo', type: 'text' }],
    },
  );
  const events = await collectEvents(app, capability, { inputs: { title: secret } });
  expect(events.at(-1)).toMatchObject({ status: 'success' });
  expect(JSON.stringify(events)).not.toContain('hunter2');
});

test('a listener that changes its event and throws does not affect the run', async () => {
  const xpath = getXpath('moved');
  const app = createFormApp({ xpath });
  const result = await runInApp(app, buildFormCapability(), {
    onEvent(event) {
      if (event.type === 'heal-proposed') event.heal.after.xpath = '/changed';
      throw new Error('listener failed');
    },
  });
  expect(result).toMatchObject({ status: 'success', heals: [{ after: { xpath } }] });
  expect(app.commits).toHaveLength(1);
});

test('the results of a resumed run equal the fold of its events', async () => {
  const app = createFormApp({}, [
    { name: 'Download', recordedName: 'Export', tag: 'button', download: { name: 'report.csv' } },
    { name: 'total', tag: 'p', text: '42', xpath: getXpath('moved') },
  ]);
  const capability = buildCapability(
    [
      buildFill('title'),
      buildClick('Save', SAVE_EFFECTS),
      buildClick('Export', { download: true }),
      buildRead('total'),
    ],
    { outputs: [{ name: 'total', type: 'number' }] },
  );
  const folded = createCheckpoint(capability.steps);
  const usage = { calls: 1, inputTokens: 10, outputTokens: 2 };
  const options: RunOptions = {
    onEvent: createResultReducer(folded),
    resolver: async () => ({ index: 0, model: 'fake', usage }),
  };
  const stopped = await runInApp(app, capability, options, createDisconnectListener(3, 'after'));
  expect(stopped.steps).toEqual(folded.steps);
  const result: RunResult = await runInApp(app, capability, { ...options, resume: buildResume(stopped) });
  expect(result).toMatchObject({
    status: 'success',
    outputs: { total: 42 },
    downloads: [{ name: 'report.csv' }],
    heals: [
      { nodeId: 's3', by: 'model' },
      { nodeId: 's4', by: 'local' },
    ],
    usage,
  });
  for (const field of ['steps', 'outputs', 'heals', 'downloads', 'usage', 'durationMs'] as const)
    expect(result[field], field).toEqual(folded[field]);
});
