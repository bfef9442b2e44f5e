import Papa from 'papaparse';
import type { OutputValue } from '../capability/checkpoint.ts';
import type { Capability } from '../capability/schema.ts';
import type { BatchRow } from './rows.ts';

/** The columns that a report adds to the inputs and outputs. */
export const REPORT_COLUMNS = ['row', 'status', 'outcome', 'message'] as const;

/** Returns the index of the status column if `headings` are a report's, else -1. */
export function findStatusColumn(headings: string[]): number {
  const findColumn = (name: string): number =>
    headings.findIndex((heading) => heading === name || heading === `run ${name}`);
  return REPORT_COLUMNS.every((name) => findColumn(name) >= 0) ? findColumn('status') : -1;
}

/** Text that a spreadsheet would run as a formula. A plain signed number is not one. */
const FORMULA = /^(?![+-]\d+(\.\d+)?$)(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** Removes the `'` that `buildCsvReport` puts before a formula, so that a report's rows can be run again. */
export const unescapeFormula = (text: string): string =>
  text.startsWith("'") && FORMULA.test(text.slice(1)) ? text.slice(1) : text;

const formatCell = (value: OutputValue | undefined): string =>
  typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');

const getOwnValue = <Value>(record: Record<string, Value> | undefined, name: string): Value | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

/** Each row's status, inputs and outputs, as a CSV that is safe to open in a spreadsheet. */
export function buildCsvReport(capability: Pick<Capability, 'outputs'>, rows: readonly BatchRow[]): string {
  const inputs = Object.keys(rows[0]?.inputs ?? {});
  const outputs = capability.outputs.map(({ name }) => name);
  // An input keeps its name, so that the report can be read as a batch.
  const usedHeadings = new Set(inputs.map((name) => name.toLowerCase()));
  const allocateHeading = (prefix: string, name: string): string => {
    const uniqueHeading = usedHeadings.has(name.toLowerCase()) ? `${prefix} ${name}` : name;
    usedHeadings.add(uniqueHeading.toLowerCase());
    return uniqueHeading;
  };
  const [row, status, outcome, message] = REPORT_COLUMNS.map((name) => allocateHeading('run', name));
  const fields = [row, status, outcome, ...inputs, ...outputs.map((name) => allocateHeading('output', name)), message];
  const data = rows.map((entry) => [
    String(entry.number),
    entry.status,
    entry.outcome ?? '',
    ...inputs.map((name) => formatCell(getOwnValue(entry.inputs, name))),
    ...outputs.map((name) => formatCell(getOwnValue(entry.outputs, name))),
    entry.message ?? '',
  ]);
  // Quoting keeps each cell intact where the spreadsheet splits on semicolons. The BOM tells Excel it is UTF-8.
  return `\uFEFF${Papa.unparse([fields, ...data], { quotes: true, escapeFormulae: FORMULA })}\r\n`;
}
