import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { ProvidedInputs } from '../../src/extension/messages/commands.ts';
import { useExtension } from '../e2e/worker/support.ts';
import { closePage } from '../support/browser.ts';
import { getFlowInputs } from './flow.ts';
import { flows } from './flows.ts';

const rote = useExtension();

async function readUpload(file: string) {
  return [{ name: path.basename(file), mimeType: 'text/plain', base64: await readFile(file, 'base64') }];
}

test.for(flows)('$name', async (flow) => {
  const site = await rote.serve(flow.pages);
  rote.afterTest(async () => {
    for (const page of rote.extension.context.pages()) if (page.url().startsWith('http')) await closePage(page);
  });
  const capability = await rote.record(site.url, async (page) => {
    await flow.performActions(page);
    await expect.poll(() => site.log).toEqual(flow.recordedLog ?? flow.log);
  });
  expect(capability.notes).toBeUndefined();
  expect(capability.steps).toHaveLength(flow.steps);

  const inputs: ProvidedInputs = getFlowInputs(flow, capability);
  for (const { name, type } of capability.inputs)
    if (type === 'file') inputs[name] = await readUpload(String(inputs[name]));
  const { tabId } = await rote.openTab('about:blank');
  site.log.length = 0;

  const run = await rote.run(capability, tabId, inputs, { strict: true });
  expect(run.status, run.message).toBe('success');
  await expect.poll(() => site.log).toEqual(flow.log);
  expect(run.downloads.map(({ name }) => name)).toEqual(flow.downloads ?? []);
  for (const secret of flow.secrets ?? []) expect(await rote.dumpDatabase()).not.toContain(secret);
});
