import { expect, onTestFinished, test } from 'vitest';
import { record, toPlaywright } from '../../../src/node/index.ts';
import { launchTestBrowser } from '../../support/browser.ts';
import { waitUntil } from '../../support/extension.ts';
import { runPlaywrightTests } from '../../support/playwright-test.ts';
import { serveSite } from '../../support/site.ts';
import { useRecorder } from './support.ts';
import { VALUE_TASKS } from './value-tasks.ts';

const recordTask = useRecorder();

test.for(VALUE_TASKS)('$name', async ({ pages, performActions, inputs = {}, log, mustStop }) => {
  const task = await recordTask(pages, performActions);
  const options = { inputs: task.mapInputs(inputs) };
  await (mustStop
    ? task.expectFailure(/not found|several/, { ...options, timeout: 800 })
    : task.expectSuccess(options));
  await expect.poll(() => task.site.log).toEqual(log);
});

test('a row that a form on another page creates is the row of this run', async () => {
  const numbers = [1000];
  const task = await recordTask(
    () => ({
      '/': () =>
        `<a href="/new">New</a><table><tr><th>Number<th>Plan<th></tr>${numbers.map((number) => `<tr><td>INV-${number}<td>Retainer<td><button onclick="log('sent ${number}')">Send</button>`).join('')}</table>`,
      '/new': '<form method=post action=/create><button>Save</button></form>',
      '/create': (_, response) => {
        numbers.push(numbers.length + 1000);
        response.writeHead(303, { location: '/' }).end();
      },
    }),
    async (page) => {
      await page.getByText('New').click();
      await page.getByText('Save').click();
      await page.locator('tr', { hasText: '1001' }).getByText('Send').click();
    },
  );
  await task.expectSuccess();
  await task.expectSuccess();
  await expect
    .poll(() => task.site.log.filter((entry) => entry.startsWith('sent')))
    .toEqual(['sent 1002', 'sent 1003']);
});

test('the export does each task as a replay does', { timeout: 240_000 }, async () => {
  const browser = await launchTestBrowser();
  const [sources, sites] = [{}, []];
  for (const task of VALUE_TASKS) {
    const site = await serveSite(task.pages);
    onTestFinished(() => site.close());
    const page = await browser.newPage();
    await page.goto(site.url);
    const recording = await record(page, { name: task.name });
    await task.performActions(page);
    await waitUntil(() => site.log.length, `the recording of "${task.name}"`);
    const capability = await recording.stop();
    await page.context().close();
    for (const input of capability.inputs) input.default = task.inputs?.[input.default];
    sources[task.name] = toPlaywright(capability);
    site.state.changed = true;
    site.log.length = 0;
    sites.push(site);
  }
  await browser.close();
  const { typeErrors, testResults } = await runPlaywrightTests(sources, {}, 2500);
  expect(typeErrors).toBe('');
  for (const [index, { name, log, mustStop }] of VALUE_TASKS.entries()) {
    const { status, error, source } = testResults[name];
    expect
      .soft([status === 'passed', sites[index].log], `${error}\n${source.split('\n});')[0]}`)
      .toEqual([!mustStop, log]);
  }
});
