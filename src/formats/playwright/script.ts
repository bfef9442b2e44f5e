import type { Action, Capability, Input, Output, Reference, Text } from '../../capability/schema.ts';
import { getReferences } from '../../capability/text.ts';
import { parseDateValue } from '../../util/dates.ts';
import { NUMBER } from '../../util/numbers.ts';
import { findBackgroundRequests } from '../../util/url-patterns.ts';
import { buildCall, buildMemberAccess, escapeTemplateText, toStringLiteral } from './code.ts';
import { HELPER_SOURCES, type HelperName } from './helpers.ts';

/** Thrown for an action that Playwright cannot express. The export reports it, and the test fails at that step. */
export class UnsupportedExportError extends Error {}

const PLAYWRIGHT_TYPES = ['Dialog', 'Download', 'FileChooser', 'Frame', 'Locator', 'Page', 'Response'];

const MINUS_AT_END = /(?<![\p{L}\d])[-−–]\p{Sc}?$/u;

/** True if a number that follows `part` is negative. */
export const hasMinusAtEnd = (part: string | Reference | undefined): boolean =>
  typeof part === 'string' && MINUS_AT_END.test(part);

/** The state shared while one test is generated. */
export class ScriptContext {
  readonly capability: Capability;
  readonly inputs: Map<string, Input>;
  readonly outputs: Map<string, Output>;
  /** Declarations and set-up at the top of the test. */
  readonly preamble = new Set<string>();
  readonly problems: string[] = [];
  /** How many tabs the steps so far have opened. */
  openedTabCount = 0;
  /** Some step so far was in a frame or a shadow root, whose text is no part of the body's. */
  usesFrameOrShadowRoot = false;
  previousAction: Action | undefined;
  /** Requests that the page sends independently: they were `late` after several actions. */
  readonly backgroundRequests: Set<string>;
  private readonly helpers = new Set<HelperName>();
  private readonly types = new Set<string>();
  private readonly variableCounts = new Map<string, number>();

  constructor(capability: Capability) {
    const { inputs, outputs, steps } = capability;
    this.capability = capability;
    const requests = steps.flatMap(({ actions }) => actions).map(({ effects }) => effects?.requests ?? []);
    this.backgroundRequests = findBackgroundRequests(requests);
    this.inputs = new Map(inputs.map((input) => [input.name, input]));
    this.outputs = new Map(outputs.map((output) => [output.name, output]));
  }

  /** Includes `helper`, and the helpers that it calls, in the generated file. Returns its name. */
  useHelper(helper: HelperName): string {
    if (this.helpers.has(helper)) return helper;
    this.helpers.add(helper);
    const identifiers = new Set(
      HELPER_SOURCES[helper].replace(/\/\*\*.*\*\/|\.\w+/g, '').match(/\w+(?=[()])|(?<=[:<] ?)[A-Z]\w+/g),
    );
    for (const other of Object.keys(HELPER_SOURCES) as HelperName[]) if (identifiers.has(other)) this.useHelper(other);
    for (const type of PLAYWRIGHT_TYPES) if (identifiers.has(type)) this.types.add(type);
    return helper;
  }

  declareVariable(name: string, type: string): void {
    for (const playwrightType of PLAYWRIGHT_TYPES) if (type.includes(playwrightType)) this.types.add(playwrightType);
    this.preamble.add(`let ${name}: ${type};`);
  }

  startStep(): void {
    this.variableCounts.clear();
  }

  /** Returns a variable name that is unique within the current step. */
  allocateVariable(stem: string): string {
    const count = (this.variableCounts.get(stem) ?? 0) + 1;
    this.variableCounts.set(stem, count);
    return count > 1 ? stem + count : stem;
  }

  getPageVariable(tab = 0): string {
    if (tab > this.openedTabCount) throw new UnsupportedExportError('it acts in a tab that no earlier step opens');
    return tab ? `tab${tab}` : 'page';
  }

  isNumber(reference: Reference): boolean {
    const declared = 'input' in reference ? this.inputs.get(reference.input) : this.outputs.get(reference.output);
    return declared?.type === 'number' || declared?.type === 'money';
  }

  /** Builds an expression of type string for `text`. */
  buildTextExpression(text: Text): string {
    if (typeof text === 'string') return toStringLiteral(text);
    const [first, second] = text;
    if (typeof first === 'object' && second === undefined) return this.buildReferenceExpression(first);
    if (text.every((part) => typeof part === 'string')) return toStringLiteral(text.join(''));
    let literal = '';
    let code = '';
    for (const part of text) {
      if (typeof part === 'string') literal += part;
      else {
        code += `${escapeTemplateText(literal)}\${${this.buildReferenceExpression(part)}}`;
        literal = '';
      }
    }
    return `\`${code}${escapeTemplateText(literal)}\``;
  }

  /** True if the page may spell the referenced value differently. */
  isFormatted(reference: Reference): boolean {
    return !reference.as && (reference.notation !== undefined || this.isNumber(reference) || this.isDate(reference));
  }

