import { expect, test } from 'vitest';
import { getStepTitle } from '../../../src/capability/titles.ts';
import { LOG_ON_SUBMIT } from '../../conformance/flow.ts';
import {
  clickElement,
  dragMouse,
  getButton,
  pressKeys,
  selectByTyping,
  typeInto,
  typeKeys,
} from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recordTask = useRecorder();

test('passwords, codes and card numbers are secrets, wherever the page echoes them', async () => {
  const { capability, expectSuccess, site } = await recordTask(
    () => ({
      '/': `<form action="/sent" onsubmit="log([...new FormData(this).values()])"><label>Password <input name="p" type="password"></label><label>Repeat <input name="r" type="password"></label>
      <label>Code <input name="c" autocomplete="one-time-code"></label><label>Number <input name="n" oninput="echo.textContent = 'Pay with ' + value"></label><button id="echo">Pay</button></form>`,
      '/sent': '<a href="">Again</a>',
    }),
    async (page) => {
      for (const [label, text] of [
        ['Password', 'marker-lily'],
        ['Repeat', 'marker-lily'],
        ['Code', '730914'],
        ['Number', '4242 4242 4242 4242'],
      ])
        await typeInto(page.getByLabel(label!), text!);
      await clickElement(page.locator('#echo'));
      await clickElement(page.getByRole('link'));
    },
  );
  expect(JSON.stringify(capability)).not.toMatch(/marker|730914|4242[ +]4242/);
  expect(capability.inputs.map(({ name, secret, oneTime }) => [name, secret, oneTime])).toEqual([
    ['password', true, undefined],
    ['code', true, true],
    ['number', true, undefined],
  ]);
  await expectSuccess({ inputs: { password: 'other', code: '111222', number: '5555 5555 5555 4444' } });
  expect(site.log).toEqual(['other,other,111222,5555 5555 5555 4444']);
});

test('a secret is masked in later pages, their frames, dialogs and URLs', async () => {
  let pin = '';
  const { capability, expectSuccess, site } = await recordTask(
    () => ({
      '/': `<form action="/review"><label>Passphrase <input name="p" type="password"></label><button>Next</button></form>`,
      '/review'(url) {
        pin = url.searchParams.get('p')!;
        return `<h1>Review ${pin}</h1><p>Passphrase: ${pin}</p><p><button onclick="confirm('Use ${pin}?') && fetch('/use/${pin}', { method: 'POST' }).then(() => log('used'))">Use</button></p>
          <iframe src="/inner"></iframe>`;
      },
      '/inner': () =>
        `<ul><li>Key ${pin} <input aria-label="Again"> <button onclick="log('kept ' + previousElementSibling.value)">Keep</button></ul>`,
      '/use/marker-lily': '',
      '/use/other-rose': '',
    }),
    async (page) => {
      page.on('dialog', (dialog) => dialog.accept());
      await typeInto(page.getByLabel('Passphrase'), 'marker-lily');
      await clickElement(getButton(page, 'Next'));
      await clickElement(getButton(page, 'Use'));
      await typeInto(page.frameLocator('iframe').getByLabel('Again'), 'marker-lily');
      await clickElement(page.frameLocator('iframe').getByRole('button'));
    },
  );
  expect(JSON.stringify(capability)).not.toMatch(/marker|lily|traces/);
  await expectSuccess({ inputs: { passphrase: 'other-rose' } });
  expect(site.log).toEqual(['used', 'kept other-rose']);
});

test.each([
  ['an ordinary word', 'grace', 'admin'],
  ['the username', 'admin-2', 'admin-2'],
])('a password that is %s does not parameterize targets with the same text', async (_, user, password) => {
  const { expectSuccess, site } = await recordTask(
    () => ({
      '/': `<form action="/home"><label>User <input></label> <label>Password <input type="password"></label><button>Sign in</button></form>`,
      '/home': ['admin', 'admin-2', 'guest']
        .map((role) => `<button onclick="log(textContent)">Open ${role}</button>`)
        .join(''),
    }),
    async (page) => {
      await typeInto(page.getByLabel('User'), user);
      await typeInto(page.getByLabel('Password'), password);
      await clickElement(getButton(page, 'Sign in'));
      await clickElement(page.getByText(`Open ${password}`, { exact: true }));
    },
  );
  await expectSuccess({ inputs: { password: 'guest' } });
  expect(site.log).toEqual([`Open ${password}`]);
});

test('corrections produce one input per field, and a coincidental match is not bound to an input', async () => {
  const { capability, expectSuccess, site } = await recordTask(
    () => `<form ${LOG_ON_SUBMIT}><label>Item <input name="item" value="old"></label><label>Quantity <input name="quantity"></label>
    <label>Size <select name="size"><option>S<option>M<option>L</select></label><a href="#" onclick="log(text)">Page 1</a> <a href="#" onclick="log(text)">1</a><button>Place order</button></form>`,
    async (page) => {
      await typeInto(page.getByLabel('Item'), 'typo');
      await typeInto(page.getByLabel('Quantity'), '1');
      await clickElement(page.getByLabel('Item'));
      await pressKeys(page, 'ControlOrMeta+a');
      await typeKeys(page, 'ordr');
      await pressKeys(page, 'ArrowLeft', 'e');
      await selectByTyping(page.getByLabel('Size'), 'M');
      await pressKeys(page, 'ArrowDown');
      await clickElement(page.getByText('Page 1'));
      await clickElement(page.getByText('1', { exact: true }));
      await clickElement(getButton(page, 'Place order'));
    },
  );
  expect(Object.fromEntries(capability.inputs.map((input) => [input.name, input.default]))).toEqual({
    item: 'order',
    quantity: '1',
    size: 'L',
  });
  await expectSuccess({ inputs: { item: 'lamp', quantity: '7', size: 'M' } });
  expect(site.log).toEqual(['Page 1', '1', 'lamp|7|M']);
});

