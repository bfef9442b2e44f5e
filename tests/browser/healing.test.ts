import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import type { Capability } from '../../src/capability/schema.ts';
import { record } from '../../src/node/record.ts';
import { type ReplayOptions, replay } from '../../src/node/replay.ts';
import { launchTestBrowser } from '../support/browser.ts';
import { matchError } from '../support/errors.ts';
import { type ModelResponse, pickCandidate, serveModel } from '../support/model-server.ts';
import { serveSite } from '../support/site.ts';

const renderForm = (
  firstLabel = 'Preview',
  secondLabel = 'Save',
  prefix = '',
) => `${prefix}<h1>Profile</h1><form onsubmit="return false">
  <label>Town <input name="town"></label><label>Password <input name="password" type="password"></label>
  <textarea aria-label="Notes">private-draft</textarea><p id="echo"></p>
  <button onclick="log('previewed'); password.type = 'text'">${firstLabel}</button>
  <button onclick="log('saved ' + town.value)">${secondLabel}</button></form>
  <script>oninput = () => (echo.textContent = [...document.querySelectorAll('input')].map((one) => one.value).join(' '))</script>`;
const TRANSLATED_PAGE = renderForm('Preview', 'Speichern');
const SECRET = 'marker-s3cret';

let html = renderForm();
const site = await serveSite(() => html);
const model = await serveModel();
const browser = await launchTestBrowser();
const page = await browser.newPage();
let recorded: Capability;

function replayOn(pageHtml: string, options: ReplayOptions = {}, capability = recorded) {
  html = pageHtml;
  const [town, password] = capability.inputs.map(({ name }) => name) as [string, string];
  const inputs = { [town]: 'Tromsø', [password]: SECRET };
  return replay(page, capability, {
    inputs,
    start: 'fresh',
    timeout: 2000,
    modelBaseUrl: model.baseURL,
    apiKey: 'key',
    ...options,
  });
}
const getResolvedBy = ({ steps }: { steps: { resolvedBy?: string }[] }) => steps.map((step) => step.resolvedBy);

beforeAll(async () => {
  await page.goto(site.url);
  const recording = await record(page, { name: 'Profile' });
  for (const [label, text] of Object.entries({ Town: 'Bergen', Password: SECRET })) {
    await page.getByLabel(label).click();
    await page.keyboard.type(text);
  }
  await page.getByText('Preview').click();
  await page.getByText('Save').click();
  recorded = await recording.stop();
});
beforeEach(() => {
  site.log.length = 0;
  model.requests.length = 0;
  model.script = pickCandidate('Speichern');
});
afterEach(() => vi.unstubAllEnvs());
afterAll(async () => {
  await browser.close();
  site.close();
  model.close();
});

test('a cache hit and a local heal make no model call, and the healed target is then a cache hit', async () => {
  expect(getResolvedBy(await replayOn(renderForm()))).toEqual(['cache', 'cache', 'cache', 'cache']);
  const redesigned = renderForm('Preview', 'Save', '<main>');
  const healed = await replayOn(redesigned);
  expect(getResolvedBy(healed)).toEqual(['local', 'local', 'local', 'local']);
  expect(getResolvedBy(await replayOn(redesigned, {}, healed.capability))).toEqual([
    'cache',
    'cache',
    'cache',
    'cache',
  ]);
  expect(site.log.filter((entry) => entry === 'saved Tromsø')).toHaveLength(3);
  expect(model.requests).toEqual([]);
});

test('a model heal makes one call, and none on the next run', async () => {
  const healed = await replayOn(TRANSLATED_PAGE, { model: 'small' });
  expect(healed).toMatchObject({
    status: 'success',
    usage: { calls: 1, inputTokens: 120, outputTokens: 7 },
    heals: [{ nodeId: 's4', by: 'model', model: 'small' }],
  });
  const secondRun = await replayOn(TRANSLATED_PAGE, {}, healed.capability);
  expect([secondRun.modelCalls, getResolvedBy(secondRun).at(-1), model.requests.length]).toEqual([0, 'cache', 1]);
  expect(site.log).toEqual(['previewed', 'saved Tromsø', 'previewed', 'saved Tromsø']);
  expect(JSON.stringify(healed.capability)).not.toContain(SECRET);
});

test('no secret or field value is sent to the model, even if the page echoes it', async () => {
  await replayOn(TRANSLATED_PAGE);
  expect(model.requests[0]?.raw).toContain('Speichern');
  expect(model.requests[0]?.raw).not.toMatch(/s3cret|Tromsø|Bergen|private-draft/);
});

test("the run's model overrides the capability's, which overrides the default", async () => {
  vi.stubEnv('ROTE_MODEL', 'default');
  await replayOn(TRANSLATED_PAGE, { model: 'run' }, { ...recorded, model: 'own' });
  await replayOn(TRANSLATED_PAGE, {}, { ...recorded, model: 'own' });
  await replayOn(TRANSLATED_PAGE);
  expect(model.requests.map((request) => request.model)).toEqual(['run', 'own', 'default']);
});

test.each<[ModelResponse, RegExp]>([
  ['{"candidate":"none"}', /no match/],
  ['{"candidate":9}', /not offered/],
  ['{"action":"fill","value":"x"}', /neither/],
  [{ status: 401 }, /did not accept the key/],
])('no action is performed and no heal is saved on the response %j', async (response, message) => {
  model.script = () => response;
  const result = await replayOn(renderForm('Preview', 'Speichern', '<main>'), { timeout: 1000 });
  expect(result).toMatchObject({
    status: 'failed',
    code: 'TARGET_NOT_FOUND',
    message: expect.stringMatching(message),
    heals: [],
    modelCalls: 1,
  });
  expect(result.capability).toEqual(recorded);
  expect(site.log).toEqual(['previewed']);
});

test('a model cannot heal Save to Delete', async () => {
  model.script = () => '{"candidate":1}';
  expect((await replayOn(renderForm('Preview', 'Delete'), { timeout: 1000 })).status).toBe('failed');
  expect(site.log).toEqual(['previewed']);
});

test('strict mode heals nothing, and fallbackToLLM: false makes no model call', async () => {
  const strict = await replayOn(renderForm('Preview', 'Save', '<main>'), { strict: true, timeout: 500 });
  expect([strict.status, site.log]).toEqual(['failed', []]);
  expect(await replayOn(TRANSLATED_PAGE, { strict: true, timeout: 1000 })).toEqual(
    matchError('TARGET_NOT_FOUND', /strict/i),
  );
  expect((await replayOn(TRANSLATED_PAGE, { fallbackToLLM: false, timeout: 1000 })).status).toBe('failed');
  expect(model.requests).toEqual([]);
});

test('maxModelCalls limits the number of model calls', async () => {
  model.script = (request, index) => pickCandidate(index ? 'Speichern' : 'Vorschau')(request, index);
  const result = await replayOn(renderForm('Vorschau', 'Speichern'), { maxModelCalls: 1 });
  expect(result).toEqual(matchError('TARGET_NOT_FOUND', '1 model call'));
  expect([model.requests.length, site.log]).toEqual([1, ['previewed']]);
});
