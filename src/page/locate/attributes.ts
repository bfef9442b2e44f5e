import { isVolatileParameterName } from '../../lexicon/secrets.ts';
import { isGeneratedIdentifier } from '../../match/generated-ids.ts';
import { memoizeDomRead } from './dom-cache.ts';
import { getElementRole } from './role.ts';
import { getParentOrHost } from './shadow.ts';
import { clipText } from './text.ts';

const IDENTIFIER_ATTRIBUTES = new Set('id name for data-testid data-test-id data-test data-cy data-qa'.split(' '));
const DESCRIPTIVE_ATTRIBUTES = new Set(
  'placeholder title alt autocomplete col-id data-action data-icon data-field data-column aria-colindex aria-haspopup'.split(
    ' ',
  ),
);
const STATE_CLASS_PATTERN =
  /(?:^|[-_])(?:active|hover(?:ed)?|focus(?:ed|sed)?|selected|checked|open(?:ed)?|expanded|collapsed|disabled|current|visible|hidden|show|loading|dirty|pristine|touched|untouched|valid|invalid|error|empty|blank|highlighted|pressed|odd|even)(?:$|[-_])|[:[]/i;
const MAX_CLASS_COUNT = 8;

const isTokenLike = (part: string): boolean =>
  part
    .split(/[-_.+]|%[\da-f]{2}/i)
    .some((segment) => segment.length >= 16 && /\d|[a-z][A-Z].*[a-z][A-Z]/.test(segment)) ||
  /[\da-f]{8}-[\da-f]{4}-/i.test(part);

/** Returns `rawUrl` without the document's own origin, credentials, or any part that could be a token. */
export function sanitizeAttributeUrl(rawUrl: string): string {
  if (/^\s*(?:#?$|#!$|javascript:|data:|blob:|about:)/i.test(rawUrl)) return '';
  let url: URL;
  try {
    url = new URL(rawUrl, document.baseURI);
  } catch {
    return '';
  }
  const removeSecretValues = (pairs: string): string =>
    pairs.replace(/([^?#&;=/]+)=([^&;]*)/g, (pair, name: string, value: string) =>
      isVolatileParameterName(name) || value.length > 64 || isTokenLike(value) ? `${name}=` : pair,
    );
  const sanitize = (part: string): string =>
    removeSecretValues(part).replace(/[^/?#&;=]+/g, (segment) => (isTokenLike(segment) ? '*' : segment));
  if (rawUrl.startsWith('#')) return clipText(sanitize(url.hash), 300);
  const origin = url.origin === location.origin ? '' : `${url.protocol}${url.host && '//'}${url.host}`;
  return clipText(origin + sanitize(url.pathname) + sanitize(url.search) + sanitize(url.hash), 300);
}

function getStableClasses(element: Element): string {
  const names = element.getAttribute('class')?.split(/\s+/) ?? [];
  const stableNames = names.filter((name) => name && !STATE_CLASS_PATTERN.test(name) && !isGeneratedIdentifier(name));
  return clipText(stableNames.slice(0, MAX_CLASS_COUNT).join(' '));
}

/** Describes a control's icon from its markup. An unlabelled icon button has no other identifying trait. */
export function getIconSignature(element: Element): string {
  const icon = element.matches('svg,img') ? element : element.querySelector('svg,img,i,[class*=icon]');
  if (!icon) return '';
  const source = icon.getAttribute('src') ?? icon.querySelector('use')?.getAttribute('href') ?? '';
  const fileName = sanitizeAttributeUrl(source).split('?')[0]?.split('/').pop();
  const pathData = icon.querySelector('path')?.getAttribute('d')?.replace(/\s/g, ',').slice(0, 40);
  return clipText(
    [icon.getAttribute('data-icon'), fileName, icon !== element && getStableClasses(icon), pathData]
      .filter(Boolean)
      .join(' '),
  );
}

/** The attributes that identify `element`, excluding those that reflect its state. */
export function getIdentifyingAttributes(element: Element): Record<string, string> {
  const attributes: Record<string, string> = {};
  const setIfPresent = (name: string, value: string): void => {
    if (value) attributes[name] = value;
  };
  for (const name of element.getAttributeNames()) {
    const value = element.getAttribute(name) ?? '';
    if (IDENTIFIER_ATTRIBUTES.has(name)) setIfPresent(name, isGeneratedIdentifier(value) ? '' : clipText(value));
    else if (DESCRIPTIVE_ATTRIBUTES.has(name)) setIfPresent(name, clipText(value));
    else if (name === 'href' || name === 'src') setIfPresent(name, sanitizeAttributeUrl(value));
    else if (name === 'class') setIfPresent(name, getStableClasses(element));
    // On a checkbox or radio button, `value` is an identifier, not user input.
    else if (name === 'value' && /^(?:radio|checkbox)$/.test(getElementRole(element) ?? '') && !isTokenLike(value)) {
      setIfPresent(name, clipText(value));
    }
  }
  return attributes;
}

const LANDMARK_TAGS = new Set(['nav', 'header', 'footer', 'aside', 'main', 'dialog']);

/** The id, test id or landmark tag of the nearest ancestor that has one. */
export const getContainerName = memoizeDomRead((element: Element): string => {
  const parent = getParentOrHost(element);
  if (!parent || parent.localName === 'body') return '';
  const id = parent.getAttribute('data-testid') ?? parent.getAttribute('id');
  if (id && !isGeneratedIdentifier(id)) return clipText(`#${id}`);
  return LANDMARK_TAGS.has(parent.localName) ? parent.localName : getContainerName(parent);
});
