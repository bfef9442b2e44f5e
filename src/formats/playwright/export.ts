import { hasTrait } from '../../capability/action-traits.ts';
import { getInputEnvName, getSecretEnvName } from '../../capability/env-variables.ts';
import { isSecret } from '../../capability/inputs.ts';
import { migrateCapability } from '../../capability/migrate.ts';
import type { Action, Capability, Check, Input, Output, Step } from '../../capability/schema.ts';
import { getStepTitle } from '../../capability/titles.ts';
import { validateReads } from '../../capability/validate-reads.ts';
import { parseBoolean } from '../../capability/values.ts';
import { getActionTargets } from '../../capability/walk.ts';
import { generateActionCode } from './actions.ts';
import { buildRowSnapshotLines } from './added-rows.ts';
import { buildAssertion, buildCondition } from './checks.ts';
import { buildLineComment, buildPropertyKey, indentLines, toStringLiteral } from './code.ts';
import { wrapWithEffectWaits } from './effects.ts';
import { buildRecordAssertions } from './evidence.ts';
import { buildFrameScope, buildIdentityAssertions, buildTargetLocator } from './locators.ts';
import { ScriptContext, UnsupportedExportError } from './script.ts';
import { buildUnchangedCondition } from './unchanged.ts';

const OUTPUT_TYPES: Record<Output['type'], string> = {
  text: 'string',
  number: 'number',
  money: 'number',
  table: 'Record<string, string>[]',
};

/** Playwright's default of 30 seconds for a whole test suits about this many steps. */
const STEPS_IN_DEFAULT_TIMEOUT = 15;

function getInputType(input: Input): string {
  if (input.type === 'file') return 'string[]';
  return input.type === 'boolean' ? 'boolean' : 'string';
}

function buildInputValue(input: Input, script: ScriptContext): string {
  const defaultValue = isSecret(input) ? undefined : input.default;
  if (defaultValue !== undefined && input.type !== 'file') {
    const parsed = input.type === 'boolean' && parseBoolean(defaultValue.trim());
    return parsed ? String('value' in parsed && parsed.value === 'true') : toStringLiteral(defaultValue);
  }
  const value = `${script.useHelper('readEnv')}(${toStringLiteral((isSecret(input) ? getSecretEnvName : getInputEnvName)(input.name))})`;
  if (input.type === 'file') return `${value}.split(process.platform === 'win32' ? ';' : ':')`;
  return input.type === 'boolean' ? `${script.useHelper('parseBoolean')}(${value})` : value;
}

/** The text that is typed to find an option follows that option's input. */
function buildSearchTextLines({ name, prefixOf }: Input, script: ScriptContext): string[] {
  if (!prefixOf) return [];
  const [searchText, label] = [name, prefixOf].map((input) => script.buildTextExpression([{ input }]));
  return [`${searchText} = ${script.useHelper('getSearchText')}(${searchText}, ${label});`];
}

function buildBlock(opening: string, body: string[], closing: string): string[] {
  return [opening, ...indentLines(body), closing];
}

const buildInterface = (name: string, fields: string[]): string[] =>
  fields.length ? [...buildBlock(`interface ${name} {`, fields, '}'), ''] : [];

/** Returns `generate()`, or on an UnsupportedExportError a line that fails the test with the reason. */
function catchUnsupported(location: string, script: ScriptContext, generate: () => string[]): string[] {
  try {
    return generate();
  } catch (error) {
    if (!(error instanceof UnsupportedExportError)) throw error;
    script.problems.push(`${location}: ${error.message}.`);
    return [`${script.useHelper('throwUnsupported')}(${toStringLiteral(error.message)});`];
  }
}

const usesFileChooser = (action: Action | undefined): boolean =>
  action !== undefined && 'input' in action && !action.target;

function buildActionLines(action: Action, next: Action | undefined, script: ScriptContext): string[] {
  const page = script.getPageVariable(action.tab);
  const identityAssertions = [
    ...buildRecordAssertions(action, script),
    ...getActionTargets(action).flatMap((target) =>
      'check' in action ? [] : buildIdentityAssertions(target, page, script),
    ),
  ];
  if (usesFileChooser(action) && !script.preamble.has('let chooser: Promise<FileChooser>;')) {
    throw new UnsupportedExportError('no earlier action opens the file chooser that it answers');
  }
  const ownLines = generateActionCode(action, next, script);
  let lines = wrapWithEffectWaits(action, ownLines, next, script);
  // `selectOption` sends a change event even for the selected option, which a user's choice does not.
  const condition = lines.length > ownLines.length && buildUnchangedCondition(action, script);
  if (condition && hasTrait(action, 'setsValue') && !hasTrait(action, 'entersText'))
    lines = buildBlock(`if (!(${condition})) {`, lines, '}');
  else if (condition) lines = [...buildBlock(`if (${condition}) {`, ownLines, '} else {'), ...indentLines(lines), '}'];
  script.previousAction = action;
  lines = [...buildRowSnapshotLines(action, (target) => buildFrameScope(target, page, script), script), ...lines];
  if (!usesFileChooser(next)) return [...identityAssertions, ...lines];
  script.declareVariable('chooser', 'Promise<FileChooser>');
  return [...identityAssertions, `chooser = ${page}.waitForEvent('filechooser');`, ...lines];
}

