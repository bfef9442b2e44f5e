import { getActionTraits, hasTrait } from '../capability/action-traits.ts';
import { bindDescription, bindText, bindUrl } from '../capability/bind.ts';
import type { OutputValue } from '../capability/checkpoint.ts';
import { UsageError } from '../capability/errors.ts';
import { type InputValue, isSecret } from '../capability/inputs.ts';
import { SECRET_MASK } from '../capability/masks.ts';
import { generateUniqueName } from '../capability/names.ts';
import type { LocatePurpose } from '../capability/query.ts';
import {
  type Action,
  type Capability,
  type Check,
  FORMAT_VERSION,
  type Input,
  type Target,
} from '../capability/schema.ts';
import type { Values } from '../capability/text.ts';
import { describeAction } from '../capability/titles.ts';
import { extractUrlSecrets } from '../capability/url-secrets.ts';
import { isHttpUrl, validateCapability } from '../capability/validate.ts';
import { mapTexts } from '../capability/walk.ts';
import type { Snapshot } from '../evidence/snapshot.ts';
import { type TracedValue, traceKeys } from '../evidence/value-trace.ts';
import { waitForChecks } from '../replay/checks.ts';
import { hasRecordedWrite, isConsequential } from '../replay/commits.ts';
import { executeAction } from '../replay/execute-action.ts';
import { getKnownSecrets } from '../replay/heals.ts';
import { createRun, type Run, redactSecrets } from '../replay/run-state.ts';
import type { RunOptions } from '../replay/run-types.ts';
import type { OutlineEntry, Tab } from '../replay/tab.ts';
import { TIMEOUTS_MS, TIMER_FILTERS } from '../replay/wait-policy.ts';
import { getUrlOrigin } from '../util/url-patterns.ts';
import { appendToHistory, groupIntoSteps, type HistoryEntry } from './action-history.ts';
import { type ActionCall, convertToolCall, parseModelText } from './actions.ts';
import { createMonitoredTab, type EffectMonitor } from './effect-monitor.ts';
import { convertRunErrors, DiscoveryStoppedError, executeActionCall, SETTLE_TIMEOUT_MS } from './execute-call.ts';
import { declareInputs } from './inputs.ts';
import { formatOutline } from './outline.ts';
import { getEffectiveInputs, type InitialPage, isEvidenceOfSuccess } from './success-evidence.ts';
import { ToolCallError, type ToolCallOf } from './tools.ts';

type SessionOptions = Pick<RunOptions, 'timeout' | 'allowOrigins' | 'approve' | 'signal'> & {
  inputs?: Record<string, InputValue>;
  secrets?: Record<string, string>;
};

const MIN_DISTINCTIVE_LENGTH = 3;

/** One discovery on one site. Tool calls run through the replay engine, so the same policy and checks apply. */
export class DiscoverySession {
  readonly #run: Run;
  readonly #monitor: EffectMonitor = { confirms: false, dialogs: [], downloaded: false };
  readonly #startUrl: string;
  /** The origins that the model was shown. */
  readonly #visitedOrigins: Set<string>;
  readonly #tracedValues = new Map<string, TracedValue>();
  #history: HistoryEntry[] = [];
  #entries: OutlineEntry[] = [];
  #view: Parameters<typeof formatOutline>[3];
  #initialPage?: InitialPage;
  #tabIndex = 0;
  lastFailure?: string;

