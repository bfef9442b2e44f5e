import { describe, expect, test, vi } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import type { Resolver } from '../../../src/replay/resolver.ts';
import { matchError } from '../../support/errors.ts';
import { getXpath, ORIGIN } from './fake-app.ts';
import {
  buildCapability,
  buildClick,
  buildFill,
  buildFormCapability,
  buildRead,
  buildResume,
  buildTarget,
  createDisconnectListener,
  createFormApp,
  listStatuses,
  runInApp,
  SAVE_EFFECTS,
  useFakeClock,
} from './helpers.ts';

useFakeClock();

const inputs = { title: 'Report' };
const SAVED = [{ path: '/api/save', values: inputs }];
const SAVE_COMMAND_NUMBER = 3;

describe('a run', () => {
  test('executes each action once, with the inputs of this run', async () => {
    const app = createFormApp();
    const capability = buildFormCapability();
    const result = await runInApp(app, capability, { inputs });
    expect(result).toMatchObject({ status: 'success', proven: false, modelCalls: 0, heals: [], capability });
    expect(result.steps).toMatchObject(Array(2).fill({ status: 'success', resolvedBy: 'cache', actionsDone: 1 }));
    expect(result.checkpoint).toBeUndefined();
    expect(app.commandLog).toEqual([`goto ${ORIGIN}/form`, 'fill title', 'click Save']);
    expect(app.commits).toEqual(SAVED);
  });

  test.each([
    [undefined, 2],
    ['here', 2],
    ['fresh', 3],
  ] as const)('on the start page with start: %s sends %i commands', async (start, commandCount) => {
    const app = createFormApp();
    app.loadPage('/form');
    await runInApp(app, buildFormCapability(), { start });
    expect(app.commandLog).toHaveLength(commandCount);
  });

  test('rejects an unknown input before it touches the page', async () => {
    const app = createFormApp();
    await expect(runInApp(app, buildFormCapability(), { inputs: { other: 'x' } })).rejects.toThrow(
      matchError('INVALID_INPUT', '"other"'),
    );
    expect(app.commandLog).toEqual([]);
  });

  test.each([
    ['Saved', 'success', true],
    ['Archived', 'failed', false],
  ])('with a success check for "%s" has the status %s', async (text, status, proven) => {
    const result = await runInApp(createFormApp(), buildFormCapability({ checks: [{ kind: 'text', text }] }));
    expect(result).toMatchObject({ status, proven });
  });

  test('does not execute a step whose `before` check fails', async () => {
    const app = createFormApp();
    const step = { before: [{ kind: 'text', text: 'Ready' } as const], actions: [buildClick('Save', SAVE_EFFECTS)] };
    expect(listStatuses(await runInApp(app, buildCapability([step])))).toEqual(['failed']);
    expect(app.commits).toEqual([]);
  });

  test('skips an optional step whose target is absent', async () => {
    const steps = [{ optional: true, actions: [buildClick('Close')] }, buildClick('Save', SAVE_EFFECTS)];
    expect(listStatuses(await runInApp(createFormApp(), buildCapability(steps)))).toEqual(['skipped', 'success']);
  });

  test('reads a typed output', async () => {
    const app = createFormApp({}, [{ name: 'total', tag: 'p', text: '$1,250.50' }]);
    const capability = buildCapability([buildRead('total')], { outputs: [{ name: 'total', type: 'money' }] });
    expect((await runInApp(app, capability)).outputs).toEqual({ total: 1250.5 });
  });

  test('ends with an outcome that the page shows in place of the confirmation', async () => {
    const app = createFormApp({ postPath: undefined, message: { text: 'Title is taken', tone: 'bad' } });
    const capability = buildFormCapability({ outcomes: [{ code: 'TAKEN', when: { kind: 'text', text: 'is taken' } }] });
    expect(await runInApp(app, capability)).toMatchObject({ status: 'outcome', outcome: 'TAKEN' });
  });

  test('masks a secret that the page repeats, and keeps it out of the checkpoint', async () => {
    const app = createFormApp({ message: { text: 'Invalid key hunter2', tone: 'bad', live: true } });
    const capability = buildFormCapability({ inputs: [{ name: 'title', type: 'secret' }] });
    const result = await runInApp(app, capability, { inputs: { title: 'hunter2' }, screenshot: true });
    expect(result.message).toContain('Invalid key');
    expect(result.screenshot).toBe('screenshot without 1 secrets');
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });

  test('stores a durable checkpoint before a commit, and does not commit if that fails', async () => {
    const app = createFormApp();
    const result = await runInApp(app, buildFormCapability(), {
      onProgress: async (_, durable) => {
        if (durable) throw new Error('disk full');
      },
    });
    expect(result.message).toContain('disk full');
    expect(app.commandLog).toEqual([`goto ${ORIGIN}/form`, 'fill title']);
  });
});

