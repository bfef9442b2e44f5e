/** Detects option selections that a click alone does not reveal: by keyboard, or from a dropdown with no ARIA roles. */

import { collapseWhitespace } from '../../util/text-matching.ts';
import { getAncestorChain } from '../dom-utils.ts';
import { findEditableField, getFieldValue } from '../locate/fields.ts';
import { isVisible } from '../locate/visible.ts';
import { isFloating } from './hover.ts';
import type { DocumentRecorder } from './recorder.ts';

const MAX_OPTION_LENGTH = 120;

/** The option that the arrow keys have highlighted. Its index is meaningless once the input changes. */
export function findActiveOption(control: Element): Element | undefined {
  const root = control.getRootNode() as Document | ShadowRoot;
  const getReferencedElement = (attribute: string): Element | null =>
    root.getElementById(control.getAttribute(attribute) ?? '');
  const list = getReferencedElement('aria-controls') ?? getReferencedElement('aria-owns');
  const option =
    getReferencedElement('aria-activedescendant') ?? list?.querySelector('[role=option][aria-selected=true]');
  return option?.matches('[role=option]') && isVisible(option) ? option : undefined;
}

/** Returns a callback for each click. The click was a selection if `opener` shows the option's text afterwards. */
export function trackOptionSelection(
  recorder: DocumentRecorder,
): (option: Element, opener: Element | undefined) => void {
  let pending: { opener: Element; text: string } | undefined;
  const getDisplayedValue = (opener: Element): string => {
    const field = findEditableField(opener) ?? opener.querySelector('input:not([type=hidden])');
    return collapseWhitespace(
      field instanceof HTMLElement ? getFieldValue(field) : opener instanceof HTMLElement ? opener.innerText : '',
    );
  };
  recorder.onFlush(() => {
    if (
      pending?.opener.isConnected &&
      getDisplayedValue(pending.opener).replace(/\s*\P{L}$/u, '') === pending.text.replace(/\s*\P{L}$/u, '')
    )
      recorder.report({ type: 'picked' });
    pending = undefined;
  });
  return (option, opener) => {
    if (
      !opener ||
      opener === option ||
      option.textContent.length > MAX_OPTION_LENGTH ||
      option.matches('input,select,textarea')
    )
      return;
    const text = collapseWhitespace(option.textContent);
    if (text && getAncestorChain(option).slice(0, 6).some(isFloating) && getDisplayedValue(opener) !== text)
      pending = { opener, text };
  };
}
