/** Merges drafts into one action per intent: a new entry replaces the presses and corrections that led to it. */
import { type ActionDraft, hasActionType, hasReplayableEffect, type RawAction, type SwitchChange } from './draft.ts';
import type { ObservedElement } from './observation.ts';

/** The number of drafts to search backwards for a corrected value. */
const MAX_CORRECTION_DISTANCE = 60;
const VALUE_SET_INPUT_TYPES = /^(range|color|date|time|datetime-local|month|week)$/;

const isTabKey = (draft: ActionDraft | undefined): boolean =>
  hasActionType(draft, 'key') && draft.rawAction.key === 'Tab';

/** Removes trailing clicks that only focused the field of `entry`. */
export function dropFocusClicks(drafts: ActionDraft[], entry: ActionDraft): void {
  const { subject, rawAction } = entry;
  const needsCaret = rawAction.type === 'text' && (rawAction.mode === 'caret' || rawAction.mode === 'editor');
  const isAlwaysRedundant =
    rawAction.type !== 'text' || VALUE_SET_INPUT_TYPES.test(subject?.description.fingerprint.type ?? '');
  for (let last = drafts.at(-1); last && subject; last = drafts.at(-1)) {
    const isOnField = hasActionType(last, 'click')
      ? last.rawAction.field === subject.id
      : rawAction.type !== 'text' && hasActionType(last, 'key') && last.subject?.id === subject.id && !isTabKey(last);
    if (needsCaret && hasActionType(last, 'click'))
      last.rawAction.precise ||= isOnField || last.subject?.description.xpath === subject.description.xpath;
    if (needsCaret || !isOnField || (!isAlwaysRedundant && (last.effects.changed || hasReplayableEffect(last)))) return;
    drafts.pop();
  }
}

/**
 * True if only commands, such as Bold, followed the last typing into `fieldId`, so the caret has not moved.
 * Moving it to the end again would undo those commands.
 */
export function isCaretPreserved(drafts: ActionDraft[], fieldId: string): boolean {
  const isCommand = (draft: ActionDraft): boolean =>
    hasActionType(draft, 'key')
      ? draft.rawAction.modifiers.length > 0
      : hasActionType(draft, 'hover') ||
        (hasActionType(draft, 'click') && !draft.rawAction.field && !hasReplayableEffect(draft));
  const lastNonCommand = drafts.findLast((draft) => !isCommand(draft));
  return (
    hasActionType(lastNonCommand, 'text') && lastNonCommand.subject?.id === fieldId && lastNonCommand !== drafts.at(-1)
  );
}

/** Removes and returns the earlier draft for the field of `entry`, unless the page may have used its value. */
export function dropCorrectedEntry(drafts: ActionDraft[], entry: ActionDraft): ActionDraft | undefined {
  if (hasActionType(entry, 'text') && entry.rawAction.mode !== 'fill') return;
  for (let index = drafts.length - 1; index >= Math.max(0, drafts.length - MAX_CORRECTION_DISTANCE); index--) {
    const draft = drafts[index] as ActionDraft;
    if (draft.rawAction.type === entry.rawAction.type && draft.subject?.id === entry.subject?.id) {
      if (
        'anew' in entry.rawAction &&
        entry.rawAction.anew &&
        'value' in draft.rawAction &&
        draft.rawAction.value !== ''
      )
        return;
      const isLast = index === drafts.length - 1;
      if (draft.effects.navigation || (!isLast && (hasReplayableEffect(draft) || hasActionType(draft, 'select'))))
        return;
      return drafts.splice(index, 1)[0];
    }
    const isPassive =
      hasActionType(draft, 'text') ||
      isTabKey(draft) ||
      (hasActionType(draft, 'click') && draft.rawAction.field !== undefined);
    if (!isPassive || hasReplayableEffect(draft)) return;
  }
}

/** Replaces the latest click or key press with a toggle to `checked`. */
export function convertToToggle(drafts: ActionDraft[], subject: ObservedElement, checked: boolean): void {
  const last = drafts.at(-1);
  if (!hasActionType(last, 'click') && !hasActionType(last, 'key')) return;
  const gesture = { rawAction: last.rawAction, subject: last.subject };
  Object.assign(last, { rawAction: { type: 'toggle', checked, gesture }, subject });
}

export function undoToggle(drafts: ActionDraft[]): void {
  const last = drafts.at(-1);
  if (hasActionType(last, 'toggle')) Object.assign(last, last.rawAction.gesture);
}

/** Merges the latest click into the previous one, as a double or triple click. */
export function mergeRepeatedClick(drafts: ActionDraft[], count: number): void {
  const last = drafts.at(-1);
  if (!hasActionType(last, 'click')) return;
  const index = drafts.findLastIndex((draft) => draft !== last && !hasActionType(draft, 'hover'));
  const first = drafts[index];
  // The first click may have become a choice in a list box.
  if (!hasActionType(first, 'click') || first.subject?.id !== last.subject?.id)
    last.rawAction.count = Math.min(count, 2);
  else if (first.rawAction.count < 3 && first.rawAction.count === count - 1) {
    Object.assign(first, { updatedAt: last.startedAt, rawAction: { ...first.rawAction, count } });
    drafts.length = index + 1;
  }
}

export function markSwitched(drafts: ActionDraft[], switched: SwitchChange): void {
  const last = drafts.at(-1);
  if ((hasActionType(last, 'click') && last.rawAction.count === 1) || hasActionType(last, 'key'))
    last.rawAction.switched = switched;
}

/** Converts the latest action to an option click. Drops preceding arrow keys, except one that opens the list. */
export function convertToOptionClick(drafts: ActionDraft[], option: ObservedElement | undefined): void {
  const last = drafts.at(-1);
  if (!option) {
    if (hasActionType(last, 'click')) Object.assign(last.rawAction, { option: {}, popup: true });
    return;
  }
  if (!hasActionType(last, 'key')) return;
  const isArrow = (draft: ActionDraft): boolean =>
    hasActionType(draft, 'key') && draft.rawAction.key.startsWith('Arrow');
  const firstArrowIndex = drafts.slice(0, -1).findLastIndex((draft) => !isArrow(draft)) + 1;
  const firstArrowOpensList =
    option.since >= (drafts[firstArrowIndex]?.startedAt ?? 0) ||
    !(hasActionType(drafts[firstArrowIndex - 1], 'text') || hasActionType(drafts[firstArrowIndex - 1], 'click'));
  const rawAction = {
    type: 'click',
    count: 1,
    button: 'left',
    modifiers: [],
    point: { x: 0, y: 0 },
    option: {},
    popup: true,
  } satisfies RawAction;
  drafts.splice(firstArrowOpensList ? firstArrowIndex + 1 : firstArrowIndex, drafts.length, {
    ...last,
    rawAction,
    subject: option,
  });
}
