import { expect } from 'vitest';
import type { UsageErrorCode } from '../../src/capability/errors.ts';
import type { RunErrorCode } from '../../src/replay/errors.ts';

/**
 * Matches an error, a run's result or a worker's refusal by its `code`. `detail` is for page text or a value that the
 * message must name, not for its wording.
 */
export function matchError(code: UsageErrorCode | RunErrorCode | 'STORAGE_FULL', detail: string | RegExp = '') {
  const message = typeof detail === 'string' ? expect.stringContaining(detail) : expect.stringMatching(detail);
  return expect.objectContaining({ code, message });
}
