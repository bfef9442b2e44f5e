import { expect, test } from 'vitest';
import { useExtension } from './support.ts';

const rote = useExtension();

test('a secret shown on a later page is not stored, even after a worker restart', async () => {
  const site = await rote.serve(() => ({
    '/': '<form action="/wait" method="post"><label>PIN <input type="password"></label><button>Next</button></form>',
    '/wait': '<a href="/review">Review</a>',
    '/review': `<p>Your PIN is marker-7391</p><button onclick="log('confirmed')">Confirm marker-7391</button>`,
  }));
  let stored = '';
  const capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('PIN').fill('marker-7391');
    await page.getByRole('button').click();
    await page.getByRole('link').waitFor();
    await expect.poll(rote.dumpDatabase).toContain('/wait');
    await rote.extension.stopWorker();
    await page.getByRole('link').click();
    await page.getByRole('button').click();
    await expect.poll(rote.dumpDatabase, { timeout: 20_000 }).toContain('Confirm');
    stored = await rote.dumpDatabase();
  });
  expect(capability.steps).toHaveLength(4);
  expect(stored + JSON.stringify(capability)).not.toMatch(/marker|traces/);
  expect(await rote.readSessionStorage()).not.toHaveProperty('secretDigests');
});
