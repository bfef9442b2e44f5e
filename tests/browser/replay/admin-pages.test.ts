import { expect, test } from 'vitest';
import { clickElement, getButton, pause, typeInto } from '../../conformance/user-actions.ts';
import { createDelayedHandler, useRecorder } from './support.ts';

const recordTask = useRecorder();

const STAFF = [
  ['41', 'Amara Obi', 'amara@example.test'],
  ['7', 'Bruno Sala', 'bruno@example.test'],
  ['93', 'Chiyo Ito', 'chiyo@example.test'],
];

/** Records a search for Bruno's email and a click in his row. `replayOptions` has the inputs for Chiyo's row. */
async function recordRowClick(renderCell: (id: string, name: string) => string) {
  const recording = await recordTask(
    () => ({
      '/': '<form action="/staff"><input name="q" aria-label="Email"></form>',
      '/staff': `<table>${STAFF.map(([id, name, email]) => `<tr><td>${renderCell(id!, name!)}<td>${id}<td>${name}<td>${email}`).join('')}</table>`,
    }),
    async (page) => {
      await typeInto(page.getByLabel('Email'), 'bruno@example.test\n');
      await clickElement(page.getByRole('row').nth(1).locator('input,button').first());
    },
  );
  return {
    ...recording,
    replayOptions: { inputs: recording.mapInputs({ 'bruno@example.test': 'chiyo@example.test' }) },
  };
}

test.each([
  ['an unlabelled checkbox', (id) => `<input type="checkbox" onclick="log('${id}')">`],
  [
    'a checkbox named after its row',
    (id, name) => `<input type="checkbox" aria-label="Select ${name}" onclick="log('${id}')">`,
  ],
  [
    'a button named after its row',
    (id, name) =>
      `<button aria-label="Edit ${name}" onclick="log('${id}')">✎</button><button aria-label="Delete ${name}" onclick="log('deleted')">×</button>`,
  ],
])("%s is found in the input's row", async (_, renderCell) => {
  const { expectSuccess, site, replayOptions } = await recordRowClick(renderCell);
  await expectSuccess(replayOptions);
  expect(site.log).toEqual(['93']);
});

test.each([
  [
    'command',
    (id, name) => `<button aria-label="${id === '93' ? 'Delete' : 'Edit'} ${name}" onclick="log('${id}')">✎</button>`,
  ],
  [
    'choice',
    (id) =>
      (id === '93' ? ['Zone 3', 'Zone 4'] : ['Zone 1', 'Zone 2'])
        .map((zone) => `<label><input type="checkbox" onclick="log('${zone}')">${zone}</label>`)
        .join(''),
  ],
])("a different %s in the input's row is not matched", async (_, renderCell) => {
  const { expectFailure, site, replayOptions } = await recordRowClick(renderCell);
  await expectFailure('TARGET_NOT_FOUND', { ...replayOptions, timeout: 1000 });
  expect(site.log).toEqual([]);
});

test('a link duplicated in the menu is found after the count in its row changes', async () => {
  const { expectSuccess, site } = await recordTask(
    ({
      changed,
    }) => `<nav><h2>Menu</h2><ul><li><a href="#all">View</a> <a href="#stock" onclick="log('menu')">Stock</a></ul></nav>
    <h2>Lists</h2><table><tr><td><a href="#stock" onclick="log('table')">Stock</a><td>Shared<td>${changed ? 31 : 30}</table>`,
    (page) => clickElement(page.getByRole('table').getByRole('link')),
  );
  await expectSuccess({ timeout: 2000 });
  expect(site.log).toEqual(['table']);
});

test('unlabelled fields are named from their markup, or from the button that revealed them', async () => {
  const { capability } = await recordTask(
    () => `<section aria-label="Side panel"><input name="user[first_name]"><input name="ctl00$main$postCode"></section>
    <section aria-label="Search"><input name="where[0][val]"></section>
    <section aria-label="Main area"><button onclick="this.after(document.createElement('input'))">New folder</button></section>`,
    async (page) => {
      for (const [index, text] of ['Ines', 'LS1 4AP', 'open'].entries())
        await typeInto(page.locator('input').nth(index), text);
      await clickElement(getButton(page, 'New folder'));
      await typeInto(page.locator('input').last(), 'Reports');
    },
  );
  expect(capability.inputs.map(({ name }) => name)).toEqual(['firstName', 'postCode', 'search', 'newFolder']);
});

test("a plain message on the next page is recorded as the save's confirmation", async () => {
  const { expectFailure } = await recordTask(
    ({ changed }) => ({
      '/': '<form method="post" action="/items"><button>Save</button></form>',
      '/items': `<p class="message">${changed ? 'Nothing to do.' : 'Item 31 has been inserted.'}</p>`,
    }),
    async (page) => {
      await clickElement(getButton(page, 'Save'));
      await page.getByText('Item 31').waitFor();
    },
  );
  await expectFailure(['EFFECT_MISSING', '"Item # has been inserted'], { timeout: 1500 });
});

test.each([
  ["continues if the save's other requests were sent", true],
  ["fails if the save's other requests were not sent", false],
])('when the URL does not change as recorded, a run %s', async (_, opens) => {
  const { run, site } = await recordTask(
    ({ changed }) => ({
      '/': `<button onclick="create()">New note</button><button onclick="log('shared')">Share</button><script>
      async function create() {
        await fetch('/notes', { method: 'POST' });
        if (${!changed || opens}) await fetch('/notes/draft');
        if (${!changed}) history.pushState(0, '', '/edit/draft');
      }</script>`,
      '/notes': createDelayedHandler(0, ''),
      '/notes/draft': createDelayedHandler(0, ''),
    }),
    async (page) => {
      await clickElement(getButton(page, 'New note'));
      await page.waitForURL(/draft/);
      await pause();
      await clickElement(getButton(page, 'Share'));
    },
  );
  const { status } = await run({ timeout: 2500 });
  expect([status, site.log]).toEqual(opens ? ['success', ['shared']] : ['failed', []]);
});
