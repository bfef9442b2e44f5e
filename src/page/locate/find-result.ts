import type { RejectedCandidate } from '../../match/rejections.ts';

export type FindResult = (
  | { status: 'found'; element: Element; by: 'cache' | 'local' }
  | { status: 'ambiguous' | 'missing' }
) & {
  /** The best candidates that were not chosen. Absent for a cache hit. */
  rejected?: RejectedCandidate[];
};
