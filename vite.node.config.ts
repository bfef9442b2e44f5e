import { defineConfig, type Plugin } from 'vite';
import { pageSource } from './scripts/page-source.ts';

/** `tsc` emits declarations that mirror `src/`. This emits their entry point, next to the library's. */
const typesEntry: Plugin = {
  name: 'rote:types-entry',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'index.d.ts', source: "export * from './types/node/index.js';\n" });
  },
};

export default defineConfig({
  plugins: [pageSource(), typesEntry],
  publicDir: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node26',
    outDir: 'dist/node',
    rolldownOptions: { input: { index: 'src/node/index.ts', cli: 'src/node/cli/main.ts' } },
  },
});
