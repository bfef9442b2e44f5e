import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { serialize } from '../../../src/capability/serialize.ts';
import { parseCapability } from '../../../src/formats/parse.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { matchError } from '../../support/errors.ts';
import { buildCachedAction, buildGoToAction, IMPORT_FORMATS, PASSWORD } from '../../support/import-formats.ts';

const SITE = 'https://inn.example/';
const importData = (data) => parseCapability(JSON.stringify(data));
const getActions = (capability) => capability.steps.flatMap((step) => step.actions);
const importHyperAgent = (...steps) => importData({ taskId: 't', steps: [buildGoToAction(SITE), ...steps] });
const importStagehandAgent = (...steps) => importData({ version: 1, instruction: 'Find %who%', startUrl: SITE, steps });
const importRecorder = (...steps) => importData({ title: 'Flow', steps: [{ type: 'navigate', url: SITE }, ...steps] });
const buildTarget = (...selectors) => ({ selectors: selectors.map((selector) => [selector]) });

describe.each(Object.entries(IMPORT_FORMATS))('%s', (_, buildFile) => {
  const capability = importData(buildFile(SITE));

  test('typed values become inputs, and the password a secret that is stored nowhere', () => {
    expect(capability.inputs.map(({ name }) => name)).toEqual(['guest', 'room', 'password', 'wish']);
    expect(capability.inputs[0].default).toBe('Noor Vale');
    expect(capability.inputs[2]).toEqual({
      name: 'password',
      type: 'secret',
      secret: true,
      origin: 'https://inn.example',
    });
    expect(serialize(capability) + toPlaywright(capability)).not.toContain('tr0ub');
  });

  test('sets startUrl and origins, and imports deterministically', () => {
    expect(capability).toMatchObject({ startUrl: SITE, origins: ['https://inn.example'] });
    expect(importData(buildFile(SITE))).toEqual(capability);
  });

  test.each(['javascript:alert(1)', 'file:///notes.txt', 'chrome://settings'])('cannot open %s', (url) => {
    expect(() => importData(buildFile(url))).toThrow(matchError('INVALID_CAPABILITY', 'http'));
  });

  test('omits the password for any password value', async () => {
    await fc.assert(
      fc.property(fc.string({ minLength: 1 }), fc.string(), (before, after) => {
        const password = JSON.stringify(`${before}Zq9x${after}`).slice(1, -1);
        const text = JSON.stringify(buildFile(SITE)).replaceAll(PASSWORD, () => password);
        expect(serialize(parseCapability(text))).not.toMatch(/Zq9x/i);
      }),
      { seed: 6, numRuns: 60 },
    );
  });
});

describe('HyperAgent', () => {
  test('adds a note for each skipped step', () => {
    const { steps, notes } = importHyperAgent(
      buildCachedAction('click', '', { success: false }),
      { actionType: 'extract' },
      buildCachedAction('juggle'),
      buildCachedAction('click', '', { xpath: null }),
      buildCachedAction('hover'),
    );
    expect(steps).toHaveLength(1);
    expect(notes).toEqual([
      'Step 2 of the file (actElement) was not imported: it failed when it was recorded.',
      'Step 3 of the file (extract) was not imported: it needs a model on every run.',
      'Step 4 of the file (juggle) was not imported: Rote does not know this method.',
      'Step 5 of the file (click) was not imported: it names no element.',
    ]);
  });

  test('imports every method', () => {
    const capability = importHyperAgent(
      buildCachedAction('uncheck'),
      buildCachedAction('press', 'Control+A'),
      buildCachedAction('scrollToPercentage', '75%', { xpath: '/html' }),
      buildCachedAction('prevChunk'),
      buildCachedAction('fill', 'Dear <<who>>,'),
      { actionType: 'wait' },
      { actionType: 'refreshPage' },
    );
    expect(getActions(capability)).toMatchObject([
      { type: 'toggle', checked: false },
      { type: 'press', key: 'a', modifiers: ['Control'] },
      { type: 'scroll', y: 75, unit: 'percent' },
      { type: 'scroll', y: -1, unit: 'screens', target: { xpath: '/html[1]/body[1]/div[1]' } },
      { type: 'fill', value: ['Dear ', { input: 'who' }, ','] },
      { type: 'wait', ms: 1000 },
      { type: 'history', go: 'reload' },
    ]);
    expect(capability.inputs).toEqual([{ name: 'who', type: 'text' }]);
  });

  test('a later URL is bound to a typed value, and its token becomes a secret', () => {
    const fillStep = buildCachedAction('fill', 'Noor Vale', { instruction: 'Enter the guest' });
    const [, { url }] = getActions(importHyperAgent(fillStep, buildGoToAction(`${SITE}find?q=Noor+Vale&token=abc123`)));
    expect(url).toEqual([`${SITE}find?q=`, { input: 'guest', as: 'query' }, '&token=', { input: 'token', as: 'url' }]);
  });

  test('a card number is a secret regardless of its field name', () => {
    expect(
      serialize(
        importHyperAgent(buildCachedAction('fill', '4111 1111 1111 1111', { instruction: 'Type 4111 1111 1111 1111' })),
      ),
    ).not.toContain('1111');
  });

  test('has no startUrl if the file has no URL', () => {
    expect(importData({ taskId: 't', steps: [buildCachedAction('click')] })).not.toHaveProperty('startUrl');
  });

  test('a validation error includes its path', () => {
    expect(() => importHyperAgent({ actionType: 4 })).toThrow(
      matchError('INVALID_CAPABILITY', /HyperAgent.*steps\[1\]\.actionType/),
    );
  });
});

