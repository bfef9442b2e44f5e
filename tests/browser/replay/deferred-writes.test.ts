import { describe, expect, test } from 'vitest';
import type { RunEvent } from '../../../src/replay/events.ts';
import { clickElement, getButton, typeInto } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();

/** `onSave` is the Save button's script. The server logs each write, and answers it with `status` at replay. */
function recordSave(
  onSave,
  { performActions = async (_page) => {}, status = 200, body = '', isBroken = false, responseDelayMs = 0 } = {},
) {
  const log: string[] = [];
  const task = recordTask(
    ({ changed }) => ({
      '/': `<button onclick="save()">Speichern</button> <a href="/list">Liste</a>${body}<div id="note"></div><script>
        const send = () => ${changed && isBroken} || fetch('/save', { method: 'POST' });
        const guard = (event) => event.preventDefault();
        const hideToast = () => note.replaceChildren();
        const showToast = (style = 'bottom: 0') =>
          (note.innerHTML = '<div role="status" style="position: fixed; ' + style + '">Notiz geändert <button>Rückgängig</button></div>');
        function save() { ${onSave} }</script>`,
      '/list': '<h1>Liste</h1>',
      '/save': (_, response) => {
        if (changed) log.push('saved');
        setTimeout(() => response.writeHead(changed ? status : 200).end(), responseDelayMs);
        return undefined;
      },
    }),
    async (page) => {
      page.on('dialog', (dialog) => dialog.accept());
      await clickElement(getButton(page, 'Speichern'));
      await performActions(page);
    },
  );
  return task.then((recorded) => ({ ...recorded, log }));
}

const TOAST = 'showToast(); setTimeout(() => { hideToast(); send() }, 2500)';
const SILENT_TIMER = 'setTimeout(send, 3200)';
const waitForWrite = (page) => page.waitForResponse('**/save');
const openList = async (page) => {
  await clickElement(page.getByRole('link', { name: 'Liste' }));
  await page.getByRole('heading').waitFor();
};

describe('a recording that stopped before the write', () => {
  test.each(
    Object.entries({
      'a toast with a timer': TOAST,
      'a guard listener with a timer': `addEventListener('beforeunload', guard);
        setTimeout(() => { removeEventListener('beforeunload', guard); send() }, 2500)`,
      'a guard property with a timer':
        'onbeforeunload = guard; setTimeout(() => { onbeforeunload = null; send() }, 2500)',
      'a countdown': `note.innerHTML = '<span>3</span> <button>Rückgängig</button>'; const count = note.firstChild;
        const id = setInterval(() => { if (!--count.textContent) { clearInterval(id); hideToast(); send() } }, 900)`,
      'a toast that is a custom element': `const toast = note.appendChild(document.createElement('x-toast'));
        toast.attachShadow({ mode: 'open' }).innerHTML = '<p role="status">Notiz geändert <button>Rückgängig</button>';
        setTimeout(() => { hideToast(); send() }, 2500)`,
      'a progress animation': `showToast();
        note.firstChild.animate({ opacity: [1, 0.5] }, 2500).finished.then(() => { hideToast(); send() })`,
      'a toast that the pointer pauses': `showToast('top: 4px; left: 4px; padding: 30px');
        let id; const start = () => (id = setTimeout(() => { hideToast(); send() }, 2500)); start();
        Object.assign(note.firstChild, { onmouseenter: () => clearTimeout(id), onmouseleave: start })`,
    }),
  )('waits for %s', async (_name, onSave) => {
    const { expectSuccess, log } = await recordSave(onSave);
    await expectSuccess({ timeout: 2000 });
    expect(log).toEqual(['saved']);
  });

  test("waits for a toast in the shadow root of the app's shell", async () => {
    const { expectSuccess, log } = await recordSave(
      `const area = shell.shadowRoot.firstChild;
        area.innerHTML = '<p role="status">Notiz geändert <button>Rückgängig</button>';
        setTimeout(() => { area.replaceChildren(); send() }, 2500)`,
      { body: '<x-shell id="shell"><template shadowrootmode="open"><div></div></template></x-shell>' },
    );
    await expectSuccess({ timeout: 2000 });
    expect(log).toEqual(['saved']);
  });

  test('waits for a toast in the parent of the frame that was clicked', async () => {
    const { expectSuccess, log } = await recordSave(`if (window.isSent) { ${TOAST} }`, {
      body: `<iframe srcdoc="<button onclick='parent.isSent = true; parent.save()'>Senden</button>"></iframe>`,
      performActions: (page) => page.frameLocator('iframe').getByRole('button').click(),
    });
    await expectSuccess({ timeout: 2000 });
    expect(log).toEqual(['saved']);
  });

  test('gives a write the whole timeout to be answered, after the guard that announced it is gone', async () => {
    const { expectSuccess, log } = await recordSave(
      'onbeforeunload = guard; setTimeout(() => { onbeforeunload = null; send() }, 2500)',
      { responseDelayMs: 500 },
    );
    await expectSuccess({ timeout: 2000 });
    expect(log).toEqual(['saved']);
  });

  test('waits before a step that leaves the page', async () => {
    const { expectSuccess, log, page } = await recordSave(TOAST, { performActions: openList });
    await expectSuccess();
    expect([log, new URL(page.url()).pathname]).toEqual([['saved'], '/list']);
  });

  test('fails if the write fails, and a resume does not turn that into a success', async () => {
    const { expectFailure } = await recordSave(TOAST, { status: 500 });
    const { checkpoint, code } = await expectFailure(/POST \/save was answered with 500/);
    expect(code).toBe('REQUEST_FAILED');
    await expectFailure(/did not see it succeed/, { resume: { checkpoint } });
  });

  test('is unknown if the guard and the message stay', async () => {
    const { expectFailure } = await recordSave('showToast(); onbeforeunload = guard');
    expect(await expectFailure(/still shows "Notiz geändert/)).toMatchObject({
      code: 'RESULT_UNKNOWN',
      commit: 'unknown',
    });
  });
});

