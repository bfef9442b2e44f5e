import { defineConfig } from 'vitest/config';
import { pageSource } from '../scripts/page-source.ts';

// Vitest is only the runner: it runs the benchmarks serially, and reports a run whose result is incorrect.
export default defineConfig({
  plugins: [pageSource()],
  test: {
    include: ['bench/*.bench.ts'],
    globalSetup: 'bench/report.ts',
    fileParallelism: false,
    disableConsoleIntercept: true,
    execArgv: ['--expose-gc'],
    testTimeout: 1_800_000,
    hookTimeout: 120_000,
  },
});
