import type { Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { type Capability, parseCapability, record, replay, toPlaywright } from '../../../src/node/index.ts';
import { clickElement, getButton, pressKeys } from '../../conformance/user-actions.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { buildCapability } from '../../support/capabilities.ts';
import { buildCachedAction, buildGoToAction } from '../../support/import-formats.ts';
import { emulatePlatform, NATIVE_PRIMARY_KEY, type Platform, SHORTCUT_PAGES } from '../../support/platform.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';

const TEXTAREA = '/html[1]/body[1]/textarea[1]';
/** A code editor that draws its own text, and selects all of it on its platform's shortcut only. */
const EDITOR = `<div class="CodeMirror"><textarea aria-label="Code" style="height: 1px; padding: 0; border: 0"></textarea><pre>old</pre></div><script>
  let isSelected = false;
  onkeydown = (event) => {
    event.preventDefault();
    const pre = document.querySelector('pre');
    if (event.ctrlKey || event.metaKey) isSelected = event.key === 'a' && event.metaKey === /^Mac/.test(navigator.platform);
    else if (event.key.length === 1) {
      pre.textContent = (isSelected ? '' : pre.textContent) + event.key;
      isSelected = false;
      log(pre.textContent);
    }
  };</script>`;

let browser: Awaited<ReturnType<typeof launchTestBrowser>>;
let site: Awaited<ReturnType<typeof serveSite>>;

beforeAll(async () => {
  browser = await launchTestBrowser();
  site = await serveSite(() => ({ ...SHORTCUT_PAGES, '/editor': EDITOR }));
});
beforeEach(() => {
  site.log.length = 0;
});
afterAll(async () => {
  site.close();
  await browser.close();
});

/** Without `platform`, the page sees the real one. */
async function openPage(platform?: Platform) {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  if (platform) await emulatePlatform(page, platform);
  await page.goto(site.url);
  return page;
}

async function recordOn(platform: Platform | undefined, interact: (page: Page) => Promise<unknown>) {
  const page = await openPage(platform);
  const recording = await record(page, { name: 'Shortcuts' });
  await interact(page);
  const capability = await recording.stop();
  site.log.length = 0;
  return capability;
}

/** Returns what the page logged. */
async function replayOn(platform: Platform | undefined, capability: Capability) {
  const result = await replay(await openPage(platform), capability, { fallbackToLLM: false });
  expect(result.status, result.message).toBe('success');
  return site.log.splice(0);
}

const useShortcuts = (primaryKey: 'Control' | 'Meta', otherKey: string) => async (page: Page) => {
  await clickElement(page.getByLabel('Comment'));
  await pressKeys(page, `${primaryKey}+Enter`, `${primaryKey}+Shift+Enter`, `${otherKey}+k`, 'Control+Meta+k');
  await clickElement(getButton(page, 'Mark'), { modifiers: [primaryKey] });
};

const getExpectedLog = (primaryKey: string, otherKey: string) => [
  `${primaryKey}+Enter`,
  `${primaryKey}+Shift+Enter`,
  `${otherKey}+k`,
  'Control+Meta+k',
  `${primaryKey}+click`,
];

/** Release 0.1 stored the keys as pressed, and no platform. */
const buildStoredCapability = (...chords: string[][]) =>
  buildCapability(
    chords.map(([modifier, key]): any => ({ type: 'press', target: { xpath: TEXTAREA }, key, modifiers: [modifier] })),
    { startUrl: site.url },
  );

test.each([
  ['macOS', 'Meta', 'Control'],
  ['Linux', 'Control', 'Meta'],
] as const)('recorded on %s, %s follows the platform and %s stays', async (platform, primaryKey, otherKey) => {
  const capability = await recordOn(platform, useShortcuts(primaryKey, otherKey));
  expect(await replayOn('macOS', capability)).toEqual(getExpectedLog('Meta', otherKey));
  expect(await replayOn('Linux', capability)).toEqual(getExpectedLog('Control', otherKey));
  expect(await replayOn('Windows', capability)).toEqual(getExpectedLog('Control', otherKey));
});

test('Control stays Control in a macOS recording that never uses Meta', async () => {
  const capability = await recordOn('macOS', async (page) => {
    await clickElement(page.getByLabel('Comment'));
    await pressKeys(page, 'Control+k');
  });
  expect(await replayOn('macOS', capability)).toEqual(['Control+k']);
});

test('a stored capability with Meta is from macOS, and one with only Control is not', async () => {
  const fromMac = buildStoredCapability(['Meta', 'Enter'], ['Control', 'k']);
  expect(await replayOn('Linux', fromMac)).toEqual(['Control+Enter', 'Control+k']);
  expect(await replayOn('macOS', fromMac)).toEqual(['Meta+Enter', 'Control+k']);
  const fromLinux = buildStoredCapability(['Control', 'Enter']);
  expect(await replayOn('Linux', fromLinux)).toEqual(['Control+Enter']);
  expect(await replayOn('macOS', fromLinux)).toEqual(['Meta+Enter']);
});

test.each(['Meta', 'Control', 'ControlOrMeta'])('an imported %s+Enter follows the platform', async (modifier) => {
  const chord = `${modifier}+Enter`;
  const keyEvents = [modifier, 'Enter'].map((key) => ({ type: 'keyDown', key }));
  const files = [
    { taskId: 'task', steps: [buildGoToAction(site.url), buildCachedAction('press', chord, { xpath: TEXTAREA })] },
    {
      version: 1,
      instruction: 'Send',
      url: site.url,
      actions: [{ selector: TEXTAREA, method: 'press', arguments: [chord] }],
    },
    {
      title: 'Send',
      steps: [{ type: 'navigate', url: site.url }, { type: 'click', selectors: [['textarea']] }, ...keyEvents],
    },
  ];
  for (const file of files) {
    const capability = parseCapability(JSON.stringify(file));
    expect(await replayOn('Linux', capability)).toEqual(['Control+Enter']);
    expect(await replayOn('macOS', capability)).toEqual(['Meta+Enter']);
  }
});

test.each(['macOS', 'Linux'] as const)(
  "a fill selects a code editor's text with the shortcut of %s",
  async (platform) => {
    const fill = {
      type: 'fill',
      target: { xpath: '/html[1]/body[1]/div[1]/textarea[1]' },
      value: 'new',
      keys: true,
    } as const;
    expect((await replayOn(platform, buildCapability([fill], { startUrl: `${site.url}editor` }))).at(-1)).toBe('new');
  },
);

test('a click with the primary modifier opens a tab, however the modifier is stored', async () => {
  const capability = await recordOn(undefined, async (page) => {
    const opened = page.context().waitForEvent('page');
    await clickElement(page.getByRole('link'), { modifiers: [NATIVE_PRIMARY_KEY] });
    await clickElement(getButton(await opened, 'Approve'), { delay: 300 });
  });
  const json = JSON.stringify(capability);
  expect(json).toContain('"ControlOrMeta"');
  for (const modifier of ['ControlOrMeta', 'Meta', 'Control']) {
    const stored = parseCapability(json.replace('ControlOrMeta', modifier));
    expect(await replayOn(undefined, stored), modifier).toEqual(['approved, history length 1']);
  }
});

test('the export presses ControlOrMeta, and keeps the Control key of macOS', async () => {
  const sources = {
    recorded: toPlaywright(await recordOn('macOS', useShortcuts('Meta', 'Control'))),
    stored: toPlaywright(buildStoredCapability(['Meta', 'Enter'], ['Control', 'k'])),
  };
  for (const source of Object.values(sources)) {
    expect(source).toContain(`press('ControlOrMeta+Enter')`);
    expect(source).toContain(`press('Control+k')`);
  }
  expect(sources.recorded).toContain(`modifiers: ['ControlOrMeta']`);
  const { typeErrors, testResults } = await runPlaywrightTests(sources);
  expect([typeErrors, testResults.recorded!.error, testResults.stored!.error]).toEqual(['', '', '']);
  expect(site.log).toEqual([
    ...getExpectedLog(NATIVE_PRIMARY_KEY, 'Control'),
    `${NATIVE_PRIMARY_KEY}+Enter`,
    'Control+k',
  ]);
});
