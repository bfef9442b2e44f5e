import { expect, test } from 'vitest';
import {
  migrateCapability,
  migrateCheckpoint,
  migrateFingerprints,
  migrateStepPosition,
} from '../../src/capability/migrate.ts';
import { serialize } from '../../src/capability/serialize.ts';
import { validateCapability } from '../../src/capability/validate.ts';
import { toPlaywright } from '../../src/formats/playwright/export.ts';
import { recordedValues, summarize, withoutValues } from '../../src/formats/share.ts';
import { proposeChecks } from '../../src/record/recording.ts';
import { buildTarget } from './replay/helpers.ts';

const stepResult = { title: 'Click', status: 'success' as const, durationMs: 5, actionsDone: 1 };
const patch = {
  field: 'target' as const,
  before: buildTarget('Save'),
  after: buildTarget('Store'),
  by: 'local' as const,
};
const unchangedFields = {
  sent: true,
  submitted: true,
  tabs: ['tab-1'],
  outputs: { total: 42 },
  downloads: [{ name: 'report.csv' }],
  usage: { calls: 1, inputTokens: 10, outputTokens: 2 },
  durationMs: 10,
};
const checkpointV1 = {
  ...unchangedFields,
  step: 1,
  action: 2,
  steps: [stepResult, stepResult],
  heals: [{ ...patch, step: 0, action: 3 }],
};

test('a version 1 capability gets step ids, once', () => {
  const migrated = migrateCapability({ version: 1, name: 'Test', steps: [{ title: 'A' }, { title: 'B' }] });
  expect(migrated).toEqual({
    version: 2,
    name: 'Test',
    steps: [
      { id: 's1', kind: 'step', title: 'A' },
      { id: 's2', kind: 'step', title: 'B' },
    ],
  });
  expect(migrateCapability(migrated)).toBe(migrated);
});

test.each([['text'], [[null, 3]], [undefined]])('the malformed steps %j are left for validation', (steps) => {
  expect(migrateCapability({ version: 1, steps })).toEqual({ version: 2, steps });
});

test('a version 1 checkpoint gets ids in place of indexes, once', () => {
  const migrated = migrateCheckpoint(checkpointV1);
  expect(migrated).toEqual({
    ...unchangedFields,
    version: 2,
    started: true,
    stack: [{ nodeId: 's2', actionIndex: 2 }],
    initialOutcomes: [],
    steps: [
      { ...stepResult, id: 's1' },
      { ...stepResult, id: 's2' },
    ],
    heals: [{ ...patch, nodeId: 's1', actionIndex: 3 }],
  });
  expect(migrateCheckpoint(migrated)).toBe(migrated);
});

test('a version 1 checkpoint at the success checks gets an empty stack', () => {
  expect(migrateCheckpoint({ ...checkpointV1, step: 2, action: 0 }).stack).toEqual([]);
});

test('a version 1 checkpoint that had not opened its start page stays so', () => {
  expect(migrateCheckpoint({ ...checkpointV1, started: false }).started).toBe(false);
});

const traitsV1 = {
  tag: 'button',
  role: 'button',
  name: 'OK',
  attributes: {
    id: 'ok',
    within: 'main',
    icon: 'tick',
    month: 'May 2031',
    owner: 'Ada',
    holds: [{ input: 'item' }],
    asks: 'delete',
    shadow: 'closed',
  },
};
const targetV1 = {
  xpath: '/html[1]/body[1]/div[1]//button[1]',
  fingerprint: { ...traitsV1, lookAlikes: [{ tag: 'a', attributes: { within: 'nav' } }] },
};
const targetV2 = {
  xpath: targetV1.xpath,
  fingerprint: {
    ...traitsV1,
    attributes: { id: 'ok' },
    derived: {
      container: 'main',
      icon: 'tick',
      calendarMonth: 'May 2031',
      rowLabel: 'Ada',
      rowFields: { values: [[{ input: 'item' }]], key: { indexes: [0], source: 'target', inList: false } },
      dialogVerb: 'delete',
      inClosedShadowRoot: true,
    },
    lookAlikes: [{ tag: 'a', derived: { container: 'nav' } }],
  },
};

function buildCapability(version: number, locator: object) {
  const target = { ...locator, frames: [locator] };
  const check = { kind: 'visible', target };
  const actions = [
    { type: 'click', target, effects: { confirmation: 'Saved' } },
    { type: 'drag', target, to: target },
    { type: 'check', check },
  ];
  return {
    format: 'rote',
    version,
    id: 'test',
    name: 'Test',
    origins: [],
    inputs: [{ name: 'item', type: 'text', default: 'Bolt' }],
    outputs: [],
    steps: [{ ...(version > 1 && { id: 's1', kind: 'step' }), before: [check], actions, after: [check] }],
    checks: [check],
    outcomes: [{ code: 'GONE', when: check }],
  };
}

test.each(
  Object.entries({ validateCapability, toPlaywright, summarize, recordedValues, withoutValues, proposeChecks }),
)('%s gives the same result for version 1 fingerprints as for their conversion', (_name, readCapability) => {
  expect(readCapability(buildCapability(1, targetV1))).toEqual(readCapability(buildCapability(2, targetV2)));
});

test('a serialized version 1 capability reads back as its conversion', () => {
  expect(validateCapability(JSON.parse(serialize(buildCapability(1, targetV1))))).toEqual(buildCapability(2, targetV2));
});

test('the heals of a version 1 checkpoint get derived facts', () => {
  const heals = [{ ...patch, before: targetV1, after: targetV1, step: 0, action: 0 }];
  const [heal] = migrateCheckpoint({ ...checkpointV1, heals }).heals;
  expect([heal.before, heal.after]).toEqual([targetV2, targetV2]);
});

test('an observation of either version gets derived facts', () => {
  const buildObservation = (description: object) => ({
    type: 'press',
    subject: { description },
    lead: { hovers: [{ description }] },
  });
  for (const target of [targetV1, targetV2])
    expect(migrateFingerprints(buildObservation(target))).toEqual(buildObservation(targetV2));
});

test('a version 1 insertion index becomes the id of the step before it', () => {
  expect(migrateStepPosition({ index: 0 })).toEqual({});
  expect(migrateStepPosition({ index: 2 })).toEqual({ afterNodeId: 's2' });
  expect(migrateStepPosition({ afterNodeId: 'a1' })).toEqual({ afterNodeId: 'a1' });
});
