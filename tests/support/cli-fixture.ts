import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { closePage, getHeadlessLaunchOptions, OFFLINE_ARGS } from './browser.ts';
import { waitUntil } from './extension.ts';
import { serveModel } from './model-server.ts';
import { createTempDirectory, runProcess } from './playwright-test.ts';

export const CLI_PATH = path.resolve('dist/node/cli.js');

/** A temporary working directory for the built CLI, with a mock model and a headless browser reachable by CDP. */
export async function createCliFixture(cliPath = CLI_PATH, browserPath = getHeadlessLaunchOptions().executablePath) {
  const cwd = await createTempDirectory();
  const model = await serveModel();
  const resolvePath = (name: string) => path.join(cwd, name);
  const flags = ['--headless', '--remote-debugging-port=0', ...OFFLINE_ARGS].map((flag) => `'${flag}'`).join(' ');
  const wrapper = `#!/bin/sh\nprintf '%s\\n' "$@" > '${resolvePath('.browser-args')}'\nexec '${browserPath}' ${flags} "$@"\n`;
  await writeFile(resolvePath('.browser'), wrapper, { mode: 0o755 });
  const env = {
    ...process.env,
    ROTE_BROWSER: resolvePath('.browser'),
    OPENAI_BASE_URL: model.baseURL,
    OPENAI_API_KEY: 'made-up',
  };

  function start(args: string[]) {
    const child = spawn(process.execPath, [cliPath, ...args], { cwd, env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
    return { child, output, exited: once(child, 'close').then(([code]) => ({ code, ...output })) };
  }

  return {
    cwd,
    env,
    model,
    resolvePath,
    start,
    read: (name: string) => readFile(resolvePath(name), 'utf8'),
    write: (name: string, content: string | object) =>
      writeFile(resolvePath(name), typeof content === 'string' ? content : JSON.stringify(content)),
    run: (args: string[], extraEnv = {}) =>
      runProcess(process.execPath, [cliPath, ...args], { cwd, env: { ...env, ...extraEnv } }),

    /** Runs `rote record`, calls `performActions` in its browser, then closes the window or sends SIGINT. */
    async record(
      args: string[],
      performActions: (page: Page) => Promise<unknown>,
      stopBy: 'close' | 'interrupt' = 'close',
    ) {
      const { child, output, exited } = start(['record', ...args]);
      try {
        await waitUntil(() => output.stderr, 'the recording to start');
        const profile = /--user-data-dir=(.*)/.exec(await readFile(resolvePath('.browser-args'), 'utf8'))?.[1] ?? '';
        const [port] = (await readFile(path.join(profile, 'DevToolsActivePort'), 'utf8')).split('\n');
        const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
        const page = browser.contexts().flatMap((context) => context.pages())[0] as Page;
        await performActions(page);
        if (stopBy === 'close') await closePage(page);
        else child.kill('SIGINT');
        return await exited;
      } finally {
        child.kill();
      }
    },

    async close() {
      model.close();
      await rm(cwd, { recursive: true, force: true });
    },
  };
}
