import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build, type Rolldown } from 'vite';

const ENTRY = 'tests/fixtures/react-app/main.jsx';

/** Bundles the React app once for each version of its source and dependencies. Returns its URL path on a test site. */
export async function bundleReactApp(): Promise<string> {
  const hash = createHash('sha256');
  for (const file of [ENTRY, 'package-lock.json']) hash.update(await readFile(file));
  const bundlePath = `node_modules/.cache/rote/react-app-${hash.digest('hex').slice(0, 16)}.js`;
  if (existsSync(bundlePath)) return `/${bundlePath}`;
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'error',
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    build: { write: false, lib: { entry: ENTRY, formats: ['iife'], name: 'reactApp' } },
  })) as Rolldown.RolldownOutput[];
  // Test files run in parallel processes, so the bundle appears atomically.
  const temporaryPath = `${bundlePath}.${process.pid}`;
  await mkdir(path.dirname(bundlePath), { recursive: true });
  await writeFile(temporaryPath, output[0].code);
  await rename(temporaryPath, bundlePath);
  return `/${bundlePath}`;
}