function buildStepLines(step: Step, nextAction: Action | undefined, location: string, script: ScriptContext): string[] {
  const { actions, before = [], after = [] } = step;
  const [first] = actions;
  script.startStep();
  const buildAssertions = (checks: Check[], tab?: number): string[] =>
    catchUnsupported(location, script, () =>
      checks.map((check) => buildAssertion(check, script.getPageVariable(checks.length ? tab : 0), script)),
    );
  const [firstTarget] = actions.flatMap(getActionTargets);
  const buildSkipIfAbsent = (): string[] =>
    step.optional && firstTarget
      ? [
          `if (!(await ${script.useHelper('becomesVisible')}(${buildTargetLocator(firstTarget, script.getPageVariable(first?.tab), script)}))) return;`,
        ]
      : [];
  const approval = `expect(process.env.ROTE_APPROVE, 'This step needs approval: set ROTE_APPROVE=1').toBe('1');`;
  const body = [
    ...catchUnsupported(location, script, buildSkipIfAbsent),
    ...buildAssertions(before, first?.tab),
    ...(step.approval ? [approval] : []),
    ...actions.flatMap((action, index) =>
      catchUnsupported(location, script, () => buildActionLines(action, actions[index + 1] ?? nextAction, script)),
    ),
    ...buildAssertions(after, actions.at(-1)?.tab),
  ];
  return ['', ...buildBlock(`await test.step(${toStringLiteral(getStepTitle(step))}, async () => {`, body, '});')];
}

function buildRunLines({ steps, checks, outcomes }: Capability, script: ScriptContext): string[] {
  const lines = steps.flatMap((step, index) =>
    buildStepLines(step, steps[index + 1]?.actions[0], `Step ${index + 1}`, script),
  );
  if (checks.length) {
    const tab = steps.at(-1)?.actions.at(-1)?.tab;
    const body = catchUnsupported('A success check', script, () =>
      checks.map((check) => buildAssertion(check, script.getPageVariable(tab), script)),
    );
    lines.push('', ...buildBlock(`await test.step('Check the result', async () => {`, body, '});'));
  }
  if (!outcomes.length) return lines;
  let conditions: string[] = [];
  const failure = catchUnsupported('An outcome', script, () => {
    conditions = outcomes.map(({ code, when }) => `[${toStringLiteral(code)}, ${buildCondition(when, script)}],`);
    return [];
  });
  // A blocked step must time out before the test does, so that the outcomes are evaluated once more.
  script.preamble.add('page.context().setDefaultTimeout(10_000);');
  const opening = buildBlock(`await ${script.useHelper('stopAtOutcome')}([`, conditions, '], async () => {');
  return ['', ...failure, ...opening, ...indentLines(lines.slice(1)), '});'];
}

/** Returns the test's source, and a message for each part that Playwright cannot express. */
export function exportPlaywrightTest(capability: Capability): { source: string; problems: string[] } {
  validateReads(capability);
  const { name, description, startUrl, inputs, outputs, steps, notes = [] } = capability;
  const script = new ScriptContext(capability);
  const values = inputs.map((input) => `${buildPropertyKey(input.name)}: ${buildInputValue(input, script)},`);
  const start =
    startUrl === undefined ? `${script.useHelper('readEnv')}('ROTE_START_URL')` : script.buildTextExpression(startUrl);
  const run = buildRunLines(capability, script);
  const setUp = [
    ...(steps.length > STEPS_IN_DEFAULT_TIMEOUT ? [`test.setTimeout(${steps.length * 2000});`] : []),
    ...(values.length ? buildBlock('const inputs: Inputs = {', values, '};') : []),
    ...inputs.flatMap((input) => buildSearchTextLines(input, script)),
    ...(outputs.length ? ['const outputs = {} as Outputs;'] : []),
    ...script.preamble,
  ];
  const attach = `await test.info().attach('outputs', { body: JSON.stringify(outputs), contentType: 'application/json' });`;
  const body = [
    ...setUp,
    ...(setUp.length ? [''] : []),
    `await page.goto(${start});`,
    ...run,
    ...(outputs.length ? ['', attach] : []),
  ];
  const problems = [...new Set(script.problems)];
  const headerComments = [
    ...(description ? [buildLineComment('Purpose:', description)] : []),
    ...notes.map((note) => buildLineComment('Note:', note)),
    ...problems.map((problem) => buildLineComment('NOT EXPORTED, so this test fails.', problem)),
  ];
  const usesExpect = [...body, ...script.helperSource].some((line) => /\bexpect[(.]/.test(line));
  const source = [
    usesExpect ? script.imports : script.imports.replace('expect, ', ''),
    '',
    ...buildInterface(
      'Inputs',
      inputs.map((input) => `${buildPropertyKey(input.name)}: ${getInputType(input)};`),
    ),
    ...buildInterface(
      'Outputs',
      outputs.map((output) => `${buildPropertyKey(output.name)}: ${OUTPUT_TYPES[output.type]};`),
    ),
    ...headerComments,
    ...buildBlock(`test(${toStringLiteral(name)}, async ({ page }) => {`, body, '});'),
    ...script.helperSource,
    '',
  ].join('\n');
  return { source, problems };
}

/** Returns the source of a `@playwright/test` file equivalent to `capability`, with no dependency on Rote. */
export const toPlaywright = (capability: Capability): string =>
  exportPlaywrightTest(migrateCapability(capability)).source;
