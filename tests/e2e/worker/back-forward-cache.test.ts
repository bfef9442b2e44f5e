import type { ServerResponse } from 'node:http';
import { expect, test } from 'vitest';
import { waitUntil } from '../../support/extension.ts';
import { waitForOverlayText } from '../../support/overlay.ts';
import { useExtension } from './support.ts';

// Playwright turns off the back-forward cache, which every user has.
const rote = useExtension({ ignoreDefaultArgs: ['--disable-extensions', '--disable-back-forward-cache'] });

const createCacheablePage = (name: string, nextUrl: string) => (_: URL, response: ServerResponse) => {
  response.removeHeader('cache-control');
  return `<style>a, button { position: fixed; left: 0; top: 0; width: 99px; height: 99px } button { top: 100px }</style>
    <a href="${nextUrl}">Next</a><button onclick="log('${name}')">Save ${name}</button>
    <script>onpageshow = ({ persisted }) => log((persisted ? 'restored ' : 'loaded ') + '${name}')</script>`;
};

test('back navigation to a bfcache page is recorded, including a page cached before the recording', async () => {
  const site = await rote.serve(() => ({
    '/': createCacheablePage('home', '/a'),
    '/a': createCacheablePage('a', '/b'),
    '/b': createCacheablePage('b', '/c'),
    '/c': createCacheablePage('c', '/'),
  }));
  const { page, tabId } = await rote.openTab(site.url);
  // Playwright's locators and history do not follow a restored page.
  const session = await rote.extension.context.newCDPSession(page);
  const waitForLogEntry = (entry: string) => waitUntil(() => site.log.at(-1) === entry, entry);
  const clickNext = (name: string) => page.mouse.click(50, 50).then(() => waitForLogEntry(`loaded ${name}`));
  async function goBackAndSave(name: string, overlayText: string) {
    const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
    await session.send('Page.navigateToHistoryEntry', { entryId: entries[currentIndex - 1]!.id });
    await waitForLogEntry(`restored ${name}`);
    await waitForOverlayText(page, overlayText);
    await page.mouse.click(50, 150);
    await waitForLogEntry(name);
  }
  await clickNext('a');
  await clickNext('b');
  await rote.send({ type: 'record', tabId });
  await clickNext('c');
  await goBackAndSave('b', '2 steps');
  await goBackAndSave('a', '4 steps');
  const capability = await rote.stopRecording();

  site.log.length = 0;
  expect((await rote.run(capability, (await rote.openTab('about:blank')).tabId)).status).toBe('success');
  expect(site.log.filter((entry) => !entry.includes(' '))).toEqual(['b', 'a']);
});
