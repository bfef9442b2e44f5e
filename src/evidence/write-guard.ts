/** Decides whether a write carries this run's values in the fields where the recorded write carried its own. */
import { isSameValue, mayHoldValue } from './field-values.ts';
import type { RequestField } from './request-fields.ts';

/** A field of a recorded write, with this run's value. */
export interface ExpectedField extends RequestField {
  /** The input's default, which is normally the value that it was recorded with. */
  recordedValue?: string;
  /** For a choice: the known labels. The field may hold an option's id, so only another label is a mismatch. */
  labels?: string[];
  /** Values that other recorded writes send in the same field. */
  alternatives: string[];
  /** Another recorded write carries the same input. */
  isInOtherWrite: boolean;
  isSecret: boolean;
}

const MAX_QUOTED_LENGTH = 200;

/** A quantity, an amount or a page size, which equals another field or is multiplied into it by coincidence. */
const isShortNumber = (value: string): boolean => /^(?:\d{1,3}|\d{1,3}00|[\d.,]+[.,]\d{1,2})$/.test(value.trim());

/** True if the recording may have bound `expected` to its input by coincidence, as `limit=100` to an amount of 100. */
function isCoincidence(expected: ExpectedField, actualValue: string, fields: RequestField[]): boolean {
  const { path, value, recordedValue, isInOtherWrite } = expected;
  const isUnchanged = recordedValue === undefined || isSameValue(actualValue, recordedValue);
  const isNumber = isShortNumber(recordedValue ?? actualValue);
  if (isNumber && isUnchanged && isInOtherWrite) return true;
  const isInCents = (other: string): boolean => isNumber && Number(other) === Math.round(Number(value) * 100);
  if (!fields.some((other) => other.path !== path && (isSameValue(other.value, value) || isInCents(other.value))))
    return false;
  if (isNumber) return isUnchanged || !path.startsWith('path.');
  // A plain word may be a constant too, such as a status or a prefilled city. An identifier or an address is not.
  return isUnchanged && !/[\d@]/.test(actualValue);
}

function isMismatch(expected: ExpectedField, actualValues: string[], fields: RequestField[]): boolean {
  const { value, alternatives, labels } = expected;
  const isAccepted = (actual: string): boolean =>
    [value, ...alternatives].some((accepted) => mayHoldValue(actual, accepted)) ||
    (labels !== undefined && !labels.some((label) => isSameValue(actual, label))) ||
    isCoincidence(expected, actual, fields);
  return actualValues.length > 0 && !actualValues.some(isAccepted);
}

/** A long value is left out, not truncated: a truncated secret would not be recognized and masked. */
const quoteValue = (value: string): string =>
  value.length > MAX_QUOTED_LENGTH ? `a text of ${value.length} characters` : `"${value}"`;

/** Describes the first of `expectedFields` that holds another value in `fields`. A missing field is no mismatch. */
export function findFieldMismatch(expectedFields: ExpectedField[], fields: RequestField[]): string | undefined {
  const fieldsByPath = Map.groupBy(fields, ({ path }) => path);
  for (const expected of expectedFields) {
    const actualValues = fieldsByPath.get(expected.path)?.map(({ value }) => value) ?? [];
    if (!isMismatch(expected, actualValues, fields)) continue;
    const name = expected.path.replace(/^path\./, 'path segment ').replace(/^(body|query)\./, '$1 field ');
    if (expected.isSecret) return `its ${name} did not hold this run's secret`;
    return `its ${name} held ${quoteValue(actualValues[0] ?? '')}, and this run's value is ${quoteValue(expected.value)}`;
  }
}