test('a short id that was searched for selects its row', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => ({
      '/': '<form action="/found"><input name="id" aria-label="Id"></form>',
      '/found': `<table>${[17, 42, 58].map((id) => `<tr><td>${id}<td>Open<td><button onclick="log(${id})">Close</button>`).join('')}</table>`,
    }),
    async (page) => {
      await typeInto(page.getByLabel('Id'), '42');
      await pressKeys(page, 'Enter');
      await clickElement(getButton(page.getByRole('row', { name: '42' }), 'Close'));
    },
  );
  await expectSuccess({ inputs: mapInputs({ 42: '58' }) });
  expect(site.log).toEqual(['58']);
});

test('each value that a field consumes and clears is a separate input', async () => {
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<input aria-label="To do" onkeydown="if (event.key === 'Enter') { log(value); value = '' }">`,
    async (page) => {
      await typeInto(page.getByLabel('To do'), 'Sweep');
      await pressKeys(page, 'Enter');
      await typeKeys(page, 'Dust');
      await pressKeys(page, 'Enter');
    },
  );
  await expectSuccess({ inputs: mapInputs({ Sweep: 'Mop', Dust: 'Polish' }) });
  expect(site.log).toEqual(['Mop', 'Polish']);
});

test("Playwright's fill and selectOption are recorded, and page-dispatched events are not", async () => {
  const { expectSuccess, site, mapInputs, capability } = await recordTask(
    () => `<form ${LOG_ON_SUBMIT}><input name="day" type="date" aria-label="Day"><select name="room" aria-label="Room" onchange="floor.value = 'Top'; floor.dispatchEvent(new Event('input', { bubbles: true }))"><option>Hall<option>Attic<option>Loft</select>
    <select id="floor" aria-label="Floor"><option>Ground<option>Top</select><input name="who" aria-label="Who"><button>Book</button></form>`,
    async (page) => {
      await page.getByLabel('Day').fill('2031-02-03');
      await page.getByLabel('Room').selectOption('Attic');
      await page.getByLabel('Who').fill('Noor');
      await getButton(page, 'Book').click();
    },
  );
  expect(capability.steps.map(getStepTitle)).toEqual([
    'Fill "Day" with {day}',
    'Choose {room} in "Room"',
    'Fill "Who" with {who}',
    'Click "Book"',
  ]);
  await expectSuccess({ inputs: mapInputs({ '2031-02-03': '24 March 2032', Attic: 'loft', Noor: '' }) });
  expect(site.log).toEqual(['2032-03-24|Loft|']);
});

test('text selection is not a step, and a file drop adds a note that it was not recorded', async () => {
  const { capability } = await recordTask(
    () => '<p>Some words to select with the mouse</p><script>ondragover = () => false; ondrop = () => false</script>',
    async (page) => {
      await dragMouse(page, { x: 10, y: 25 }, { x: 150, y: 25 });
      const cdp = await page.context().newCDPSession(page);
      const data = { items: [], files: [import.meta.filename], dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await cdp.send('Input.dispatchDragEvent', { type, x: 50, y: 25, data });
    },
  );
  expect([capability.steps, capability.notes]).toEqual([
    [],
    [expect.stringMatching(/^Dropping a file cannot be recorded/)],
  ]);
});

test('a single-word password is redacted from a later page that displays it', async () => {
  const { capability } = await recordTask(
    () => ({
      '/': '<form action="/home"><label>Password <input type="password"></label><button>Next</button></form>',
      '/home': '<ul><li>Yours is sunflower <button>Keep</button></ul>',
    }),
    async (page) => {
      await typeInto(page.getByLabel('Password'), 'sunflower');
      await clickElement(getButton(page, 'Next'));
      await clickElement(getButton(page, 'Keep'));
    },
  );
  expect(JSON.stringify(capability)).toContain('Yours is');
  expect(JSON.stringify(capability)).not.toContain('sunflower');
});

test('a row that was blank is matched by index, regardless of the values filled in later', async () => {
  const rowHtml = `<tr><td><input aria-label="Item" readonly><td><input aria-label="Code" oninput="closest('tr').querySelector('input').value = 'Part ' + value">
    <td><button onclick="log(closest('tr').querySelector('input').value)">Confirm</button>`;
  const { expectSuccess, site, mapInputs } = await recordTask(
    () => `<table>${rowHtml.repeat(3)}</table>`,
    async (page) => {
      await typeInto(page.getByLabel('Code').nth(0), 'alpha');
      await typeInto(page.getByLabel('Code').nth(1), 'beta');
      await clickElement(getButton(page, 'Confirm').nth(1));
    },
  );
  await expectSuccess({ inputs: mapInputs({ alpha: 'beta', beta: 'gamma' }) });
  expect(site.log).toEqual(['Part gamma']);
});
