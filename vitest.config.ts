import { defineConfig } from 'vitest/config';
import { pageSource } from './scripts/page-source.ts';

export default defineConfig({
  plugins: [
    pageSource(),
    {
      name: 'rote:uncached-page-source',
      // Vitest keys its cache by a module's own file, so it would keep a page script whose imports have changed.
      configureVitest: ({ defineCacheKeyGenerator }) =>
        defineCacheKeyGenerator(({ id }) => (id.endsWith('?source') ? false : undefined)),
    },
  ],
  test: {
    include: ['tests/**/*.test.ts'],
    // Tests open only their own pages, and must also pass on systems where the browser's sandbox cannot start.
    env: { ROTE_NO_SANDBOX: '1' },
    expect: { poll: { timeout: 10_000 } },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
