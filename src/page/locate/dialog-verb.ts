import { UNIVERSAL_SCOPE_PATTERN } from '../../lexicon/synonyms.ts';
import { extractTerms, isActionOnlyName, isActionTerm } from '../../match/name-comparison.ts';
import { CELL_SEPARATOR } from '../../util/text-matching.ts';
import { getAriaName } from './accessible-name.ts';
import { HEADING_SELECTOR } from './context.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { clipText, getCellText, getVisibleText } from './text.ts';

export const DIALOG_SELECTOR = 'dialog,[role=dialog],[role=alertdialog]';
const MAX_ELEMENT_COUNT = 40;
const QUESTION_VERB_PATTERN = /^(\p{Lu}\p{Ll}{1,15}) [^|]*\?/u;

const extractVerb = memoizeDomRead((dialog: Element): string => {
  if (
    dialog.getElementsByTagName('*').length > MAX_ELEMENT_COUNT ||
    dialog.querySelector(HEADING_SELECTOR) ||
    getAriaName(dialog)
  )
    return '';
  const cells = getCellText(dialog).split(CELL_SEPARATOR);
  const message = cells.filter((cell) => cell.endsWith('?') || !isActionOnlyName(cell)).join(CELL_SEPARATOR);
  const terms = extractTerms(message);
  const verb = terms.find(isActionTerm) ?? QUESTION_VERB_PATTERN.exec(message)?.[1]?.toLowerCase();
  if (!verb) return '';
  return terms.some((term) => UNIVERSAL_SCOPE_PATTERN.test(term)) ? `${verb} all` : verb;
});

/**
 * The verb in the question of the small, untitled dialog around `button`: "delete", or "delete all". The rest of the
 * message varies with the entity, and may contain a secret.
 */
export function getDialogVerb(button: Element): string {
  const dialog = button.closest(DIALOG_SELECTOR);
  return dialog ? extractVerb(dialog) : '';
}

/** A long token with a digit may be a generated key, and is not part of the question. */
const TOKEN_PATTERN = /(?=[\w-]*\d)[\w-]{12,}/g;

const readMessage = memoizeDomRead((dialog: Element): string => {
  if (dialog.getElementsByTagName('*').length > MAX_ELEMENT_COUNT || dialog.querySelector(HEADING_SELECTOR)) return '';
  const commands = Array.from(dialog.querySelectorAll('a,button,[role=button]'), getVisibleText);
  const message = getCellText(dialog)
    .split(CELL_SEPARATOR)
    .filter((cell) => !commands.includes(cell))
    .join(' ');
  // A named dialog that asks nothing is a popover, whose content varies.
  const isPopover = getAriaName(dialog) && dialog.role !== 'alertdialog' && !/[?？؟]/.test(message);
  return isPopover ? '' : clipText(message.replace(TOKEN_PATTERN, '0'), 400);
});

/** The message of the small dialog with no heading around `button`. */
export function getDialogText(button: Element): string {
  const dialog = button.closest(DIALOG_SELECTOR);
  return dialog ? readMessage(dialog) : '';
}
