import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { useRecorder } from '../../browser/replay/support.ts';
import { CLI_PATH, createCliFixture } from '../../support/cli-fixture.ts';
import { serveSite } from '../../support/site.ts';

const recordTask = useRecorder();
let cli: Awaited<ReturnType<typeof createCliFixture>>;
beforeEach(async () => {
  cli = await createCliFixture();
});
afterEach(() => cli.close());

const runBatch = async (...args: string[]) => {
  const result = await cli.run(['run', 'task.json', '--csv', 'rows.csv', '--json', '--timeout', '2000', ...args]);
  expect(result.stdout, result.stderr).not.toBe('');
  return { ...result, rows: JSON.parse(result.stdout).rows };
};

/** Appends each saved name to `saved`. Refuses the names in `refused` with 422, and answers 502 after saving "Lost". */
const buildSavePages = (saved: string[], refused: string[]) => ({
  '/': `<label>Name <input id="field"></label><button onclick="save()">Save</button><p id="note" role="status"></p>
    <script>async function save() {
      const response = await fetch('/save?name=' + field.value, { method: 'POST' });
      note.textContent = response.ok ? 'Saved ' + field.value : 'Invalid: the account is closed';
    }</script>`,
  '/save': (url, response) => {
    const name = url.searchParams.get('name');
    if (refused.includes(name)) response.statusCode = 422;
    else saved.push(name);
    if (name === 'Lost') response.statusCode = 502;
    return '';
  },
});

async function recordSave(refused: string[]) {
  const saved: string[] = [];
  const { capability } = await recordTask(
    () => buildSavePages(saved, refused),
    async (page) => {
      await page.getByLabel('Name').fill('Grace');
      await page.getByRole('button').click();
      await page.getByText('Saved').waitFor();
    },
  );
  saved.length = 0;
  await cli.write('task.json', capability);
  return saved;
}

test("a trial with --base-url neither marks production's rows done nor deletes their progress", async () => {
  const saved = await recordSave(['Bob']);
  const [trialSaved, trialRefused] = [[], ['Bob']];
  const staging = await serveSite(() => buildSavePages(trialSaved, trialRefused));
  onTestFinished(staging.close);
  await cli.write('rows.csv', 'name\nAnn\nBob');
  await runBatch('--base-url', staging.url);
  expect((await runBatch()).stderr).toContain(`rows that ran on ${new URL(staging.url).origin}`);
  expect([trialSaved, saved]).toEqual([['Ann'], ['Ann']]);
  await cli.write('rows.csv', 'name\nAnn');
  expect((await runBatch('--base-url', staging.url)).code).toBe(0);
  expect((await runBatch()).code).toBe(0);
  expect([trialSaved, saved, existsSync(cli.resolvePath('rows.csv.progress'))]).toEqual([['Ann'], ['Ann'], false]);
});

test('a refused row is failed, with its reason in JUnit, and a row in doubt is never retried', async () => {
  const refused = ['Bob'];
  const saved = await recordSave(refused);
  await cli.write('rows.csv', 'name\nBob\nLost');
  const { rows } = await runBatch('--junit', 'results.xml');
  expect(rows.map(({ status }) => status)).toEqual(['failed', 'review']);
  expect(rows[1].message).not.toMatch(/again|retry/i);
  expect(await cli.read('results.xml')).toMatch(
    /type="failed" message="[^"]*account is closed[^>]*>Code: REQUEST_FAILED/,
  );
  refused.length = 0;
  await runBatch('--retry-failed');
  expect(saved).toEqual(['Lost', 'Bob']);
});

async function recordDownload() {
  const { capability, site } = await recordTask(
    () => ({
      '/': '<label>Name <input oninput="link.search = \'name=\' + value"></label><a id="link" href="/statement">Statement</a>',
      '/statement': (url, response) => {
        response.writeHead(200, { 'content-disposition': 'attachment; filename=statement.txt' });
        return void response.end(`Statement of ${url.searchParams.get('name')}`);
      },
    }),
    async (page) => {
      await page.getByLabel('Name').fill('Grace');
      await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
    },
  );
  await cli.write('task.json', capability);
  return site;
}

test('a download that cannot be saved fails its row and its run', async () => {
  await recordDownload();
  await Promise.all([cli.write('rows.csv', 'name\nAnn\nBob'), cli.write('occupied', 'A file.')]);
  const { code, rows } = await runBatch('--downloads', 'occupied');
  const failure = {
    status: 'failed',
    code: 'DOWNLOAD_FAILED',
    message: expect.stringContaining('cannot be saved in occupied'),
  };
  expect([code, rows]).toMatchObject([1, [failure, failure]]);
  expect((await runBatch('--retry-failed')).code).toBe(0);
  expect(await cli.read('downloads/statement (2).txt')).toBe('Statement of Bob');
  const single = await cli.run(['run', 'task.json', '--downloads', 'occupied', '--json']);
  expect([single.code, JSON.parse(single.stdout)]).toMatchObject([1, failure]);
});

test('an MCP tool returns its download', async () => {
  await recordDownload();
  const client = new Client({ name: 'test', version: '1' });
  const args = [CLI_PATH, 'mcp', '.', '--downloads', 'files'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: cli.cwd, env: cli.env }));
  const { content, structuredContent } = await client
    .callTool({ name: 'task', arguments: { name: 'Ann' } })
    .finally(() => client.close());
  expect(structuredContent).toMatchObject({ status: 'success', downloads: [{ name: 'statement.txt' }] });
  expect(await readFile(structuredContent.downloads[0].path, 'utf8')).toBe('Statement of Ann');
  expect(content[1].resource).toMatchObject({ mimeType: 'text/plain', blob: btoa('Statement of Ann') });
});

test('a version 1 file that reads one output twice opens whole, but neither runs nor exports', async () => {
  const saved = await recordSave([]);
  const capability = JSON.parse(await cli.read('task.json'));
  const reads = ['/html[1]/body[1]/p[1]', '/html[1]/body[1]/button[1]'].map((xpath) => ({
    actions: [{ type: 'read', target: { xpath }, output: 'note' }],
  }));
  const steps = [...capability.steps.map(({ actions }) => ({ actions })), ...reads];
  await cli.write('task.json', { ...capability, version: 1, outputs: [{ name: 'note', type: 'text' }], steps });
  await cli.write('rows.csv', 'name\nAnn');
  expect(JSON.parse((await cli.run(['import', 'task.json'])).stdout).steps).toMatchObject(steps);
  for (const command of ['run task.json', 'run task.json --csv rows.csv', 'script task.json', 'validate task.json']) {
    const { code, stderr } = await cli.run(command.split(' '));
    expect([code, stderr]).toEqual([2, expect.stringContaining('reads the output "note", which step')]);
  }
  expect(saved).toEqual([]);
});
