import type { LocatePurpose } from '../../capability/query.ts';
import { describeElement } from '../../page/locate/describe.ts';
import { withDomCache } from '../../page/locate/dom-cache.ts';
import { getFieldSecrecy, getSelectedLabels } from '../../page/locate/fields.ts';
import { getElementRole } from '../../page/locate/role.ts';
import { clipText, getVisibleText } from '../../page/locate/text.ts';
import type { PickedElement } from '../messages/reports.ts';

const MONEY_PATTERN = /^[-−(]?\s*(\p{Sc}\s*-?\d[\d.,\s]*|\d[\d.,\s]*\p{Sc})\)?$/u;
/** Excludes leading zeros and integers over 9 digits, because an id must stay text. */
const NUMBER_PATTERN = /^-?(0|[1-9]\d{0,2}(,?\d{3}){0,2})(\.\d+)?$/;

function readFieldValue(element: Element, caption?: string): string | undefined {
  if (element instanceof HTMLSelectElement) return getSelectedLabels(element);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  const isTextField = !['button', 'checkbox', 'radio'].includes(getElementRole(element) ?? '');
  return isTextField && !getFieldSecrecy(element, caption) ? element.value : undefined;
}

function inferOutputType(element: Element, text: string): PickedElement['as'] {
  if (['table', 'grid', 'treegrid'].includes(getElementRole(element) ?? '')) return 'table';
  if (MONEY_PATTERN.test(text)) return 'money';
  return NUMBER_PATTERN.test(text) ? 'number' : 'text';
}

/** Collects what is needed to locate, check or read `element`: its description, text, value and output type. */
export function describePickedElement(element: Element, purpose: LocatePurpose): PickedElement {
  const text = withDomCache(() => getVisibleText(element));
  const description = describeElement(element, purpose);
  const fullValue = readFieldValue(element, description.fingerprint.label);
  const value = fullValue && clipText(fullValue, 2000);
  return { description, text, value, as: inferOutputType(element, value ?? text) };
}
