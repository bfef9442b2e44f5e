/** Builds capabilities for a `FakeApp`, and runs them on a fake clock. */
import { afterEach, beforeEach, vi } from 'vitest';
import type { Action, Capability, Effects, Step, Target } from '../../../src/capability/schema.ts';
import { validateCapability } from '../../../src/capability/validate.ts';
import { runCapability } from '../../../src/replay/run.ts';
import type { Resume, RunOptions, RunResult } from '../../../src/replay/run-types.ts';
import type { Tab } from '../../../src/replay/tab.ts';
import { FakeApp, type FakeElement, getXpath, ORIGIN } from './fake-app.ts';
import { createFakeTab, type TabCall, type TabCallListener } from './fake-tab.ts';

export type StepDefinition = Action | Omit<Step, 'id' | 'kind'>;

export function useFakeClock(): void {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
}

export const cloneJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

export const buildTarget = (name: string, tag: FakeElement['tag'] = 'button'): Target => ({
  xpath: getXpath(name),
  fingerprint: { tag, name },
});

export const buildClick = (name: string, effects?: Effects): Action => ({
  type: 'click',
  target: buildTarget(name),
  effects,
});

/** Fills the field `name` with the input of the same name. */
export const buildFill = (name: string, effects?: Effects): Action => ({
  type: 'fill',
  target: buildTarget(name, 'input'),
  value: [{ input: name }],
  effects,
});

export const buildRead = (name: string): Action => ({ type: 'read', target: buildTarget(name, 'p'), output: name });

/** A capability that starts at `/form`. Each fill declares an input, whose default is `recorded`. */
export function buildCapability(definitions: StepDefinition[], overrides: Partial<Capability> = {}): Capability {
  const steps = definitions.map((definition) => ('type' in definition ? { actions: [definition] } : definition));
  const inputs = steps
    .flatMap(({ actions }) => actions)
    .flatMap((action) => (action.type === 'fill' ? [action.target.fingerprint?.name] : []))
    .map((name) => ({ name, type: 'text', default: 'recorded' }));
  const header = {
    format: 'rote',
    version: 1,
    id: 'test',
    name: 'Test',
    startUrl: `${ORIGIN}/form`,
    origins: [ORIGIN],
  };
  return validateCapability(
    cloneJson({ ...header, inputs, outputs: [], steps, checks: [], outcomes: [], ...overrides }),
  );
}

export const SAVE_EFFECTS: Effects = { requests: [{ method: 'POST', path: '/api/save' }], confirmation: 'Saved' };

export const buildFormCapability = (overrides?: Partial<Capability>): Capability =>
  buildCapability([buildFill('title'), buildClick('Save', SAVE_EFFECTS)], overrides);

/** The app of `buildFormCapability`. `saveOverrides` changes its Save button. */
export function createFormApp(saveOverrides: Partial<FakeElement> = {}, extraElements: FakeElement[] = []): FakeApp {
  const saveButton: FakeElement = {
    name: 'Save',
    tag: 'button',
    postPath: '/api/save',
    message: { text: 'Saved', tone: 'good', live: true },
    ...saveOverrides,
  };
  return new FakeApp({ '/form': { elements: [{ name: 'title', tag: 'input' }, saveButton, ...extraElements] } });
}

/** Advances the fake clock until the run ends. */
export async function runInTab(tab: Tab, capability: Capability, options?: RunOptions): Promise<RunResult> {
  const [result] = await Promise.all([runCapability(tab, capability, options), vi.runAllTimersAsync()]);
  return result;
}

export const runInApp = (
  app: FakeApp,
  capability: Capability,
  options?: RunOptions,
  onCall?: TabCallListener,
): Promise<RunResult> => runInTab(createFakeTab(app, onCall), capability, options);

/** Resumes as another process would: from the JSON of the checkpoint. */
export function buildResume({ checkpoint, message }: RunResult, answer?: Resume['answer']): Resume {
  if (!checkpoint) throw new Error(`The result has no checkpoint: ${message}`);
  return { checkpoint: cloneJson(checkpoint), answer };
}

/** Loses the tab at `phase` of the run's command number `commandNumber`. Opening the start page is number 1. */
export function createDisconnectListener(commandNumber: number, phase: TabCall['phase']): TabCallListener {
  let commandCount = 0;
  return (call) => {
    if (call.method === 'sendCommand' && call.phase === phase && ++commandCount === commandNumber)
      call.disconnect('detached');
  };
}

export const listStatuses = ({ steps }: RunResult): string[] => steps.map(({ status }) => status);
