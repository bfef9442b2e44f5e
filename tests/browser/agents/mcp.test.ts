import { mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { loadSample, SAMPLES } from '../../../demo/samples.js';
import { startDemo } from '../../../demo/server.js';
import { validateCapability } from '../../../src/capability/validate.ts';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { createAgentScript, findMemberTurn, readBalanceTurn } from '../../support/agent.ts';
import { serveModel } from '../../support/model-server.ts';

async function startMcpServer(env: Record<string, string>) {
  const demo = await startDemo();
  const directory = await mkdtemp(path.join(tmpdir(), 'rote-mcp-'));
  for (const name of SAMPLES)
    await writeFile(path.join(directory, `${name}.json`), JSON.stringify(loadSample(name, demo.url)));
  await writeFile(path.join(directory, 'broken.json'), '{');
  // The `.rote.json` file that `--update` writes supersedes the original file.
  await writeFile(path.join(directory, 'transfer.rote.json'), JSON.stringify(loadSample('transfer', demo.url)));
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(async () => {
    await client.close();
    await Promise.all([demo.close(), rm(directory, { recursive: true })]);
  });
  const args = ['dist/node/cli.js', 'mcp', directory];
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      env: { ROTE_BROWSER: findBrowser(), ROTE_NO_SANDBOX: '1', ...env },
      stderr: 'ignore',
    }),
  );
  return {
    demo,
    directory,
    listTools: async () => Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool])),
    callTool: (name: string, toolArgs: Record<string, unknown>): Promise<any> =>
      client.callTool({ name, arguments: toolArgs }),
  };
}

test('a client lists the capabilities as typed tools, and calls them', async () => {
  const { demo, listTools, callTool } = await startMcpServer({ ROTE_SECRET_PASSWORD: 'harbor-demo' });
  const listed = await listTools();
  expect(Object.keys(listed)).toEqual(['read-balance', 'sign-in', 'transfer']);
  expect(listed.transfer!.inputSchema.properties).toMatchObject({
    amount: { type: 'number' },
    fromAccount: { enum: ['Checking', 'Savings'] },
  });
  expect(Object.keys(listed['sign-in']!.inputSchema.properties!)).toEqual(['username']);

  expect((await callTool('read-balance', { memberNumber: '10042' })).structuredContent).toMatchObject({
    status: 'success',
    outputs: { savingsBalance: demo.state.members.get('10042')!.balances.Savings / 100 },
  });
  expect(await callTool('read-balance', { memberNumber: '99999' })).toMatchObject({
    isError: false,
    structuredContent: { status: 'outcome', outcome: 'MEMBER_NOT_FOUND' },
  });
  expect((await callTool('sign-in', {})).structuredContent.status).toBe('success');
  expect((await callTool('sign-in', { password: 'mine' })).isError).toBe(true);
  expect((await callTool('transfer', { memberNumber: '10042', fromAccount: 'Savings', amont: 5 })).isError).toBe(true);
  expect(demo.state.transfers).toEqual([]);
});

test('a call that cannot start returns an error code', async () => {
  const { listTools, callTool } = await startMcpServer({});
  await listTools();
  expect(await callTool('sign-in', {})).toMatchObject({
    isError: true,
    structuredContent: { status: 'failed', code: 'MISSING_SECRET' },
  });
});

test('with a model, discover returns the capability and adds it to the tools', async () => {
  const model = await serveModel(createAgentScript(findMemberTurn, readBalanceTurn));
  onTestFinished(model.close);
  const { demo, directory, listTools, callTool } = await startMcpServer({ OPENAI_BASE_URL: model.baseURL });
  const request = { url: `${demo.url}/members`, goal: 'Read the savings balance', inputs: { member: '10003' } };
  const { structuredContent: discovery } = await callTool('discover', request);
  expect(validateCapability(discovery.capability).discovery?.usage.calls).toBe(2);
  expect(await listTools()).toHaveProperty([discovery.tool]);
  expect(await readdir(directory)).toContain(`${discovery.tool}.json`);
  expect((await callTool(discovery.tool, { member: '10042' })).structuredContent).toMatchObject({
    status: 'success',
    modelCalls: 0,
  });

  expect((await callTool('sign-in', {})).content[0].text).toMatch(/ROTE_SECRET_PASSWORD/);
  const crossOriginRequest = { ...request, url: request.url.replace('127.0.0.1', 'localhost'), secrets: ['password'] };
  expect((await callTool('discover', crossOriginRequest)).content[0].text).toMatch(/not meant for/);
  expect(model.requests).toHaveLength(2);
});
