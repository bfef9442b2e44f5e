import type { Page } from 'playwright-core';

/** Values of `navigator.platform`. */
export const PLATFORMS = { macOS: 'MacIntel', Linux: 'Linux x86_64', Windows: 'Win32' };
export type Platform = keyof typeof PLATFORMS;

/** The primary modifier of the real browser, which opens a clicked link in a new tab. */
export const NATIVE_PRIMARY_KEY = process.platform === 'darwin' ? 'Meta' : 'Control';

/** Overrides `navigator.platform` in every JavaScript world of the page, until the page closes. */
export async function emulatePlatform(page: Page, platform: Platform) {
  const session = await page.context().newCDPSession(page);
  const { userAgent } = await session.send('Browser.getVersion');
  await session.send('Emulation.setUserAgentOverride', { userAgent, platform: PLATFORMS[platform] });
}

/** Logs Enter, K and clicks on the button with the modifiers held. The link's page has a button that logs too. */
export const SHORTCUT_PAGES = {
  '/': `<script>
    const logChord = (event, key) =>
      log([...['Control', 'Meta', 'Shift'].filter((name) => event.getModifierState(name)), key].join('+'));
    </script>
    <textarea aria-label="Comment" onkeydown="if (/^(Enter|k)$/.test(event.key)) { event.preventDefault(); logChord(event, event.key) }"></textarea>
    <button onclick="logChord(event, 'click'); textContent += '!'">Mark</button> <a href="/report">Report</a>`,
  '/report': `<button onclick="log('approved, history length ' + history.length); textContent = 'Approved'">Approve</button>`,
};
