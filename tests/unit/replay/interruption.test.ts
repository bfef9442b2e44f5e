import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import type { Action, Capability, Effects } from '../../../src/capability/schema.ts';
import type { Resume, RunOptions, RunResult } from '../../../src/replay/run-types.ts';
import { type Commit, FakeApp, type FakeElement, type FakePage, getXpath } from './fake-app.ts';
import { delay, type TabCallListener } from './fake-tab.ts';
import { buildCapability, buildClick, buildFill, buildResume, cloneJson, runInApp, useFakeClock } from './helpers.ts';

useFakeClock();

/** Some fields, and the action that commits them. */
const formArbitrary = fc.record({
  fieldCount: fc.nat(2),
  /** What shows the commit. `autosave`: a field commits, not a button. `unobserved`: no request was recorded. */
  evidence: fc.constantFrom('confirmation', 'navigation', 'request', 'autosave', 'unobserved'),
  startsOnNewPage: fc.boolean(),
  isSingleStep: fc.boolean(),
  hasDialog: fc.boolean(),
  hasMoved: fc.boolean(),
  missesFirstCommand: fc.boolean(),
});

const interruptionArbitrary = fc.record({
  kind: fc.constantFrom('abort', 'lost-tab', 'crash', 'pause'),
  /** Counts the phases of all calls, or only those of `perform`, where a repeat is most likely. */
  trigger: fc.oneof(
    fc.record({ onlyCommands: fc.constant(false), index: fc.nat(70) }),
    fc.record({ onlyCommands: fc.constant(true), index: fc.nat(9) }),
  ),
  reloadsPage: fc.boolean(),
});

type Generated<A> = A extends fc.Arbitrary<infer Value> ? Value : never;
type Form = Generated<typeof formArbitrary>;
type Interruption = Generated<typeof interruptionArbitrary>;

interface Scenario {
  app: FakeApp;
  capability: Capability;
  inputs: Record<string, string>;
  expectedCommits: Commit[];
}

/** Every form has the same one, so that a resume must not accept the message that an earlier commit left. */
const CONFIRMATION = 'Invoice saved';

function buildScenario(forms: Form[]): Scenario {
  let page: FakePage = { elements: [] };
  const pages: Record<string, FakePage> = { '/form': page };
  const inputs: Record<string, string> = {};
  const expectedCommits: Commit[] = [];
  const addPage = (path: string): void => {
    pages[path] = page = { elements: [] };
  };
  const steps = forms.flatMap((form, formIndex) => {
    const id = 'abcd'.charAt(formIndex);
    const actions: Action[] = [];
    const expected: Commit = { path: `/api/${id}`, values: {} };
    const addInput = (name: string): void => {
      inputs[name] = expected.values[name] = `value of ${name}`;
    };
    if (form.startsOnNewPage) {
      const path = `/edit-${id}`;
      page.elements.push({ name: `Open ${id}`, tag: 'button', navigateTo: path });
      actions.push(buildClick(`Open ${id}`, { navigation: { path } }));
      addPage(path);
    }
    for (let fieldIndex = 0; fieldIndex < form.fieldCount; fieldIndex++) {
      const name = `field_${id}${fieldIndex}`;
      page.elements.push({ name, tag: 'input' });
      actions.push(buildFill(name));
      addInput(name);
    }
    const isAutosave = form.evidence === 'autosave';
    const element: FakeElement = {
      name: `submit_${id}`,
      tag: isAutosave ? 'input' : 'button',
      postPath: expected.path,
    };
    const effects: Effects = {};
    page.elements.push(element);
    // Without a recorded request, only the button's name marks the click as a commit.
    if (form.evidence === 'unobserved') element.name = `Submit ${id}`;
    else effects.requests = [{ method: 'POST', path: expected.path }];
    if (form.hasMoved) element.xpath = getXpath(`moved ${id}`);
    if (form.missesFirstCommand) element.deliveryResults = [{ state: 'missed', reason: 'moving' }];
    if (form.hasDialog) {
      element.dialog = { type: 'confirm', message: 'Continue?' };
      effects.dialogs = [{ ...element.dialog, accept: true }];
    }
    if (form.evidence === 'confirmation') {
      const text = CONFIRMATION;
      element.message = { text, tone: 'good', live: true };
      effects.confirmation = text;
    } else if (form.evidence === 'navigation') {
      element.navigateTo = `/receipt-${id}`;
      effects.navigation = { path: element.navigateTo };
      addPage(element.navigateTo);
    }
    if (isAutosave) addInput(element.name);
    actions.push((isAutosave ? buildFill : buildClick)(element.name, effects));
    expectedCommits.push(expected);
    return form.isSingleStep ? [{ actions }] : actions.map((action) => ({ actions: [action] }));
  });
  return { app: new FakeApp(pages), capability: buildCapability(steps), inputs, expectedCommits };
}