describe('Stagehand', () => {
  const buildActStep = (selector, method, ...args) => ({
    type: 'act',
    actions: [{ selector, method, arguments: args }],
  });

  test('selectors traverse frames and shadow roots', () => {
    const [xpathAction, cssAction, drag] = getActions(
      importStagehandAgent(
        buildActStep('xpath=/html/body/iframe[2]/html/body/x-box//button', 'doubleClick'),
        buildActStep('iframe#pay >> button.ok', 'click'),
        buildActStep('xpath=/html/body/p', 'dragAndDrop', 'xpath=/html/body/div'),
      ),
    );
    expect(xpathAction.target).toEqual({
      frames: [{ xpath: '/html[1]/body[1]/iframe[2]' }],
      xpath: '/html[1]/body[1]/x-box[1]//button[1]',
    });
    expect(cssAction.target).toMatchObject({ frames: [{ selectors: [['iframe#pay']] }], selectors: [['button.ok']] });
    expect(drag).toMatchObject({ type: 'drag', to: { xpath: '/html[1]/body[1]/div[1]' } });
  });

  test('percent-encoding in a URL is not parsed as a variable', () => {
    const [{ url }] = getActions(importStagehandAgent({ type: 'goto', url: `${SITE}caf%C3%A9%C3%A9/%who%` }));
    expect(url).toEqual([`${SITE}caf%C3%A9%C3%A9/`, { input: 'who', as: 'url' }]);
  });

  test('keys repeat, and the model is kept', () => {
    const keys = { type: 'keys', playwrightArguments: { method: 'press', keys: 'Tab', times: 3 } };
    expect(getActions(importStagehandAgent(keys, { type: 'navback' })).map(({ type }) => type)).toEqual([
      'press',
      'press',
      'press',
      'history',
    ]);
  });

  test.each([
    [{ model: null, executionModel: null }, undefined],
    [{ model: 'openai/planner', executionModel: null }, 'planner'],
    [{ model: 'openai/planner', executionModel: 'openai/executor' }, 'executor'],
  ])(
    'an agent with %j has the model %s, never the default of its Stagehand instance',
    (importStagehandAgent, expectedModel) => {
      const configSignature = JSON.stringify({ v3Model: 'openai/gpt-4.1-mini', agent: importStagehandAgent });
      expect(importData({ ...IMPORT_FORMATS['Stagehand agent'](SITE), configSignature }).model).toBe(expectedModel);
    },
  );

  test('key repetition cannot exceed the action limit', () => {
    const keys = { type: 'keys', playwrightArguments: { method: 'press', keys: 'Tab', times: 200 } };
    expect(() => importStagehandAgent(...Array(20_000).fill(keys))).toThrow(
      matchError('INVALID_CAPABILITY', '100000 actions'),
    );
  });

  test('a newer cache version is rejected', () => {
    expect(() => importData({ version: 2, instruction: 'x', actions: [] })).toThrow(matchError('UNSUPPORTED_VERSION'));
  });
});

test('a file keeps the id that release 0.1 gave it, which progress files hold', () => {
  const url = 'https://shop.test/';
  const steps = [
    { type: 'navigate', url },
    { type: 'change', ...buildTarget('#room'), value: '2' },
    { type: 'change', ...buildTarget('select'), value: '3' },
    { type: 'waitForElement', ...buildTarget('#room'), properties: { value: '2' } },
  ];
  expect(importData({ title: 'Flow', steps }).id).toBe('imported-41f82605c08f6839');
  const actions = [
    { selector: 'select', method: 'selectOptionFromDropdown', arguments: ['2'] },
    { selector: 'textarea', method: 'press', arguments: ['ControlOrMeta+Enter'] },
  ];
  expect(importData({ version: 1, instruction: 'Send', url, actions }).id).toBe('imported-af913f21a53f6bcb');
});

