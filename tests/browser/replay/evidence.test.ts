import { expect, test } from 'vitest';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import { createDelayedHandler, useRecorder } from './support.ts';

const recordTask = useRecorder();
const renderSaveButton = (responseScript = '') =>
  `<p id="note"></p><button onclick="fetch('/save', { method: 'POST' }).then(async (reply) => { ${responseScript} })">Save</button>`;
const clickSave = async (page) => {
  await clickElement(getButton(page, 'Save'));
  await pause(300);
};

test('a rejected save request fails the run, even if the page shows no error', async () => {
  const { expectFailure } = await recordTask(
    ({ changed }) => ({ '/': renderSaveButton(), '/save': createDelayedHandler(20, '', changed ? 422 : 200) }),
    clickSave,
  );
  await expectFailure(/POST \/save was answered with 422/);
});

test("a save that succeeds on the page's retry is a success", async () => {
  let requestCount = 0;
  const { expectSuccess } = await recordTask(
    ({ changed }) => ({
      '/': renderSaveButton(`if (!reply.ok) await fetch('/save', { method: 'POST' }); log('saved')`),
      '/save': (url, response) => createDelayedHandler(20, '', changed && !requestCount++ ? 401 : 200)(url, response),
    }),
    clickSave,
  );
  await expectSuccess();
});

test.for(['Insufficient funds', 'Kontoen er spærret'])(
  '"%s" instead of the confirmation fails the run',
  async (responseText) => {
    const { expectFailure } = await recordTask(
      ({ changed }) => ({
        '/': renderSaveButton('note.textContent = await reply.text()'),
        '/save': createDelayedHandler(20, changed ? responseText : 'Transfer 4471 has been booked'),
      }),
      clickSave,
    );
    await expectFailure(/says "Insufficient funds"|has not confirmed/);
  },
);

test('a confirmation may be a transient toast with other numbers, and echoed input is not an error', async () => {
  const { expectSuccess, mapInputs } = await recordTask(
    ({ changed }) => ({
      '/': `<input id="subject" aria-label="Subject">${renderSaveButton(`note.innerHTML = '<b role=status>Ticket ${changed ? 98 : 12} saved: ' + subject.value; setTimeout(() => (note.innerHTML = ''), 110)`)}`,
      '/save': createDelayedHandler(20, ''),
    }),
    async (page) => {
      await typeInto(page.getByLabel('Subject'), 'New chair');
      await clickSave(page);
    },
  );
  await expectSuccess({ inputs: mapInputs({ 'New chair': 'Printer error' }) });
});

test('a form blocked by native validation fails', async () => {
  const { expectFailure, mapInputs } = await recordTask(
    () => ({
      '/': `<form method="post" action="/done"><input type="email" aria-label="Mail"><button>Save</button></form>`,
      '/done': '<h1>Members</h1>',
    }),
    async (page) => {
      await typeInto(page.getByLabel('Mail'), 'ada@example.test');
      await clickSave(page);
    },
  );
  await expectFailure(/the page refused Mail: ".*nonsense.*Nothing was saved/, {
    inputs: mapInputs({ 'ada@example.test': 'nonsense' }),
  });
});

test('a form that is re-rendered with an error fails', async () => {
  const form = `<form method="post" action="/new"><button>Save</button></form>`;
  const { expectFailure } = await recordTask(
    ({ changed }) => ({
      '/': form,
      '/new': (_, response) =>
        changed
          ? `<ul class="errorlist"><li>That name is in use.</ul>${form}`
          : void response.writeHead(303, { location: '/list' }).end(),
      '/list': '<h1>Members</h1>',
    }),
    clickSave,
  );
  await expectFailure(/That name is in use/);
});

test('an unrecorded dialog is dismissed', async () => {
  const { expectFailure, site } = await recordTask(
    ({ changed }) => `<button onclick="log(${changed ? "confirm('Also wipe the archive?')" : 'true'})">Save</button>`,
    clickSave,
  );
  await expectFailure(/dismissed: "Also wipe the archive\?"/);
  expect(site.log).toEqual(['false']);
});

