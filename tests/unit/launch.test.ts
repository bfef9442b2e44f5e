import { afterEach, expect, test, vi } from 'vitest';
import { launchBrowser } from '../../src/node/launch.ts';
import { matchError } from '../support/errors.ts';

const chromium = vi.hoisted(() => ({ launch: vi.fn() }));
vi.mock('playwright-core', () => ({ chromium }));

afterEach(() => {
  chromium.launch.mockReset();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('a browser below the minimum version is closed and rejected', async () => {
  const oldBrowser = { version: () => '135.0.7049.42', close: vi.fn() };
  chromium.launch.mockResolvedValue(oldBrowser);
  await expect(launchBrowser({ browser: process.execPath })).rejects.toThrow(
    matchError('BROWSER_UNAVAILABLE', /135\.0\.7049\.42.*136/),
  );
  expect(oldBrowser.close).toHaveBeenCalled();
});

test.each([
  [1000, undefined, true],
  [1000, '0', true],
  [1000, '1', false],
  [0, undefined, false],
])('with uid %i and ROTE_NO_SANDBOX=%s, chromiumSandbox is %s', async (uid, variable, chromiumSandbox) => {
  vi.spyOn(process, 'getuid').mockReturnValue(uid);
  vi.stubEnv('ROTE_NO_SANDBOX', variable);
  chromium.launch.mockResolvedValue({ version: () => '156.0.0.0' });
  await launchBrowser({ browser: process.execPath });
  expect(chromium.launch).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ chromiumSandbox }));
});

test.each([
  'Chromium sandboxing failed!',
  'The SUID sandbox helper binary was found, but is not configured correctly.',
  'Failed to move to new namespace: PID namespaces supported, Network namespace supported, but failed',
])('the log "%s" gives the fixes, and no launch without the sandbox', async (log) => {
  chromium.launch.mockRejectedValue(new Error(`browserType.launch: Browser closed.\nBrowser logs:\n${log}`));
  await expect(launchBrowser({ browser: process.execPath })).rejects.toThrow(
    matchError('BROWSER_UNAVAILABLE', 'ROTE_NO_SANDBOX=1'),
  );
  expect(chromium.launch).toHaveBeenCalledOnce();
});
