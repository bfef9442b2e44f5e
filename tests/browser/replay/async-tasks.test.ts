import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();
const USE_BUTTON = `<button onclick="log(shown.textContent)">Use</button><p id="shown">old</p>`;
const UPDATE_CALLBACK = `() => (shown.textContent = 'new')`;

let socketServer: WebSocketServer;
beforeAll(async () => {
  socketServer = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  socketServer.on('connection', (socket) =>
    socket.on('message', (text) => `${text}` === 'ask' && setTimeout(() => socket.send('answer'), 100)),
  );
  await once(socketServer, 'listening');
});
afterAll(() => socketServer.close());

const buildSocketScript = () => `const socket = new WebSocket('ws://127.0.0.1:${socketServer.address().port}');
  next.disabled = true; socket.onopen = () => (next.disabled = false); socket.onmessage = ${UPDATE_CALLBACK};`;

test.each(
  Object.entries({
    'a WebSocket response': () => `${buildSocketScript()} next.onclick = () => socket.send('ask')`,
    'a WebSocket message with no response': () =>
      `${buildSocketScript()} next.onclick = () => (socket.send('tell'), (${UPDATE_CALLBACK})())`,
    "a worker's response":
      () => `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 100, 0)'])));
      worker.onmessage = ${UPDATE_CALLBACK}; next.onclick = () => worker.postMessage(0)`,
    'an IndexedDB request': () =>
      `next.onclick = () => (indexedDB.open(String(Math.random())).onsuccess = ${UPDATE_CALLBACK})`,
    "an interval's first tick": () => `next.onclick = () => setInterval(${UPDATE_CALLBACK}, 60)`,
    'a timer, on a page that overrides Worker': () =>
      `var Worker = null; next.onclick = () => setTimeout(${UPDATE_CALLBACK}, 60)`,
    'the end of an animation': () =>
      `shown.ontransitionend = ${UPDATE_CALLBACK}; next.onclick = () => (shown.style.cssText = 'transition: opacity 300ms; opacity: 0.5')`,
    'time-sliced rendering':
      () => `const { port1, port2 } = new MessageChannel(); next.onclick = () => port2.postMessage(performance.now() + 60);
      port1.onmessage = ({ data }) => (performance.now() < data ? port2.postMessage(data) : (${UPDATE_CALLBACK})())`,
    'an untracked delay that the recording observed': () =>
      `next.onclick = () => { AbortSignal.timeout(500).onabort = ${UPDATE_CALLBACK} }`,
    "a dialog's close event":
      () => `const box = document.createElement('dialog'); document.body.append(box); box.style.top = '200px';
      box.show(); box.onclose = ${UPDATE_CALLBACK}; next.onclick = () => box.close()`,
  }),
)('the next step waits for %s', async (_, buildScript) => {
  const { expectSuccess, site } = await recordTask(
    () => `<button id="next">Next</button>${USE_BUTTON}<script>${buildScript()}</script>`,
    async (page) => {
      await clickElement(getButton(page, 'Next'));
      await page.getByText('new').waitFor();
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['new']);
});

test('a clock and a tooltip are not recorded as delayed effects', async () => {
  const { capability } = await recordTask(
    () => `<button>One</button><button>Two</button><p id="clock"></p>
      <button onmouseover="setTimeout(() => tip.append('Help'), 200)">Three</button><div id="tip" role="tooltip"></div>
      <script>setInterval(() => (clock.textContent = Date.now()), 150)</script>`,
    async (page) => {
      for (const name of ['One', 'Two', 'Three']) {
        const clockText = await page.locator('#clock').innerText();
        await getButton(page, name).hover();
        await expect.poll(() => page.locator('#clock').innerText()).not.toBe(clockText);
        await pause(300);
        await clickElement(getButton(page, name));
      }
    },
  );
  expect(capability.steps).toHaveLength(3);
  expect(JSON.stringify(capability)).not.toContain('lagged');
});

test('waits for a debounce implemented with setInterval', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<input id="field" aria-label="Amount"><button onclick="log(taken)">Use</button><script>let taken, id;
      field.oninput = () => { clearInterval(id); id = setInterval(() => { clearInterval(id); taken = field.value }, 300) }</script>`,
    async (page) => {
      await typeInto(page.getByLabel('Amount'), 'twelve');
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ twelve: 'forty' }) });
  expect(site.log).toEqual(['forty']);
});

test('a throttled button receives every click', async () => {
  const { expectSuccess, site } = await recordTask(
    () => `<button onclick="if (!busy) { count++; busy = true; setTimeout(() => (busy = false), 300) }">Add</button>
      <button onclick="log(count)">Use</button><script>let [busy, count] = [false, 0]</script>`,
    async (page) => {
      for (let presses = 0; presses < 3; presses++) await clickElement(getButton(page, 'Add')).then(() => pause(600));
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['3']);
});

test('a save waits for a timer with no visible effect, even across an intervening step', async () => {
  const { expectSuccess, site } = await recordTask(
    () => `<button onclick="setTimeout(() => (rate = 'new'), 400)">Refresh</button><input aria-label="Note">
      <button onclick="log(rate)">Use</button><script>let rate = 'old'</script>`,
    async (page) => {
      await clickElement(getButton(page, 'Refresh'));
      await typeInto(page.getByLabel('Note'), 'hello');
      await page.waitForFunction('rate === "new"');
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['new']);
});

test('a field is not filled before a pending timer sets it', async () => {
  const { expectSuccess, site } = await recordTask(
    () => `<button onclick="setTimeout(() => (town.value = copied = 'Leeds'), 900)">Copy</button><input id="town" aria-label="Town">
      <button onclick="log(town.value + ' after ' + copied)">Use</button><script>let copied</script>`,
    async (page) => {
      await clickElement(getButton(page, 'Copy'));
      await page.waitForFunction('town.value');
      await page.getByLabel('Town').fill('York');
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['York after Leeds']);
});

test('a click dropped by a time-based throttle fails the run, and slowMs avoids it', async () => {
  const { expectSuccess, expectFailure, site, page } = await recordTask(
    ({
      changed,
    }) => `<button onclick="if (Date.now() - at > ${changed ? 1500 : 0}) { at = Date.now(); count.textContent++ }">Add</button>
      <p id="count">0</p><button onclick="log(count.textContent)">Use</button><script>let at = 0</script>`,
    async (page) => {
      for (let presses = 0; presses < 2; presses++) await clickElement(getButton(page, 'Add')).then(() => pause(600));
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectFailure(['EFFECT_MISSING', /^Step 2/]);
  await page.reload();
  await expectSuccess({ slowMs: 1600 });
  expect(site.log).toEqual(['2']);
});

test('a final click with no effect fails, unless its result may already be displayed', async () => {
  const { expectSuccess, expectFailure, site, page } = await recordTask(
    ({
      changed,
    }) => `<button onclick="className = 'ripple'; if (works && !basket.textContent) basket.append('1 item')">Add</button>
      <p id="basket"></p><script>const works = ${!changed}</script>`,
    (page) => clickElement(getButton(page, 'Add')),
  );
  await expectFailure('EFFECT_MISSING');
  site.state.changed = false;
  await expectSuccess({ start: 'fresh' });
  // While the button keeps the class that the recorded click gave it, it may be a switch, and a run stops.
  await getButton(page, 'Add').evaluate((button) => button.removeAttribute('class'));
  await expectSuccess();
  expect(await page.locator('#basket').innerText()).toBe('1 item');
});

test('an autosave just after a click on the next field is not required as an effect of that click', async () => {
  const { expectSuccess, site } = await recordTask(
    ({ changed }) => ({
      '/': `<input id="topic" aria-label="Topic"><input id="remark" aria-label="Remark">
        <button onclick="log(topic.value + remark.value)">Use</button><script>
        const save = () => fetch('/draft', { method: 'PUT' });
        ${changed ? 'topic.oninput = () => setTimeout(save, 200)' : 'remark.onclick = save'}</script>`,
      '/draft': '',
    }),
    async (page) => {
      await typeInto(page.getByLabel('Topic'), 'Roof');
      await Promise.all([page.waitForResponse('**/draft'), typeInto(page.getByLabel('Remark'), 'Soon')]);
      await clickElement(getButton(page, 'Use'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['RoofSoon']);
});
