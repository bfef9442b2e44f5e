import { expect, test } from 'vitest';
import { updateInputDeclaration } from '../../../src/capability/edit-inputs.ts';
import { parseCapability, type RunEvent, serialize, toPlaywright, withoutValues } from '../../../src/node/index.ts';
import { clickElement, getButton, typeInto } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();

const KEYS = ['Zp4WmTn8BvCx1LsKdJf7HgQaYeUr', 'Qh2XvNt9RbLm5WzKpJd3FsGcYaEu', 'Jd6FsGc0YaEu3QhXvNt7RbLmWzKp'];
const COPY = `<button onclick=&quot;log(1)&quot;>Cóipeáil</button>`;

test.each([
  ['a table row', `out.innerHTML = '<table><tr><td>Ainm<td>ci<tr><td>Eochair<td>' + key + '<td>${COPY}</table>'`],
  ['a list item', `out.innerHTML = '<ul><li>Eochair nua ' + key + ' ${COPY}</ul>'`],
  ['a message', `out.innerHTML = '<p role=status>Cruthaíodh an eochair ' + key + '</p>${COPY}'`],
  ['a read-only field', `out.innerHTML = '<input readonly aria-label=Eochair value=' + key + '>${COPY}'`],
  ['an alert', `alert('Eochair: ' + key); out.innerHTML = '${COPY}'`],
])('a generated key in %s is not stored, and the run accepts another', async (_, showKey) => {
  const { capability, expectSuccess, site } = await recordTask(
    ({ changed }) => ({
      '/': `<button onclick="fetch('/keys', { method: 'POST' }).then((response) => response.text()).then((text) => { const key = /#(\\w{28})/.exec(text)[1]; ${showKey} })">Cruthaigh</button><div id="out"></div>`,
      '/keys': `#${KEYS[Number(changed)]}`,
    }),
    async (page) => {
      page.on('dialog', (dialog) => dialog.accept());
      await clickElement(getButton(page, 'Cruthaigh'));
      await clickElement(getButton(page, 'Cóipeáil'));
    },
  );
  const result = await expectSuccess();
  expect(JSON.stringify([capability, result, toPlaywright(capability)])).not.toMatch(/Zp\d?WmT|Qh\d?XvN/i);
  expect(site.log).toEqual(['1']);
});

test.each([
  ['Payments', true],
  ['API keys', false],
])('a random token selects its row under the heading %s', async (heading, isStored) => {
  const { capability, expectSuccess, site } = await recordTask(
    ({ changed }) => {
      const rows = (changed ? KEYS.toReversed() : KEYS).map(
        (id) => `<tr><td>${id}<td><button onclick="log('${id}')">Delete</button>`,
      );
      return `<h1>${heading}</h1><table>${rows.join('')}</table>`;
    },
    (page) => clickElement(getButton(page, 'Delete').first()),
  );
  expect(JSON.stringify(capability).includes(KEYS[0])).toBe(isStored);
  await expectSuccess();
  expect(site.log).toEqual([KEYS[0]]);
});

test('a URL with a password is a secret, and so is the password alone on a later page', async () => {
  const { capability, expectSuccess, site } = await recordTask(
    () => ({
      '/': `<form action="/review" onsubmit="log(sessionStorage.url = url.value)"><label>Seoladh <input id="url"></label><button>Next</button></form>`,
      '/review': `<p id="shown"></p><button>Connect</button><script>shown.textContent = 'Facal ' + new URL(sessionStorage.url).password</script>`,
    }),
    async (page) => {
      await typeInto(page.getByLabel('Seoladh'), 'ftp://app:markerhorse@db.example/');
      await clickElement(getButton(page, 'Next'));
      await clickElement(getButton(page, 'Connect'));
    },
  );
  const result = await expectSuccess({ inputs: { seoladh: 'ftp://app:markerzebra@db.example/' } });
  expect(JSON.stringify([capability, result])).not.toContain('marker');
  expect(site.log).toEqual(['ftp://app:markerzebra@db.example/']);
});

test('a stock password is masked where a page shows it, and a link that says the same still works', async () => {
  const { capability, expectSuccess, site } = await recordTask(
    () => ({
      '/': `<form action="/review" onsubmit="sessionStorage.pw = pw.value"><label>Facal-faire <input id="pw" type="password"></label><button>Next</button></form>`,
      '/review': `<dl><dt>Facal-faire<dd id="shown"></dl><a href="/home">Create</a><script>shown.textContent = sessionStorage.pw</script>`,
      '/home': `<button onclick="log('opened')">guest</button>`,
    }),
    async (page) => {
      await typeInto(page.getByLabel('Facal-faire'), 'guest');
      await clickElement(getButton(page, 'Next'));
      await clickElement(page.getByRole('link'));
      await clickElement(getButton(page, 'guest'));
    },
  );
  expect(JSON.stringify(capability.steps.slice(0, -1))).not.toContain('guest');
  await expectSuccess({ inputs: { facalFaire: 'other-password' } });
  expect(site.log).toEqual(['opened']);
});

const MEMBERS = {
  '10001': ['Chiara Castell', '$2,913.55'],
  '10002': ['Dana Reyes', '$7,408.12'],
  '10003': ['山田太郎', '$5,166.90'],
};

