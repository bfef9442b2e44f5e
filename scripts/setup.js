// Installs the prerequisites for a fresh clone. Imports no package before the packages are installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

const BUILD_SOURCES = ['src', 'public', 'manifest.config.ts', 'vite.config.ts', 'vite.node.config.ts', 'package.json'];
const BUILD_OUTPUTS = ['dist/node/index.js', 'dist/node/cli.js', 'dist/extension/manifest.json'];

const resolvePath = (file) => path.join(ROOT, file);
const readJson = (file) => JSON.parse(readFileSync(resolvePath(file), 'utf8'));
const getModifiedTime = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Runs `command` in the project root. Returns true if it exits with code 0. */
export function runCommand(command, args, env) {
  const shell = process.platform === 'win32' && command === 'npm';
  return spawnSync(command, args, { cwd: ROOT, stdio: 'inherit', shell, env: { ...process.env, ...env } }).status === 0;
}

export function exitWithError(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

function installPackages() {
  const { dependencies, devDependencies } = readJson('package.json');
  const locked = readJson('package-lock.json').packages;
  const isInstalled = (name) => {
    const directory = `node_modules/${name}`;
    return (
      existsSync(resolvePath(`${directory}/package.json`)) &&
      readJson(`${directory}/package.json`).version === locked[directory]?.version
    );
  };
  if (Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) return;
  console.log('Installing packages…');
  if (!runCommand('npm', ['ci', '--include=dev', '--no-audit', '--no-fund']))
    exitWithError('The packages could not be installed.');
}

function getLatestModifiedTime(file) {
  const children = statSync(file, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(file) : [];
  return Math.max(getModifiedTime(file), ...children.map((name) => getLatestModifiedTime(path.join(file, name))));
}

function buildIfStale() {
  if (
    Math.min(...BUILD_OUTPUTS.map(resolvePath).map(getModifiedTime)) >
    Math.max(...BUILD_SOURCES.map(resolvePath).map(getLatestModifiedTime))
  )
    return;
  console.log('Building…');
  if (!runCommand('npm', ['run', '--silent', 'build'])) exitWithError('The build failed.');
}

/** Finds a browser that supports `--load-extension`, which branded Google Chrome no longer does. */
async function findUsableBrowser() {
  const { findBrowser } = await import('../dist/node/index.js');
  const { chromium } = await import('playwright-core');
  try {
    const executablePath = findBrowser();
    if (process.env.ROTE_BROWSER || !/google.chrome(?! for testing)/i.test(executablePath)) return executablePath;
  } catch (error) {
    if (process.env.ROTE_BROWSER) exitWithError(error.message);
  }
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}

function installBrowser() {
  console.log('Installing Chromium…');
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian && process.getuid?.() === 0) {
    const installArgs = ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'];
    if (
      runCommand('apt-get', ['update', '-qq']) &&
      runCommand('apt-get', installArgs, { DEBIAN_FRONTEND: 'noninteractive' })
    )
      return;
  }
  runCommand(process.execPath, [
    resolvePath('node_modules/playwright-core/cli.js'),
    'install',
    '--no-shell',
    'chromium',
  ]);
}

/** Installs the packages, builds, and installs a browser, each only if needed. Returns the browser's path. */
export async function setUp() {
  installPackages();
  buildIfStale();
  if (!(await findUsableBrowser())) installBrowser();
  return (
    (await findUsableBrowser()) ??
    exitWithError('No browser could be installed. Install Chromium, or name one in ROTE_BROWSER.')
  );
}