describe('a recorded late write', () => {
  test('may take longer than the timeout', async () => {
    const { expectSuccess, log } = await recordSave(SILENT_TIMER, { performActions: waitForWrite });
    await expectSuccess({ timeout: 2000 });
    expect(log).toEqual(['saved']);
  });

  test('is awaited before a step that leaves the page', async () => {
    const performActions = (page) => waitForWrite(page).then(() => openList(page));
    const { expectSuccess, log } = await recordSave(SILENT_TIMER, { performActions });
    await expectSuccess();
    expect(log).toEqual(['saved']);
  });

  test('is unknown if it never comes', async () => {
    const { expectFailure } = await recordSave('setTimeout(send, 1000)', {
      performActions: waitForWrite,
      isBroken: true,
    });
    expect(await expectFailure(/has not sent POST \/save/)).toMatchObject({
      code: 'RESULT_UNKNOWN',
      commit: 'unknown',
    });
  });
});

describe('no wait', () => {
  const body = '<input aria-label="Titel"><button onclick="send(); setTimeout(() => {}, 50_000)">Senden</button>';
  const fillAndSend = async (page) => {
    await typeInto(page.getByLabel('Titel'), 'Herbst');
    await clickElement(getButton(page, 'Senden'));
  };
  test.each([
    ['a toast after a completed write', 'send().then(() => { showToast(); setTimeout(hideToast, 50_000) })', undefined],
    ['a permanent guard', "addEventListener('beforeunload', guard); setInterval(() => {}, 5000); send()", undefined],
    [
      'a stopwatch',
      `note.innerHTML = '<span>0</span> <button>Stopp</button>'; setInterval(() => note.firstChild.textContent++, 200)`,
      undefined,
    ],
    ['a permanent message', 'showToast()', undefined],
    ["an editor's guard and timer", 'onbeforeunload = guard; setTimeout(() => {}, 50_000)', fillAndSend],
  ])('follows %s', async (_name, onSave, performActions) => {
    const { expectSuccess } = await recordSave(onSave, { performActions, body });
    const events: RunEvent[] = [];
    await expectSuccess({ onEvent: (event) => events.push(event) });
    expect(events.filter((event) => event.type === 'waited' && event.cause === 'deferred-write')).toEqual([]);
  });
});

test.each([
  ['aria-busy', 900, "panel.ariaBusy = 'true'", "panel.ariaBusy = 'false'"],
  [
    'a spinner',
    3200,
    'const spin = panel.animate({ opacity: [1, 0.9] }, { duration: 500, iterations: Infinity })',
    'spin.cancel()',
  ],
])('a commit waits for the timer behind %s', async (_name, delayMs, showBusy, hideBusy) => {
  const { expectSuccess, site } = await recordTask(
    () => `<p id="panel"><label><input type="checkbox" onchange="apply()"> Express</label></p>
      <button onclick="log(window.shipping)">Order</button>
      <script>function apply() { ${showBusy}; setTimeout(() => { shipping = 'express'; ${hideBusy} }, ${delayMs}) }</script>`,
    async (page) => {
      await clickElement(page.getByLabel('Express'));
      await page.waitForFunction('window.shipping');
      await clickElement(getButton(page, 'Order'));
    },
  );
  await expectSuccess({ timeout: 3000 });
  expect(site.log).toEqual(['express']);
});