/** Records a credit to member 10001. At replay the button has moved, so that the run heals it. */
function recordCredit() {
  const renderMember = (number: string, changed: boolean) => {
    const [name, balance] = MEMBERS[number];
    const buttons = `<button onclick="log('${number} ' + memo.value); out.textContent = 'Credit saved for ${name}'">${changed ? 'Send the credit' : 'Send credit'}</button> <button>Cancel</button>`;
    return `<h1>${name}</h1><p>Member ${number}</p><p>Balance ${balance}</p>
      <label>PIN <input id="pin" type="password" oninput="echo.textContent = 'Signed ' + value"></label>
      <label>Amount <input oninput="total.textContent = 'Total $' + Number(value).toFixed(2)"></label>
      <label>Memo <input id="memo" oninput="note.textContent = 'Note ' + value"></label>
      <p id="echo"></p><p id="total"></p>${changed ? `<div>${buttons}</div>` : buttons}<p id="note"></p><p id="out" role="status"></p>`;
  };
  const rows = Object.entries(MEMBERS).map(
    ([number, [name, balance]]) => `<tr><td>${number}<td><a href="/members/${number}">${name}</a><td>${balance}`,
  );
  return recordTask(
    ({ changed }) => ({
      '/': `<label>Number <input></label><table>${rows.join('')}</table>`,
      ...Object.fromEntries(
        Object.keys(MEMBERS).map((number) => [`/members/${number}`, renderMember(number, changed)]),
      ),
    }),
    async (page) => {
      await typeInto(page.getByLabel('Number'), '10001');
      await clickElement(page.getByRole('link').first());
      await typeInto(page.getByLabel('PIN'), 'marker-pin-a');
      await typeInto(page.getByLabel('Amount'), '61');
      await typeInto(page.getByLabel('Memo'), 'marker-memo-a');
      await clickElement(getButton(page, 'Send credit'));
    },
  );
}

const LATER_INPUTS = { number: '10002', pin: 'marker-pin-b', amount: '73', memo: 'marker-memo-b' };

test("a heal holds none of its run's values, and a file shared without values holds no member's data", async () => {
  const { expectSuccess, site, page } = await recordCredit();
  const events: RunEvent[] = [];
  const result = await expectSuccess({ inputs: LATER_INPUTS, onEvent: (event) => events.push(event) });
  expect(result.heals).not.toEqual([]);
  expect(JSON.stringify(result.heals.map(({ after }) => after))).not.toMatch(/marker-\w+-b|10002|\$73/);
  expect(JSON.stringify([result, events])).not.toContain('marker-pin');

  const shared = serialize(withoutValues(result.capability));
  expect(shared).not.toMatch(/marker|Chiara|Castell|Dana|Reyes|山田|2,913|7,408|5,166|1000\d|\$(61|73)/);
  await page.goto('about:blank');
  await expectSuccess({ inputs: { ...LATER_INPUTS, number: '10001' } }, parseCapability(shared));
  expect(site.log).toEqual(['10002 marker-memo-b', '10001 marker-memo-b']);
});

test('an input that is made secret leaves no copy, and the capability still runs', async () => {
  const { capability, expectSuccess, site } = await recordCredit();
  expect(JSON.stringify(capability.steps)).toContain('marker-memo-a');
  const edited = updateInputDeclaration(capability, 'memo', { type: 'secret' });
  const result = await expectSuccess({ inputs: LATER_INPUTS }, edited);
  expect(JSON.stringify([edited, result, toPlaywright(edited), withoutValues(edited)])).not.toContain('marker-memo');
  expect(site.log).toEqual(['10002 marker-memo-b']);
});

test('a shared file still selects a constant row, and still refuses another single row', async () => {
  const renderRow = (name: string) => `<tr><td>${name}<td>$9.50<td><button onclick="log('${name}')">Delete</button>`;
  const list = await recordTask(
    ({ changed }) =>
      `<table>${(changed ? ['Bo Lund', 'Weekly report'] : ['Weekly report', 'Bo Lund']).map(renderRow).join('')}</table>`,
    (page) => clickElement(getButton(page, 'Delete').first()),
  );
  expect(serialize(withoutValues(list.capability))).not.toMatch(/Lund|9\.50/);
  await list.expectSuccess({}, withoutValues(list.capability));
  expect(list.site.log).toEqual(['Weekly report']);

  let owner = 'Bo Lund';
  const single = await recordTask(
    () => ({ '/': () => `<table>${renderRow(owner)}</table>` }),
    (page) => clickElement(getButton(page, 'Delete')),
  );
  const shared = withoutValues(single.capability);
  expect(serialize(shared)).not.toContain('Lund');
  await single.expectSuccess({}, shared);
  owner = 'Ann Lee';
  await single.page.reload();
  await single.expectFailure(/Delete/, { timeout: 1000 }, shared);
  expect(single.site.log).toEqual(['Bo Lund']);
});

test('the checkpoint and the events of a failed run hold no secret, although a pending heal saw it', async () => {
  const { capability, expectFailure } = await recordCredit();
  const events: RunEvent[] = [];
  const result = await expectFailure(
    /Absent/,
    { inputs: LATER_INPUTS, onEvent: (event) => events.push(event) },
    { ...capability, checks: [{ kind: 'text', text: 'Absent' }] },
  );
  expect(JSON.stringify(result.checkpoint?.heals.map(({ after }) => after))).toContain('Signed');
  expect(JSON.stringify([result.checkpoint, events])).not.toContain('marker-pin');
});
