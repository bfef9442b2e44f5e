import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { assignNodeIds } from '../../src/capability/node-ids.ts';
import { serialize } from '../../src/capability/serialize.ts';
import { readCapabilityFile, saveHealsToFile } from '../../src/node/capability-file.ts';
import { IMPORT_FORMATS } from '../support/import-formats.ts';
import { buildCapabilityWithInputs } from './batch/support.ts';

let file: string;
beforeEach(async () => {
  file = path.join(await mkdtemp(path.join(tmpdir(), 'rote-heals-')), 'pay.json');
});
afterEach(() => rm(path.dirname(file), { recursive: true }));

const buildCapability = (xpaths: string[], overrides = {}) =>
  buildCapabilityWithInputs([], {
    steps: assignNodeIds(xpaths.map((xpath) => ({ actions: [{ type: 'click', target: { xpath } }] }))),
    ...overrides,
  });
const buildHeal = (nodeId: string, before: object, xpath: string) =>
  ({ nodeId, actionIndex: 0, field: 'target', before, after: { xpath }, by: 'local' }) as const;
const heals = [buildHeal('s1', { xpath: '/a' }, '/healed-a'), buildHeal('s2', { xpath: '/b' }, '/healed-b')];

test('edits made during the run are kept, and the other targets are healed', async () => {
  const inserted = buildCapability(['/a', '/b'], { id: 'inserted' });
  await writeFile(file, serialize([inserted, buildCapability(['/edited', '/b'], { name: 'Renamed' })]));
  expect(await saveHealsToFile({ file, id: 'pay', index: 0 }, heals)).toBe(file);
  const expected = [inserted, buildCapability(['/edited', '/healed-b'], { name: 'Renamed' })];
  expect(await readFile(file, 'utf8')).toBe(serialize(expected));
});

test('concurrent saves to one file keep both heals', async () => {
  await writeFile(file, serialize(buildCapability(['/a', '/b'])));
  await Promise.all(heals.map((heal) => saveHealsToFile({ file, id: 'pay' }, [heal])));
  expect(await readFile(file, 'utf8')).toBe(serialize(buildCapability(['/healed-a', '/healed-b'])));
});

test.each([
  ['edited targets', JSON.stringify(buildCapability(['/x', '/y'])), /have been changed/],
  ['another capability', JSON.stringify(buildCapability(['/a', '/b'], { id: 'other' })), /does not hold/],
  ['an unfinished edit', '{"format": "rote", ', /pay\.json/],
])('a file with %s is not written', async (_, text, message) => {
  await writeFile(file, text);
  await expect(saveHealsToFile({ file, id: 'pay' }, heals)).rejects.toThrow(message);
  expect(await readFile(file, 'utf8')).toBe(text);
});

test("another tool's file is healed in a copy, which never replaces an unrelated file", async () => {
  const text = JSON.stringify(IMPORT_FORMATS.HyperAgent('http://127.0.0.1/inn'));
  const copy = file.replace('.json', '.rote.json');
  await writeFile(file, text);
  const [{ id, steps }] = (await readCapabilityFile(file)).capabilities;
  const [first, second] = steps
    .filter(({ actions }) => actions[0].target)
    .map((step, index) => buildHeal(step.id, step.actions[0].target, `/healed-${index}`));
  for (const heal of [first, second]) expect(await saveHealsToFile({ file, id }, [heal])).toBe(copy);
  expect(await readFile(copy, 'utf8')).toMatch(/healed-0.*healed-1/s);
  const unrelated = serialize(buildCapability(['/a']));
  await writeFile(copy, unrelated);
  await expect(saveHealsToFile({ file, id }, [first])).rejects.toThrow(/does not hold/);
  expect([await readFile(file, 'utf8'), await readFile(copy, 'utf8')]).toEqual([text, unrelated]);
});
