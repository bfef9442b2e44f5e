import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json';
import { runProcess } from './playwright-test.ts';

/** The oldest Playwright version that docs/library.md names. */
const OLDEST_PLAYWRIGHT_VERSION = '1.48.2';

async function runCommand(program: string, args: string[], cwd = '.') {
  const { code, stdout, stderr } = await runProcess(program, args, { cwd });
  if (code) throw new Error(`${program} ${args.join(' ')} exited with code ${code}: ${stderr}`);
  return stdout.trim();
}

/** Packs a copy without scripts, because `prepare` would rebuild the files that other tests are running. */
async function packTarball(directory: string) {
  const source = path.join(directory, 'source');
  await cp('dist', path.join(source, 'dist'), { recursive: true });
  await writeFile(path.join(source, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  await runCommand('npm', ['pack', '--offline', '--pack-destination', directory], source);
  return path.join(directory, `rote-${manifest.version}.tgz`);
}

/** Needs no network. Packages are copied, because a symlink would resolve their imports in the checkout. */
async function installOffline(directory: string) {
  const target = path.join(directory, 'node_modules/rote');
  await mkdir(target, { recursive: true });
  await runCommand('tar', ['-xzf', await packTarball(directory), '-C', target, '--strip-components=1']);
  const { packages } = JSON.parse(await readFile('package-lock.json', 'utf8'));
  const production = Object.keys(packages).filter((key) => key && !packages[key].dev && !packages[key].devOptional);
  for (const key of new Set([...production, 'node_modules/@types/node', 'node_modules/undici-types']))
    await cp(key, path.join(directory, key), { recursive: true });
}

async function installFromRegistry(directory: string, source: string) {
  const own = [
    `playwright-core@${OLDEST_PLAYWRIGHT_VERSION}`,
    `@types/node@${manifest.devDependencies['@types/node']}`,
  ];
  await writeFile(path.join(directory, 'package.json'), '{ "private": true }');
  await runCommand('npm', ['install', '--no-audit', '--no-fund', source, ...own], directory);
}

/** Each installs the package in `directory`. `tarball` and `git` need the registry, and add an old Playwright beside it. */
export const INSTALLERS = {
  offline: installOffline,
  tarball: async (directory: string) => installFromRegistry(directory, await packTarball(directory)),
  async git(directory: string) {
    const commit = await runCommand('git', ['rev-parse', 'HEAD']);
    await installFromRegistry(directory, `git+${pathToFileURL(process.cwd())}#${commit}`);
  },
};
