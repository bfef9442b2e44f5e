/** Classifies form controls and reads their values. Shared by recording and replay. */

import type { StateIndicator } from '../../capability/schema.ts';
import { isOrdinaryCaption } from '../../lexicon/ordinary-values.ts';
import { detectSecretKind, isCardNumber, type SecretKind } from '../../lexicon/secrets.ts';
import { getComposedParent } from './shadow.ts';

const NON_TEXT_INPUT_TYPES = new Set(['button', 'submit', 'reset', 'image', 'checkbox', 'radio', 'file', 'hidden']);
const PICKER_INPUT_TYPES = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'range', 'color']);

export type TextControl = HTMLInputElement | HTMLTextAreaElement;

export const isTextControl = (element: unknown): element is TextControl =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !NON_TEXT_INPUT_TYPES.has(element.type));

/** A native control whose value is picked, not typed. */
export const isPickerInput = (element: Element): element is HTMLInputElement =>
  element instanceof HTMLInputElement && PICKER_INPUT_TYPES.has(element.type);

export const isNativeToggle = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');

/** The text field or editable region that the element is, or is part of. */
export function findEditableField(element: Element | null | undefined): HTMLElement | undefined {
  if (isTextControl(element)) return element;
  if (!(element instanceof HTMLElement)) return;
  if ('editContext' in element && element.editContext) return element;
  if (!element.isContentEditable) return;
  let host = element;
  while (host !== document.body && host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

/** True for the hidden input through which a code editor or terminal receives keys. It has only part of the text. */
export function isEditorInputProxy(field: HTMLElement): boolean {
  if ('editContext' in field && field.editContext) return true;
  if (!(field instanceof HTMLTextAreaElement)) return false;
  const isTiny = (element: Element | null | undefined): boolean =>
    element instanceof HTMLElement &&
    (element.offsetWidth < 5 || element.offsetHeight < 5) &&
    (element === field || getComputedStyle(element).overflow === 'hidden');
  return isTiny(field) || isTiny(getComposedParent(field)) || getComputedStyle(field).opacity === '0';
}

function getEditableText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLBRElement) return node.nextSibling ? '\n' : '';
  if (node instanceof Element && node.matches('[data-slate-placeholder],[class*=placeholder][contenteditable=false]'))
    return '';
  const isBlock = (child: Node): boolean => /^(P|DIV|LI|UL|OL|H\d|PRE|BLOCKQUOTE)$/.test(child.nodeName);
  return [...node.childNodes]
    .map((child, index) => (index && isBlock(child) ? '\n' : '') + getEditableText(child))
    .join('');
}

export function getFieldValue(field: HTMLElement): string {
  if (!isTextControl(field))
    return getEditableText(field)
      .replace(/[\u200b\ufeff]/g, '')
      .replaceAll('\u00a0', ' ');
  // An inline completion is a suggestion, not yet part of the value.
  const hasInlineCompletion =
    /inline|both/.test(field.ariaAutoComplete ?? '') &&
    field.selectionStart &&
    field.selectionEnd === field.value.length;
  return hasInlineCompletion ? field.value.slice(0, field.selectionStart ?? undefined) : field.value;
}

export function getSelectedLabels(select: HTMLSelectElement): string {
  const labels = [...select.selectedOptions].map((option) => option.label.trim());
  const joined = labels.join(', ');
  // "Lee" and "Ann" must not read as the entry "Lee, Ann".
  const isAmbiguous = ({ label, selected }: HTMLOptionElement): boolean =>
    !selected && label.includes(',') && joined.includes(label.trim());
  return labels.length > 1 && [...select.options].some(isAmbiguous) ? labels.join('; ') : joined;
}

/** The state of a native or ARIA checkbox, radio button or switch. */
export function getCheckedState(element: Element): boolean | undefined {
  if (isNativeToggle(element)) return element.checked;
  return element.ariaChecked === null ? undefined : element.ariaChecked === 'true';
}

/** False for an invalid `selector`, which may come from an edited file. */
export const matchesSelector = (element: Element, selector: string): boolean =>
  CSS.supports(`selector(${selector})`) && element.matches(selector);

/** The state by `indicator`, or the checked state, or else whether a button is pressed or its section is expanded. */
export function getToggleState(element: Element, indicator?: StateIndicator): boolean | undefined {
  if (indicator && matchesSelector(element, indicator.on)) return true;
  if (indicator) return matchesSelector(element, indicator.off) ? false : undefined;
  if (element.matches('details > summary')) return element.parentElement?.hasAttribute('open');
  const state = element.ariaPressed ?? element.ariaExpanded;
  return getCheckedState(element) ?? (state === null ? undefined : state === 'true');
}

const formerPasswordFields = new WeakSet<Element>();

/** Remembers password fields, which stay secret after a Show button turns them into text. */
export function trackPasswordFields(records: MutationRecord[]): void {
  const passwordParents = new Set<Node>();
  for (const { target, attributeName, oldValue, removedNodes } of records) {
    // React 19 assigns `type` on every update, so the mutation alone is no evidence.
    if (attributeName === 'type' && oldValue?.toLowerCase() === 'password') formerPasswordFields.add(target as Element);
    for (const node of removedNodes)
      if (node instanceof HTMLInputElement && node.type === 'password') passwordParents.add(target);
  }
  // A Show button may replace the element instead of changing its type.
  for (const { target, addedNodes } of records)
    if (passwordParents.has(target))
      for (const node of addedNodes) if (node instanceof HTMLInputElement) formerPasswordFields.add(node);
}

/** Widgets and input types that never hold a password. */
const NON_PASSWORD_FIELD =
  '[role=combobox],[role=searchbox],[role=spinbutton],[aria-autocomplete]:not([aria-autocomplete=none]),[list],[type=search],[type=email],[type=url]';

/** Pages also set `new-password` on ordinary fields, to suppress autofill. Without evidence of that, it marks a password. */
function hasPasswordAutocomplete(field: TextControl, caption: string): boolean {
  if (!field.autocomplete.includes('new-password')) return field.autocomplete.includes('password');
  const fieldCaption = field.labels?.[0]?.textContent || field.ariaLabel || caption || field.placeholder || field.name;
  return !field.matches(NON_PASSWORD_FIELD) && !isOrdinaryCaption(fieldCaption);
}

const hasMaskedText = (field: Element): boolean =>
  /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));

/** `caption` is the text beside a field that has no label. */
export function getFieldSecrecy(field: Element, caption = '', value?: string): SecretKind | undefined {
  if (!isTextControl(field)) {
    if (findEditableField(field) !== field) return;
    return detectSecretKind(field.ariaLabel, field.ariaPlaceholder) ?? (hasMaskedText(field) ? 'secret' : undefined);
  }
  if (isPickerInput(field)) return;
  const { name, id, placeholder, ariaLabel, labels, autocomplete } = field;
  const secrecyFromLabels = detectSecretKind(name, id, placeholder, ariaLabel, labels?.[0]?.textContent, caption);
  // A row of single-character inputs.
  const isCodeBox =
    field.maxLength === 1 && (field.parentElement?.parentElement?.querySelectorAll('[maxlength="1"]').length ?? 0) > 3;
  if (isCodeBox || autocomplete.includes('one-time-code') || secrecyFromLabels === 'code') return 'code';
  const isMasked = field.type === 'password' || formerPasswordFields.has(field) || hasMaskedText(field);
  if (
    secrecyFromLabels ||
    isMasked ||
    hasPasswordAutocomplete(field, caption) ||
    /cc-(number|csc)/.test(autocomplete) ||
    isCardNumber(value ?? field.value)
  )
    return 'secret';
}