/** What a user who can see the server's records answers to the need `unsure`. */
function answerTruthfully({ app }: Scenario, { message }: RunResult): Resume['answer'] {
  const element = Object.values(app.pages)
    .flatMap(({ elements }) => elements)
    .find(({ name }) => message.includes(`"${name}"`));
  if (!element) throw new Error(`The message names no element: ${message}`);
  const hasHappened = element.postPath
    ? app.commits.some(({ path }) => path === element.postPath)
    : !app.page.elements.includes(element);
  return { kind: hasHappened ? 'skip' : 'retry' };
}

/** Runs until the end or `interruption`. Returns how to resume, and the result unless the process crashed. */
async function runAttempt(
  scenario: Scenario,
  resume: Resume | undefined,
  interruption: Interruption | undefined,
): Promise<{ result?: RunResult; nextResume?: Resume; wasInterrupted: boolean }> {
  const controller = new AbortController();
  let storedCheckpoint = resume?.checkpoint;
  let occurred: Interruption['kind'] | undefined;
  let callCount = 0;
  const onCall: TabCallListener = ({ method, phase, disconnect }) => {
    if (!interruption || (interruption.trigger.onlyCommands && method !== 'sendCommand')) return;
    if (callCount++ !== interruption.trigger.index) return;
    occurred = interruption.kind;
    if (occurred === 'abort') controller.abort();
    // An abort does not recall a command that is on its way, so at `before` the command may still take effect.
    if (occurred === 'lost-tab' || occurred === 'crash') disconnect(phase === 'before' ? 'detached' : 'crashed');
  };
  const options: RunOptions = {
    inputs: scenario.inputs,
    resume,
    signal: controller.signal,
    shouldPause: () => occurred === 'pause',
    async onProgress(checkpoint, durable) {
      if (!durable) return;
      const copy = cloneJson(checkpoint);
      await delay(1);
      if (occurred !== 'crash') storedCheckpoint = copy;
    },
  };
  const result = await runInApp(scenario.app, scenario.capability, options, onCall);
  const wasInterrupted = occurred !== undefined;
  if (occurred === 'crash') return { nextResume: storedCheckpoint && { checkpoint: storedCheckpoint }, wasInterrupted };
  if (result.status === 'success') return { result, wasInterrupted };
  const answer = result.need === 'unsure' ? answerTruthfully(scenario, result) : undefined;
  return { result, nextResume: buildResume(result, answer), wasInterrupted };
}

async function checkScenario(forms: Form[], interruptions: Interruption[]): Promise<void> {
  const scenario = buildScenario(forms);
  const { app, expectedCommits } = scenario;
  let resume: Resume | undefined;
  // After the last interruption, one attempt may stop as `unsure`, and the next must succeed.
  for (const interruption of [...interruptions, undefined, undefined]) {
    const { result, nextResume, wasInterrupted } = await runAttempt(scenario, resume, interruption);
    // At all times, the commits are a prefix of the expected ones: none is repeated, left out or has other values.
    expect(app.commits).toMatchObject(expectedCommits.slice(0, app.commits.length));
    if (result?.status === 'success') {
      expect(app.commits).toHaveLength(expectedCommits.length);
      return;
    }
    if (!wasInterrupted) expect(result?.need, result?.message).toBe('unsure');
    vi.advanceTimersByTime(1000);
    if (wasInterrupted && interruption?.reloadsPage) app.loadPage();
    resume = nextResume;
  }
  expect.fail('The run did not succeed after its last interruption.');
}

test('a run that is interrupted at any point and resumed makes each commit exactly once', async () => {
  const property = fc.asyncProperty(
    fc.array(formArbitrary, { minLength: 1, maxLength: 4 }),
    fc.array(interruptionArbitrary, { minLength: 1, maxLength: 5 }),
    checkScenario,
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