  private isDate(reference: Reference): boolean {
    const input = 'input' in reference ? this.inputs.get(reference.input) : undefined;
    if (input?.type === 'date' || /First$/.test(reference.notation ?? '')) return true;
    return reference.notation !== undefined && parseDateValue(input?.default ?? '') !== undefined;
  }

  /** Builds a RegExp expression that matches `text` as whole words, with its numbers and dates in any spelling. */
  buildWordsPattern(text: Text): string {
    const parts = [text].flat();
    if (!getReferences(text).some((reference) => this.isFormatted(reference)))
      return `${this.useHelper('matchWholeWords')}(${this.buildTextExpression(text)})`;
    const patterns = parts.map((part, index) => {
      if (typeof part === 'string')
        return toStringLiteral(index < parts.length - 1 ? part.replace(MINUS_AT_END, '') : part);
      return this.isFormatted(part)
        ? this.buildValuePattern(part, hasMinusAtEnd(parts[index - 1]))
        : `${this.useHelper('matchWholeWords')}(${this.buildReferenceExpression(part)})`;
    });
    return patterns.length === 1 ? `${patterns[0]}` : `${this.useHelper('matchSequence')}(${patterns.join(', ')})`;
  }

  /** `isNegated`: the page shows the value with a minus sign, as a debit. */
  buildValuePattern(reference: Reference, isNegated: boolean): string {
    const value = this.buildTextExpression(isNegated ? ['-', reference] : [reference]);
    const { notation = 'unknown' } = reference;
    const helper = this.isDate(reference) ? 'matchDate' : 'matchNumber';
    return buildCall(this.useHelper(helper), value, notation === 'unknown' ? '' : toStringLiteral(notation));
  }

  /** Builds a RegExp expression that matches a recorded message. */
  buildMessagePattern(text: Text): string {
    return `${this.useHelper('matchMessage')}(${this.listParts(text)})`;
  }

  /** A pattern for the whole message of a dialog, by the rule of `matchesDialog`. */
  buildDialogPattern(text: Text, isAlert: boolean): string {
    const maskNumbers = (part: string | Reference): string | Reference =>
      isAlert && typeof part === 'string' ? part.replace(NUMBER, '#') : part;
    return `${this.useHelper('matchWholeMessage')}(${this.listParts([text].flat().map(maskNumbers), true)})`;
  }

  /** The text as arguments, in which literals and references alternate. With `byValue`, a formatted value is a pattern. */
  private listParts(text: Text, byValue = false): string {
    const parts: Text[] = [''];
    for (const part of typeof text === 'string' ? [text] : text) {
      if (typeof part === 'string') parts[parts.length - 1] += part;
      else parts.push([part], '');
    }
    if (parts.length > 1 && parts.at(-1) === '') parts.pop();
    const buildArgument = (part: Text, index: number): string => {
      const [reference] = getReferences(part);
      if (byValue && reference?.notation)
        return this.buildValuePattern(reference, hasMinusAtEnd(parts[index - 1] as string));
      const precedesPattern = byValue && typeof part === 'string' && getReferences(parts[index + 1])[0]?.notation;
      return this.buildTextExpression(precedesPattern ? part.replace(MINUS_AT_END, '') : part);
    };
    return parts.map(buildArgument).join(', ');
  }

  get imports(): string {
    const types = PLAYWRIGHT_TYPES.filter((type) => this.types.has(type)).map((type) => `, type ${type}`);
    return `import { expect, test${types.join('')} } from '@playwright/test';`;
  }

  get helperSource(): string[] {
    return (Object.keys(HELPER_SOURCES) as HelperName[])
      .filter((name) => this.helpers.has(name))
      .map((name) => HELPER_SOURCES[name]);
  }

  private buildReferenceExpression(reference: Reference): string {
    const value =
      'input' in reference ? this.buildInputExpression(reference.input) : this.buildOutputExpression(reference.output);
    switch (reference.as) {
      case undefined:
        return value;
      case 'url':
        return `encodeURIComponent(${value})`;
      case 'query':
        return `${this.useHelper('encodeFormValue')}(${value})`;
      case 'lower':
        return `${value}.toLowerCase()`;
      case 'upper':
        return `${value}.toUpperCase()`;
      case 'slug':
        return `${this.useHelper('toSlug')}(${value})`;
    }
  }

  private buildInputExpression(name: string): string {
    const { type } = this.inputs.get(name) ?? {};
    const value = buildMemberAccess('inputs', name);
    if (type === 'file') return `${value}.map((path) => path.split(/[\\\\/]/).pop()).join(', ')`;
    return type === 'boolean' ? `String(${value})` : value;
  }

  private buildOutputExpression(name: string): string {
    const value = buildMemberAccess('outputs', name);
    return this.outputs.get(name)?.type === 'text' ? value : `String(${value})`;
  }
}
