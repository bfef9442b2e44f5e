import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import { serialize } from '../../../src/capability/serialize.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { EXTENSION_DIRECTORY, waitUntil } from '../../support/extension.ts';
import { readOverlay, waitForOverlayText } from '../../support/overlay.ts';
import { servePayments } from './payments.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

/** From Rote's content script world in `tabId`, sends `messages` and tries to read the extension's storage. */
async function probeFromContentScript(tabId: number, messages: unknown[]) {
  return (await rote.extension.getExtensionPage()).evaluate(
    async ([id, pageMessages]: any) => {
      const func = async (list: unknown[]) => ({
        answers: await Promise.all(list.map((message) => chrome.runtime.sendMessage(message).catch(() => 'refused'))),
        session: await chrome.storage.session.get(null).catch(() => 'refused'),
        databases: await indexedDB.databases(),
      });
      return (await chrome.scripting.executeScript({ target: { tabId: id }, func, args: [pageMessages] }))[0]!.result!;
    },
    [tabId, messages],
  );
}

test('a page cannot detect the extension, forge a step or click the overlay', async () => {
  const bank = await servePayments(rote);
  const { page, tabId } = await rote.openTab(bank.url);
  await rote.send({ type: 'record', tabId });
  await page.getByLabel('Payee').fill('Grace');
  await waitForOverlayText(page, '1 step');
  const [x, y] = (await readOverlay(page)).buttons.get('Stop')!;
  const actual = await page.evaluate(
    async ([origin, clientX, clientY]: any) => {
      const heading = document.querySelector('h1')!;
      for (const target of [heading, document.querySelector('rote-overlay')!]) {
        for (const type of ['pointerdown', 'mousedown', 'pointerup', 'click'])
          target.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX, clientY }));
      }
      heading.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
      postMessage({ type: 'bar', button: 'stop' }, '*');
      const fetched = await fetch(`${origin}/manifest.json`).then(Boolean, () => false);
      return [
        fetched,
        'rote' in window,
        Boolean(window.chrome?.runtime),
        document.querySelector('rote-overlay')!.shadowRoot,
      ];
    },
    [rote.extension.origin, x, y],
  );
  expect(actual).toEqual([false, false, false, null]);
  expect(await rote.extension.readStore('recordings')).toHaveLength(1);
  expect((await rote.stopRecording()).steps).toHaveLength(1);
  expect(JSON.parse(await readFile(`${EXTENSION_DIRECTORY}/manifest.json`, 'utf8'))).not.toHaveProperty(
    'web_accessible_resources',
  );
});

test('a content script cannot start a run, approve a step, or read the store', async () => {
  const bank = await servePayments(rote);
  const recorded = await bank.record();
  const capability = { ...recorded, steps: recorded.steps.map((step, index) => ({ ...step, approval: index === 4 })) };
  await rote.extension.seedCapability(capability);
  const { tabId } = await rote.openTab(bank.url);
  const { id, need } = await rote.run(capability, tabId);
  expect(need).toBe('approval');
  const runCount = (await rote.extension.readStore('runs')).length;
  const probeResult = await probeFromContentScript(tabId, [
    { type: 'run', capabilityId: capability.id, tabId, inputs: {} },
    { type: 'record', tabId },
    { type: 'resume', runId: id, answer: 'approve' },
    { type: 'notice', button: 'resume' },
    { type: 'observed', key: '1', observation: { type: 'retract', at: 1, frame: [], origin: '' } },
  ]);
  expect(probeResult).toEqual({
    answers: ['refused', 'refused', 'refused', false, false],
    session: 'refused',
    databases: [],
  });
  expect([(await rote.extension.readStore('runs')).length, await rote.extension.readStore('observations')]).toEqual([
    runCount,
    [],
  ]);
  expect([(await rote.getRun(id)).status, bank.paid]).toEqual(['paused', []]);
  expect((await rote.resume(id, 'approve')).status).toBe('success');
  expect(bank.paid).toHaveLength(1);
});

