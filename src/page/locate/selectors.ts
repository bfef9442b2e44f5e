import { containsWords, normalizeForMatching } from '../../util/text-matching.ts';
import { getAccessibleName } from './accessible-name.ts';
import { getElementRole } from './role.ts';
import { getAllElements, getShadowRoot, OVERLAY_TAG } from './shadow.ts';
import { getVisibleText } from './text.ts';
import { evaluateXPath } from './xpath.ts';

function filterByCss(selector: string, elements: Element[]): Element[] {
  try {
    return elements.filter((element) => element.matches(selector));
  } catch {
    // A malformed selector matches nothing; the step's other selectors still apply.
    return [];
  }
}

function queryByAria(selector: string, scope: ParentNode): Element[] {
  const role = /\[role=["']([^"']*)["']\]/.exec(selector)?.[1];
  const name = normalizeForMatching(selector.replace(/\[role=["'][^"']*["']\]/, ''));
  const hasRole = (element: Element): boolean =>
    !role || (getElementRole(element) ?? 'generic') === (role === 'image' ? 'img' : role);
  return getAllElements(scope).filter(
    (element) =>
      element.localName !== 'label' &&
      hasRole(element) &&
      (!name || normalizeForMatching(getAccessibleName(element, true)) === name),
  );
}

/** The innermost elements with `text`. Chrome Recorder truncates long texts, so a prefix match is the fallback. */
function queryByText(text: string, scope: ParentNode): Element[] {
  const expectedText = normalizeForMatching(text);
  const getShownText = (element: Element): string =>
    normalizeForMatching(
      element instanceof HTMLInputElement ? getAccessibleName(element, true) : getVisibleText(element),
    );
  const matches = getAllElements(scope).filter((element) => getShownText(element).includes(expectedText));
  const parents = new Set(matches.map((element) => element.parentElement));
  const innermost = matches.filter((element) => !parents.has(element as HTMLElement));
  const exact = innermost.filter((element) => getShownText(element) === expectedText);
  if (exact.length || expectedText.length < 12) return exact;
  return innermost.filter(
    (element) => getShownText(element).startsWith(expectedText) || containsWords(getShownText(element), expectedText),
  );
}

function queryInScope(selector: string, scope: ParentNode): Element[] {
  const [, kind, rest = ''] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(selector) ?? [];
  if (kind === 'aria') return queryByAria(rest, scope);
  if (kind === 'text') return queryByText(rest, scope);
  if (kind === 'pierce') return filterByCss(rest, getAllElements(scope));
  const root = (scope instanceof Element && getShadowRoot(scope)) || scope;
  // XPath cannot start at a shadow root, but from one of its children it searches that tree.
  if (kind === 'xpath')
    return evaluateXPath(rest, root instanceof ShadowRoot ? (root.firstElementChild ?? scope) : root);
  return filterByCss(selector, Array.from(root.querySelectorAll('*'))).filter(
    (element) => !element.closest(OVERLAY_TAG),
  );
}

/** The elements matched by a `chain` of Chrome Recorder selectors, ordered from ancestor to target. */
export function querySelectorChain(chain: string[]): Element[] {
  let scopes: ParentNode[] = [document];
  for (const selector of chain)
    scopes = [...new Set(scopes.slice(0, 50).flatMap((scope) => queryInScope(selector, scope)))];
  return scopes.filter((scope) => scope instanceof Element);
}
