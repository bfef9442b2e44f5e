import { expect, test } from 'vitest';
import { engines } from '../../../package.json';
import { runProcess } from '../../support/playwright-test.ts';

const minVersion = Number(engines.node.replace('>=', ''));

test.each(['scripts/start.js', 'scripts/test.js', 'dist/node/cli.js'])('%s refuses an older Node.js', async (file) => {
  const override = `Object.defineProperty(process.versions, 'node', { value: '${minVersion - 1}.9.0' })`;
  const args = ['--import', `data:text/javascript,${override}`, file, '--headless', '--help'];
  expect(await runProcess(process.execPath, args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(`Rote needs Node.js ${minVersion} or later`),
  });
});
