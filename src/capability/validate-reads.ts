import { UsageError } from './errors.ts';
import type { Capability } from './schema.ts';

/**
 * Throws if two actions read into one output, since a run would lose the first value. This is checked before a run or
 * an export, not in `validateCapability`, so that such a capability can still be opened and corrected.
 */
export function validateReads({ steps }: Pick<Capability, 'steps'>): void {
  const stepNumberByOutput = new Map<string, number>();
  for (const [index, { actions }] of steps.entries()) {
    for (const action of actions) {
      if (!('output' in action)) continue;
      const earlierNumber = stepNumberByOutput.get(action.output);
      if (earlierNumber)
        throw new UsageError(
          `Step ${index + 1} reads the output "${action.output}", which step ${earlierNumber} has already read, so the first value would be lost. Read it into another output, or delete one of the reads.`,
          'INVALID_CAPABILITY',
        );
      stepNumberByOutput.set(action.output, index + 1);
    }
  }
}
