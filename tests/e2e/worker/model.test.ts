import { beforeEach, expect, test } from 'vitest';
import type { Capability } from '../../../src/capability/schema.ts';
import { waitUntil } from '../../support/extension.ts';
import { type ModelResponse, pickCandidate, serveModel } from '../../support/model-server.ts';
import { clickAtElement, clickOverlayButton, waitForOverlayText } from '../../support/overlay.ts';
import { useExtension } from './support.ts';

const rote = useExtension();
const SECRET = 'marker-hunter2-secret';
const INPUTS = { nickname: 'marker-typed-value', password: SECRET };
const FIELDS = '<label>Nickname <input></label> <label>Password <input type="password"></label>';
const renderButton = (label: string) => `<button type="button" onclick="log('${label}')">${label}</button>`;
const PAGE_VARIANTS = {
  same: `${FIELDS}${renderButton('Show history')}${renderButton('Help')}`,
  moved: `<main><div>${FIELDS}</div><div>${renderButton('Help')}<span>${renderButton('Show history')}</span></div></main>`,
  reworded: `${FIELDS}<nav>${renderButton('Preferences')}${renderButton('Past activity')}${renderButton('Help')}</nav>`,
};

let variant: keyof typeof PAGE_VARIANTS;
let log: string[];
let model: Awaited<ReturnType<typeof serveModel>>;
let capability: Capability;
let tab: Awaited<ReturnType<typeof rote.openTab>>;

const configureModel = (settings: object) => rote.setSettings({ timeout: 3000, model: settings });
const runCapability = (settings = {}) => rote.run(capability, tab.tabId, INPUTS, { start: 'fresh', ...settings });
const getRequestedModels = () => model.requests.map((request) => request.model);
const getRevisions = async () =>
  (await rote.extension.readStore('revisions')).filter(({ capabilityId }) => capabilityId === capability.id);

beforeEach(async () => {
  variant = 'same';
  model = await serveModel(pickCandidate('Past activity'));
  rote.afterTest(model.close);
  await configureModel({ baseURL: model.baseURL, apiKey: 'marker-key', model: 'default-model' });
  const site = await rote.serve(() => PAGE_VARIANTS[variant]);
  capability = await rote.record(site.url, async (page) => {
    await page.getByLabel('Nickname').fill('Grace');
    await page.getByLabel('Password').fill(SECRET);
    await page.getByRole('button', { name: 'Show history' }).click();
  });
  log = site.log;
  log.length = 0;
  tab = await rote.openTab(site.url);
});

test('a cache hit and a local heal make no model call', async () => {
  expect((await runCapability()).steps.at(-1)?.resolvedBy).toBe('cache');
  variant = 'moved';
  expect((await runCapability({ strict: true })).status).not.toBe('success');
  expect((await runCapability()).steps.at(-1)?.resolvedBy).toBe('local');
  expect([log, model.requests]).toEqual([['Show history', 'Show history'], []]);
  expect(await getRevisions()).toMatchObject([{ reason: 'heal', before: capability }]);
});

test('a model heal makes one call, which contains no input value, and the next run makes none', async () => {
  variant = 'reworded';
  expect(await runCapability()).toMatchObject({ status: 'success', modelCalls: 1 });
  expect(await getRevisions()).toMatchObject([{ heals: [{ by: 'model', model: 'default-model' }] }]);
  const nextRun = await runCapability();
  expect([nextRun.status, nextRun.modelCalls, nextRun.steps.at(-1)?.resolvedBy]).toEqual(['success', 0, 'cache']);
  expect([log, getRequestedModels()]).toEqual([['Past activity', 'Past activity'], ['default-model']]);
  expect(model.requests[0]?.headers.authorization).toBe('Bearer marker-key');
  expect(model.requests[0]?.raw).not.toContain('marker');
});

test("the run's model overrides the capability's, also on resume and in a batch", async () => {
  variant = 'reworded';
  const resetCapability = () => rote.extension.seedCapability({ ...capability, model: 'own-model' });
  const runAsBatch = async (settings: object) => {
    const rows = ['One', 'Two'].map((nickname, number) => ({ number, inputs: { nickname } }));
    const batchOptions = {
      capabilityId: capability.id,
      tabId: tab.tabId,
      source: 'Test',
      inputs: { password: SECRET },
    };
    const { batchId } = await rote.send({ type: 'start-batch', ...batchOptions, rows, settings });
    expect((await rote.waitForBatch(batchId)).counts.success).toBe(2);
  };
  const runWithResume = async (settings: object) => {
    const { id } = await runCapability({ ...settings, stepByStep: true });
    await rote.extension.stopWorker();
    await rote.send({ type: 'resume', runId: id, settings: { stepByStep: false } });
    expect((await rote.waitForRun(id)).status).toBe('success');
  };
  for (const execute of [runCapability, runWithResume, runAsBatch]) {
    for (const settings of [{}, { model: 'run-model' }]) await resetCapability().then((): unknown => execute(settings));
  }
  expect(getRequestedModels()).toEqual(Array(3).fill(['own-model', 'run-model']).flat());
});

test('an invalid model response performs no action and saves nothing', async () => {
  variant = 'reworded';
  const responses: ModelResponse[] = ['{"candidate":99}', 'Press Help', { refusal: 'No.' }, { status: 401 }];
  for (const response of responses) {
    model.script = () => response;
    model.requests.length = 0;
    expect(await runCapability()).toMatchObject({ status: 'paused', need: 'target' });
    expect(model.requests).not.toEqual([]);
  }
  expect([log, await getRevisions(), await rote.getCapability(capability.id)]).toEqual([[], [], capability]);
});

test('with no model configured, the user picks the element, which is saved after the run succeeds', async () => {
  await configureModel({});
  variant = 'reworded';
  const { id, need } = await runCapability();
  expect([need, await getRevisions()]).toEqual(['target', []]);
  await clickOverlayButton(tab.page, 'Point at it');
  await waitForOverlayText(tab.page, 'Point at "Show history"');
  await clickAtElement(tab.page.getByRole('button', { name: 'Past activity' }));
  await waitUntil(async () => (await rote.getRun(id)).status === 'success');
  expect(await getRevisions()).toMatchObject([{ heals: [{ by: 'person' }] }]);
  expect((await runCapability()).steps.at(-1)?.resolvedBy).toBe('cache');
  expect([log, model.requests]).toEqual([['Past activity', 'Past activity'], []]);
});
