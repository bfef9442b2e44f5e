import { describe, expect, test } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import type { Resume } from '../../../src/replay/run-types.ts';
import { matchError } from '../../support/errors.ts';
import { FakeApp, getXpath } from './fake-app.ts';
import {
  buildCapability,
  buildClick,
  buildFormCapability,
  buildResume,
  createFormApp,
  runInApp,
  SAVE_EFFECTS,
  useFakeClock,
} from './helpers.ts';

useFakeClock();

test('refuses to resume a partly executed step that has gained an action', async () => {
  const app = createFormApp({ obstacle: 'disabled' });
  const form = buildFormCapability();
  const actions = form.steps.flatMap((step) => step.actions);
  const withActions = (stepActions: typeof actions): Capability => ({
    ...form,
    steps: [{ id: 's1', kind: 'step', actions: stepActions }],
  });
  const resume = buildResume(await runInApp(app, withActions(actions)));
  await expect(runInApp(app, withActions([actions[0]!, ...actions]), { resume })).rejects.toMatchObject({
    code: 'INVALID_CHECKPOINT',
  });
});

test.each([
  ['/edit', 'success', 1],
  ['/billing/overdue/notice', 'failed', 0],
])(
  'after a navigation to %s and a resume, a moved target gives the status %s',
  async (navigateTo, status, commitCount) => {
    const app = createFormApp({ xpath: getXpath('moved') });
    app.pages[navigateTo] = { elements: [...(app.pages['/form']?.elements ?? [])] };
    app.pages['/form'] = { elements: [{ name: 'Open', tag: 'button', navigateTo }] };
    const capability = buildCapability([
      buildClick('Open', { navigation: { path: '/edit' } }),
      buildClick('Save', SAVE_EFFECTS),
    ]);
    const paused = await runInApp(app, capability, { shouldPause: () => true });
    expect(paused).toMatchObject({ code: 'PAUSED', checkpoint: { offRoute: status === 'failed' } });
    expect((await runInApp(app, capability, { resume: buildResume(paused) })).status).toBe(status);
    expect(app.commits).toHaveLength(commitCount);
  },
);

test('an outcome that the page showed before the run does not end it after a resume', async () => {
  const app = createFormApp();
  app.loadPage('/form');
  app.messages = [{ text: 'Title is taken', tone: 'bad' }];
  const capability = buildFormCapability({ outcomes: [{ code: 'TAKEN', when: { kind: 'text', text: 'is taken' } }] });
  Object.assign(capability.steps[0] ?? {}, { approval: true });
  const stopped = await runInApp(app, capability);
  expect(stopped.checkpoint?.initialOutcomes).toEqual(['TAKEN']);
  const result = await runInApp(app, capability, { resume: buildResume(stopped, { kind: 'approve' }) });
  expect(result.status).toBe('success');
  expect(app.commits).toHaveLength(1);
});

test('a run that stopped before its start page resumes at the first step of the edited capability', async () => {
  const app = createFormApp();
  const capability = buildFormCapability();
  const stopped = await runInApp(
    app,
    { ...capability, steps: capability.steps.slice(1) },
    { signal: AbortSignal.abort() },
  );
  await runInApp(app, capability, { resume: buildResume(stopped) });
  expect(app.commits).toEqual([{ path: '/api/save', values: { title: 'recorded' } }]);
});

describe('a run that stopped for the approval of step s2', () => {
  const NAMES = ['a', 'b', 'c', 'd'];
  const template = buildCapability(
    NAMES.map((name) => ({
      approval: name === 'b' || name === 'd',
      actions: [buildClick(name, { requests: [{ method: 'POST', path: `/${name}` }] })],
    })),
  );
  const selectSteps = (...ids: string[]): Capability => ({
    ...template,
    steps: ids.flatMap((id) => template.steps.filter((step) => step.id === id)),
  });
  const listCommitPaths = (app: FakeApp): string[] => app.commits.map(({ path }) => path);

  async function runUntilApproval(): Promise<{ app: FakeApp; resume: Resume }> {
    const app = new FakeApp({
      '/form': { elements: NAMES.map((name) => ({ name, tag: 'button', postPath: `/${name}` })) },
    });
    return { app, resume: buildResume(await runInApp(app, selectSteps('s1', 's2', 's3')), { kind: 'approve' }) };
  }

  test.each([
    ['an earlier step is deleted', ['s2', 's3'], undefined, ['/a', '/b', '/c']],
    ['a step that needs approval takes its index', ['s2', 's4', 's3'], 'APPROVAL_REQUIRED', ['/a', '/b']],
  ])('continues at s2 after %s', async (_, ids, code, expectedPaths) => {
    const { app, resume } = await runUntilApproval();
    const result = await runInApp(app, selectSteps(...ids), { resume });
    expect(result.code).toBe(code);
    expect(result.steps.map(({ id }) => id)).toEqual(ids);
    expect(listCommitPaths(app)).toEqual(expectedPaths);
  });

  test.each([
    ['s2 is deleted', ['s1', 's3'], '"s2"'],
    ['a completed step moves after s2', ['s2', 's1', 's3'], '"s1"'],
    ['a step is inserted before s2', ['s1', 's4', 's2', 's3'], '"s4"'],
    ['a pending step moves before s2', ['s1', 's3', 's2'], '"s3"'],
  ])('refuses to resume after %s', async (_, ids, quotedId) => {
    const { app, resume } = await runUntilApproval();
    const result = runInApp(app, selectSteps(...ids), { resume });
    await expect(result).rejects.toThrow(matchError('INVALID_CHECKPOINT', quotedId));
    expect(listCommitPaths(app)).toEqual(['/a']);
  });

  test.each([
    [{ version: 3 }, 'UNSUPPORTED_VERSION'],
    [{ steps: undefined }, 'INVALID_CHECKPOINT'],
  ] as const)('refuses a checkpoint with %o', async (overrides, code) => {
    const { app, resume } = await runUntilApproval();
    Object.assign(resume.checkpoint, overrides);
    await expect(runInApp(app, template, { resume })).rejects.toThrow(matchError(code));
  });
});
