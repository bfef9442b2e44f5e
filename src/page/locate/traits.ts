import type { DerivedFacts, ElementTraits, LocatePurpose } from '../../capability/query.ts';
import { isActionOnlyName } from '../../match/name-comparison.ts';
import { getAccessibleName } from './accessible-name.ts';
import { getContainerName, getIconSignature, getIdentifyingAttributes } from './attributes.ts';
import { getCalendarMonth } from './calendar-month.ts';
import {
  getColumnHeaderText,
  getItemText,
  getNearestRowText,
  getNeighbourTexts,
  getSectionName,
  inferCaption,
} from './context.ts';
import { getDialogText, getDialogVerb } from './dialog-verb.ts';
import { getElementRole, isField } from './role.ts';
import { readRowFields } from './row-fields.ts';
import { getRowLabel } from './row-label.ts';
import { isInClosedRoot } from './shadow.ts';
import { getVisibleText } from './text.ts';

/** The traits of the element itself, without context. Cheap enough to read for every element of a page. */
export function readOwnTraits(element: Element, purpose: LocatePurpose): ElementTraits {
  const traits: ElementTraits = { tag: element.localName.toLowerCase().slice(0, 200) };
  const role = getElementRole(element);
  const name = getAccessibleName(element, purpose === 'act');
  const text = purpose === 'act' ? getVisibleText(element) : '';
  const attributes = getIdentifyingAttributes(element);
  const icon = purpose === 'act' && !/\p{L}/u.test(text) && !isField(element) && getIconSignature(element);
  if (role) traits.role = role;
  if (element instanceof HTMLInputElement || element instanceof HTMLButtonElement) traits.type = element.type;
  if (name) traits.name = name;
  if (text && text !== name) traits.text = text;
  if (Object.keys(attributes).length) traits.attributes = attributes;
  if (icon) traits.derived = { icon };
  return traits;
}

function getContextLabel(
  element: Element,
  { name, text, role, attributes }: ElementTraits,
  purpose: LocatePurpose,
  row: string,
): string {
  if (isField(element)) {
    const isHint = name === attributes?.placeholder || name === attributes?.title;
    return !(name ?? text) || isHint ? inferCaption(element) : getColumnHeaderText(element);
  }
  if (purpose === 'read') return getValueCaption(element);
  if (role === 'cell' || role === 'gridcell') return getColumnHeaderText(element);
  if (attributes?.['aria-haspopup'] === 'listbox') return inferCaption(element);
  const isCommand = role === 'button' || (role === 'link' && isActionOnlyName(name ?? ''));
  return isCommand && !row ? getItemText(element) : '';
}

/** The caption of a displayed value. It may be inline, as in "Balance: 40". */
export function getValueCaption(element: Element): string {
  const inlineCaption =
    element.childElementCount < 4 && /^\p{L}[\p{L} ]{1,40}:(?=\s)/u.exec(getVisibleText(element))?.[0];
  return getColumnHeaderText(element) || inlineCaption || inferCaption(element);
}

/** Adds the caption, row and section that the element belongs to. */
export function addContextTraits(element: Element, baseTraits: ElementTraits, purpose: LocatePurpose): ElementTraits {
  const traits = { ...baseTraits };
  const row = getNearestRowText(element, purpose === 'read');
  const label = getContextLabel(element, baseTraits, purpose, row);
  const section = getSectionName(element);
  const facts = Object.entries({
    container: getContainerName(element),
    calendarMonth: getCalendarMonth(element, baseTraits.text ?? baseTraits.name),
    rowLabel: getRowLabel(element),
    rowFields: readRowFields(element),
    dialogVerb: purpose === 'act' && baseTraits.role === 'button' ? getDialogVerb(element) : '',
    dialogText: purpose === 'act' && baseTraits.role === 'button' ? getDialogText(element) : '',
    inSearch: element.closest('search,[role=search]') !== null || undefined,
    inClosedShadowRoot: isInClosedRoot(element) || undefined,
  } satisfies DerivedFacts).filter(([, value]) => value);
  if (label && label !== baseTraits.name) traits.label = label;
  if (row) traits.row = row;
  if (section) traits.section = section;
  if (facts.length) traits.derived = { ...baseTraits.derived, ...Object.fromEntries(facts) };
  return traits;
}

/** Adds the neighbouring texts and the bounding box. */
export function addLayoutTraits(element: Element, traits: ElementTraits): ElementTraits {
  const neighbours = getNeighbourTexts(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    ...traits,
    ...(neighbours.length > 0 && { neighbours }),
    ...(width + height > 0 && { box: [x + scrollX, y + scrollY, width, height].map((px) => Math.round(px) || 0) }),
  };
}

export function readAllTraits(element: Element, purpose: LocatePurpose): ElementTraits {
  return addLayoutTraits(element, addContextTraits(element, readOwnTraits(element, purpose), purpose));
}
