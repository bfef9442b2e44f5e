import { expect, test } from 'vitest';
import { clickElement, getButton, typeInto } from '../../conformance/user-actions.ts';
import { useRecorder } from './support.ts';

const recorded = useRecorder();

const FIELDS = [
  ['whose type is reassigned unchanged', `<input aria-label="Ainm" oninput="this.type = 'text'">`, false],
  [
    'with new-password and a combobox role',
    '<input aria-label="Baile" role="combobox" autocomplete="new-password">',
    false,
  ],
  [
    'with new-password and an ordinary label',
    '<label>Street address <input autocomplete="new-password"></label>',
    false,
  ],
  ['with new-password and an unlisted label', '<input aria-label="Facal-faire" autocomplete="new-password">', true],
  ['with current-password', '<input aria-label="Name" autocomplete="current-password">', true],
  ['revealed by a type change', `<input aria-label="Name" type="password" onfocus="this.type = 'text'">`, true],
  [
    'revealed by removing its type',
    `<input aria-label="Name" type="PASSWORD" onfocus="this.removeAttribute('type')">`,
    true,
  ],
  [
    'revealed by replacement',
    `<input aria-label="Name" type="password" onclick="this.outerHTML = '<input aria-label=Name>'">`,
    true,
  ],
] as const;

test('a field is secret only with evidence of a password', async () => {
  const { capability } = await recorded(
    () => FIELDS.map(([, html]) => `<p>${html}</p>`).join(''),
    async (page) => {
      for (const [index, field] of (await page.locator('input').all()).entries()) {
        await clickElement(field);
        await typeInto(field, `marker${index}`);
      }
    },
  );
  const actual = capability.inputs.map((input, index) => [FIELDS[index][0], input.default]);
  expect(actual).toEqual(FIELDS.map(([name, , isSecret], index) => [name, isSecret ? undefined : `marker${index}`]));
});

test('a suggestion that contains a secret is not stored as mask characters', async () => {
  const { capability, expectSuccess, site } = await recorded(
    () => `<input aria-label="API key" role="combobox" oninput="options.innerHTML = '<li role=option>Use ' + this.value">
      <ul id="options" role="listbox" onclick="log(event.target.textContent)"></ul>`,
    async (page) => {
      await typeInto(page.getByLabel('API key'), 'marker-1187');
      await clickElement(page.getByRole('option'));
    },
  );
  expect(JSON.stringify(capability)).not.toMatch(/marker-1187|•/);
  await expectSuccess({ inputs: { [capability.inputs[0].name]: 'marker-2290' } });
  expect(site.log).toEqual(['Use marker-2290']);
});

test('a prompt answer that repeats a password is secret', async () => {
  const { capability } = await recorded(
    () => `<input aria-label="Password" type="password"><button onclick="prompt('Note')">Add</button>`,
    async (page) => {
      await typeInto(page.getByLabel('Password'), 'marker-3301');
      page.once('dialog', (dialog) => dialog.accept('marker-3301'));
      await clickElement(getButton(page, 'Add'));
    },
  );
  expect(capability.inputs.map(({ secret }) => secret)).toEqual([true, true]);
});
