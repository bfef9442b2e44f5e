import type { Capability, Input } from '../../../src/capability/schema.ts';

export const buildCapabilityWithInputs = (inputs: Input[], overrides: Partial<Capability> = {}): Capability => ({
  format: 'rote',
  version: 2,
  id: 'pay',
  name: 'Pay',
  startUrl: 'http://127.0.0.1/',
  origins: [],
  inputs,
  outputs: [],
  steps: [],
  checks: [],
  outcomes: [],
  ...overrides,
});
