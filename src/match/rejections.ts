/** Reports why a search did not choose a candidate. */
import type { ElementTraits } from '../capability/query.ts';
import { getDisplayName, getEntityText } from './scoring.ts';

/** Stable codes, documented for users of `target-searched`. */
export type RejectionReason =
  /** Another kind of element, such as a checkbox in place of a button. */
  | 'other-kind'
  /** Its name, or its markup if it has no name, does not identify it as the recorded element. */
  | 'other-meaning'
  /** It lacks this run's key, or belongs to another record or month. */
  | 'other-entity'
  | 'other-row'
  | 'other-section'
  /** It answers a dialog that asks another question. */
  | 'other-dialog'
  | 'other-page-area'
  /** It is a better match for one of the recorded look-alikes. */
  | 'look-alike'
  /** It is at the recorded XPath, but has changed, so only healing may accept it. */
  | 'changed'
  /** Another candidate matches better. */
  | 'outranked'
  /** It matches, but cannot be told from another candidate or from a recorded duplicate. */
  | 'tied';

export interface Rejection<T> {
  candidate: T;
  reason: RejectionReason;
  score: number;
}

export interface RejectedCandidate {
  /** The role, the name and the row or section: `button "Remove" in "Ann | Admin"`. */
  description: string;
  xpath: string;
  reason: RejectionReason;
}

const MAX_REPORTED_COUNT = 5;

function describeCandidate(traits: ElementTraits): string {
  const [name, context] = [getDisplayName(traits), getEntityText(traits) ?? traits.section];
  return [traits.role ?? traits.tag, name && `"${name}"`, context && `in "${context}"`].filter(Boolean).join(' ');
}

/** The best of `rejections`: those that tied, then by score. */
export function reportRejections(
  rejections: Rejection<{ traits: ElementTraits; xpath: string }>[],
): RejectedCandidate[] {
  return rejections
    .toSorted((a, b) => Number(b.reason === 'tied') - Number(a.reason === 'tied') || b.score - a.score)
    .slice(0, MAX_REPORTED_COUNT)
    .map(({ candidate: { traits, xpath }, reason }) => ({ description: describeCandidate(traits), xpath, reason }));
}