describe('Chrome Recorder', () => {
  const buildKeyStep = (type, name) => ({ type, key: name });

  test('the last change wins, and unmatched and editing key events are dropped', () => {
    const capability = importRecorder(
      { type: 'change', value: 'Nox', ...buildTarget('#q') },
      buildKeyStep('keyDown', 'Backspace'),
      buildKeyStep('keyUp', 'x'),
      { type: 'keyDown' },
      { type: 'change', value: 'Noor', ...buildTarget('#q', 'text/Nox') },
      buildKeyStep('keyDown', 'Shift'),
      buildKeyStep('keyDown', 'Tab'),
      buildKeyStep('keyUp', 'Shift'),
      { ...buildKeyStep('keyDown', 'Enter'), assertedEvents: [{ url: `${SITE}find/noor/17?q=Noor` }] },
    );
    expect(capability.inputs).toEqual([{ name: 'q', type: 'text', default: 'Noor' }]);
    expect(getActions(capability)).toEqual([
      { type: 'fill', value: [{ input: 'q' }], by: 'value', target: { xpath: '', selectors: [['#q']] } },
      { type: 'press', key: 'Tab', modifiers: ['Shift'] },
      { type: 'press', key: 'Enter', effects: { navigation: { path: '/find/*/*' } } },
    ]);
  });

  test('two fields with the same name become separate inputs', () => {
    const buildChangeStep = (value, id) => ({ type: 'change', value, ...buildTarget('aria/Name', id) });
    expect(
      importRecorder(buildChangeStep('Noor', '#a'), buildChangeStep('Ivo', '#b')).inputs.map(({ name }) => name),
    ).toEqual(['name', 'name2']);
  });

  test('a password is removed from a later selector that contains it', () => {
    const fillStep = { type: 'change', value: PASSWORD, ...buildTarget('#user_password') };
    expect(
      serialize(importRecorder(fillStep, { type: 'click', ...buildTarget('#user_password', `text/${PASSWORD}`) })),
    ).not.toContain('tr0ub');
  });

  test('an initial navigation to the new tab page is skipped', () => {
    const steps = ['chrome://new-tab-page/', SITE].map((url) => ({ type: 'navigate', url }));
    expect(importData({ title: 'Flow', steps })).toMatchObject({ startUrl: SITE, steps: [] });
  });

  test('waits become checks, and expressions are dropped with a note', () => {
    const capability = importRecorder(
      { type: 'waitForElement', ...buildTarget('.row') },
      { type: 'waitForElement', ...buildTarget('.spinner'), visible: false },
      { type: 'waitForElement', ...buildTarget('.error'), count: 0, operator: '==' },
      { type: 'waitForExpression', expression: 'window.ready' },
    );
    expect(getActions(capability).map(({ check }) => check.kind)).toEqual(['visible', 'absent', 'absent']);
    expect(capability.notes).toEqual([expect.stringContaining('Step 5 of the file (waitForExpression)')]);
    expect(serialize(capability)).not.toContain('window.ready');
  });

  test('a chosen file becomes a file input, and another target URL a new tab', () => {
    const capability = importRecorder(
      { type: 'click', ...buildTarget('#scan') },
      { type: 'change', value: 'C:\\fakepath\\scan.pdf', ...buildTarget('#scan') },
      { type: 'click', ...buildTarget('#help') },
      { type: 'click', target: `${SITE}help`, ...buildTarget('#ok') },
    );
    expect(getActions(capability)).toMatchObject([
      { type: 'upload', input: 'scan' },
      { effects: { opensTab: true } },
      { tab: 1 },
    ]);
  });
});

test('10,000 steps import, serialize and export without loss', () => {
  const calls = Array.from({ length: 10_000 }, (_, index) =>
    index % 4 ? buildCachedAction('click') : buildCachedAction('fill', `Value ${index}`),
  );
  const capability = parseCapability(serialize(importData({ taskId: 't', steps: calls })));
  expect(capability.inputs.at(-1)).toEqual({ name: 'value2500', type: 'text', default: 'Value 9996' });
  expect(toPlaywright(capability).match(/test\.step\(/g)).toHaveLength(10_000);
});
