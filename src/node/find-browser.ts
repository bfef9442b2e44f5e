import { existsSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const EXECUTABLE_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const MAC_APP_NAMES = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PATHS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** Returns `executablePath`, else `ROTE_BROWSER`, else the path of an installed Chrome, Chromium or Edge. */
export function findBrowser(executablePath: string | undefined = process.env.ROTE_BROWSER): string {
  if (executablePath) {
    if (!existsSync(executablePath)) throw new Error(`There is no browser at ${executablePath}.`);
    return executablePath;
  }
  const { PATH = '', LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': programs32 } = process.env;
  const installedPath = [
    ...EXECUTABLE_NAMES.flatMap((name) => PATH.split(path.delimiter).map((directory) => path.join(directory, name))),
    ...MAC_APP_NAMES.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
    ...WINDOWS_PATHS.flatMap((name) =>
      [LOCALAPPDATA, PROGRAMFILES, programs32].flatMap((root) => (root ? path.join(root, name) : [])),
    ),
    chromium.executablePath(),
  ].find(existsSync);
  if (!installedPath)
    throw new Error('No Chrome, Chromium or Edge was found. Install one, or name it with --browser or ROTE_BROWSER.');
  return installedPath;
}