test('a field that truncates or changes the value fails the run before submission', async () => {
  const { expectFailure, mapInputs, site } = await recordTask(
    () =>
      `<input id="sum" aria-label="Sum" maxlength="6" oninput="value = value.replace('.', '')"><button onclick="log(sum.value)">Save</button>`,
    async (page) => {
      await typeInto(page.getByLabel('Sum'), '400');
      await clickSave(page);
    },
  );
  await expectFailure(/holds "123456"/, { inputs: mapInputs({ 400: '12345678' }) });
  await expectFailure(/holds "1250"/, { inputs: mapInputs({ 400: '12.50' }) });
  expect(site.log).toEqual([]);
});

test('a button that covers the target on pointer move is not clicked', async () => {
  const { run, site } = await recordTask(
    ({ changed }) => `<button onclick="log('saved')" ${changed ? `onmousemove="trap.hidden = false"` : ''}>Save</button>
    <button id="trap" hidden style="position: fixed; inset: 0; width: 100%" onmousedown="log('trapped')">Buy</button>`,
    clickSave,
  );
  expect((await run({ timeout: 1500 })).message).toMatch(/covered by "Buy"/);
  expect(site.log).toEqual([]);
});

test('a modal in the parent frame blocks a click in a cross-site frame', async () => {
  const { expectFailure, site } = await recordTask(
    ({ changed, crossSiteOrigin }) => ({
      '/': `<iframe src="${crossSiteOrigin}/inner"></iframe>${changed ? '<div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0"></div>' : ''}`,
      '/inner': `<button onclick="log('saved')">Save</button>`,
    }),
    (page) => clickSave(page.frameLocator('iframe')),
  );
  await expectFailure(/covered by the "Cookies" dialog/, { timeout: 5000 });
  expect(site.log).toEqual([]);
});

test('no target is healed on a page that the recording did not visit', async () => {
  const field = `<label>Amount <input oninput="log(value)"></label>`;
  const { expectFailure, site } = await recordTask(
    ({ changed }) => ({
      '/': `<a href="${changed ? '/donate' : '/details'}">Continue</a>`,
      '/details': field,
      '/donate': `<main>${field}</main>`,
    }),
    async (page) => {
      await clickElement(page.getByRole('link'));
      await typeInto(page.getByLabel('Amount'), '250');
    },
  );
  await expectFailure(/not found/);
  expect(site.log).toEqual([]);
});

test("a flat form's submit button is not healed to that of another section", async () => {
  const renderSection = (name: string, ...fields: string[]) =>
    `${fields.map((field) => `<label>${field}</label><input><br>`).join('')}<button onclick="log('${name}'); return false">Apply</button>`;
  const { expectFailure, site } = await recordTask(
    ({ changed }) =>
      `<form>${changed ? `<button type="reset">Clear</button>${renderSection('voucher', 'Voucher', 'Issuer')}` : renderSection('address', 'Street', 'Town')}</form><p>Prices include tax</p>`,
    (page) => clickElement(getButton(page, 'Apply')),
  );
  await expectFailure(/not found/);
  expect(site.log).toEqual([]);
});

