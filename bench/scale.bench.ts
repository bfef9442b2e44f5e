import { expect, test } from 'vitest';
import { serveSite } from '../tests/support/site.ts';
import { runWithPlaywright } from './baselines.ts';
import { rote, runCli, useHosts, waitForIdle } from './hosts.ts';
import { isVariantEnabled, measureMs, runInterleaved, saveSamples } from './statistics.ts';
import { tasks } from './tasks.ts';

const hosts = useHosts();
const ROWS = Number(process.env.BENCH_ROWS ?? 2000);

async function recordForm() {
  const task = tasks[1]!;
  const site = await task.start();
  const capability = await hosts.record(site.url, (page) => runWithPlaywright(page, task.operations(0), 30));
  site.close();
  return capability;
}

test('a long batch', async () => {
  const requestTimes: number[] = [];
  const site = await serveSite(() => ({
    '/': `<form action="/saved"><label>Code <input name="code"></label><button>Save</button></form>`,
    '/saved'(url) {
      requestTimes.push(performance.now());
      site.log.push(url.searchParams.get('code')!);
      return '<p role="status">Saved</p>';
    },
  }));
  const capability = await hosts.record(site.url, (page) =>
    runWithPlaywright(
      page,
      [
        { do: 'fill', css: 'input', value: 'first' },
        { do: 'click', css: 'button' },
      ],
      200,
    ),
  );
  const codes = Array.from({ length: ROWS }, (_, row) => `code-${row}`);
  const [msPerRow, heapMb]: Record<string, number[]>[] = [{}, {}];

  async function measure(host: string, run: () => Promise<unknown>, getHeapBytes: () => Promise<number>) {
    if (!isVariantEnabled(host)) return;
    site.log.length = requestTimes.length = 0;
    const running = run();
    for (const rowCount of [ROWS / 10, ROWS]) {
      while (requestTimes.length < rowCount) await waitForIdle(200);
      heapMb![`${host}, after ${rowCount} rows`] = [(await getHeapBytes()) / 1e6];
    }
    await running;
    expect(site.log).toEqual(codes);
    msPerRow![`${host}, first hundred`] = [(requestTimes[99]! - requestTimes[0]!) / 99];
    msPerRow![`${host}, last hundred`] = [(requestTimes.at(-1)! - requestTimes.at(-100)!) / 99];
  }

  await hosts.withPage(site.url, (page) =>
    measure(
      'Rote library',
      () => rote.batch(page, capability, { cells: ['code', ...codes].join('\n'), fallbackToLLM: false }),
      async () => {
        gc!();
        return process.memoryUsage().heapUsed;
      },
    ),
  );
  await hosts.withPage(
    site.url,
    async (page) => {
      const extension = hosts.getExtension();
      await extension.seedCapability(capability);
      const rows = codes.map((code, index) => ({ number: index + 2, inputs: { code } }));
      const tabId = await extension.getTabId(page);
      await measure(
        'Rote extension',
        () => extension.send({ type: 'start-batch', capabilityId: capability.id, tabId, source: 'Benchmark', rows }),
        () => getWorkerHeapBytes(),
      );
    },
    true,
  );
  saveSamples(`A batch of ${ROWS} rows, ms a row`, msPerRow!);
  saveSamples(`A batch of ${ROWS} rows, MB of heap`, heapMb!);
  site.close();
});

/** Used heap after garbage collection. Playwright has no worker CDP session, so this uses the browser session. */
async function getWorkerHeapBytes() {
  const session = await hosts.getExtension().context.browser()!.newBrowserCDPSession();
  const { targetId } = (await session.send('Target.getTargets')).targetInfos.find(({ url }) =>
    url.endsWith('/service-worker-loader.js'),
  )!;
  const { sessionId } = await session.send('Target.attachToTarget', { targetId, flatten: false });
  const sendToWorker = (id: number, method: string) =>
    new Promise<any>((resolve) => {
      session.on(
        'Target.receivedMessageFromTarget',
        ({ message }) => JSON.parse(message).id === id && resolve(JSON.parse(message).result),
      );
      void session.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify({ id, method }) });
    });
  await sendToWorker(1, 'HeapProfiler.collectGarbage');
  const { usedSize } = await sendToWorker(2, 'Runtime.getHeapUsage');
  await session.detach();
  return usedSize;
}

test('the popup', async () => {
  const extension = hosts.getExtension();
  const capability = await recordForm();
  const small = { ...capability, steps: capability.steps.slice(0, 5) };
  for (let count = 0; count < 1000; count++)
    await extension.seedCapability({ ...small, id: `many-${count}`, name: `Task number ${count}` });
  await runInterleaved('The popup with 1,000 capabilities, ms until the list is painted', {
    async 'Rote extension'() {
      const popup = await extension.openPopup();
      await popup.getByRole('listitem').first().waitFor();
      await waitForIdle();
      return popup.evaluate(
        () =>
          new Promise<number>((resolve) =>
            new PerformanceObserver((list) => resolve(list.getEntries().at(-1)!.startTime)).observe({
              type: 'largest-contentful-paint',
              buffered: true,
            }),
          ),
      );
    },
  });
});

test.for([1000, 10_000])('files of %i steps', async (count) => {
  const form = await recordForm();
  const capability = {
    ...form,
    steps: Array.from({ length: count }, (_, index) => form.steps[index % form.steps.length]!),
  };
  const text = rote.serialize(capability);
  const measureScriptCommand = async (file: string) =>
    (await runCli({ 'task.json': file }, ['script', 'task.json'])).ms;
  await runInterleaved(
    `${count.toLocaleString('en')} steps (${(text.length / 1e6).toFixed(1)} MB), ms`,
    {
      Import: () => measureMs(() => expect(rote.parseCapability(text).steps).toHaveLength(count)),
      'Share JSON': () => measureMs(() => rote.serialize(capability)),
      'Export to Playwright': () => measureMs(() => rote.toPlaywright(capability)),
      '`rote script`, less its time for one step': async () =>
        (await measureScriptCommand(text)) -
        (await measureScriptCommand(rote.serialize({ ...form, steps: form.steps.slice(0, 1) }))),
    },
    3,
  );
});