  constructor(tab: Tab, { inputs = {}, secrets = {}, timeout, allowOrigins, approve, signal }: SessionOptions) {
    this.#startUrl = tab.getUrl();
    if (!isHttpUrl(this.#startUrl))
      throw new UsageError('Open the site in the page first, at an http or https address.', 'PAGE_UNAVAILABLE');
    const origin = getUrlOrigin(this.#startUrl);
    const draft: Capability = {
      format: 'rote',
      version: FORMAT_VERSION,
      id: crypto.randomUUID(),
      name: 'Discovery',
      origins: [origin],
      inputs: declareInputs(inputs, secrets, origin),
      outputs: [],
      steps: [],
      checks: [],
      outcomes: [],
    };
    this.#visitedOrigins = new Set([origin]);
    // Strict, because each target is described a moment before it is used.
    const options = { inputs: { ...inputs, ...secrets }, timeout, allowOrigins, approve, signal, strict: true };
    this.#run = createRun(createMonitoredTab(tab, this.#monitor), draft, options);
  }

  get inputs(): Input[] {
    return this.#run.capability.inputs;
  }

  get origins(): string[] {
    return [...this.#run.origins.allowed];
  }

  get outputs(): Record<string, OutputValue> {
    return this.#run.checkpoint.outputs;
  }

  get submitted(): boolean {
    return this.#run.checkpoint.submitted;
  }

  getUrl(): string {
    return this.#run.tab.getUrl();
  }

  redact(text: string): string {
    return redactSecrets(this.#run, text);
  }

  /** Waits for the page to settle, and returns a new outline for the model. */
  async captureOutline(): Promise<string> {
    const { tab, origins } = this.#run;
    // A popup may have closed itself.
    while (this.#tabIndex > 0 && !(await tab.switchToTab(this.#tabIndex))) this.#tabIndex--;
    await tab.switchToTab(this.#tabIndex);
    const deadline = performance.now() + this.#run.deadline.timeoutMs;
    // A new tab is blank until its page arrives.
    while (this.#tabIndex && !isHttpUrl(this.getUrl()) && performance.now() < deadline)
      await tab.waitForChange(TIMEOUTS_MS.poll);
    await tab.settle({ ...TIMER_FILTERS.all, maxMs: SETTLE_TIMEOUT_MS });
    const url = this.getUrl();
    if (!origins.allowed.has(getUrlOrigin(url)))
      throw new DiscoveryStoppedError(
        `The page went to ${getUrlOrigin(url)}, which is not an allowed origin. Add it to allowOrigins if it belongs to the task.`,
      );
    this.#entries = (await tab.buildOutline()).filter(({ handle }) => origins.allowed.has(handle.origin));
    this.#initialPage ??= { url, text: this.#entries.map(({ text }) => text).join(' ') };
    for (const { handle } of this.#entries) this.#visitedOrigins.add(handle.origin);
    const outline = formatOutline(this.#entries, url, (text) => this.redact(text), this.#view);
    this.#view = undefined;
    return outline;
  }

  /** Executes `call` and returns the result message for the model. Throws a `ToolCallError` if it fails. */
  async executeCall(call: ActionCall | ToolCallOf<'look' | 'read'>): Promise<string> {
    if (call.tool === 'look') {
      this.#view = call;
      return 'Looked at the page.';
    }
    return call.tool === 'read' ? this.#executeRead(call) : this.#executeAction(call);
  }

  /** Returns the capability. Throws a `ToolCallError` unless the checks pass and one of them is evidence of success. */
  async finish(call: ToolCallOf<'finish'>): Promise<Capability> {
    const values = this.#getValues();
    const checks: Check[] = [];
    for (const { kind, text, ref } of call.checks) {
      const target = kind === 'text' && ref ? await this.#resolveTarget(ref, 'read') : undefined;
      const bound = parseModelText(text, values);
      if (kind === 'text') checks.push({ kind, ...(target && { target }), text: bound });
      else checks.push({ kind, url: typeof bound === 'string' ? bindUrl(text, values) : bound });
    }
    this.#run.deadline.restart();
    await convertRunErrors(waitForChecks(this.#run, checks));
    if (!this.#history.length) throw new ToolCallError('Nothing has been done or read yet.');
    const hasActed = this.#history.some(({ action }) => hasTrait(action, 'interactive'));
    if (hasActed && !checks.some((check) => isEvidenceOfSuccess(check, this.#initialPage as InitialPage, values)))
      throw new ToolCallError(
        'These checks held before anything was done, or only repeat an output. Check for what the task changed.',
      );

    const start = extractUrlSecrets(
      bindUrl(this.#startUrl, values),
      this.inputs.map(({ name }) => name),
    );
    const draft = {
      ...this.#buildDraft(),
      name: call.name,
      startUrl: start.url,
      origins: [...this.#visitedOrigins],
      checks,
    };
    const usedInputs = getEffectiveInputs(draft);
    const unusedInputs = this.inputs.filter((input) => !usedInputs.has(input.name) && !isSecret(input));
    if (unusedInputs.length)
      throw new ToolCallError(
        `No step uses ${unusedInputs.map(({ name }) => `"${name}"`).join(' or ')}, so a later run would ignore its value.`,
      );
    const inputs = [...this.inputs.filter(({ name }) => usedInputs.has(name)), ...start.inputs];
    const redactPart = <Part>(part: Part): Part | string => (typeof part === 'string' ? this.redact(part) : part);
    return validateCapability(
      mapTexts({ ...draft, inputs }, (text) => (typeof text === 'string' ? redactPart(text) : text.map(redactPart))),
    );
  }

  #buildDraft(): Capability {
    return { ...this.#run.capability, steps: groupIntoSteps(this.#history) };
  }

  /** Returns the values that may be bound in the page's or the model's text. */
  #getValues(): Values {
    const { inputs, outputs } = this.#run.values;
    const bindableInputs = this.inputs.filter(({ type }) => type === 'text' || type === 'number');
    return { inputs: Object.fromEntries(bindableInputs.map(({ name }) => [name, inputs[name]])), outputs };
  }

  async #resolveTarget(ref: number, purpose: LocatePurpose): Promise<Target> {
    const entry = this.#entries[ref - 1];
    if (!entry) throw new ToolCallError(`The latest outline has no [${ref}].`);
    const description = await this.#run.tab.describeElement(entry.handle, purpose);
    if (!description) throw new ToolCallError(`[${ref}] is no longer in the page.`);
    // Skip short values that were already entered: a quantity of 1 is unrelated to the 1 in "page 1".
    const usedInputs = getEffectiveInputs(this.#buildDraft());
    const allValues = this.#getValues();
    const inputs = Object.entries(allValues.inputs).filter(
      ([name, value = '']) => value.length >= MIN_DISTINCTIVE_LENGTH || !usedInputs.has(name),
    );
    const outputs = Object.entries(allValues.outputs).filter(
      ([, value = '']) => value.length >= MIN_DISTINCTIVE_LENGTH,
    );
    const values = { inputs: Object.fromEntries(inputs), outputs: Object.fromEntries(outputs) };
    const secrets = getKnownSecrets(this.#run).map((secret) => ({ ...secret, mask: SECRET_MASK }));
    const frames = description.frames.map((frame) => bindDescription(frame, values, { secrets }));
    return { ...(frames.length > 0 && { frames }), ...bindDescription(description, values, { secrets }) };
  }

  #withTabIndex(action: Action): Action {
    return this.#tabIndex ? { ...action, tab: this.#tabIndex } : action;
  }

  /** Adds `entry` to the history, with the keys that `page` showed before a commit or a read. */
  #appendEntry(entry: HistoryEntry, page: Snapshot | undefined): void {
    const values = this.#getValues();
    const needsKeys = 'output' in entry.action || hasRecordedWrite(entry.action) || isConsequential(entry.action);
    const tracedValues = [...this.#tracedValues.values()];
    const shows = page && needsKeys ? traceKeys(tracedValues, page, entry.from, (text) => bindText(text, values)) : [];
    const action = { ...entry.action, ...(shows.length > 0 && { shows }) };
    this.#history = appendToHistory(this.#history, { ...entry, action });
    for (const name of getEffectiveInputs(this.#buildDraft())) {
      const value = values.inputs[name]?.trim();
      const isChoice = getActionTraits(action).use === 'select';
      if (value && !this.#tracedValues.has(name))
        this.#tracedValues.set(name, { name, value, isChoice, earlierPage: page, earlierUrl: entry.from });
    }
  }

  async #executeRead({ ref, name: requestedName, type }: ToolCallOf<'read'>): Promise<string> {
    const { outputs } = this.#run.capability;
    const usedNames = new Set([...outputs, ...this.inputs].map(({ name }) => name));
    const name =
      /^\p{L}[\p{L}\p{N}_]{0,60}$/u.test(requestedName) && !outputs.some((output) => output.name === requestedName)
        ? requestedName
        : generateUniqueName(requestedName, usedNames);
    const action = this.#withTabIndex({ type: 'read', target: await this.#resolveTarget(ref, 'read'), output: name });
    outputs.push({ name, type });
    this.#run.deadline.restart();
    await convertRunErrors(executeAction(this.#run, action), () => outputs.pop());
    this.#appendEntry({ action, from: this.getUrl(), to: this.getUrl() }, await this.#run.tab.takeSnapshot());
    return `Read {${name}}: ${JSON.stringify(this.outputs[name]).slice(0, 500)}`;
  }

  async #executeAction(call: ActionCall): Promise<string> {
    const { tab } = this.#run;
    if (call.tool === 'back' && !this.#history.some((entry) => entry.from !== entry.to))
      throw new ToolCallError('This is the first page.');
    const ref = 'ref' in call ? call.ref : undefined;
    const target = ref ? await this.#resolveTarget(ref, call.tool === 'scroll' ? 'read' : 'act') : undefined;
    const [from, item, tabCount] = [this.getUrl(), this.#entries[(ref ?? 0) - 1], tab.getTabIds().length];
    const context = { inputs: this.inputs, values: this.#getValues(), url: from, target, item };
    const page = await tab.takeSnapshot();
    const action = await executeActionCall(
      this.#run,
      this.#monitor,
      call,
      this.#withTabIndex(convertToolCall(call, context)),
      context,
    );
    if (tab.getTabIds().length > tabCount && (await tab.switchToTab(tabCount))) this.#tabIndex = tabCount;
    this.#appendEntry({ action, intent: call.intent, role: item?.role, from, to: this.getUrl() }, page);
    const dialogs = this.#monitor.dialogs.map(({ message }) => ` A dialog said ${JSON.stringify(message)}.`);
    return `Done: ${describeAction(action)}.${dialogs.join('')}`;
  }
}