test('no secret reaches the database, the disk, an export, a screenshot or a log', async () => {
  const [card, code, token] = ['4111111111111111', '902174', 'marker-token-8f3a91c2'];
  const passwords = ['marker-recorded-pw', 'marker-replayed-pw', 'marker-mistyped-XX', 'marker-row-pw'];
  const consoleLines: string[] = [];
  rote.extension.context.on('console', (message) => consoleLines.push(message.text()));
  for (const worker of rote.extension.context.serviceWorkers())
    worker.on('console', (line) => consoleLines.push(line.text()));
  await rote.setSettings({ timeout: 1500 });
  const site = await rote.serve(
    (view) => `<style>input { caret-color: transparent }</style><label>Password <input id="pw" type="password"></label>
      <button onclick="pw.type = 'text'">Show</button>
      <label>Card number <input id="card" autocomplete="cc-number"></label>
      <label>Code <input id="code" autocomplete="one-time-code"></label>
      <button ${view.changed ? 'disabled' : ''} onclick="log(pw.value)">Finish</button>`,
  );
  const url = `${site.url}?token=${token}`;
  let stored = '';
  const capability = await rote.record(url, async (page) => {
    await page.getByLabel('Password').pressSequentially(passwords[0]!);
    await page.getByRole('button', { name: 'Show' }).click();
    await page.getByLabel('Card number').pressSequentially(card);
    await page.getByLabel('Code').pressSequentially(code);
    await page.getByRole('button', { name: 'Finish' }).click();
    await waitForOverlayText(page, '5 steps');
    stored += await rote.dumpDatabase();
  });
  const { tabId } = await rote.openTab(site.url);
  const sharedInputs = { token, cardNumber: card, code };
  expect((await rote.run(capability, tabId, { ...sharedInputs, password: passwords[1]! })).status).toBe('success');
  const rows = [{ number: 2, inputs: {}, secrets: { password: passwords[3]! } }];
  const batchOptions = { capabilityId: capability.id, tabId, source: 'Test', rows, inputs: sharedInputs };
  await rote.waitForBatch((await rote.send({ type: 'start-batch', ...batchOptions })).batchId);
  expect(site.log).toEqual([passwords[0], passwords[1], passwords[3]]);
  expect(JSON.stringify(await rote.readSessionStorage())).not.toContain('marker');

  // Two failed runs that differ only in a revealed password must have identical screenshots.
  site.state.changed = true;
  for (const password of passwords.slice(1, 3)) {
    const run = await rote.run(capability, tabId, { ...sharedInputs, password }, { start: 'fresh' });
    expect(run.step).toBe(4);
  }
  const screenshots = await rote.extension.readStore<string>('screenshots');
  expect(screenshots.length - new Set(screenshots).size).toBe(1);

  const directory = path.join(rote.extension.profile, 'Default', 'IndexedDB');
  const files = (await readdir(directory, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const diskContents = await Promise.all(
    files.map((file) => readFile(path.join(file.parentPath, file.name), 'latin1')),
  );
  stored += await rote.dumpDatabase();
  const haystack = [stored, serialize(capability), toPlaywright(capability), ...consoleLines, ...diskContents].join();
  expect(diskContents.join()).toContain('Finish');
  for (const secret of ['marker-', card, `"${code}"`]) expect(haystack.includes(secret), secret).toBe(false);
});

test('when idle, Rote injects nothing into pages, and browsing does not start its worker', async () => {
  const bank = await servePayments(rote);
  await rote.run(await bank.record(), (await rote.openTab(bank.url)).tabId);
  const extensionPage = await rote.extension.getExtensionPage();
  const getWorkers = () => extensionPage.evaluate(() => chrome.runtime.getContexts({ contextTypes: ['BACKGROUND'] }));
  await waitUntil(async () => (await rote.getBadgeText()) === '');
  await rote.extension.stopWorker();
  await expect.poll(getWorkers).toEqual([]);

  const { page } = await rote.openTab(bank.url);
  const session = await rote.extension.context.newCDPSession(page);
  const origins: string[] = [];
  session.on('Runtime.executionContextCreated', ({ context }) => origins.push(context.origin));
  await session.send('Runtime.enable');
  await bank.submitPayee(page);
  await (await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/'))]))[0].close();
  await bank.submitDetails(page);
  expect(origins).not.toContain(rote.extension.origin);
  expect([await getWorkers(), await extensionPage.evaluate(() => chrome.alarms.getAll())]).toEqual([[], []]);
});

test('a key that the page generates is masked in the screenshot of a failed run', async () => {
  await rote.setSettings({ timeout: 1500 });
  let apiKey = '';
  const site = await rote.serve(
    () => `<p>API key: <code style="display: inline-block; width: 400px">${apiKey}</code></p>
      <button ${apiKey ? 'disabled' : ''}>Finish</button>`,
  );
  const capability = await rote.record(site.url, (page) => page.getByRole('button').click());
  const { tabId } = await rote.openTab(site.url);
  const earlierScreenshots = new Set(await rote.extension.readStore<string>('screenshots'));
  for (apiKey of ['q7Lm2Xv9Rt4Kp8Wz', 'H3nB6cJ1yD5fG0sA'])
    expect((await rote.run(capability, tabId, {}, { start: 'fresh' })).status).not.toBe('success');
  const screenshots = (await rote.extension.readStore<string>('screenshots')).filter(
    (image) => !earlierScreenshots.has(image),
  );
  expect([screenshots.length, new Set(screenshots).size]).toEqual([2, 1]);
});
