import { expect, test } from 'vitest';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import { createDelayedHandler, useRecorder } from './support.ts';

const recordTask = useRecorder();

test('polling, a stream, a long poll, a worker and an infinite spinner do not block a step', async () => {
  const { expectSuccess, site } = await recordTask(
    () => ({
      '/': `<style>@keyframes turn { to { rotate: 1turn } }</style><p style="animation: turn 1s infinite; width: 1em">*</p>
      ${['One', 'Two', 'Three'].map((name) => `<button onclick="log(textContent); start()">${name}</button>`).join('')}<script>
      let started;
      function start() {
        if (started) return;
        started = true;
        (async () => { for (;;) { await fetch('/tick'); await new Promise((resolve) => setTimeout(resolve, 30)) } })();
        (function draw() { requestAnimationFrame(draw) })();
        new EventSource('/stream'); fetch('/never'); new SharedWorker('/worker');
      }</script>`,
      '/tick': createDelayedHandler(30, ''),
      '/worker': (_, response) => void response.writeHead(200, { 'content-type': 'text/javascript' }).end(''),
      '/stream': (_, response) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n'),
      '/never': () => undefined,
    }),
    async (page) => {
      for (const name of ['One', 'Two', 'Three']) await clickElement(getButton(page, name)).then(() => pause(300));
    },
  );
  // If the run waited for any of them, the test would time out.
  await expectSuccess({ timeout: 600_000 });
  expect(site.log).toEqual(['One', 'Two', 'Three']);
});

test('waits for a debounce with no visible effect before submitting the form', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<input aria-label="Title" oninput="clearTimeout(timer); timer = setTimeout(() => (title = value), 350)">
    <button onclick="log(document.querySelector('input').title)">Send</button><script>let timer</script>`,
    async (page) => {
      await typeInto(page.getByLabel('Title'), 'Spring');
      await pause(500);
      await clickElement(getButton(page, 'Send'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ Spring: 'Autumn' }) });
  expect(site.log).toEqual(['Autumn']);
});

test('does not click a button that the previous click is about to replace', async () => {
  const { expectSuccess, site } = await recordTask(
    ({
      changed,
    }) => `<button onclick="setTimeout(() => show(2), ${changed ? 900 : 400})">Next</button><div id="view"></div><script>
    const show = (page) => (view.innerHTML = '<button onclick="log(' + page + ')">Print</button>'); show(1)</script>`,
    async (page) => {
      await clickElement(getButton(page, 'Next'));
      await pause(700);
      await clickElement(getButton(page, 'Print'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['2']);
});

test('a hover state set in an animation frame is applied before the click', async () => {
  const { expectSuccess, site } = await recordTask(
    () =>
      ['One', 'Two', 'Three']
        .map(
          (name) =>
            `<button onmouseover="requestAnimationFrame(() => (window.over = textContent))" onclick="log(over)">${name}</button>`,
        )
        .join(''),
    async (page) => {
      for (const name of ['One', 'Two', 'Three']) await clickElement(getButton(page, name), { delay: 80 });
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['One', 'Two', 'Three']);
});

test.each([
  ['its animation has ended', `panel.onanimationend = () => (ready = true)`],
  ['a timer as long as the animation has run', 'setTimeout(() => (ready = true), 250)'],
])('clicks in a panel that fades in and ignores clicks until %s', async (_, enableScript) => {
  const { expectSuccess, site } = await recordTask(
    () => `<style>@keyframes appear { from { opacity: 0 } } #panel { animation: appear 300ms }</style><script>let ready = false</script>
      <button onclick="panel.hidden = false; ${enableScript}">Next</button>
      <div id="panel" hidden><label>Remark <input></label> <button onclick="log(ready ? 'finished' : 'ignored')">Finish</button></div>`,
    async (page) => {
      await clickElement(getButton(page, 'Next'));
      await typeInto(page.getByLabel('Remark'), 'urgent');
      await pause(500);
      await clickElement(getButton(page, 'Finish'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['finished']);
});

test('waits for a delayed save request at the end of the run', async () => {
  const { expectSuccess, site } = await recordTask(
    () => ({
      '/': `<button onclick="setTimeout(() => fetch('/save', { method: 'PUT' }).then(() => log('saved')), 900)">Close</button>`,
      '/save': createDelayedHandler(200, ''),
    }),
    (page) => clickElement(getButton(page, 'Close')).then(() => pause(1600)),
  );
  await expectSuccess();
  expect(site.log).toEqual(['saved']);
});

test('scrolls a virtual list to the row selected by the input', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<input aria-label="Wanted"><div id="list" style="height: 200px; width: 200px; overflow: auto; overflow-anchor: none"><div id="rows" style="height: 2400px; box-sizing: border-box"></div></div><script>
    (list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 40);
      rows.style.paddingTop = first * 40 + 'px';
      rows.innerHTML = [0, 1, 2, 3, 4].map((n) => '<button style="display: block; height: 40px" onclick="log(textContent)">Case C' + (100 + first + n) + '</button>').join('');
    })()</script>`,
    async (page) => {
      await typeInto(page.getByLabel('Wanted'), 'C121');
      await page.locator('#list').hover();
      await page.mouse.wheel(0, 800);
      await pause(500);
      await clickElement(getButton(page, 'Case C121'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ C121: 'C147' }) });
  expect(site.log).toEqual(['Case C147']);
});

test("aborting ends the run immediately, and restores the page's globals", async () => {
  const { run, page, site } = await recordTask(
    ({ changed }) => `<button ${changed ? 'disabled' : ''} onclick="log('paid')">Pay</button>`,
    (page) => clickElement(getButton(page, 'Pay')),
  );
  // A wrapper is a Proxy and prints as native code, so only a comparison by identity detects it.
  await page.addInitScript('window.originalSetTimeout = setTimeout');
  const hasOriginalSetTimeout = () => page.evaluate('setTimeout === originalSetTimeout');
  await page.goto(site.url);
  const controller = new AbortController();
  const stepStarted = Promise.withResolvers<void>();
  const running = run({ timeout: 600_000, signal: controller.signal, onProgress: () => stepStarted.resolve() });
  await stepStarted.promise;
  await expect.poll(hasOriginalSetTimeout).toBe(false);
  controller.abort();
  const result = await running;
  expect(result.message).toBe('Step 1, click "Pay": stopped.');
  expect(await hasOriginalSetTimeout()).toBe(true);
  await page.evaluate('document.querySelector("button").disabled = false');
  await clickElement(getButton(page, 'Pay'));
  expect(site.log).toEqual(['paid']);
});
