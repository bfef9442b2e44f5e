import { expect, test } from 'vitest';
import type { Action } from '../../../src/capability/schema.ts';
import { FakeApp } from './fake-app.ts';
import { delay } from './fake-tab.ts';
import {
  buildCapability,
  buildClick,
  buildFill,
  createFormApp,
  runInApp,
  SAVE_EFFECTS,
  useFakeClock,
} from './helpers.ts';

useFakeClock();

const timeout = 1000;
const fills: Action[] = [buildFill('first'), buildFill('second')];

/** Each field appears within `timeout` of the previous one, but both together take longer. */
const createSlowApp = (): FakeApp =>
  new FakeApp({
    '/form': {
      elements: [
        { name: 'first', tag: 'input', appearsAt: Date.now() + 700 },
        { name: 'second', tag: 'input', appearsAt: Date.now() + 1400 },
      ],
    },
  });

test('the actions of a step share one timeout', async () => {
  const result = await runInApp(createSlowApp(), buildCapability([{ actions: fills }]), { timeout });
  expect(result).toMatchObject({ code: 'TARGET_NOT_FOUND', steps: [{ actionsDone: 1 }] });
});

test('each step has its own timeout', async () => {
  expect((await runInApp(createSlowApp(), buildCapability(fills), { timeout })).status).toBe('success');
});

test.each([
  [700, undefined],
  [1400, 'TARGET_NOT_FOUND'],
])(
  'approval time is not counted: a target that appears %i ms after it gives the code %s',
  async (appearsAfterMs, code) => {
    const approvalMs = 60_000;
    const app = createFormApp({ appearsAt: Date.now() + approvalMs + appearsAfterMs });
    const capability = buildCapability([{ approval: true, actions: [buildClick('Save', SAVE_EFFECTS)] }]);
    const result = await runInApp(app, capability, { timeout, approve: () => delay(approvalMs).then(() => true) });
    expect(result.code).toBe(code);
  },
);
