import type { z } from 'zod';
import { UsageError } from './errors.ts';
import { LIMITS } from './schema.ts';

export type JsonPath = readonly PropertyKey[];

export const MAX_JSON_DEPTH = 40;
export const MAX_JSON_VALUE_COUNT = 3_000_000;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Quotes untrusted `text` for an error message, truncated to 60 characters. */
export const quoteTruncated = (text: string): string =>
  JSON.stringify(text.length > 60 ? `${text.slice(0, 59)}…` : text);

/** Creates the error for an invalid value at `path`, as in `steps[2].actions[0].value (step 3): …`. */
export function createValidationError(path: JsonPath, cause: string): UsageError {
  const keys = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key).slice(0, 60)}`));
  const step = path[0] === 'steps' && typeof path[1] === 'number' ? ` (step ${path[1] + 1})` : '';
  return new UsageError(
    `${keys.join('').replace(/^\./, '') || 'The top level'}${step}: ${cause}.`,
    'INVALID_CAPABILITY',
  );
}

/** Rejects data that is too large or too deeply nested, before schema validation spends time and memory on it. */
export function assertSizeLimits(data: unknown): void {
  const path: PropertyKey[] = [];
  let valueCount = 0;
  function visit(node: object): void {
    if (path.length > MAX_JSON_DEPTH)
      throw createValidationError(path.slice(0, 4), `nested more than ${MAX_JSON_DEPTH} levels deep`);
    const children = Array.isArray(node) ? node : Object.values(node);
    if (children.length > LIMITS.steps)
      throw createValidationError(path, `${children.length} entries; the limit is ${LIMITS.steps}`);
    valueCount += children.length;
    if (valueCount > MAX_JSON_VALUE_COUNT) throw createValidationError([], `more than ${MAX_JSON_VALUE_COUNT} values`);
    const keys = Array.isArray(node) ? undefined : Object.keys(node);
    children.forEach((child: unknown, index) => {
      if (typeof child !== 'object' || child === null) return;
      path.push(keys?.[index] ?? index);
      visit(child);
      path.pop();
    });
  }
  if (typeof data === 'object' && data !== null) visit(data);
}

/** For a failed union, returns the issue with the longest path: that alternative is most likely the intended one. */
function getDeepestIssue(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== 'invalid_union') return issue;
  const [best] = issue.errors
    .flatMap(([first]) => (first && (first.path.length || first.code !== 'invalid_type') ? getDeepestIssue(first) : []))
    .sort((a, b) => b.path.length - a.path.length);
  return best ? { ...best, path: [...issue.path, ...best.path] } : issue;
}

function describeType(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (value === null) return 'null';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function describeIssue(issue: z.core.$ZodIssue, actual: unknown): string {
  if (actual === undefined) return 'missing';
  switch (issue.code) {
    case 'unrecognized_keys':
      return `unknown field ${issue.keys.slice(0, 3).map(quoteTruncated).join(', ')}`;
    case 'invalid_type':
      return `expected ${issue.expected}, found ${describeType(actual)}`;
    case 'invalid_union':
      if (issue.errors.length) return `${describeType(actual)} does not belong here`;
      return `${typeof actual === 'string' ? quoteTruncated(actual) : describeType(actual)} is unknown. ${issue.message}`;
    default:
      return issue.message.charAt(0).toLowerCase() + issue.message.slice(1);
  }
}

/** Parses `data` with `schema`, or throws a UsageError for the first issue. `basePath` locates `data` in its file. */
export function parseWithSchema<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  basePath: JsonPath = [],
): z.output<Schema> {
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const issue = getDeepestIssue(result.error.issues[0] as z.core.$ZodIssue);
  const actual = issue.path.reduce<unknown>((node, key) => (node as Record<PropertyKey, unknown> | null)?.[key], data);
  throw createValidationError([...basePath, ...issue.path], describeIssue(issue, actual));
}