describe('a command', () => {
  test('is sent again if it missed the page', async () => {
    const app = createFormApp({ deliveryResults: [{ state: 'missed', reason: 'moving' }] });
    expect((await runInApp(app, buildFormCapability(), { inputs })).status).toBe('success');
    expect(app.commits).toEqual(SAVED);
  });

  test('is not sent again if it may have reached the page', async () => {
    const app = createFormApp({ deliveryResults: [{ state: 'failed', reason: 'the frame was replaced' }] });
    const result = await runInApp(app, buildFormCapability());
    expect(result).toMatchObject({ status: 'failed', checkpoint: { sent: true, submitted: true } });
    expect(app.commits).toEqual([]);
  });

  test('is not sent again after a server error', async () => {
    const app = createFormApp({ status: 500 });
    expect(listStatuses(await runInApp(app, buildFormCapability()))).toEqual(['success', 'failed']);
    expect(app.commandLog.filter((command) => command === 'click Save')).toHaveLength(1);
  });

  test.each([
    ['Save the report?', 'success', SAVED],
    ['Delete the report?', 'failed', []],
  ])('accepts only the recorded dialog: %s', async (message, status, expectedCommits) => {
    const app = createFormApp({ dialog: { type: 'confirm', message } });
    const dialogs = [{ type: 'confirm', message: 'Save the report?', accept: true } as const];
    const capability = buildCapability([buildFill('title'), buildClick('Save', { ...SAVE_EFFECTS, dialogs })]);
    expect((await runInApp(app, capability, { inputs })).status).toBe(status);
    expect(app.commits).toEqual(expectedCommits);
  });
});

describe('a target', () => {
  const xpath = getXpath('moved');
  const resolver: Resolver = async () => ({
    index: 0,
    model: 'fake',
    usage: { calls: 1, inputTokens: 10, outputTokens: 2 },
  });

  test('that appears late is waited for', async () => {
    const app = createFormApp({ appearsAt: Date.now() + 3000 });
    expect((await runInApp(app, buildFormCapability())).status).toBe('success');
  });

  test('that moved is healed, and the healed capability needs no healing', async () => {
    const result = await runInApp(createFormApp({ xpath }), buildFormCapability());
    expect(result.heals).toMatchObject([{ by: 'local', before: buildTarget('Save'), after: { xpath } }]);
    const secondResult = await runInApp(createFormApp({ xpath }), result.capability, { strict: true });
    expect(secondResult).toMatchObject({ status: 'success', heals: [] });
  });

  test('that moved is not healed in strict mode', async () => {
    const app = createFormApp({ xpath });
    expect(await runInApp(app, buildFormCapability(), { strict: true })).toMatchObject({ need: 'failure' });
    expect(app.commits).toEqual([]);
  });

  test('keeps its stored XPath if the run fails after the heal', async () => {
    const capability = buildFormCapability();
    const result = await runInApp(createFormApp({ xpath, status: 500 }), capability);
    expect(result).toMatchObject({ status: 'failed', heals: [] });
    expect(result.capability).toEqual(capability);
  });

  test('that the model chose for a payment needs approval', async () => {
    const app = createFormApp({ name: 'Pay', recordedName: 'Save' });
    expect(await runInApp(app, buildFormCapability(), { resolver })).toMatchObject({ need: 'approval', modelCalls: 1 });
    expect(app.commits).toEqual([]);
    const result = await runInApp(app, buildFormCapability(), { inputs, resolver, approve: () => true });
    expect(result).toMatchObject({ status: 'success', heals: [{ by: 'model', model: 'fake' }] });
    expect(app.commits).toEqual(SAVED);
  });

  test('that the user picks on resuming becomes a heal', async () => {
    const app = createFormApp({ name: 'Store' });
    const stopped = await runInApp(app, buildFormCapability(), { inputs });
    expect(stopped.need).toBe('target');
    const resume = buildResume(stopped, { kind: 'target', target: buildTarget('Store') });
    const result = await runInApp(app, buildFormCapability(), { inputs, resume });
    expect(result).toMatchObject({ status: 'success', heals: [{ by: 'person', after: buildTarget('Store') }] });
    expect(app.commits).toEqual(SAVED);
  });
});

