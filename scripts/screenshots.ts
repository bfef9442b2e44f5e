/** Generates docs/images by running the built extension on the demo. */
import { mkdir } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { launchDemoFixture } from '../tests/e2e/ui/demo-fixture.ts';
import { visitAllScreens } from '../tests/e2e/ui/visit-screens.ts';
import { launchTestBrowser } from '../tests/support/browser.ts';

const SCALE = 2;
const PAGE_SIZE = { width: 940, height: 784 };
const PANEL_SIZE = { width: 380, height: 784 };

/** Each image is a row of screens. `page` is the demo's tab, captured at the same time as `panel-result`. */
const IMAGES = {
  rote: ['page', 'panel-result'],
  popup: ['popup-recording', 'popup-form', 'popup-result dark'],
  editing: ['panel-step', 'panel-inputs', 'panel-history dark'],
  batch: ['panel-batch', 'panel-batch-preview', 'panel-batch-done dark'],
};

/** PNGs in base64. */
const screenshots = new Map<string, string>();

async function captureScreen(name: string, screen: Page): Promise<void> {
  // Playwright's `setViewportSize` would reset the device scale factor to 1.
  const session = await screen.context().newCDPSession(screen);
  const size = name === 'page' ? PAGE_SIZE : name.startsWith('panel') && PANEL_SIZE;
  if (size)
    await session.send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: SCALE, mobile: false });
  await screen.mouse.move(0, 0);
  for (const colorScheme of ['dark', 'light'] as const) {
    await screen.emulateMedia({ colorScheme });
    const { data } = await session.send('Page.captureScreenshot');
    screenshots.set(colorScheme === 'dark' ? `${name} dark` : name, data);
  }
  await session.detach();
}

async function composeImage(page: Page, names: string[], path: string): Promise<void> {
  const images = names.map((name) => `<img srcset="data:image/png;base64,${screenshots.get(name)} ${SCALE}x">`);
  await page.setContent(`<style>
    main { display: flex; width: max-content; gap: 14px; padding: 14px; border-radius: 18px; background: #dfe1fb }
    img { border-radius: 10px; box-shadow: 0 1px 6px #171a2640 }
  </style><main>${images.join('')}</main>`);
  await page.locator('main').screenshot({ path, omitBackground: true });
}

const fixture = await launchDemoFixture({}, [`--force-device-scale-factor=${SCALE}`, '--screen-info={2880x2000}']);
try {
  await visitAllScreens(fixture, 'Make a transfer', async (name, screen) => {
    await captureScreen(name, screen);
    if (name === 'panel-result') await captureScreen('page', fixture.page);
  });
} finally {
  await fixture.close();
}

// Set ALL_SCREENS to a directory to write every screen in both themes there.
const allScreensDirectory = process.env.ALL_SCREENS;
const pairs = [...screenshots.keys()]
  .filter((name) => !name.endsWith(' dark'))
  .map((name) => [name, [name, `${name} dark`]] as const);
const outputDirectory = allScreensDirectory ?? 'docs/images';
await mkdir(outputDirectory, { recursive: true });
const browser = await launchTestBrowser();
const canvas = await browser.newPage({
  deviceScaleFactor: allScreensDirectory ? 1 : SCALE,
  viewport: { width: 2800, height: 1000 },
});
for (const [file, names] of allScreensDirectory ? pairs : Object.entries(IMAGES))
  await composeImage(canvas, [...names], `${outputDirectory}/${file}.png`);
await browser.close();
