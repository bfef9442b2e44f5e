import { expect, test } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import type { Need, RunErrorCode } from '../../../src/replay/errors.ts';
import type { RunOptions, RunResult } from '../../../src/replay/run-types.ts';
import type { Tab } from '../../../src/replay/tab.ts';
import { type FakeElement, type FakePage, getXpath } from './fake-app.ts';
import { createFakeTab } from './fake-tab.ts';
import {
  buildCapability,
  buildClick,
  buildFormCapability,
  buildRead,
  buildResume,
  createDisconnectListener,
  createFormApp,
  runInApp,
  runInTab,
  useFakeClock,
} from './helpers.ts';

useFakeClock();

const runWithButton = (
  overrides: Partial<FakeElement>,
  capability: Capability = buildFormCapability(),
): Promise<RunResult> => runInApp(createFormApp(overrides), capability);

const runWithOptions = (options: RunOptions): Promise<RunResult> =>
  runInApp(createFormApp(), buildFormCapability(), options);

const runWithTab = (overrides: Partial<Tab>): Promise<RunResult> =>
  runInTab({ ...createFakeTab(createFormApp()), ...overrides }, buildFormCapability());

function runWithPage(page: FakePage): Promise<RunResult> {
  const app = createFormApp();
  app.pages['/form'] = page;
  app.loadPage('/form');
  return runInApp(app, buildFormCapability(), { start: 'fresh' });
}

const createMovedField = (position: string): FakeElement => ({
  name: 'title',
  tag: 'input',
  xpath: getXpath(position),
});

/** For each code: the need that it implies, and a run that stops with it. */
const CASES: Record<RunErrorCode, [Need | undefined, () => Promise<RunResult>]> = {
  RECORD_MISMATCH: [
    'failure',
    () => {
      const capability = buildFormCapability();
      Object.assign(capability.steps.at(-1)?.actions[0] ?? {}, { shows: [{ value: 'C-3002', area: 'text' }] });
      return runInApp(createFormApp(), capability);
    },
  ],
  PAUSED: ['paused', () => runWithOptions({ shouldPause: () => true })],
  APPROVAL_REQUIRED: [
    'approval',
    () => runWithButton({}, buildCapability([{ approval: true, actions: [buildClick('Save')] }])),
  ],
  SIGN_IN_REQUIRED: ['login', () => runWithPage({ elements: [], challenge: 'login' })],
  ONE_TIME_CODE_REQUIRED: [
    'code',
    () => runWithButton({}, buildFormCapability({ inputs: [{ name: 'title', type: 'secret', oneTime: true }] })),
  ],
  CAPTCHA_REQUIRED: ['captcha', () => runWithPage({ elements: [], challenge: 'captcha' })],
  TARGET_NOT_FOUND: ['target', () => runWithPage({ elements: [] })],
  TARGET_AMBIGUOUS: ['target', () => runWithPage({ elements: [createMovedField('left'), createMovedField('right')] })],
  TARGET_NOT_ACTIONABLE: ['failure', () => runWithButton({ obstacle: 'disabled' })],
  TAB_NOT_OPEN: ['failure', () => runWithButton({}, buildCapability([{ ...buildClick('Save'), tab: 1 }]))],
  UNSAVED_CHANGES: [
    'failure',
    () => runWithPage({ elements: [], unloadDialog: { type: 'beforeunload', message: '' } }),
  ],
  POLICY_DENIED: ['failure', () => runWithButton({}, buildCapability([{ type: 'goto', url: 'https://other.test/' }]))],
  INPUT_FAILED: [
    'failure',
    () => runWithButton({ deliveryResults: [{ state: 'failed', reason: 'the frame was replaced' }] }),
  ],
  UNEXPECTED_DIALOG: ['failure', () => runWithButton({ dialog: { type: 'confirm', message: 'Overwrite?' } })],
  REQUEST_FAILED: ['failure', () => runWithButton({ status: 500 })],
  ERROR_MESSAGE_SHOWN: ['failure', () => runWithButton({ message: { text: 'Invalid title', tone: 'bad' } })],
  EFFECT_MISSING: ['failure', () => runWithButton({ message: undefined })],
  DOWNLOAD_FAILED: ['failure', () => runWithButton({ download: new Error('disk full') })],
  CHECK_FAILED: ['failure', () => runWithButton({}, buildFormCapability({ checks: [{ kind: 'url', url: '/done' }] }))],
  OUTPUT_UNREADABLE: [
    'failure',
    () =>
      runInApp(
        createFormApp({}, [{ name: 'total', tag: 'p', text: 'none' }]),
        buildCapability([buildRead('total')], { outputs: [{ name: 'total', type: 'number' }] }),
      ),
  ],
  PAGE_UNRESPONSIVE: ['failure', () => runWithTab({ locateElement: () => new Promise(() => {}) })],
  RESULT_UNKNOWN: [
    'unsure',
    async () => {
      const app = createFormApp();
      const stopped = await runInApp(app, buildFormCapability(), {}, createDisconnectListener(3, 'before'));
      return runInApp(app, buildFormCapability(), { resume: buildResume(stopped) });
    },
  ],
  TAB_LOST: [
    'interrupted',
    () => runInApp(createFormApp(), buildFormCapability(), {}, createDisconnectListener(2, 'after')),
  ],
  ABORTED: [undefined, () => runWithOptions({ signal: AbortSignal.abort() })],
  UNEXPECTED_ERROR: ['failure', () => runWithTab({ locateElement: () => Promise.reject(new Error('protocol error')) })],
};

test.each(Object.entries(CASES))('a run stops with %s', async (code, [need, startRun]) => {
  const result = await startRun();
  expect(result).toMatchObject({ status: 'failed', code, checkpoint: { version: 2 } });
  expect(result.need).toBe(need);
});
