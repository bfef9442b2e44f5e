import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  clickElement,
  getButton,
  getCenter,
  pause,
  pressKeys,
  typeInto,
  typeKeys,
} from '../conformance/user-actions.ts';
import { useRecorder } from './replay/support.ts';

const recordTask = useRecorder();
const SAVE_BUTTON = `<button onclick="log(items.join('|'))">Save</button><script>const items = []</script>`;
const CONSUME_VALUE = `items.push(value.replace(/[, ]/, '')); value = ''`;
const clickSave = (page: Page) => clickElement(getButton(page, 'Save'));

test.each([
  ['keydown', ',', `if (event.key === ',') { ${CONSUME_VALUE}; return false }`],
  ['input', ',', `if (value.endsWith(',')) { ${CONSUME_VALUE} }`],
  ['keyup', ' ', `if (event.key === ' ') { ${CONSUME_VALUE} }`],
])('each item that a field consumes on %s is a separate input', async (event, separator, handler) => {
  const { site, expectSuccess, mapInputs } = await recordTask(
    () => `<label>Tags <input on${event}="${handler}"></label>${SAVE_BUTTON}`,
    async (page) => {
      await typeInto(page.getByLabel('Tags'), `urgent${separator}tax${separator}`);
      await clickSave(page);
    },
  );
  await expectSuccess({ inputs: mapInputs({ tax: 'travel' }) });
  expect(site.log).toEqual(['urgent|travel']);
});

test('a value that the page consumed is not overwritten by the next one', async () => {
  const { site, expectSuccess } = await recordTask(
    () => `<label>Guest <input onblur="if (value) { ${CONSUME_VALUE} }"></label>
      <select aria-label="Extra" onchange="${CONSUME_VALUE}"><option value="">Add<option>Cot<option>Parking</select>${SAVE_BUTTON}`,
    async (page) => {
      await typeInto(page.getByLabel('Guest'), 'Noor');
      await pressKeys(page, 'Tab');
      await typeInto(page.getByLabel('Guest'), 'Ivo');
      await pressKeys(page, 'Tab');
      for (const extra of ['Cot', 'Parking']) {
        await page.getByLabel('Extra').selectOption(extra);
        await pause();
      }
      await clickSave(page);
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['Noor|Ivo|Cot|Parking']);
});

test('a character that the field rejects is not recorded', async () => {
  const { capability } = await recordTask(
    () => `<input aria-label="Amount" oninput="value = value.replace(/\\D/g, '')">`,
    (page) => typeInto(page.getByLabel('Amount'), '$ 12'),
  );
  expect(capability.inputs).toMatchObject([{ default: '12' }]);
});

test('a secret is masked when the page displays it trimmed', async () => {
  const { capability } = await recordTask(
    () => `<input aria-label="API key" oninput="use.textContent = 'Use ' + value"><button id="use">Use</button>`,
    async (page) => {
      await typeInto(page.getByLabel('API key'), 'marker ');
      await clickElement(page.getByRole('button'));
    },
  );
  expect(JSON.stringify(capability)).not.toContain('marker');
});

test('formatting enabled between two typed segments is preserved', async () => {
  const { site, expectSuccess } = await recordTask(
    () => `<button onmousedown="return false" onclick="document.execCommand('italic')">Italic</button>
      <div id="letter" contenteditable role="textbox" aria-label="Letter"></div><button onclick="log(letter.innerHTML)">Save</button>`,
    async (page) => {
      await typeInto(page.getByLabel('Letter'), 'Due');
      await pressKeys(page, 'ControlOrMeta+b');
      await typeKeys(page, 'today');
      await clickElement(getButton(page, 'Italic'));
      await typeKeys(page, 'noon');
      await clickSave(page);
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['Due<b>today<i>noon</i></b>']);
});

test('a field that is re-created on each keystroke is one input', async () => {
  const { capability } = await recordTask(
    () => `<p><input aria-label="Name" oninput="const next = cloneNode(); replaceWith(next); next.focus()">`,
    (page) => typeInto(page.getByLabel('Name'), 'Noor'),
  );
  expect(capability.inputs).toMatchObject([{ default: 'Noor' }]);
});

test('a click that had no effect is not replayed as an effective click', async () => {
  const { site, expectSuccess } = await recordTask(
    () => `<p><button onclick="log('deleted')">Delete</button><p><button onclick="read = true">Read terms</button>
      <label><input type="checkbox" onclick="return read" onchange="send.disabled = !checked">Agree</label>
      <button id="send" disabled onclick="log('sent')">Send</button><script>let read = false</script>`,
    async (page) => {
      const { x, y } = await getCenter(getButton(page, 'Delete'));
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x, y + 15);
      await page.mouse.up();
      await clickElement(getButton(page, 'Send'), { force: true });
      await clickElement(page.getByLabel('Agree'));
      await clickElement(getButton(page, 'Read terms'));
      await clickElement(page.getByLabel('Agree'));
      await clickElement(getButton(page, 'Send'));
    },
  );
  await expectSuccess();
  expect(site.log).toEqual(['sent']);
});

test('a secret is omitted from the capability for every field type', async () => {
  const { capability } = await recordTask(
    () => `<input aria-label="Kennwort"><input aria-label="Token"><textarea aria-label="Private key"></textarea>
      <input aria-label="Dotted" style="-webkit-text-security: circle"><div contenteditable aria-label="Passphrase"></div>
      <input aria-label="Word" id="word" type="password"><input aria-label="Token name">
      <button onclick="word.outerHTML = '<input aria-label=Word value=' + word.value + '>'">Show</button>`,
    async (page) => {
      const getField = (name: string) => page.getByLabel(name, { exact: true });
      for (const [index, name] of ['Kennwort', 'Token', 'Private key', 'Dotted', 'Passphrase', 'Word'].entries())
        await typeInto(getField(name), `${index}marker`);
      await clickElement(getButton(page, 'Show'));
      await typeInto(getField('Word'), '!');
      await typeInto(getField('Token name'), 'Deploys');
    },
  );
  expect(JSON.stringify(capability)).not.toContain('marker');
  expect(capability.inputs.flatMap((input) => input.default ?? [])).toEqual(['Deploys']);
});
