/** Code for a target in a row that the test itself adds to a list. */
import { getKeyReferences } from '../../capability/bind.ts';
import type { Action, AddedRow, Target } from '../../capability/schema.ts';
import { getActionTargets } from '../../capability/walk.ts';
import { toStringLiteral } from './code.ts';
import { type ScriptContext, UnsupportedExportError } from './script.ts';
import { convertXpathToCss } from './selectors.ts';

type AddedRowTarget = Target & { addedRow: AddedRow };

/** A keyed locator needs no snapshot: it fails in Playwright's strict mode if an older row has the same keys. */
export const usesAddedRow = (target: Target): target is AddedRowTarget =>
  target.addedRow !== undefined && getKeyReferences(target.fingerprint).every(({ field }) => field === 'section');

/** The selectors of the list's rows, and of the target inside its row. */
function splitSelector({ xpath, addedRow }: AddedRowTarget): { rows: string; inner: string } {
  const steps = convertXpathToCss(xpath).split(' > ');
  const rowEnd = steps.length - addedRow.depth;
  // A message that the new row brings with it may shift the list, so only the steps inside the row keep their indexes.
  const rows = steps.slice(0, rowEnd).map((step) => step.replace(/:nth-of-type\(\d+\)$/, ''));
  const inner = steps.slice(rowEnd).join(' > ');
  return { rows: rows.join(' > ') + (inner && `:has(> ${inner})`), inner };
}

/** Several lists may gain a row through one action, and one row may hold several targets. */
function getSnapshotVariable(target: AddedRowTarget, script: ScriptContext): string {
  const targets = getSnapshotTargets(target.addedRow.since, script);
  const selectors = [...new Set(targets.map((other) => splitSelector(other).rows))];
  const index = selectors.indexOf(splitSelector(target).rows);
  return `rowsBefore${target.addedRow.since}${index > 0 ? `_${index}` : ''}`;
}

const getSnapshotTargets = (id: number, { capability }: ScriptContext): AddedRowTarget[] =>
  capability.steps
    .flatMap(({ actions }) => actions.flatMap(getActionTargets))
    .filter(usesAddedRow)
    .filter(({ addedRow }) => addedRow.since === id);

const getSnapshotType = (script: ScriptContext): string =>
  `Awaited<ReturnType<typeof ${script.useHelper('readRows')}>>`;

/** The statements that note the rows of each list to which `action` adds one. */
export function buildRowSnapshotLines(
  { listSnapshot }: Action,
  buildScope: (target: Target) => string,
  script: ScriptContext,
): string[] {
  const lines = (listSnapshot === undefined ? [] : getSnapshotTargets(listSnapshot, script)).flatMap((target) => {
    const [variable, rows] = [getSnapshotVariable(target, script), toStringLiteral(splitSelector(target).rows)];
    script.declareVariable(variable, getSnapshotType(script));
    return [
      // Rows that are still loading would later seem to have been added.
      `await page.waitForLoadState('networkidle', { timeout: 2000 }).catch(() => {});`,
      `${variable} = await readRows(${buildScope(target)}.locator(${rows}));`,
    ];
  });
  return [...new Set(lines)];
}

export function buildAddedRowLocator(scope: string, target: AddedRowTarget, script: ScriptContext): string {
  const variable = getSnapshotVariable(target, script);
  if (!script.preamble.has(`let ${variable}: ${getSnapshotType(script)};`))
    throw new UnsupportedExportError('no earlier action adds the row that it acts on');
  const { rows, inner } = splitSelector(target);
  const { index, count } = target.addedRow;
  const row = `(await ${script.useHelper('findAddedRow')}(${scope}.locator(${toStringLiteral(rows)}), ${variable}, ${index}, ${count}))`;
  return inner ? `${row}.locator(${toStringLiteral(`:scope > ${inner}`)})` : row;
}
