/** Splits a request into named fields: its path segments, its query parameters, and the leaves of its body. */
import { getUrlPath } from '../util/url-patterns.ts';

/** `path` is like `path.2`, `query.member` or `body.lines.*.sku`. Several fields may have the same one. */
export interface RequestField {
  path: string;
  value: string;
}

export interface RequestContent {
  url: string;
  contentType: string;
  body: string;
}

const MAX_DEPTH = 8;
const MAX_PATH_LENGTH = 200;
/** Any other key may be data, such as a record's id or an email address. */
const IDENTIFIER = /^[a-z_$@](?:[a-z_$:-]|\d{1,2}(?!\d)){0,79}$/i;
const MULTIPART_TEXT_PART = /^\r\ncontent-disposition: form-data; name="([^"]*)"\r\n(?:[^\r]+\r\n)*\r\n(.*)\r\n$/is;
const URLENCODED_BODY = /^[^\s=&]+=\S*$/;

export const isIdentifier = (key: string): boolean => IDENTIFIER.test(key);

/** Undefined if `text` is not JSON. */
export function parseJson(text: string, reviver?: Parameters<typeof JSON.parse>[1]): unknown {
  try {
    return JSON.parse(text, reviver);
  } catch {
    return undefined;
  }
}

export function decodePercentEscapes(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Keeps the digits of a number that floating point would round. */
const reviveLongNumber = (_key: string, value: unknown, context?: { source?: string }): unknown =>
  typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? (context?.source ?? value) : value;

/** Appends each part of `key` to `path`, with `*` for an index or for data: `lines[0][sku]` gives `lines.*.sku`. */
const appendKey = (path: string, key: string): string =>
  /[^\w.[\]$:-]/.test(key.slice(1))
    ? `${path}.*`
    : [path, ...key.split(/[.[\]]/).flatMap((part) => (part ? [isIdentifier(part) ? part : '*'] : []))].join('.');

function listLeaves(path: string, node: unknown, depth: number): RequestField[] {
  if (depth > MAX_DEPTH || path.length > MAX_PATH_LENGTH) return [];
  // A form field or a JSON string may itself hold JSON.
  const parsed = typeof node === 'string' && /^\s*[[{]/.test(node) ? (parseJson(node, reviveLongNumber) ?? node) : node;
  if (typeof parsed !== 'object' || parsed === null) return [{ path, value: String(parsed ?? '') }];
  return Object.entries(parsed).flatMap(([key, child]) => listLeaves(appendKey(path, key), child, depth + 1));
}

const listEntryFields = (path: string, entries: Iterable<[string, string]>): RequestField[] =>
  [...entries].flatMap(([key, value]) => listLeaves(appendKey(path, key), value, 1));

function listBodyFields({ contentType, body }: RequestContent): RequestField[] {
  if (!body) return [];
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/i.exec(contentType)?.[1];
  if (boundary) {
    const parts = body.split(`--${boundary}`).flatMap((part): [string, string][] => {
      const [, name, value = ''] = MULTIPART_TEXT_PART.exec(part) ?? [];
      return name === undefined ? [] : [[name, value]];
    });
    return listEntryFields('body', parts);
  }
  // Pages often declare the wrong content type, so the body's own syntax decides.
  const isUrlencoded = !/^\s*[[{]/.test(body) && (/urlencoded/i.test(contentType) || URLENCODED_BODY.test(body));
  return isUrlencoded ? listEntryFields('body', new URLSearchParams(body)) : listLeaves('body', body, 0);
}

export function listRequestFields(request: RequestContent): RequestField[] {
  const segments = getUrlPath(request.url).split('/').slice(1);
  return [
    ...segments.map((segment, index) => ({ path: `path.${index + 1}`, value: decodePercentEscapes(segment) })),
    ...listEntryFields('query', new URL(request.url).searchParams),
    ...listBodyFields(request),
  ];
}
