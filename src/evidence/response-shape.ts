/** The shape of a JSON response, and the differences from a recorded shape that mean that the server refused. */
import type { ResponseShape } from '../capability/schema.ts';
import { ERROR_KEY } from '../lexicon/error-keys.ts';
import { isIdentifier, parseJson, type RequestField } from './request-fields.ts';

type ValueKind = ResponseShape[string];

const MAX_LEVEL_COUNT = 2;
const MAX_WRAPPER_COUNT = 3;
const MAX_KEY_COUNT = 40;
/** An object with more keys is a record, and its booleans are data. */
const MAX_STATUS_KEY_COUNT = 5;
const MAX_REASON_LENGTH = 200;
const MAX_REASON_COUNT = 3;
const MAX_REASON_DEPTH = 6;

const isObjectOrArray = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isFilled = (kind: ValueKind | undefined): boolean => Boolean(kind) && kind !== 'empty';
const getParentPath = (path: string): string => path.replace(/\.?[^.]*$/, '');
const getKey = (path: string): string => path.slice(path.lastIndexOf('.') + 1);
/** A phrase for a person, unlike a code, an id or a timestamp. */
const isPhrase = (text: string): boolean => /\p{L}[\p{P}]? \p{L}|(?![ -~])\p{L}/u.test(text);

function getValueKind(value: unknown): ValueKind {
  if (typeof value === 'boolean') return value;
  if (value === null || value === '' || value === 0 || (isObjectOrArray(value) && !Object.keys(value).length))
    return 'empty';
  if (!isObjectOrArray(value)) return 'value';
  return Array.isArray(value) ? 'list' : 'object';
}

/** Maps JSON paths to values, breadth first. An object with one key, such as GraphQL's `data`, is not a level. */
function indexNodes(json: unknown, maxLevelCount: number, maxKeyCount: number): Map<string, unknown> {
  const nodes = new Map<string, unknown>();
  // A batch of one call, as in tRPC and JSON-RPC.
  const root = Array.isArray(json) && json.length === 1 ? json[0] : json;
  const queue = [{ path: '$', node: root, level: 0, depth: 0 }];
  for (const { path, node, level, depth } of queue) {
    nodes.set(path, node);
    if (getValueKind(node) !== 'object' || level >= maxLevelCount || depth >= maxLevelCount + MAX_WRAPPER_COUNT)
      continue;
    const entries = Object.entries(node as object).filter(([key]) => isIdentifier(key));
    for (const [key, child] of entries.slice(0, Math.max(0, maxKeyCount - queue.length)))
      queue.push({ path: `${path}.${key}`, node: child, level: level + Number(entries.length > 1), depth: depth + 1 });
  }
  return nodes;
}

/** Undefined if `body` is not JSON. */
export function buildResponseShape(body: string): ResponseShape | undefined {
  const json = parseJson(body);
  if (json === undefined) return;
  const nodes = indexNodes(json, MAX_LEVEL_COUNT, MAX_KEY_COUNT);
  return Object.fromEntries(nodes.entries().map(([path, node]) => [path, getValueKind(node)]));
}

function listStrings(node: unknown, depth = 0): string[] {
  if (typeof node === 'string') return [node.trim()];
  return isObjectOrArray(node) && depth < MAX_REASON_DEPTH
    ? Object.values(node).flatMap((child) => listStrings(child, depth + 1))
    : [];
}

/** The server's own words in `node`: its phrases, or else its codes. Long texts and markup are left out. */
function findReason(node: unknown): string | undefined {
  const texts = listStrings(node).filter((text) => text.length <= MAX_REASON_LENGTH && /^[^<]*\p{L}[^<]*$/u.test(text));
  const phrases = texts.filter(isPhrase);
  const reasons = phrases.length ? phrases : texts.filter((text) => /^[\p{L}_.-]+$/u.test(text));
  return [...new Set(reasons)].slice(0, MAX_REASON_COUNT).join('; ').replace(/\s+/g, ' ') || undefined;
}

/** The reason in the JSON or plain text `body` of an error response. */
export const findErrorReason = (body: string): string | undefined => findReason(parseJson(body) ?? body);

/** One response, indexed for comparison with `recorded`. */
interface ShapeComparison {
  recorded: ResponseShape;
  nodes: Map<string, unknown>;
  sentFields: RequestField[];
  /** The paths that were absent or empty in the recording and are filled now. */
  filledPaths: string[];
}

const listChildPaths = (shape: ResponseShape, parentPath: string): string[] =>
  Object.keys(shape).filter((path) => getParentPath(path) === parentPath);

const getCurrentKind = ({ nodes }: ShapeComparison, path: string): ValueKind | undefined =>
  nodes.has(path) ? getValueKind(nodes.get(path)) : undefined;

/** True if the object at `path` repeats a value of the request and has all of its recorded keys. */
function isEchoedRecord(comparison: ShapeComparison, path: string): boolean {
  const { recorded, nodes, sentFields } = comparison;
  const childPaths = listChildPaths(recorded, path);
  const isEchoed = (childPath: string): boolean => {
    const text = String(nodes.get(childPath));
    const isSameKey = (field: RequestField): boolean => getKey(field.path) === getKey(childPath);
    if (getCurrentKind(comparison, childPath) !== 'value') return false;
    return sentFields.some((field) => field.value.trim() === text && (text.length > 2 || isSameKey(field)));
  };
  return childPaths.every((childPath) => nodes.has(childPath)) && childPaths.some(isEchoed);
}

