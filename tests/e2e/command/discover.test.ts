import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startDemo } from '../../../demo/server.js';
import { createAgentScript, findMemberTurn, readBalanceTurn } from '../../support/agent.ts';
import { createCliFixture } from '../../support/cli-fixture.ts';

test('`rote run` replays the output of `rote discover` with no model call', async ({ onTestFinished }) => {
  const [cli, demo] = await Promise.all([createCliFixture(), startDemo()]);
  onTestFinished(async () => void (await Promise.all([cli.close(), demo.close()])));
  const args = ['discover', `${demo.url}/members`, 'Read the balance', '-i', 'member=10003', '-o', 'balance.json'];

  cli.model.script = createAgentScript();
  expect(await cli.run(args)).toMatchObject({ code: 1, stdout: expect.stringContaining('Nothing was saved') });
  expect(existsSync(cli.resolvePath('balance.json'))).toBe(false);

  cli.model.script = createAgentScript(findMemberTurn, readBalanceTurn);
  expect(await cli.run(args)).toMatchObject({ code: 0 });
  const requestCount = cli.model.requests.length;
  const { stdout } = await cli.run(['run', 'balance.json', '-i', 'member=10042', '--json']);
  expect(JSON.parse(stdout).outputs).toEqual({ balance: demo.state.members.get('10042').balances.Savings / 100 });
  expect(cli.model.requests).toHaveLength(requestCount);
});
