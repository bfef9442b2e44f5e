import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { WorkerCommand } from '../../../src/extension/messages/commands.ts';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { OFFLINE_ARGS } from '../../support/browser.ts';
import { EXTENSION_DIRECTORY, waitUntil } from '../../support/extension.ts';

export const hasVirtualDisplay = ['Xvfb', 'xdotool'].every((tool) => !spawnSync(tool, ['-help']).error);

/** Launches a headed browser under Xvfb. CDP attaches to one extension page only, in which `evaluate` runs. */
export async function launchHeadedBrowser() {
  const display = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1280x900x24', '-nolisten', 'tcp']);
  const displayNumber = String((await once(display.stdout, 'data'))[0]).trim();
  const env = { ...process.env, DISPLAY: `:${displayNumber}`, WAYLAND_DISPLAY: '' };
  const profile = await mkdtemp(path.join(tmpdir(), 'rote-window-'));
  const args = [
    '--no-sandbox',
    // Stops the `--no-sandbox` warning from replacing the debugger infobar.
    '--test-type',
    '--window-position=0,0',
    '--window-size=1200,800',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    `--load-extension=${EXTENSION_DIRECTORY}`,
  ];
  const browser = spawn(findBrowser(), [...OFFLINE_ARGS, ...args, '--password-store=basic', 'about:blank'], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  onTestFinished(async () => {
    for (const child of [browser, display]) await Promise.all([once(child, 'exit'), child.kill()]);
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  });

  const resolvers: ((message: any) => void)[] = [];
  let buffer = '';
  (browser.stdio[4] as Readable).setEncoding('utf8').on('data', (chunk) => {
    const messages = (buffer + chunk).split('\0');
    buffer = messages.pop()!;
    for (const message of messages.map((text) => JSON.parse(text))) resolvers[message.id]?.(message.result);
  });
  const send = (method: string, params = {}, sessionId?: string) =>
    new Promise<any>((resolve) => {
      const id = resolvers.push(resolve) - 1;
      (browser.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });

  const worker = await waitUntil(async () =>
    (await send('Target.getTargets')).targetInfos.find(({ url }: any) => url.endsWith('/service-worker-loader.js')),
  );
  const { targetId } = await send('Target.createTarget', { url: new URL('/manifest.json', worker.url).href });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  const evaluate = async <Arg>(run: (arg: Arg) => unknown, arg?: Arg) => {
    const params = { expression: `(${run})(${JSON.stringify(arg)})`, awaitPromise: true, returnByValue: true };
    return (await send('Runtime.evaluate', params, sessionId))?.result.value;
  };
  await waitUntil(() => evaluate(() => chrome.runtime.sendMessage({ type: 'cancel-pointing', tabId: -1 })));

  const readStore = (store: string, newRecord?: unknown): Promise<any[]> =>
    evaluate(
      async ([name, record]: any) => {
        const awaitRequest = (request: IDBRequest) =>
          new Promise<any>((resolve) => request.addEventListener('success', () => resolve(request.result)));
        const records = (await awaitRequest(indexedDB.open('rote'))).transaction(name, 'readwrite').objectStore(name);
        if (record) records.put(record);
        return awaitRequest(records.getAll());
      },
      [store, newRecord],
    );
  return {
    evaluate,
    /** Returns every record in `store`, after writing `newRecord` if it is given. */
    readStore,
    sendCommand: async (command: WorkerCommand) =>
      (await evaluate((message) => chrome.runtime.sendMessage(message), command)).value,
    /** Waits until the only run has ended or paused, and returns it. */
    waitForRun: () => waitUntil(async () => (await readStore('runs')).find(({ status }) => status !== 'running')),
    /** Sends OS-level input. */
    xdotool: (...toolArgs: (string | number)[]) => execFileSync('xdotool', toolArgs.map(String), { env }),
  };
}
