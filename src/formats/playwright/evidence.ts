/** Asserts that the page shows this run's values where the recording showed its own, before and after an action. */
import type { Action, ValueLocation } from '../../capability/schema.ts';
import { getReferences } from '../../capability/text.ts';
import { parseDateValue } from '../../util/dates.ts';
import { parseNumericValue } from '../../util/numbers.ts';
import { buildCall, toStringLiteral } from './code.ts';
import type { ScriptContext } from './script.ts';

const SELECTOR_BY_AREA: Partial<Record<ValueLocation['area'], string>> = {
  heading: 'h1, h2, h3, h4, h5, h6, [role=heading]',
  dialog: 'dialog, [role=dialog], [role=alertdialog]',
  field: 'input, textarea',
};
const ROUNDED_NUMBER_PATTERN = /\.\d{3,}$/;

/** A pattern for each way in which a page may spell the location's value. */
function buildSpellings({ value }: ValueLocation, script: ScriptContext): string[] {
  const [reference] = getReferences(value);
  const recordedValue = reference
    ? ('input' in reference && script.inputs.get(reference.input)?.default) || ''
    : `${value}`;
  const expression = script.buildTextExpression(value);
  if (ROUNDED_NUMBER_PATTERN.test(recordedValue) && parseNumericValue(recordedValue)) return [];
  if (parseDateValue(recordedValue))
    return ['dayFirst', 'monthFirst'].map((order) => `${script.useHelper('matchDate')}(${expression}, '${order}')`);
  const mayBeReformatted = (reference && script.isNumber(reference)) || parseNumericValue(recordedValue);
  return [
    `${script.useHelper('matchValue')}(${expression})`,
    ...(mayBeReformatted ? [`${script.useHelper('matchNumber')}(${expression})`] : []),
  ];
}

function buildLocationAssertions(locations: ValueLocation[], page: string, script: ScriptContext): string[] {
  const lines = locations.flatMap((location) => {
    const spellings = location.area === 'url' ? [] : buildSpellings(location, script);
    const selector = toStringLiteral(SELECTOR_BY_AREA[location.area] ?? 'body');
    return spellings.length ? `await ${buildCall(script.useHelper('expectShown'), page, selector, ...spellings)};` : [];
  });
  return [...new Set(lines)];
}

export const buildRecordAssertions = ({ shows = [], tab }: Action, script: ScriptContext): string[] =>
  buildLocationAssertions(shows, script.getPageVariable(tab), script);

/** A confirmation is asserted with the other effects. It makes up for a row, which may be on another page of its list. */
export function buildResultAssertions({ effects = {}, tab }: Action, script: ScriptContext): string[] {
  const { shows = [], texts: [text] = [], variesName } = effects.signature ?? {};
  const isConfirmed = effects.confirmation !== undefined;
  const page = script.getPageVariable(tab);
  const locations = shows.filter(({ area }) => area !== 'list' || !isConfirmed);
  const lines = buildLocationAssertions(locations, page, script);
  if (isConfirmed || variesName || text === undefined) return lines;
  const pattern = script.buildMessagePattern(text);
  return [
    ...lines,
    `await expect.poll(() => ${script.useHelper('isTextInAnyFrame')}(${page}, ${pattern})).toBe(true);`,
  ];
}
