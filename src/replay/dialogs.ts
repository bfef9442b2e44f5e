import type { Action, Dialog } from '../capability/schema.ts';
import { getReferences, resolveReference, resolveText, type Values } from '../capability/text.ts';
import { alignCredentials } from '../match/redacted-text.ts';
import { parseDateValue } from '../util/dates.ts';
import { isSameNumber, NUMBER } from '../util/numbers.ts';
import { normalizeForMatching } from '../util/text-matching.ts';
import { respellValue } from '../util/value-matching.ts';
import type { Run } from './run-state.ts';
import type { DialogHandler, OpenDialog } from './tab.ts';

/** A recording stores this many characters of a dialog's message. */
export const MAX_DIALOG_MESSAGE_LENGTH = 2000;

/** A number, or any other character but a space. */
const TOKEN = new RegExp(`${NUMBER.source}|\\S`, 'gu');

const splitTokens = (text: string): string[] => normalizeForMatching(text).match(TOKEN) ?? [];
const isNumber = (token: string): boolean => /^\d/.test(token);

/**
 * Whether `actual` is the recorded dialog with this run's `values` in place of the bound ones. Only case, spacing and
 * the format of a bound number or date may differ. `#` stands for any number. So does every unbound number of an alert, which
 * offers no choice and often reports a generated id.
 */
export function matchesDialog({ type, message }: Dialog, actual: OpenDialog, values: Values): boolean {
  if (type !== actual.type || type === 'beforeunload') return type === actual.type;
  const expectedMessage = resolveText(message, values);
  const actualMessage = alignCredentials(expectedMessage, actual.message.slice(0, MAX_DIALOG_MESSAGE_LENGTH));
  if (normalizeForMatching(expectedMessage) === normalizeForMatching(actualMessage)) return true;
  const matchers = [message].flat().flatMap((part) => {
    const isBound = typeof part !== 'string';
    return splitTokens(isBound ? resolveReference(part, values) : part).map((expected) => (token: string) => {
      if (token === expected) return true;
      if (isBound) return isSameNumber(token, expected, part.notation);
      return isNumber(token) && (expected === '#' || (type === 'alert' && isNumber(expected)));
    });
  });
  const tokens = splitTokens(
    getReferences(message).reduce((text, reference) => {
      const value = resolveReference(reference, values);
      return parseDateValue(value) ? respellValue(text, value, reference.notation) : text;
    }, actualMessage),
  );
  return tokens.length === matchers.length && tokens.every((token, index) => matchers[index]?.(token));
}

/** Gives each recorded answer once, and only to the dialog that it was recorded for. */
export function createDialogHandler(run: Run, action: Action): DialogHandler {
  const expected = [...(action.effects?.dialogs ?? [])];
  return (actual) => {
    const index = expected.findIndex((dialog) => matchesDialog(dialog, actual, run.values));
    const [dialog] = index < 0 ? [] : expected.splice(index, 1);
    return (
      dialog && {
        accept: dialog.accept,
        answer: dialog.answer === undefined ? undefined : resolveText(dialog.answer, run.values),
      }
    );
  };
}