test("a confirmation is accepted with this run's values, and dismissed if anything else differs", async () => {
  let template = 'Den Entwurf über SUM € an WHO senden?';
  const { expectSuccess, expectFailure, mapInputs, site } = await recordTask(
    () => `<input id="who" aria-label="Name"><input id="sum" aria-label="Sum"><button onclick="ask()">Save</button><script>
      function ask() {
        const amount = Number(sum.value).toLocaleString('de', { minimumFractionDigits: 2 });
        log(confirm('${template}'.replace('SUM', amount).replace('WHO', who.value)));
      }</script>`,
    async (page) => {
      page.once('dialog', (dialog) => dialog.accept());
      await typeInto(page.getByLabel('Name'), 'Ines');
      await typeInto(page.getByLabel('Sum'), '30');
      await clickSave(page);
    },
  );
  const options = { start: 'fresh', inputs: mapInputs({ Ines: 'Piet', 30: '1250.5' }) };
  await expectSuccess(options);
  for (template of [
    'Den Vertrag über SUM € an WHO senden?',
    'Den Entwurf über SUM € an Ines senden?',
    'Den Entwurf über 30,00 € an WHO senden?',
  ]) {
    await expectFailure(/dismissed/, options);
  }
  expect(site.log).toEqual(['true', 'false', 'false', 'false']);
});

test.each([
  ['fails if the recording saw no sign-in form', '<h1>Orders</h1>', 'failed'],
  ['succeeds if the recording also ended there', '<input type="password">', 'success'],
  ['succeeds if the recording was redirected to one', '<script>location = "/sent?out"</script>', 'success'],
])('a final save that returns a sign-in form at the same URL %s', async (_, recordedResponse, status) => {
  const { run } = await recordTask(
    ({ changed }) => ({
      '/': '<form method="post" action="/sent"><button>Send</button></form>',
      '/sent': ({ search }) => (changed || search ? '<input type="password">' : recordedResponse),
    }),
    (page) => clickElement(getButton(page, 'Send')).then(() => page.locator('h1,input').waitFor()),
  );
  const result = await run();
  expect([result.status, result.need]).toEqual([status, status === 'failed' ? 'login' : undefined]);
});

test('a refusal in plain text fails a save that is not the last step', async () => {
  const { expectFailure, site } = await recordTask(
    ({ changed }) => ({
      '/': `<p id="note"></p><button onclick="fetch('/save', { method: 'POST' }).then((reply) => reply.text()).then((text) => (note.textContent = text))">Gem</button>
        <button onclick="log('signed out')">Log ud</button>`,
      '/save': createDelayedHandler(20, changed ? 'Kontoen er spærret' : 'Ændringen er gemt'),
    }),
    async (page) => {
      await clickElement(getButton(page, 'Gem'));
      await page.getByText('gemt').waitFor();
      await clickElement(getButton(page, 'Log ud'));
    },
  );
  await expectFailure(/Kontoen er spærret/);
  expect(site.log).toEqual([]);
});

test('a recording with no signature fails at a message that it did not see, in any language', async () => {
  const { expectFailure, capability } = await recordTask(
    ({ changed }) => ({
      '/': `<p id="note" role="alert"></p><button onclick="fetch('/save', { method: 'POST' }).then((reply) => reply.text()).then((text) => (note.textContent = text))">Zapisz</button>`,
      '/save': createDelayedHandler(20, changed ? 'Brak uprawnień' : ''),
    }),
    (page) => clickElement(getButton(page, 'Zapisz')).then(() => pause(300)),
  );
  delete capability.steps[0]!.actions[0]!.effects!.signature;
  await expectFailure(/Brak uprawnień/, {}, capability);
});

test.for([
  ['refused', { imported: 0, errors: ['The file is locked'] }],
  ['unknown', { imported: 2, errors: ['Row 3 is invalid'] }],
] as const)('a commit is %s when its response is %j', async ([commit, response]) => {
  const { run } = await recordTask(
    ({ changed }) => ({
      '/': `<button onclick="fetch('/import', { method: 'POST' }).then((reply) => reply.json())">Import</button>`,
      '/import': (_, reply) =>
        void reply
          .writeHead(200, { 'content-type': 'application/json' })
          .end(JSON.stringify(changed ? response : { imported: 3, errors: [] })),
    }),
    (page) => clickElement(getButton(page, 'Import')).then(() => pause(300)),
  );
  const result = await run();
  expect([result.commit, result.checkpoint?.submitted]).toEqual([commit, commit === 'unknown']);
});
