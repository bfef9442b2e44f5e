import puppeteer from 'puppeteer-core';
import { test } from 'vitest';
import { findBrowser } from '../src/node/find-browser.ts';
import { OFFLINE_ARGS } from '../tests/support/browser.ts';
import { runWithPlaywright, runWithPuppeteerReplay } from './baselines.ts';
import { useHosts } from './hosts.ts';
import { measureMs, runInterleaved, saveSamples } from './statistics.ts';
import { tasks } from './tasks.ts';

const hosts = useHosts();

test.for(tasks)('$name', async (task, { onTestFinished }) => {
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const [site, chrome] = await Promise.all([
    task.start(),
    puppeteer.launch({ executablePath: findBrowser(), args: [...OFFLINE_ARGS, ...sandbox] }),
  ]);
  onTestFinished(async () => void (await Promise.all([site.close(), chrome.close()])));
  const recorded = task.operations(0);
  const capability = await hosts.record(site.url, (page) =>
    runWithPlaywright(page, recorded, recorded.length > 10 ? 30 : 700),
  );
  await site.verify(0);

  let round = 0;
  const getValues = (operations: typeof recorded) =>
    operations.flatMap((operation) => ('value' in operation ? operation.value : []));
  const withVerification =
    (run: (operations: typeof recorded, inputs: Record<string, string>) => Promise<number>) => async () => {
      const operations = task.operations(++round);
      const ms = await run(
        operations,
        Object.fromEntries(getValues(operations).map((value, index) => [capability.inputs[index]!.name, value])),
      );
      await site.verify(round);
      return ms;
    };
  const processDurations: number[] = [];
  await runInterleaved(`${task.name}, ms`, {
    'Rote extension': withVerification(
      async (_, inputs) => (await hosts.replayInExtension(site.url, capability, inputs)).ms,
    ),
    'Rote library': withVerification(async (_, inputs) => {
      const { ms, steps } = await hosts.replayInLibrary(site.url, capability, inputs);
      if (process.env.BENCH_STEPS) console.log(Math.round(ms), steps.map(({ durationMs }) => durationMs).join(' '));
      return ms;
    }),
    'Rote command': withVerification(async (_, inputs) => {
      const { ms, processMs } = await hosts.replayInCli(capability, inputs);
      processDurations.push(processMs);
      return ms;
    }),
    Playwright: withVerification((operations) =>
      hosts.withPage(site.url, (page) => measureMs(() => runWithPlaywright(page, operations))),
    ),
    '@puppeteer/replay': withVerification((operations) => runWithPuppeteerReplay(chrome, site.url, operations)),
  });
  if (processDurations.length)
    saveSamples(`${task.name}: the whole process, ms`, { 'Rote command': processDurations.slice(1) });
});
