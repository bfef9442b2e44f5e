import { memoizeDomRead } from './dom-cache.ts';
import { getElementRole, isField } from './role.ts';
import { getShadowRoot } from './shadow.ts';
import { clipText, getVisibleText, getVisibleTextExcluding } from './text.ts';

const NAME_FROM_CONTENT_ROLES = new Set(
  `button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem heading
  columnheader rowheader`.split(/\s+/),
);
const LABELABLE_TAGS = new Set(['input', 'select', 'textarea', 'button', 'output', 'meter', 'progress']);
const DEFAULT_CAPTIONS: Record<string, string> = { submit: 'Submit', reset: 'Reset' };

/** `element.labels` searches the whole document on each call, so using it for many fields would be quadratic. */
const indexLabelsById = memoizeDomRead((root: ParentNode): Map<string, Element> => {
  const labels = Array.from(root.querySelectorAll<HTMLLabelElement>('label[for]')).reverse();
  return new Map(labels.map((label) => [label.htmlFor, label]));
});

function findLabel(element: Element): Element | undefined {
  if (!LABELABLE_TAGS.has(element.localName) && !element.localName.includes('-')) return undefined;
  const wrappingLabel = element.closest('label');
  if (
    wrappingLabel &&
    (wrappingLabel.htmlFor ? wrappingLabel.htmlFor === element.id : wrappingLabel.control === element)
  )
    return wrappingLabel;
  if (!element.id) return undefined;
  const parent = element.parentElement;
  const siblings = [element, parent].flatMap((node) => [node?.previousElementSibling, node?.nextElementSibling]);
  const adjacentLabel = siblings
    .flatMap((node) => [node, node?.firstElementChild])
    .find((node) => node instanceof HTMLLabelElement && node.htmlFor === element.id);
  return adjacentLabel ?? indexLabelsById(element.getRootNode() as ParentNode).get(element.id);
}

/** The name from `aria-labelledby` or `aria-label`. */
export function getAriaName(element: Element): string {
  const ids = element.getAttribute('aria-labelledby');
  if (ids) {
    const root = element.getRootNode() as Document | ShadowRoot;
    const sources = ids.split(/\s+/, 8).flatMap((id) => root.getElementById?.(id) ?? []);
    // A custom select is often labelled by the value that it shows.
    const captions = isField(element) ? sources.filter((source) => !element.contains(source)) : sources;
    const name = clipText(captions.map(getVisibleText).join(' '));
    if (name) return name;
  }
  return clipText(element.getAttribute('aria-label') ?? '');
}

function getImageName(element: Element): string {
  const image = (getShadowRoot(element) ?? element).querySelector('img[alt]:not([alt=""]), [aria-label], svg > title');
  if (!image) return '';
  return clipText(image.getAttribute('alt') ?? image.getAttribute('aria-label') ?? image.textContent ?? '');
}

/**
 * The accessible name, with three differences from the standard: it never includes a field's value, it is the same
 * while the element is hidden, and its cost is bounded. If `includeContent` is false, the element's text is omitted.
 */
export function getAccessibleName(element: Element, includeContent: boolean): string {
  const ariaName = getAriaName(element);
  if (ariaName) return ariaName;
  const label = findLabel(element);
  const caption = label && getVisibleTextExcluding(label, element);
  if (caption) return caption;
  const readAttribute = (name: string): string => clipText(element.getAttribute(name) ?? '');
  const role = getElementRole(element) ?? '';
  if (element instanceof HTMLInputElement && role === 'button') {
    return (
      readAttribute('alt') || readAttribute('value') || readAttribute('title') || (DEFAULT_CAPTIONS[element.type] ?? '')
    );
  }
  const fromContent = includeContent && (NAME_FROM_CONTENT_ROLES.has(role) || element.localName === 'label');
  if (element instanceof SVGElement && !fromContent)
    return clipText(element.querySelector(':scope > title')?.textContent ?? '');
  const contentName = fromContent ? getVisibleText(element) || getImageName(element) : '';
  return contentName || readAttribute('alt') || readAttribute('title') || readAttribute('placeholder');
}
