/** Converts the model's actions to replay steps: removes redundant actions, and groups the rest by intent. */
import { getActionTraits, hasTrait } from '../capability/action-traits.ts';
import { assignNodeIds } from '../capability/node-ids.ts';
import type { Action, Step } from '../capability/schema.ts';

/** An action that happened and was verified. */
export interface HistoryEntry {
  action: Action;
  intent?: string;
  /** The element's role in the outline. */
  role?: string;
  /** The tab's URL before and after the action. */
  from: string;
  to: string;
}

const OPTION_ROLE = /^(option|menuitem)/;

const getTargetKey = (action: Action | undefined): string | undefined =>
  action && 'target' in action && action.target
    ? [action.tab, ...(action.target.frames ?? []).map((frame) => frame.xpath), action.target.xpath].join(' ')
    : undefined;

/** True if the action navigated to another page and had no side effect. */
function isPureNavigation({ action, from, to, role }: HistoryEntry): boolean {
  const { requests = [], dialogs, download, opensTab, confirmation } = action.effects ?? {};
  if (from === to || dialogs || download || opensTab || confirmation) return false;
  const isNavigation = hasTrait(action, 'navigates') || (hasTrait(action, 'clicks') && role === 'link');
  return isNavigation && requests.every(({ method }) => method === 'GET');
}

/** Returns `history` with `entry` appended, without the navigation loops and corrections that it makes redundant. */
export function appendToHistory(history: HistoryEntry[], entry: HistoryEntry): HistoryEntry[] {
  const { action } = entry;
  if (isPureNavigation(entry)) {
    const navigationStart = history.findLastIndex((earlier) => !isPureNavigation(earlier)) + 1;
    const loopStart = history.findIndex((earlier, index) => index >= navigationStart && earlier.from === entry.to);
    // A round trip empties a form that was being filled, which a replay has to do too.
    const before = history[loopStart - 1];
    if (loopStart >= 0 && !(before && before.from === before.to && hasTrait(before.action, 'interactive')))
      return history.slice(0, loopStart);
  }
  if (!hasTrait(action, 'interactive')) return [...history, entry];
  const last = history.at(-1);
  const isFocusClick = last && hasTrait(last.action, 'clicks') && last.role === 'textbox' && !last.action.effects;
  const isCorrection =
    last && hasTrait(action, 'setsValue') && getActionTraits(last.action).use === getActionTraits(action).use;
  const replacesLast =
    getTargetKey(last?.action) === getTargetKey(action) &&
    (isCorrection || (isFocusClick && hasTrait(action, 'entersText')));
  return replacesLast ? appendToHistory(history.slice(0, -1), entry) : [...history, entry];
}

function belongToSameStep(previous: HistoryEntry, entry: HistoryEntry): boolean {
  if (previous.from !== previous.to || ![previous, entry].every(({ action }) => hasTrait(action, 'interactive')))
    return false;
  if (entry.intent && entry.intent === previous.intent) return true;
  if (hasTrait(previous.action, 'revealsTarget')) return true;
  if ('key' in entry.action) return getTargetKey(previous.action) === getTargetKey(entry.action);
  return hasTrait(entry.action, 'clicks') && OPTION_ROLE.test(entry.role ?? '');
}

export function groupIntoSteps(history: HistoryEntry[]): Step[] {
  const groups: HistoryEntry[][] = [];
  history.forEach((entry, index) => {
    const previous = history[index - 1];
    if (previous && belongToSameStep(previous, entry)) groups.at(-1)?.push(entry);
    else groups.push([entry]);
  });
  // Titles are generated from the actions, so that a title cannot misrepresent its step.
  return assignNodeIds(groups.map((group) => ({ actions: group.map((entry) => entry.action) })));
}
