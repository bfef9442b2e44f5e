import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openTab } from '../../../src/cdp/cdp-tab.ts';
import { TabDriver } from '../../../src/cdp/driver.ts';
import { IsolatedWorld } from '../../../src/cdp/isolated-world.ts';
import { observeBrowser } from '../../../src/cdp/observe-browser.ts';
import { runCapability } from '../../../src/replay/run.ts';
import { buildFormCapability } from '../replay/helpers.ts';
import { createFakeHost, createFakeSession } from './fake-host.ts';

// Vitest fails the run on an unhandled rejection, so each test also checks that it causes none.

function callPageScript(errorMessage: string) {
  const session = createFakeSession({ id: 'main' }, { 'Runtime.evaluate': errorMessage });
  return new IsolatedWorld('test', '', () => {}).call({ session, id: 1, frameId: 'main' }, 'stop');
}

test.each([
  'cdpSession.send: Protocol error (Runtime.evaluate): Execution context was destroyed.',
  'cdpSession.send: Target page, context or browser has been closed',
  'Inspected target navigated or closed',
  'Session with given id not found.',
  'Detached while handling command.',
  'No tab with given id 7.',
  'Cannot access a chrome-extension:// URL of different extension',
])('a call returns undefined after "%s"', async (message) => {
  expect(await callPageScript(message)).toBeUndefined();
});

test.each(['Invalid parameters', 'Object reference chain is too long', 'Internal error'])(
  'a call rejects after "%s"',
  (message) => expect(callPageScript(message)).rejects.toThrow(message),
);

test('a run reports a protocol error, not a missing target', async () => {
  const host = createFakeHost();
  await using tab = await openTab(host);
  host.session.errors['Runtime.evaluate'] = 'Invalid parameters';
  expect(await runCapability(tab, buildFormCapability(), { start: 'here' })).toMatchObject({
    code: 'UNEXPECTED_ERROR',
    message: expect.stringContaining('Invalid parameters'),
  });
});

test.each(['Detached while handling command.', 'An unknown error'])(
  'a run reports a lost tab whose commands fail with "%s"',
  async (message) => {
    const host = createFakeHost();
    await using tab = await openTab(host);
    host.session.send = () => {
      host.listener.onLost('closed');
      return Promise.reject(new Error(message));
    };
    expect(await runCapability(tab, buildFormCapability(), { start: 'here' })).toMatchObject({ code: 'TAB_LOST' });
  },
);

test.each([
  ['No dialog is showing', undefined],
  ['Invalid parameters', new Error('Invalid parameters')],
])('answering a dialog fails with "%s"', async (message, expectedReason) => {
  const host = createFakeHost();
  await using tab = await openTab(host);
  host.session.errors['Page.handleJavaScriptDialog'] = message;
  host.session.emit('Page.javascriptDialogOpening', { type: 'alert', message: 'Saved' });
  await setImmediate();
  expect(tab.lost.reason).toEqual(expectedReason);
});

test('a frame whose setup failed throws only when it is used', async () => {
  const host = createFakeHost();
  const driver = new TabDriver(host);
  await driver.attach({ opened: expect.unreachable, lost: expect.unreachable, onError: expect.unreachable });
  host.listener.frameSession(createFakeSession({ id: 'child', parentId: 'main' }, { 'Network.enable': 'Not allowed' }));
  await setImmediate();
  expect(await driver.ensureContext(driver.frames.main)).toBeDefined();
  await expect(driver.ensureContext(driver.frames.get('child')!)).rejects.toThrow('Not allowed');
});

test('a recording notes a frame that cannot be observed, but not one that is gone', async () => {
  const host = createFakeHost();
  const observations: unknown[] = [];
  await observeBrowser(host, { emit: (observation) => observations.push(observation) });
  for (const message of ['Session with given id not found.', 'Not allowed'])
    host.listener.frameSession(createFakeSession({ id: 'child', parentId: 'main' }, { 'Page.enable': message }));
  await setImmediate();
  expect(observations).toMatchObject([{ type: 'unrecordable', message: expect.stringContaining('Not allowed') }]);
});
