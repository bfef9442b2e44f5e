import { build } from 'vite';
import { expect, test } from 'vitest';

// These scripts are parsed and run in every document, so a library in one of them slows every page load.
test.for(['record', 'replay', 'timers'])('the page script %s bundles no package', async (name) => {
  const [bundle] = (await build({
    configFile: false,
    publicDir: false,
    logLevel: 'silent',
    build: { write: false, lib: { entry: `src/page/entry/${name}.ts`, formats: ['iife'], name: 'entry' } },
  })) as any;
  const { moduleIds } = bundle.output[0];
  expect(moduleIds).toContainEqual(expect.stringContaining(`entry/${name}.ts`));
  expect(moduleIds.filter((id) => id.includes('node_modules'))).toEqual([]);
});