/** The recorded `true` values that can report a status: those of a small object at the top, or inside wrappers. */
function listStatusFlags(comparison: ShapeComparison): string[] {
  const { recorded, sentFields } = comparison;
  const isTopLevel = (path: string): boolean =>
    !getParentPath(path) ||
    (listChildPaths(recorded, getParentPath(path)).filter((sibling) => recorded[sibling] !== 'empty').length === 1 &&
      isTopLevel(getParentPath(path)));
  return Object.keys(recorded).filter((path) => {
    const parentPath = getParentPath(path);
    if (recorded[path] !== true || !isTopLevel(parentPath)) return false;
    if (listChildPaths(recorded, parentPath).length > MAX_STATUS_KEY_COUNT) return false;
    return !sentFields.some((field) => getKey(field.path) === getKey(path)) && !isEchoedRecord(comparison, parentPath);
  });
}

function findDifference(comparison: ShapeComparison): string | undefined {
  const { recorded, nodes, filledPaths } = comparison;
  const formatPath = (path: string): string => (path === '$' ? 'the response' : `"${path.slice(2)}"`);
  const flags = listStatusFlags(comparison);
  const clearedFlag = flags.find((path) => nodes.get(path) === false);
  const hasSetFlag = flags.some((path) => nodes.get(path) === true);
  const errorPaths = filledPaths.filter((path) => ERROR_KEY.test(path));
  // Of two flags, such as `ok` and `created`, one may be cleared in a successful response.
  if (clearedFlag && (!hasSetFlag || errorPaths.length)) return `${formatPath(clearedFlag)} is false`;
  const filledErrorPath = errorPaths.find(
    (path) => Object.hasOwn(recorded, path) && (getParentPath(path) === '$' || !hasSetFlag),
  );
  if (filledErrorPath) return `${formatPath(filledErrorPath)} is set`;
  if (hasSetFlag) return;
  const isLost = (path: string): boolean => isFilled(recorded[path]) && !isFilled(getCurrentKind(comparison, path));
  const lostPath = Object.keys(recorded).find((path) => {
    if (!isLost(path) || isLost(getParentPath(path))) return false;
    const siblingPaths = listChildPaths(recorded, getParentPath(path));
    // Where other content remains, the response has only changed.
    if (siblingPaths.some((sibling) => recorded[sibling] === 'object' && !isLost(sibling))) return false;
    if (isEchoedRecord(comparison, getParentPath(path))) return false;
    // A record that has lost one part, as in a partial GraphQL result, was still saved.
    if (
      getParentPath(path) !== '$' &&
      siblingPaths.some(
        (sibling) => recorded[sibling] === 'value' && getKey(sibling) !== '__typename' && !isLost(sibling),
      )
    )
      return false;
    return filledPaths.some((filledPath) => {
      if (!path.startsWith(`${getParentPath(filledPath)}.`)) return false;
      if (errorPaths.includes(filledPath)) return true;
      // A renamed key also leaves an object missing, so a message counts only beside a null or inside a list.
      const node = nodes.get(filledPath);
      const isSent = (text: string): boolean => comparison.sentFields.some(({ value }) => value.trim() === text);
      const texts = listStrings(node);
      const hasMessage = texts.some(isPhrase) && !texts.some(isSent);
      return recorded[path] === 'object' && hasMessage && (nodes.get(path) === null || Array.isArray(node));
    });
  });
  return lostPath && `${formatPath(lostPath)} is ${nodes.has(lostPath) ? 'empty' : 'missing'}`;
}

/** `different`: the API has changed, or the response belongs to another operation. That is no refusal. */
export type ShapeVerdict =
  { kind: 'same' | 'different' } | { kind: 'refused'; difference: string; reason?: string; hasResult: boolean };

export function compareResponseShape(recorded: ResponseShape, body: string, sentFields: RequestField[]): ShapeVerdict {
  const json = parseJson(body);
  if (json === undefined) return { kind: 'different' };
  // A new key beside a wrapper makes it a level, so the response is indexed deeper than the recording.
  const nodes = indexNodes(json, MAX_LEVEL_COUNT + MAX_WRAPPER_COUNT, 20 * MAX_KEY_COUNT);
  const isTruncated = Object.keys(recorded).length >= MAX_KEY_COUNT;
  const filledPaths = [...nodes.keys()].filter((path) => {
    if (isFilled(recorded[path]) || !isFilled(getValueKind(nodes.get(path)))) return false;
    const parentPath = getParentPath(path);
    if (Object.hasOwn(recorded, path)) return true;
    return listChildPaths(recorded, parentPath).length > 0 && (!isTruncated || ERROR_KEY.test(path));
  });
  const difference = findDifference({ recorded, nodes, sentFields, filledPaths });
  if (!difference) return { kind: Object.keys(recorded).every((path) => nodes.has(path)) ? 'same' : 'different' };
  const reason = findReason(filledPaths.map((path) => nodes.get(path))) ?? findReason(json);
  // An id or a count that is still there, as in a partial import, means that something may have been saved.
  const hasResult = Object.keys(recorded).some((path) => {
    const node = nodes.get(path);
    if (!isFilled(recorded[path]) || !isFilled(getValueKind(node)) || !nodes.has(path)) return false;
    return (
      typeof node === 'number' ||
      Array.isArray(node) ||
      (typeof node === 'string' && /\d/.test(node) && !isPhrase(node))
    );
  });
  return { kind: 'refused', difference, reason, hasResult };
}
