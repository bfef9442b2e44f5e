/** Which actions may save, send, pay or delete, and so must never be executed twice. */

import { getActionTraits } from '../capability/action-traits.ts';
import type { Fingerprint } from '../capability/fingerprint.ts';
import type { Action } from '../capability/schema.ts';
import { formatText } from '../capability/text.ts';
import { hasDangerousWord } from '../lexicon/dangerous-verbs.ts';
import { isWrite } from '../util/url-patterns.ts';
import { isLink } from './form-submissions.ts';

/** True if the action pays, sends or deletes, judging by its target's text or by its recorded requests. */
export function isConsequential(action: Action, chosen?: Fingerprint): boolean {
  if (!getActionTraits(action).activates) return false;
  const target = 'target' in action ? action.target : undefined;
  const texts = [target?.fingerprint?.name, target?.fingerprint?.text, target?.hint, chosen?.name, chosen?.text];
  return (
    hasDangerousWord(texts.flatMap((text) => (text ? formatText(text) : [])).join(' ')) ||
    Boolean(action.effects?.requests?.some(({ method }) => method === 'DELETE'))
  );
}

export const hasRecordedWrite = (action: Action): boolean => Boolean(action.effects?.requests?.some(isWrite));

/** True if executing the action a second time could have a different result from executing it once. */
export const isUnsafeToRepeat = (action: Action): boolean =>
  !getActionTraits(action).idempotent || hasRecordedWrite(action);

/** The fields of a run that describe its whole recording. */
interface CommitContext {
  recordedWrites: readonly unknown[];
  formCommits: ReadonlySet<Action>;
}

/**
 * True if the action may commit. Where the recording holds no write at all, the app saves by other means, and any
 * non-idempotent action may be the one that does. So may the action that `isLast`: nothing else explains the task.
 */
export function mayCommit(
  action: Action,
  { recordedWrites, formCommits }: CommitContext,
  isLast: boolean = false,
): boolean {
  if (hasRecordedWrite(action) || formCommits.has(action)) return true;
  if (getActionTraits(action).idempotent || (isLink(action) && action.effects?.download)) return false;
  return isLast || !recordedWrites.length || (isConsequential(action) && !action.effects?.navigation);
}
