/** Which rows of a batch may run again, judged by what the server stored. */
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { batch } from '../../src/node/batch.ts';
import { createTempDirectory } from '../support/playwright-test.ts';
import { useRecorder } from './replay/support.ts';

const recordTask = useRecorder();

async function createBatchRunner({ page, capability }, cells: string) {
  const directory = await createTempDirectory();
  onTestFinished(() => rm(directory, { recursive: true }));
  const defaults = { cells, progress: path.join(directory, 'progress'), fallbackToLLM: false, timeout: 2500 };
  return (options = {}) => batch(page, capability, { ...defaults, ...options });
}

/** Records a GET form, then a POST on the page that answers it. That page lacks its button while `state.isBroken`. */
async function recordGetForm(formAttributes: string) {
  const state = { isBroken: false, amounts: [] as string[], noticeCount: 0 };
  const task = await recordTask(
    () => ({
      '/': `<form action="/result" ${formAttributes}><label>Amount <input name="amount"></label><button>Go</button></form>`,
      '/result': (url) => {
        state.amounts.push(url.searchParams.get('amount'));
        const button = '<form method="post" action="/notify"><button>Notify</button></form>';
        return `<h1>Balance after ${url.searchParams.get('amount')}</h1>${state.isBroken ? '' : button}`;
      },
      '/notify': () => {
        state.noticeCount++;
        return '<h1>Notice</h1>';
      },
    }),
    async (page) => {
      await page.getByLabel('Amount').fill('250');
      await page.getByRole('button', { name: 'Go' }).click();
      await page.getByRole('button', { name: 'Notify' }).click();
      await page.getByText('Notice').waitFor();
    },
  );
  Object.assign(state, { isBroken: true, amounts: [], noticeCount: 0 });
  return { ...task, state };
}

test.each([
  ['a GET form is not sent again', '', 'review', { amounts: ['400'], noticeCount: 0 }],
  ['a search form is', 'role="search"', 'failed', { amounts: ['400', '400'], noticeCount: 1 }],
])('when failed rows are retried, %s', async (_, formAttributes, status, expectedState) => {
  const task = await recordGetForm(formAttributes);
  const runBatch = await createBatchRunner(task, 'amount\n400');
  const [row] = (await runBatch()).rows;
  expect(row).toMatchObject({ status, code: 'TARGET_NOT_FOUND' });
  expect(row.message).not.toMatch(/run (it )?again|retry/i);
  task.state.isBroken = false;
  await runBatch({ retryFailed: true });
  expect(task.state).toMatchObject(expectedState);
});

test('a resumed run does not rewind across a GET form', async () => {
  const { state, page, site, run } = await recordGetForm('');
  const { checkpoint } = await run({ timeout: 2500 });
  state.isBroken = false;
  await page.goto(site.url);
  expect((await run({ timeout: 1000, resume: { checkpoint } })).status).toBe('failed');
  expect(state).toMatchObject({ amounts: ['250'], noticeCount: 0 });
});

const SIGN_IN_PAGE = '<h1>Entrar</h1><label>Clave <input type="password"></label>';
const buildFetchForm = (onResponse: string) =>
  `<label>Name <input id="field"></label><p id="note"></p>
  <button onclick="fetch('/save?name=' + field.value, { method: 'POST' }).then((response) => { ${onResponse} })">Save</button>`;
const SAVE_PAGES = {
  form: `<form method="post" onsubmit="action = '/save?name=' + field.value"><label>Name <input id="field"></label><button>Save</button></form>`,
  fetch: buildFetchForm('response.json()'),
  optimistic: buildFetchForm("response.text().then(() => note.textContent = 'Saved')"),
  following: buildFetchForm('if (response.redirected) location = response.url'),
};

/** Removes what a version 1 recording lacks. */
const removeSignatures = (capability) =>
  JSON.parse(
    JSON.stringify(capability, (key, value) => (/^(signature|shows|responses|fields)$/.test(key) ? undefined : value)),
  );

/** Records a save on a server whose session ends when it holds `session.limit` names. */
async function recordSave(kind: keyof typeof SAVE_PAGES, redirectPage: string) {
  const saved: string[] = [];
  const session = { limit: 2 };
  const task = await recordTask(
    () => ({
      '/': SAVE_PAGES[kind],
      '/entrar': redirectPage,
      '/save': (url, response) => {
        if (saved.length >= session.limit) return void response.writeHead(302, { location: '/entrar' }).end();
        saved.push(url.searchParams.get('name'));
        // A form that is answered with 204 does not navigate.
        return void response.writeHead(204).end();
      },
    }),
    async (page) => {
      await page.getByLabel('Name').fill('Grace');
      await Promise.all([page.waitForResponse(/save/), page.getByRole('button').click({ noWaitAfter: true })]);
    },
  );
  saved.length = 0;
  return { ...task, saved, session };
}

test.each([
  ['form', 1],
  ['fetch', 1],
  ['following', 1],
  ['optimistic', 2],
])('a save that is redirected to a sign-in page pauses the batch: %s, version %i', async (kind, version) => {
  const { page, capability, saved, session } = await recordSave(kind, SIGN_IN_PAGE);
  const task = { page, capability: version === 1 ? removeSignatures(capability) : capability };
  const runBatch = await createBatchRunner(task, 'name\nAnn\nBob\nCyd\nDee');
  const paused = await runBatch();
  expect(paused, paused.report).toMatchObject({ status: 'paused', need: 'login', counts: { success: 2, pending: 2 } });
  session.limit = Infinity;
  expect([(await runBatch()).message, saved]).toEqual(['4 done.', ['Ann', 'Bob', 'Cyd', 'Dee']]);
});

test('a save that is redirected to an unknown page pauses the batch, and is not sent again', async () => {
  const { saved, session, ...task } = await recordSave('fetch', '<h1>One moment</h1>');
  const runBatch = await createBatchRunner(task, 'name\nAnn\nBob\nCyd\nDee');
  const { status, rows } = await runBatch();
  expect([status, rows[2]]).toMatchObject(['paused', { status: 'review', code: 'SIGN_IN_REQUIRED' }]);
  session.limit = Infinity;
  await runBatch({ retryFailed: true });
  expect(saved).toEqual(['Ann', 'Bob', 'Dee']);
});
