import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getReferences } from '../../src/capability/text.ts';
import { validateCapability } from '../../src/capability/validate.ts';
import type { Observation } from '../../src/record/observation.ts';
import { buildRecordedCapability, proposeChecks } from '../../src/record/recording.ts';

const ORIGIN = 'https://desk.test';
const PROPERTY_OPTIONS = { seed: 7, numRuns: 300 };
const buildSubject = (name: string, tag = 'button') => ({
  id: name,
  since: 0,
  description: { xpath: '/html[1]/body[1]/p[1]', fingerprint: { tag, name } },
});
const buildPress = (name: string, overrides = {}) => ({
  type: 'press',
  subject: buildSubject(name),
  lead: {},
  button: 'left',
  modifiers: [],
  point: { x: 1, y: 1 },
  ...overrides,
});
const buildTextEntry = (field: string, entry: string, value?: string) => ({
  type: 'text',
  subject: buildSubject(field, 'input'),
  entry,
  lead: {},
  mode: 'fill',
  kind: value === undefined ? 'secret' : 'text',
  value,
});
const buildArrival = (path: string, cause = 'page') => ({ type: 'arrived', url: ORIGIN + path, cause });

const buildObservations = (reports: object[]) =>
  [buildArrival('/', 'start'), ...reports].map((report, index) => ({
    tab: 'first',
    frame: [],
    origin: ORIGIN,
    at: 1000 + 10 * index,
    ...report,
  })) as Observation[];
const reduceObservations = (observations: Observation[]) =>
  buildRecordedCapability(observations, { id: 'one', name: 'One' });
const getActions = (reports: object[]) =>
  reduceObservations(buildObservations(reports)).steps.flatMap(({ actions }) => actions);

const textArbitrary = fc.oneof(
  fc.constantFrom('Save', 'Ann', '1', '__proto__', 'constructor', '{{x}}'),
  fc.string({ unit: 'binary', maxLength: 30 }),
);
const reportArbitrary = fc.oneof(
  fc
    .tuple(textArbitrary, fc.boolean())
    .map(([name, option]) => buildPress(name, option ? { option: {}, popup: true } : {})),
  fc
    .tuple(textArbitrary, fc.nat(3), fc.option(textArbitrary, { nil: undefined }))
    .map(([field, entry, value]) => buildTextEntry(field, `${field}${entry}`, value)),
  fc
    .tuple(textArbitrary, textArbitrary)
    .map(([name, value]) => ({ type: 'select', subject: buildSubject(name, 'select'), value, options: [value] })),
  textArbitrary.map((name) => ({ type: 'toggle', subject: buildSubject(name), checked: true })),
  textArbitrary.map((name) => ({ type: 'drag', to: buildSubject(name), point: { x: 2, y: 2 } })),
  textArbitrary.map((message) => ({
    type: 'dialog',
    kind: 'prompt',
    message,
    accept: true,
    answer: message,
    closedAt: 0,
  })),
  textArbitrary.map((message) => ({ type: 'notice', text: message, tone: 'good', live: true })),
  textArbitrary.map((name) => ({ type: 'read', description: buildSubject(name).description, as: 'text' })),
  fc
    .tuple(fc.webPath(), fc.constantFrom('page', 'address', 'reload', 'history'))
    .map(([path, cause]) => buildArrival(path, cause)),
  fc.constantFrom<object>(
    { type: 'repeat', count: 2 },
    { type: 'retract' },
    { type: 'leaving' },
    { type: 'download' },
    { type: 'key', key: 'Enter', modifiers: [] },
    { type: 'request', method: 'POST', path: '/save', ended: 0 },
    { type: 'upload', files: [{ name: 'a.txt', mimeType: '' }] },
  ),
);

test('any observations reduce to a valid capability, regardless of arrival order', async () => {
  await fc.assert(
    fc.property(fc.array(reportArbitrary, { maxLength: 40 }), (reports) => {
      const observations = buildObservations(reports);
      const before = structuredClone(observations);
      const capability = reduceObservations(observations);
      validateCapability({ ...capability, checks: proposeChecks(capability) });
      expect(reduceObservations(observations.toReversed())).toEqual(capability);
      expect(observations).toEqual(before);
    }),
    PROPERTY_OPTIONS,
  );
});

test('every value that was typed is the default of the input that its action uses', async () => {
  await fc.assert(
    fc.property(fc.array(textArbitrary.filter(Boolean), { maxLength: 12 }), (values) => {
      const { steps, inputs } = reduceObservations(
        buildObservations(
          values.flatMap((value, index) => [buildTextEntry(`Field ${index}`, `${index}`, value), buildPress('Next')]),
        ),
      );
      const used = steps.flatMap(({ actions }) =>
        actions.flatMap((action) => ('value' in action ? getReferences(action.value) : [])),
      );
      expect(
        used.map((reference) => inputs.find(({ name }) => 'input' in reference && name === reference.input)?.default),
      ).toEqual(values);
    }),
    PROPERTY_OPTIONS,
  );
});

test('a navigation is an effect of the click that caused it, and a browser-initiated one is a step', () => {
  const actions = getActions([
    buildPress('Open'),
    { type: 'leaving' },
    buildArrival('/cases/81', 'address'),
    buildArrival('/', 'back'),
    { type: 'address', url: `${ORIGIN}/new` },
    buildArrival('/cases/82', 'address'),
  ]);
  expect(actions).toMatchObject([
    { type: 'click', effects: { navigation: { path: '/cases/*' } } },
    { type: 'history', go: 'back' },
    { type: 'goto', url: `${ORIGIN}/new` },
  ]);
});

test('a token in a URL becomes a secret input', () => {
  const capability = reduceObservations(
    buildObservations([buildPress('Open'), buildArrival('/report?year=2031&access_token=marker-77', 'address')]),
  );
  expect(JSON.stringify(capability)).not.toContain('marker');
  expect(capability.inputs).toMatchObject([{ name: 'accessToken', secret: true }]);
});

test('the proposed check is the confirmation without its numbers', () => {
  const capability = reduceObservations(
    buildObservations([
      buildTextEntry('Payee', 'a', 'Northwind'),
      buildPress('Pay'),
      { type: 'notice', text: 'Ref. 5521: payment to Northwind saved', tone: 'good', live: true },
    ]),
  );
  expect(proposeChecks(capability)).toEqual([{ kind: 'text', text: [' payment to ', { input: 'payee' }, ' saved'] }]);
});

test.each([
  ['/members/10003', [['/members/', { input: 'member', as: 'url' }]]],
  ['/find?page=1&no=10003', [['no=', { input: 'member', as: 'url' }]]],
  ['/members/77', []],
  ['/thanks', ['/thanks']],
])('the URL check proposed for %s matches no other record', (path, urls) => {
  const capability = reduceObservations(
    buildObservations([buildTextEntry('Member', 'a', '10003'), buildPress('Search'), buildArrival(path, 'page')]),
  );
  expect(proposeChecks(capability)).toEqual(urls.map((url) => ({ kind: 'url', url })));
});
