/** Compares rows by the values of their fields. */
import type { ElementTraits } from '../capability/query.ts';
import { computeDigest, isDigest } from '../util/digest.ts';
import type { ExpectedElement } from './expected-element.ts';
import { isFieldLike } from './scoring.ts';

/** `expected` may hold an input's value in place of a digest. */
function hasSameValue(expected: ElementTraits, candidate: ElementTraits, index: number): boolean {
  const value = expected.derived?.rowFields?.values[index];
  return (
    value !== undefined &&
    candidate.derived?.rowFields?.values[index] === (isDigest(value) ? value : computeDigest(value))
  );
}

/** 0 unless the candidate's row has the recorded key. Then 1, plus up to 1 for its other fields. */
export function scoreRowFields(expected: ElementTraits, candidate: ElementTraits): number {
  const { values = [], key } = expected.derived?.rowFields ?? {};
  if (!key?.indexes.every((index) => hasSameValue(expected, candidate, index))) return 0;
  const matches = values.filter((value, index) => !value || hasSameValue(expected, candidate, index));
  return 1 + matches.length / values.length;
}

/** True if the candidate's row has the key that distinguished the recorded row from its siblings. */
export const hasListedRowKey = (expected: ElementTraits, candidate: ElementTraits): boolean =>
  expected.derived?.rowFields?.key?.inList === true && scoreRowFields(expected, candidate) > 0;

/** True if every compared field of the candidate's row has its recorded value, or if none was recorded. */
export const hasUnchangedRowFields = (expected: ElementTraits, candidate: ElementTraits): boolean =>
  !expected.derived?.rowFields || scoreRowFields(expected, candidate) === 2;

/** True if `candidate` is in one of the rows that the recording saw beside the target's. */
export function isInRecordedSiblingRow({ traits, duplicates }: ExpectedElement, candidate: ElementTraits): boolean {
  const { key } = traits.derived?.rowFields ?? {};
  return (
    key?.inList === true &&
    !scoreRowFields(traits, candidate) &&
    duplicates.some((duplicate) => key.indexes.every((index) => hasSameValue(duplicate, candidate, index)))
  );
}

/**
 * True if only a row with the recorded key is accepted. Otherwise a field may be filled by position, as in another
 * customer's form. `isSameList`: the page still has another of the recorded rows.
 */
export function requiresRowKey({ traits, purpose }: ExpectedElement, isSameList = false): boolean {
  const { values = [], key } = traits.derived?.rowFields ?? {};
  if (!key) return false;
  const isSelectedByInput = key.source !== 'user' && key.indexes.some((index) => !isDigest(values[index] ?? ''));
  if (purpose === 'act' && !isFieldLike(traits)) return key.inList || isSelectedByInput;
  return key.inList && (isSelectedByInput || (isSameList && key.source === 'page'));
}
