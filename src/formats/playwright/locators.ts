import { getPayloadInputs } from '../../capability/payloads.ts';
import type { Locator, StoredFingerprint, Target, Text } from '../../capability/schema.ts';
import { formatText, getReferenceName, getReferences } from '../../capability/text.ts';
import { getStableCells } from '../../match/context-similarity.ts';
import { CELL_SEPARATOR } from '../../util/text-matching.ts';
import { buildAddedRowLocator, usesAddedRow } from './added-rows.ts';
import { toStringLiteral } from './code.ts';
import {
  getLocatorCandidates,
  hasReferences,
  type LocatorCandidate,
  type StoredElementTraits,
} from './locator-candidates.ts';
import { hasMinusAtEnd, type ScriptContext, UnsupportedExportError } from './script.ts';
import { buildAttributeLocator, buildImportedLocator, buildXPathLocator, convertXpathToCss } from './selectors.ts';

/** The text that distinguishes a row from the others. */
interface RowKey {
  text: Text;
  /** `text` is the cell's entire content. */
  isWholeCell: boolean;
  /** The text of the following cell. */
  nextCell?: string;
  /** The page shows the value with a minus sign. */
  isNegated?: boolean;
}

const COLUMN_ATTRIBUTES = ['col-id', 'data-field', 'data-column', 'aria-colindex'];

const splitFormattedCells = (row: Text | undefined): string[] => formatText(row ?? '').split(CELL_SEPARATOR);

/** Leaves out the references to `payloads`, unless there are no others. */
function getReferenceRowKeys({ row, label }: StoredElementTraits, payloads: string[]): RowKey[] {
  const source = hasReferences(row) ? row : label;
  const cells = splitFormattedCells(source);
  const parts = [source ?? ''].flat();
  const selecting = getReferences(source).filter((reference) => !payloads.includes(getReferenceName(reference)));
  return (selecting.length ? selecting : getReferences(source)).map((reference) => {
    const index = cells.indexOf(formatText([reference]));
    const isNegated = hasMinusAtEnd(parts[parts.indexOf(reference) - 1]);
    return { text: [reference], isWholeCell: index >= 0, nextCell: cells[index + 1], isNegated };
  });
}

function getLiteralRowKeys({ row }: StoredElementTraits, otherMatches: StoredElementTraits[]): RowKey[] {
  if (!row || otherMatches.some((other) => !other.row)) return [];
  const cells = splitFormattedCells(row);
  const otherCells = new Set(otherMatches.flatMap((other) => splitFormattedCells(other.row)));
  const uniqueCells = cells.filter((cell) => !otherCells.has(cell));
  const text = uniqueCells.find((cell) => /\p{L}/u.test(cell)) ?? uniqueCells[0];
  return text ? [{ text, isWholeCell: true, nextCell: cells[cells.indexOf(text) + 1] }] : [];
}

/** Builds an XPath node test for a container that has a descendant like this element. */
function buildContainerTest({ tag, attributes }: StoredElementTraits, xpath: string): string {
  const [className = ''] = formatText(attributes?.class ?? '').split(' ');
  const host = /([\w-]+)\[\d+\]\/\//.exec(xpath)?.[1];
  if (host || !/^[a-z][\w-]*$/.test(tag) || tag === 'svg') return host ? `*[.//${host}]` : '*[.//*[name()="svg"]]';
  return /^[\w-]+$/.test(className) && /^(div|span|p|i)$/.test(tag)
    ? `*[.//${tag}[contains(@class, "${className}")]]`
    : `*[.//${tag}]`;
}

/** The text that stands by itself just before a displayed value, and names it. */
function getRecordedCaption({ tag, label, neighbours, row }: StoredElementTraits): string | undefined {
  const isCaption = typeof label === 'string' && label === neighbours?.[0] && splitFormattedCells(row).includes(label);
  return isCaption && !label.includes('"') && /^[a-z][\w-]*$/.test(tag) ? label : undefined;
}

class LocatorBuilder {
  constructor(
    private readonly script: ScriptContext,
    /** The page or the frame that holds the element. */
    private readonly scope: string,
    private readonly xpath: string,
    private readonly fingerprint: StoredFingerprint,
    /** The names of the inputs that show near the element without selecting it. */
    private readonly payloads: string[],
  ) {}

