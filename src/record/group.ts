import { type ActionDraft, hasActionType, hasReplayableEffect } from './draft.ts';

/** True if `draft` depends on `previous`, and so belongs to the same step. */
export function continuesStep(previous: ActionDraft | undefined, draft: ActionDraft): boolean {
  if (
    !previous ||
    previous.tab !== draft.tab ||
    previous.effects.navigation ||
    hasActionType(draft, 'check') ||
    hasActionType(draft, 'read')
  )
    return false;
  if (hasActionType(previous, 'hover') || hasActionType(previous, 'scroll')) return true;
  if (hasActionType(draft, 'upload')) return !draft.subject;
  // An option click belongs with the action that opened or filtered its list.
  if (hasActionType(draft, 'click'))
    return (
      Boolean(draft.rawAction.popup) &&
      (hasActionType(previous, 'text') ||
        hasActionType(previous, 'key') ||
        (hasActionType(previous, 'click') && !previous.rawAction.option))
    );
  if (hasActionType(draft, 'text')) {
    if (!hasActionType(previous, 'click') || previous.rawAction.option) return false;
    const followsCombobox =
      draft.subject !== undefined && previous.subject?.description.fingerprint.role === 'combobox';
    return (
      previous.rawAction.field === draft.subject?.id ||
      followsCombobox ||
      draft.rawAction.mode === 'editor' ||
      (previous.rawAction.count > 1 && !hasReplayableEffect(previous))
    );
  }
  if (hasActionType(draft, 'key')) {
    const isListArrowKey = (candidate: ActionDraft): boolean =>
      hasActionType(candidate, 'key') && /^Arrow(Up|Down)$/.test(candidate.rawAction.key);
    const isSameElement = draft.subject !== undefined && draft.subject.id === previous.subject?.id;
    return (
      (draft.rawAction.key === 'Tab' && !hasActionType(previous, 'click')) ||
      (isSameElement && (isListArrowKey(draft) || isListArrowKey(previous)))
    );
  }
  return false;
}
