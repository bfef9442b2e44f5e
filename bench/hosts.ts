/** Rote's library, extension and CLI, each as a function that replays on a loaded page and returns the duration. */
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Capability } from '../src/capability/schema.ts';
import { findBrowser } from '../src/node/find-browser.ts';
import { OFFLINE_ARGS } from '../tests/support/browser.ts';
import { type Extension, launchExtension } from '../tests/support/extension.ts';
import { measureMs } from './statistics.ts';

export const rote: typeof import('../src/node/index.ts') = await import(path.resolve('dist/node/index.js'));
// Playwright takes a stack trace for each call, which Vitest's source maps would make slow.
Error.prepareStackTrace = undefined as never;

export const VIEWPORT = { width: 1280, height: 800 };

export async function runCli(files: Record<string, string>, args: string[]) {
  const cwd = await mkdtemp(path.join(tmpdir(), 'rote-bench-'));
  for (const [name, text] of Object.entries(files)) await writeFile(path.join(cwd, name), text);
  const { OPENAI_API_KEY: _key, OPENAI_BASE_URL: _baseUrl, ...env } = process.env;
  const startTime = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [path.resolve('dist/node/cli.js'), ...args], {
    cwd,
    env,
    maxBuffer: 1e8,
  });
  const ms = performance.now() - startTime;
  await rm(cwd, { recursive: true });
  return { stdout, ms };
}

/** Gives the browser `ms` to finish post-load work. Every variant uses the same delay. */
export const waitForIdle = (ms = 600) => new Promise((resolve) => setTimeout(resolve, ms));

export function useHosts() {
  let browser: Browser;
  let extension: Extension;
  beforeAll(async () => {
    // The library runs in the same browser build as the extension and the command.
    const options = { executablePath: findBrowser(), args: OFFLINE_ARGS };
    [browser, extension] = await Promise.all([chromium.launch(options), launchExtension()]);
  });
  afterAll(() => Promise.all([browser.close(), extension.close()]));

  async function withPage<Result>(url: string, callback: (page: Page) => Promise<Result>, inExtension = false) {
    const page = await (inExtension ? extension.context.newPage() : browser.newPage({ viewport: VIEWPORT }));
    try {
      await page.goto(url);
      await waitForIdle();
      return await callback(page);
    } finally {
      await (inExtension ? page : page.context()).close();
    }
  }

  return {
    withPage,
    getExtension: () => extension,
    record: (url: string, performActions: (page: Page) => Promise<unknown>) =>
      withPage(url, async (page) => {
        const recording = await rote.record(page, { name: 'Benchmark' });
        await performActions(page);
        await waitForIdle();
        return recording.stop();
      }),

    replayInLibrary: (url: string, capability: Capability, inputs: Record<string, string> = {}) =>
      withPage(url, async (page) => {
        let result!: Awaited<ReturnType<typeof rote.replay>>;
        const ms = await measureMs(async () => {
          result = await rote.replay(page, capability, { inputs, fallbackToLLM: false, screenshot: true });
        });
        expect(result.status, result.message).toBe('success');
        return { ms, steps: result.steps };
      }),

    /** Measures from the `run` command until the result is stored. */
    replayInExtension: (url: string, capability: Capability, inputs: Record<string, string> = {}) =>
      withPage(
        url,
        async (page) => {
          await extension.seedCapability(capability);
          const run = { type: 'run', capabilityId: capability.id, tabId: await extension.getTabId(page), inputs };
          const { startedAt, runId } = await (await extension.getExtensionPage()).evaluate(async (message) => {
            const startedAt = Date.now();
            const changes = new BroadcastChannel('rote:changes');
            const times: number[] = [];
            Object.assign(globalThis, { changes, times });
            changes.onmessage = ({ data }) => data.topic === 'runs' && times.push(Date.now());
            return { startedAt, runId: (await chrome.runtime.sendMessage(message)).value.runId };
          }, run);
          let storedRun: any;
          do {
            await waitForIdle(1000);
            storedRun = (await extension.readStore('runs')).find(({ id }) => id === runId);
          } while (storedRun.status === 'running');
          expect(storedRun.status, storedRun.message).toBe('success');
          const endedAt = await (await extension.getExtensionPage()).evaluate('changes.close(), times.at(-1)');
          for (const popup of extension.context.pages()) if (popup.url().includes('/ui/')) await popup.close();
          if (process.env.BENCH_STEPS)
            console.log(
              (endedAt as number) - startedAt,
              storedRun.durationMs,
              storedRun.steps.map(({ durationMs }) => durationMs).join(' '),
            );
          return { ms: (endedAt as number) - startedAt, steps: storedRun.steps };
        },
        true,
      ),

    async replayInCli(capability: Capability, inputs: Record<string, string> = {}) {
      const inputArgs = Object.entries(inputs).flatMap(([name, value]) => ['--input', `${name}=${value}`]);
      const { stdout, ms } = await runCli({ 'task.json': rote.serialize(capability) }, [
        'run',
        'task.json',
        '--json',
        ...inputArgs,
      ]);
      return { ms: [JSON.parse(stdout)].flat()[0].durationMs as number, processMs: ms };
    },
  };
}
