import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { loadSample, SAMPLES } from '../demo/samples.js';
import { isSandboxEnabled } from '../src/node/sandbox.ts';
import { ROOT } from './setup.js';

/** Persists between starts, including the user's recordings. */
const PROFILE_DIRECTORY = path.join(ROOT, '.rote', 'profile');
const SEEDED_ORIGIN_FILE = path.join(PROFILE_DIRECTORY, 'demo-origin');
const LOAD_EXTENSION = `--load-extension=${path.join(ROOT, 'dist', 'extension')}`;

/** Bundles the extension's store as a script that defines `store`. */
async function buildStoreScript() {
  const lib = { entry: path.join(ROOT, 'src/extension/store/capabilities.ts'), formats: ['iife'], name: 'store' };
  const [{ output }] = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: { lib, write: false },
  });
  return output[0].code;
}

/** Stores the samples in the profile, and pins Rote to the toolbar. */
async function seedProfile(executablePath, origin) {
  const options = {
    executablePath,
    chromiumSandbox: isSandboxEnabled(),
    ignoreDefaultArgs: ['--disable-extensions'],
    args: [LOAD_EXTENSION],
  };
  const context = await chromium.launchPersistentContext(PROFILE_DIRECTORY, options);
  let id;
  try {
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
    id = new URL(worker.url()).host;
    const page = await context.newPage();
    await page.goto(`chrome-extension://${id}/manifest.json`);
    await page.evaluate(`{ ${await buildStoreScript()}; globalThis.store = store; }`);
    // The popup lists the latest first.
    for (const name of SAMPLES.toReversed())
      await page.evaluate((sample) => store.saveCapabilities([sample], 'import'), loadSample(name, origin));
  } finally {
    await context.close();
  }
  const file = path.join(PROFILE_DIRECTORY, 'Default', 'Preferences');
  const preferences = JSON.parse(await readFile(file, 'utf8').catch(() => '{}'));
  await writeFile(
    file,
    JSON.stringify({ ...preferences, extensions: { ...preferences.extensions, pinned_extensions: [id] } }),
  );
  await writeFile(SEEDED_ORIGIN_FILE, origin);
}

/** Opens a browser with no automation driver attached, and waits until the user closes it. */
export async function runDemo(executablePath, demo) {
  if ((await readFile(SEEDED_ORIGIN_FILE, 'utf8').catch(() => '')) !== demo.url)
    await seedProfile(executablePath, demo.url);
  console.log(`
Rote is loaded, and the demo is at ${demo.url}.

  1. Click Rote's icon in the toolbar, and run "Read a savings balance" for member 10042.
  2. Turn on Redesign at the foot of the page and run it again, to see a heal.
  3. Run "Transfer between accounts" as a batch, with demo/transfers.csv.
  4. Press Record, and do a task of your own.

Close the browser, or press Ctrl-C, to stop.`);
  const args = [`--user-data-dir=${PROFILE_DIRECTORY}`, LOAD_EXTENSION, '--no-first-run', '--no-default-browser-check'];
  if (!isSandboxEnabled()) args.push('--no-sandbox');
  const browser = spawn(
    executablePath,
    [...args, '--password-store=basic', '--use-mock-keychain', `${demo.url}/members`],
    {
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  let errors = '';
  browser.stderr.on('data', (chunk) => {
    errors = (errors + chunk).slice(0, 2000);
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => browser.kill());
  const [code] = await once(browser, 'exit');
  if (code) throw new Error(`The browser stopped with code ${code}. Name another in ROTE_BROWSER.\n${errors}`);
}
