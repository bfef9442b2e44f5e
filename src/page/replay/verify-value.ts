/** Verifies that an element has the expected value after an action. */

import { parseNumber } from '../../capability/values.ts';
import { collapseWhitespace } from '../../util/text-matching.ts';
import {
  findEditableField,
  getFieldSecrecy,
  getFieldValue,
  getToggleState,
  isEditorInputProxy,
} from '../locate/fields.ts';
import { getDeepActiveElement } from '../locate/shadow.ts';
import type { ValueExpectation } from '../page-api.ts';
import { resolveTextField } from './actionability.ts';

const toAlphanumeric = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function parseFieldNumber(text: string): number | undefined {
  const parsed = parseNumber(text.replace(/(?<=^\D*[1-9]\d{0,2}),(?=\d{3}$)/, ''));
  return 'value' in parsed ? Number(parsed.value) : undefined;
}

/** A page may reformat a value (letter case, an input mask's punctuation), but must not change its meaning. */
function isEquivalentValue(actual: string, expected: string): boolean {
  if (collapseWhitespace(actual) === collapseWhitespace(expected)) return true;
  const [actualAmount, expectedAmount] = [parseFieldNumber(actual), parseFieldNumber(expected)];
  if (actualAmount !== undefined && expectedAmount !== undefined && /[.,-]/.test(actual + expected))
    return actualAmount === expectedAmount;
  // Punctuation may be added. It may be removed only from a value with no letters, such as a phone number.
  const containsAllCharacters =
    [...expected.toLowerCase().replace(/\s/g, '')].reduce(
      (startIndex, character) => (startIndex < 0 ? -1 : actual.toLowerCase().indexOf(character, startIndex) + 1 || -1),
      0,
    ) >= 0;
  return (
    toAlphanumeric(expected) !== '' &&
    toAlphanumeric(actual) === toAlphanumeric(expected) &&
    (containsAllCharacters || !/\p{L}/u.test(expected))
  );
}

const IDENTITY_ATTRIBUTES = ['id', 'name', 'type', 'class', 'aria-label', 'placeholder'];

/** Some pages re-render a field on each keystroke and focus the new element. */
function getCurrentField(element: Element): HTMLElement | undefined {
  const [field, focused] = [resolveTextField(element), findEditableField(getDeepActiveElement())];
  const isRerendered =
    field &&
    focused &&
    !field.isConnected &&
    IDENTITY_ATTRIBUTES.every((name) => field.getAttribute(name) === focused.getAttribute(name));
  return isRerendered && getFieldValue(focused) ? focused : field;
}

export function verifyElementValue(
  element: Element,
  expectation: ValueExpectation,
  lastInputValue: string | undefined,
): { valueMismatch?: string; retypable?: boolean } {
  if ('checked' in expectation) {
    const isMet = !element.isConnected || getToggleState(element, expectation.indicator) === expectation.checked;
    return isMet ? {} : { valueMismatch: `it is still ${expectation.checked ? 'unticked' : 'ticked'}` };
  }
  const field = getCurrentField(element);
  if (!field || (field.isConnected && isEditorInputProxy(field))) return {};
  const { value, allowSubstring } = expectation;
  const matchesExpected = (text: string): boolean =>
    allowSubstring ? collapseWhitespace(text).includes(collapseWhitespace(value)) : isEquivalentValue(text, value);
  const actual = getFieldValue(field);
  if (matchesExpected(actual)) return {};
  const isConsumed =
    lastInputValue !== undefined && matchesExpected(lastInputValue) && (!field.isConnected || actual === '');
  if (isConsumed && !field.checkVisibility()) return {};
  const displayValue = getFieldSecrecy(field) ? 'something else' : `"${actual.slice(0, 80)}"`;
  return {
    valueMismatch: `the field holds ${displayValue} after typing`,
    retypable: !isConsumed && !allowSubstring && field.isConnected,
  };
}

/** A select used as a menu resets to its first option by design; any other change reverts the selection. */
export function verifySelectedOptions(selectedOptions: HTMLOptionElement[]): { valueMismatch?: string } {
  const revertedOption = selectedOptions.find(
    (option) => option.isConnected && !option.selected && (option.closest('select')?.selectedIndex ?? 0) > 0,
  );
  return revertedOption ? { valueMismatch: `the page took back the choice "${revertedOption.label}"` } : {};
}
