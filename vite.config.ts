import { readFile, writeFile } from 'node:fs/promises';
import { crx } from '@crxjs/vite-plugin';
import { defineConfig, type Plugin } from 'vite';
import manifest from './manifest.config.ts';
import { pageSource } from './scripts/page-source.ts';
import { MIN_CHROME_VERSION } from './src/cdp/chrome-version.ts';

/** CRXJS lists every injected script as web-accessible, which would let any site detect the extension. */
function removeWebAccessibleResources(): Plugin {
  return {
    name: 'rote:nothing-web-accessible',
    async writeBundle({ dir }): Promise<void> {
      const file = `${dir}/manifest.json`;
      const { web_accessible_resources: _, ...rest } = JSON.parse(await readFile(file, 'utf8'));
      await writeFile(file, `${JSON.stringify(rest, null, 2)}\n`);
    },
  };
}

export default defineConfig({
  plugins: [pageSource(), crx({ manifest }), removeWebAccessibleResources()],
  logLevel: 'warn',
  // Vite's preloading uses `document`, which the worker does not have.
  build: {
    outDir: 'dist/extension',
    target: `chrome${MIN_CHROME_VERSION}`,
    modulePreload: false,
    chunkSizeWarningLimit: 1000,
  },
});
