// `npm test [-- VITEST ARGUMENTS]`
import './check-node-version.js';
import { runCommand, setUp } from './setup.js';

const env = { ROTE_BROWSER: await setUp() };
process.exitCode = runCommand(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)],
  env,
)
  ? 0
  : 1;