  /** Builds a locator that was unique in the recorded page under Playwright's rules, and depends on the inputs. */
  build(): string {
    const { scope, xpath, fingerprint } = this;
    const candidates = getLocatorCandidates(fingerprint, this.script);
    const [first] = candidates;
    const referenceCandidate = candidates.find((candidate) => candidate.hasReference);
    if (referenceCandidate) return scope + referenceCandidate.buildCode();
    const keys = getReferenceRowKeys(fingerprint, this.payloads);
    const cellLocator = this.buildCellLocator(keys);
    if (cellLocator) return cellLocator;
    if (keys.length) return this.buildRowLocator(keys, first);
    const rowFieldsLocator = this.buildRowFieldsLocator(first);
    if (rowFieldsLocator) return rowFieldsLocator;
    if (first?.otherMatches.length && hasReferences(fingerprint.section)) return this.buildSectionLocator(first);
    const unique = candidates.find((candidate) => !candidate.otherMatches.length);
    const rowKeys = getLiteralRowKeys(fingerprint, first?.otherMatches ?? fingerprint.lookAlikes ?? []);
    if (first && unique !== first && rowKeys.length) return this.buildRowLocator(rowKeys, first);
    // An id that differs between rows with the same text may be only the row's position.
    const isInUnnamedRow = unique !== first && fingerprint.derived?.rowLabel;
    if (unique) return isInUnnamedRow ? this.confirmRow(scope + unique.buildCode(), []) : scope + unique.buildCode();
    const { section } = fingerprint;
    const hasUniqueSection = section && first?.otherMatches.every((other) => other.section !== section);
    if (first && hasUniqueSection && /\/(section|fieldset|dialog|article)\[/.test(xpath))
      return this.buildSectionLocator(first);
    const caption = fingerprint.tag === 'dd' ? getRecordedCaption(fingerprint) : undefined;
    if (caption && !fingerprint.lookAlikes?.some(({ label }) => label === caption))
      return `${scope}.locator(${toStringLiteral(`xpath=//dt[normalize-space()="${caption}"]/following-sibling::dd[1]`)})`;
    return rowKeys.length && /\/(tr|li)\[/.test(xpath)
      ? this.buildRowLocator(rowKeys)
      : this.confirmRow(scope + buildXPathLocator(xpath), first?.otherMatches ?? fingerprint.lookAlikes ?? []);
  }

  private buildWordPattern(text: Text): string {
    return `${this.script.useHelper('matchWholeWords')}(${this.script.buildTextExpression(text)})`;
  }

  /** Patterns for the leading cells of the row that, together, none of the rows of `others` had. */
  private buildCellPatterns(others: StoredElementTraits[]): string[] {
    const { row } = this.fingerprint;
    let remainingRows = others.flatMap((other) => (other.row && row ? [splitFormattedCells(other.row)] : []));
    return splitFormattedCells(row).flatMap((cell) => {
      const count = remainingRows.length;
      remainingRows = remainingRows.filter((cells) => cells.includes(cell));
      return remainingRows.length < count ? this.buildWordPattern(cell) : [];
    });
  }

  /** Makes a locator by position match nothing if the row there lacks what distinguished it from `others`. */
  private confirmRow(locator: string, others: StoredElementTraits[]): string {
    const patterns = this.buildCellPatterns(others);
    const rowLabel = this.fingerprint.derived?.rowLabel;
    if (!patterns.length && !rowLabel) return locator;
    const [reference] = getReferences(rowLabel);
    const label = rowLabel
      ? `, ${this.buildWordPattern(reference ? [reference] : (splitFormattedCells(rowLabel)[0] ?? ''))}`
      : '';
    return `(await ${this.script.useHelper('confirmRow')}(${locator}, [${patterns.join(', ')}]${label}))`;
  }

  /** Locates the element in the row whose fields have the recorded values, if only those distinguish the row. */
  private buildRowFieldsLocator(candidate: LocatorCandidate | undefined): string | undefined {
    const { scope, script, xpath, fingerprint } = this;
    const { values = [], key } = fingerprint.derived?.rowFields ?? {};
    if (!key?.inList || (candidate && !candidate.otherMatches.length)) return undefined;
    const steps = xpath.match(/\/+[^/]+/g) ?? [];
    // A fingerprint converted from version 1 has no `depth`.
    const depth = key.depth ?? steps.findLastIndex((step) => /^\/+(tr|li|article)\[/.test(step)) + 1;
    const [, rows, position] =
      /^(.+):nth-of-type\((\d+)\)$/.exec(convertXpathToCss(steps.slice(0, depth).join(''))) ?? [];
    if (!rows) throw new UnsupportedExportError("only a field's value identifies its row. Record the step again");
    const digests = key.indexes.map((index) => {
      const value = values[index] ?? '';
      const code = script.buildTextExpression(value);
      return `${index}: ${hasReferences(value) ? `${script.useHelper('toDigest')}(${code})` : code}`;
    });
    const texts = splitFormattedCells(fingerprint.row)
      .filter((cell) => getStableCells(cell).length)
      .map((cell) => this.buildWordPattern(cell));
    const args = [
      `${scope}.locator(${toStringLiteral(rows)})`,
      Number(position) - 1,
      `{ ${digests.join(', ')} }`,
      ...texts,
    ];
    const inner = [':scope', convertXpathToCss(steps.slice(depth).join(''))].filter(Boolean).join(' > ');
    const element = `(await ${script.useHelper('findRow')}(${args.join(', ')})).locator(${toStringLiteral(inner)})`;
    return candidate ? `${element}.and(${scope}${candidate.buildCode()})` : element;
  }

  /** Locates a grid cell by its row and column, regardless of its content. */
  private buildCellLocator(referenceKeys: RowKey[]): string | undefined {
    const { role = '', row, text, attributes } = this.fingerprint;
    const column = COLUMN_ATTRIBUTES.find((name) => typeof attributes?.[name] === 'string');
    const firstCell = splitFormattedCells(row).find((cell) => cell && cell !== text);
    if (!/^(grid)?cell$/.test(role) || !column || !firstCell) return undefined;
    const keys = referenceKeys.length ? referenceKeys : [{ text: firstCell, isWholeCell: true }];
    const filters = keys.map((key) => `.filter({ has: page.getByText(${this.buildKeyPattern(key, true)}) })`).join('');
    return `${this.scope}.getByRole('row')${filters}${buildAttributeLocator('', column, formatText(attributes?.[column] ?? ''))}`;
  }

  private buildKeyPattern({ text, isWholeCell, nextCell, isNegated = false }: RowKey, inCell: boolean): string {
    const [reference] = getReferences(text);
    if (reference?.notation) return this.script.buildValuePattern(reference, isNegated);
    const code = this.script.buildTextExpression(text);
    if (!isWholeCell) return `${this.script.useHelper('matchWholeWords')}(${code})`;
    return `${this.script.useHelper('matchExactText')}(${code}${nextCell && !inCell ? `, ${toStringLiteral(nextCell)}` : ''})`;
  }

  private buildRowLocator(keys: RowKey[], candidate?: LocatorCandidate): string {
    const { scope, script, xpath, fingerprint } = this;
    const rows = fingerprint.row ? [...xpath.matchAll(/\/(tr|li|article)\[\d+\](?=\/)/g)] : [];
    const row = rows.at(-1);
    const isTable = row?.[1] === 'tr';
    const [first = '', ...rest] = keys.map((key) => {
      // A row's text joins its cells without a space, which changes what a number, a sign or a date means.
      const cells = isTable && getReferences(key.text)[0]?.notation ? ".locator('td, th')" : '';
      return `${cells}.getByText(${this.buildKeyPattern(key, isTable)})`;
    });
    const isSimple = isTable && rows.length === 1;
    const filters = (isSimple ? [first, ...rest] : rest).map((text) => `.filter({ has: page${text} })`).join('');
    // A list item may be a menu inside the row, so it must hold an element like the target as well.
    const caption = isTable || candidate ? undefined : getRecordedCaption(fingerprint);
    // In a card of captioned values, the element nearest to a key is that key's own value.
    const captionTest = caption && `*[.//*[normalize-space()="${caption}"]]`;
    const xpathTest = isTable ? 'tr' : (captionTest ?? buildContainerTest(fingerprint, xpath));
    const container = isSimple
      ? `${scope}.getByRole('row')`
      : `${script.useHelper('locateContainer')}(${scope}${first}, ${toStringLiteral(xpathTest)})`;
    if (candidate) return container + filters + candidate.buildCode();
    if (caption) {
      const valueStep = toStringLiteral(`xpath=following::${fingerprint.tag}[1]`);
      return `${container}${filters}.getByText(${toStringLiteral(caption)}, { exact: true }).locator(${valueStep})`;
    }
    const [className] = /^[\w-]+/.exec(formatText(fingerprint.attributes?.class ?? '')) ?? [];
    const tagSelector =
      convertXpathToCss(`/${fingerprint.tag}`).replace(/:nth.*/, '') + (className ? `.${className}` : '');
    const innerSelector = isTable
      ? `:scope > ${convertXpathToCss(xpath.slice(row.index + row[0].length))}`
      : tagSelector;
    return `${container}${filters}.locator(${toStringLiteral(innerSelector)})`;
  }

  private buildSectionLocator(candidate: LocatorCandidate): string {
    const { scope, script, xpath, fingerprint } = this;
    const [reference] = getReferences(fingerprint.section);
    const title = script.buildTextExpression(reference ? [reference] : (fingerprint.section ?? ''));
    const pattern = reference ? script.buildWordsPattern([reference]) : `${title}, { exact: true }`;
    const heading = `${scope}.getByText(${pattern}).or(${scope}.getByLabel(${pattern}))`;
    return `${script.useHelper('locateContainer')}(${heading}, ${toStringLiteral(buildContainerTest(fingerprint, xpath))})${candidate.buildCode()}`;
  }
}

function buildScopedLocator(scope: string, locator: Locator, script: ScriptContext, payloads: string[] = []): string {
  const { xpath, fingerprint } = locator;
  if (fingerprint?.derived?.inClosedShadowRoot)
    script.preamble.add(`await ${script.useHelper('openShadowRoots')}(page);`);
  if (!fingerprint) return scope + buildImportedLocator(locator);
  const code = new LocatorBuilder(script, scope, xpath, fingerprint, payloads).build();
  // A web component has the same placeholder or label as the field in its shadow root.
  const isWrapped = /.\/\//.test(xpath) && /^(input|textarea|select)$/.test(fingerprint.tag);
  return isWrapped && /\.getBy(Placeholder|Label|Title)\(/.test(code)
    ? `${code}.locator('${fingerprint.tag}:scope')`
    : code;
}

/** Builds the expression for the page or frame that contains the target. */
export function buildFrameScope({ frames = [], frameIndex }: Target, page: string, script: ScriptContext): string {
  const frameScope = frames.reduce(
    (scope, frame) => `${buildScopedLocator(scope, frame, script)}.contentFrame()`,
    page,
  );
  if (!frameIndex) return frameScope;
  if (typeof frameIndex === 'number') return `(await ${script.useHelper('getFrameByIndex')}(${page}, ${frameIndex}))`;
  return frameIndex.reduce(
    (scope, index) => `${scope}.locator('iframe, frame').nth(${index}).contentFrame()`,
    frameScope,
  );
}

export function buildTargetLocator(target: Target, page: string, script: ScriptContext): string {
  const scope = buildFrameScope(target, page, script);
  script.usesFrameOrShadowRoot ||= scope !== page || /.\/\//.test(target.xpath);
  if (usesAddedRow(target)) return buildAddedRowLocator(scope, target, script);
  const payloads = getPayloadInputs(script.capability, target).map(({ name }) => name);
  return buildScopedLocator(scope, target, script, payloads);
}

/** Builds a locator for any visible element whose text matches `pattern`. */
export const buildVisibleTextLocator = (scope: string, pattern: string): string =>
  `${scope}.getByText(${pattern}).filter({ visible: true })`;

/** Builds assertions that the page shows each value that the target's recorded section heading refers to. */
export function buildIdentityAssertions(target: Target, page: string, script: ScriptContext): string[] {
  return getReferences(target.fingerprint?.section).map((reference) => {
    const pattern = script.buildWordsPattern([reference]);
    const scope = buildFrameScope(target, page, script);
    return `await expect(${buildVisibleTextLocator(scope, pattern)}.or(${scope}.getByLabel(${pattern})).first()).toBeVisible();`;
  });
}
