/** Detects that an option of a custom select is the current value, so that a click on it changes nothing. */
import { containsWords } from '../../util/text-matching.ts';
import { isFloating } from '../capture/hover.ts';
import { getAncestorChain } from '../dom-utils.ts';
import { findEditableField, getFieldValue } from '../locate/fields.ts';
import { getDeepActiveElement, isWithin } from '../locate/shadow.ts';

const MAX_WRAPPER_DEPTH = 3;
const MAX_POPUP_DEPTH = 8;

/** Collapses whitespace and drops a trailing arrow or check mark. */
const getOptionText = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/[\s\p{So}]+$/u, '')
    .trim();

/** The value that `opener` displays. An empty search field has it in a sibling. */
function getDisplayedValue(opener: Element, option: Element): string {
  for (const element of getAncestorChain(opener).slice(0, MAX_WRAPPER_DEPTH)) {
    if (!(element instanceof HTMLElement) || isWithin(option, element)) break;
    const text = getOptionText(findEditableField(element) ? getFieldValue(element) : element.innerText);
    if (text) return text;
  }
  return '';
}

/** `opener` is the element that the previous action pressed, and undefined after typing. */
export function isSelectedOption(option: Element, opener: Element | undefined): boolean {
  if (option.ariaChecked !== null) return option.ariaChecked === 'true';
  const label = getOptionText(option.textContent);
  const displayedValue = opener ? getDisplayedValue(opener, option) : '';
  if (label && displayedValue === label) return true;
  if (option.ariaSelected !== 'true') return false;
  // In a popup or a list of suggestions, `aria-selected` may mark only the highlighted option.
  const isPopup =
    findEditableField(getDeepActiveElement()) || getAncestorChain(option).slice(0, MAX_POPUP_DEPTH).some(isFloating);
  return !isPopup || containsWords(displayedValue, label);
}
