import { expect, test } from 'vitest';
import { clickElement, getButton, pressKeys } from '../../conformance/user-actions.ts';
import { buildCapability } from '../../support/capabilities.ts';
import { emulatePlatform, SHORTCUT_PAGES } from '../../support/platform.ts';
import { useExtension } from './support.ts';

const rote = useExtension();

test('a recording made on macOS presses the primary modifier of the platform that runs it', async () => {
  const site = await rote.serve(() => SHORTCUT_PAGES);
  const capability = await rote.record(site.url, async (page) => {
    await emulatePlatform(page, 'macOS');
    await clickElement(page.getByLabel('Comment'));
    await pressKeys(page, 'Meta+Enter', 'Control+k');
    await clickElement(getButton(page, 'Mark'), { modifiers: ['Meta'] });
  });
  for (const [platform, primaryKey] of [
    ['Windows', 'Control'],
    ['macOS', 'Meta'],
  ] as const) {
    const { page, tabId } = await rote.openTab(site.url);
    await emulatePlatform(page, platform);
    site.log.length = 0;
    expect((await rote.run(capability, tabId)).status).toBe('success');
    expect(site.log).toEqual([`${primaryKey}+Enter`, 'Control+k', `${primaryKey}+click`]);
  }
});

test('a stored Meta+click opens a tab on every platform', async () => {
  const site = await rote.serve(() => SHORTCUT_PAGES);
  const capability = buildCapability([
    { type: 'click', target: { xpath: '/html[1]/body[1]/a[1]' }, modifiers: ['Meta'], effects: { opensTab: true } },
    { type: 'click', target: { xpath: '/html[1]/body[1]/button[1]' }, tab: 1 },
  ]);
  await rote.extension.seedCapability(capability);
  const run = await rote.run(capability, (await rote.openTab(site.url)).tabId);
  expect([run.status, site.log], run.message).toEqual(['success', ['approved, history length 1']]);
});
