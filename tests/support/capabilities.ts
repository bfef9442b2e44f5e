import { readFileSync } from 'node:fs';
import { assignNodeIds } from '../../src/capability/node-ids.ts';
import type { Action, Capability } from '../../src/capability/schema.ts';

/** A version 1 file that uses every field. Never edit it: every later release must be able to parse it. */
export const STORED_V1 = readFileSync('tests/fixtures/stored/capability-v1.json', 'utf8');

export function buildCapability(actions: Action[], overrides: Partial<Capability> = {}): Capability {
  const steps = assignNodeIds(overrides.steps ?? actions.map((action) => ({ actions: [action] })));
  const lists = { origins: [], inputs: [], outputs: [], checks: [], outcomes: [] };
  return { format: 'rote', version: 2, id: 'made-up', name: 'Made up', ...lists, ...overrides, steps };
}