describe('a resumed run', () => {
  test('skips a commit that the page confirms', async () => {
    const app = createFormApp();
    const onCall = createDisconnectListener(SAVE_COMMAND_NUMBER, 'after');
    const stopped = await runInApp(app, buildFormCapability(), { inputs }, onCall);
    expect(stopped.need).toBe('interrupted');
    const result = await runInApp(app, buildFormCapability(), { inputs, resume: buildResume(stopped) });
    expect(listStatuses(result)).toEqual(['success', 'skipped']);
    expect(app.commits).toEqual(SAVED);
  });

  test.each([
    ['before', 'retry'],
    ['after', 'skip'],
  ] as const)('asks about a commit that lost its tab %s delivery, and follows the answer %s', async (phase, kind) => {
    const app = createFormApp();
    const capability = buildFormCapability();
    const stopped = await runInApp(app, capability, { inputs }, createDisconnectListener(SAVE_COMMAND_NUMBER, phase));
    app.loadPage();
    const unsure = await runInApp(app, capability, { inputs, resume: buildResume(stopped) });
    expect(unsure.need).toBe('unsure');
    const result = await runInApp(app, capability, { inputs, resume: buildResume(unsure, { kind }) });
    expect(result.status).toBe('success');
    expect(app.commits).toEqual(SAVED);
  });

  test.each([
    ['refills a field after a reload', true, 'Report'],
    ["keeps the user's correction", false, 'Corrected'],
  ])('%s', async (_, reloadsPage, title) => {
    const app = createFormApp();
    const paused = await runInApp(app, buildFormCapability(), { inputs, shouldPause: () => true });
    expect(paused.need).toBe('paused');
    expect(listStatuses(paused)).toEqual(['success', 'pending']);
    vi.advanceTimersByTime(1000);
    if (reloadsPage) app.loadPage();
    app.fieldValues.title = 'Corrected';
    await runInApp(app, buildFormCapability(), { inputs, resume: buildResume(paused) });
    expect(app.commits).toEqual([{ path: '/api/save', values: { title } }]);
  });

  test('retries a commit that the server rejected with 401', async () => {
    const app = createFormApp({ status: 401 });
    const stopped = await runInApp(app, buildFormCapability(), { inputs });
    expect(stopped.need).toBe('login');
    for (const element of app.page.elements) element.status = 200;
    await runInApp(app, buildFormCapability(), { inputs, resume: buildResume(stopped) });
    expect(app.commits).toEqual(SAVED);
  });

  test('applies an approval to one step only', async () => {
    const app = createFormApp();
    const capability: Capability = buildCapability([
      { approval: true, actions: [buildFill('title')] },
      { approval: true, actions: [buildClick('Save', SAVE_EFFECTS)] },
    ]);
    const stopped = await runInApp(app, capability);
    expect(listStatuses(stopped)).toEqual(['pending', 'pending']);
    const result = await runInApp(app, capability, { resume: buildResume(stopped, { kind: 'approve' }) });
    expect(result.need).toBe('approval');
    expect(listStatuses(result)).toEqual(['success', 'pending']);
    expect(app.commits).toEqual([]);
  });

  test('sends no command once its signal has aborted', async () => {
    const app = createFormApp();
    const paused = await runInApp(app, buildFormCapability(), { shouldPause: () => true });
    const result = await runInApp(app, buildFormCapability(), {
      resume: buildResume(paused),
      signal: AbortSignal.abort(),
    });
    expect(result.status).toBe('failed');
    expect(app.commits).toEqual([]);
  });
});
