import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { waitUntil } from '../../support/extension.ts';
import { useExtension } from './support.ts';

const rote = useExtension({ extraExtensions: [path.resolve('tests/fixtures/password-manager')] });
const hasMenu = (page: Page) => page.locator('password-menu[loaded]').count();

test.each([
  ['appears when a field is focused', ''],
  ['is present on page load', 'autofocus'],
])("sign-in is recorded and replayed while a password manager's frame %s", async (_, autofocus) => {
  const signedIn: string[] = [];
  const site = await rote.serve(() => ({
    '/': `<form method="post" onsubmit="action = '/home?' + new URLSearchParams(new FormData(this))">
      <p><label>User <input name="user" ${autofocus}></label>
      <p><label>Password <input name="password" type="password"></label>
      <p style="margin-top: 60px"><button>Sign in</button></form>`,
    '/home'(url) {
      signedIn.push([...url.searchParams.values()].join(' '));
      return '<h1>Welcome</h1>';
    },
  }));
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('User').fill('grace');
    await waitUntil(() => hasMenu(page), 'menu', 8000);
    await page.getByLabel('Password').fill('first-secret');
    await page.getByRole('button').click();
    await page.getByRole('heading').waitFor();
  });
  expect(capability.steps).toHaveLength(3);

  const { page, tabId } = await rote.openTab(site.url);
  const run = await rote.run(capability, tabId, { user: 'ada', password: 'second-secret' });
  expect(run, run.message).toMatchObject({
    status: 'success',
    notes: [expect.stringContaining("Another extension's frame")],
  });
  expect(signedIn).toEqual(['grace first-secret', 'ada second-secret']);

  await page.goto(site.url);
  await page.getByLabel('User').focus();
  await waitUntil(() => hasMenu(page), 'menu', 8000);
});

test.each([
  ['in the same page', `fetch('/check', { method: 'POST' }).then(askPassword)`],
  ['on a second page', `method = 'post'; action = '/password'; submit()`],
])('a sign-in that asks for the password %s finishes, with each request sent once', async (_, submitScript) => {
  const requests: string[] = [];
  const passwordForm = `<form onsubmit="log('signed in ' + this.secret.value); return false"><label>Password
    <input name="secret" type="password" autofocus></label><p style="margin-top: 60px"><button>Sign in</button></form>`;
  const createCheckHandler = (html: string) => () => {
    requests.push('checked');
    return html;
  };
  const site = await rote.serve(() => ({
    '/': `<form onsubmit="${submitScript}; return false"><label>User <input></label> <button>Next</button></form><script>
      function askPassword() { document.body.innerHTML = ${JSON.stringify(passwordForm)}; document.querySelector('input').focus(); }
      </script>`,
    '/check': createCheckHandler(''),
    '/password': createCheckHandler(passwordForm),
  }));
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('User').fill('grace');
    await page.getByRole('button').click();
    await waitUntil(() => hasMenu(page), 'menu', 8000);
    await page.getByLabel('Password').fill('first-secret');
    await page.getByRole('button').click();
  });
  const run = await rote.run(capability, (await rote.openTab(site.url)).tabId, { password: 'second-secret' });
  expect(run.status, run.message).toBe('success');
  expect(requests).toEqual(['checked', 'checked']);
  expect(site.log).toEqual(['signed in first-secret', 'signed in second-secret']);
});

test('a form with no secret is filled while a menu opens under each of its fields', async () => {
  const labels = ['Street', 'Town', 'County', 'Postcode', 'Country', 'Phone'];
  const site = await rote.serve(
    () => `<form onsubmit="log([...new FormData(this).values()]); return false"><input type="password" hidden>
      ${labels.map((label) => `<p style="margin-bottom: 40px"><label>${label} <input name="${label}"></label>`).join('')}
      <p><button>Save</button></form>`,
  );
  const capability = await rote.record(site.url, async (page) => {
    for (const label of labels) await page.getByLabel(label).fill(`old ${label}`);
    await page.getByRole('button').click();
  });
  const inputs = Object.fromEntries(capability.inputs.map(({ name }, index) => [name, `new ${labels[index]}`]));
  const run = await rote.run(capability, (await rote.openTab(site.url)).tabId, inputs);
  expect(run.status, run.message).toBe('success');
  expect(site.log).toEqual(['old', 'new'].map((prefix) => labels.map((label) => `${prefix} ${label}`).join()));
});
