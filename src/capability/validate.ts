import { UsageError } from './errors.ts';
import { isSecret } from './inputs.ts';
import { migrateCapability } from './migrate.ts';
import {
  assertSizeLimits,
  createValidationError,
  isObject,
  type JsonPath,
  parseWithSchema,
  quoteTruncated,
} from './parse-schema.ts';
import { getPatternError } from './pattern.ts';
import { type Capability, capabilitySchema, FORMAT_VERSION, type Input, stepSchema, type Text } from './schema.ts';
import { resolveText } from './text.ts';

export const isHttpUrl = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

function validateVersion({ format, version }: Record<string, unknown>): void {
  if (format !== 'rote')
    throw new UsageError('This is not a Rote capability: it lacks "format": "rote".', 'INVALID_CAPABILITY');
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new UsageError(
      `This capability has format version ${version}, and this Rote reads up to version ${FORMAT_VERSION}. Update Rote to open it.`,
      'UNSUPPORTED_VERSION',
    );
  }
}

function validateOrigin(origin: string, path: JsonPath): void {
  if (isHttpUrl(origin) && new URL(origin).origin === origin) return;
  throw createValidationError(
    path,
    `${quoteTruncated(origin)} is not a web origin, such as "https://example.com" with no path`,
  );
}

function validateUrl(url: Text, inputs: Map<string, Input>, path: JsonPath): void {
  const [first] = typeof url === 'string' ? [url] : url;
  // A URL that starts with a reference with no default value is validated at run time.
  const start = typeof first === 'object' ? 'input' in first && inputs.get(first.input)?.default : (first ?? '');
  if (typeof first === 'object' && !start) return;
  const isLiteral = typeof url === 'string' || url.every((part) => typeof part === 'string');
  const isValid = isLiteral
    ? isHttpUrl(resolveText(url, { inputs: {}, outputs: {} }))
    : /^https?:\/\//i.test(`${start}`);
  if (!isValid)
    throw createValidationError(
      path,
      `${quoteTruncated(`${start}`)} is not an http or https address, and Rote opens no others`,
    );
}

function indexByName<Item extends { name: string }>(items: Item[], listName: string): Map<string, Item> {
  const itemsByName = new Map<string, Item>();
  items.forEach((item, index) => {
    if (itemsByName.has(item.name))
      throw createValidationError([listName, index, 'name'], `two ${listName} are named "${item.name}"`);
    itemsByName.set(item.name, item);
  });
  return itemsByName;
}

function validateInputDeclaration(input: Input, inputs: Map<string, Input>, path: JsonPath): void {
  const { name, pattern, prefixOf, origin } = input;
  if (input.default !== undefined && (isSecret(input) || input.type === 'file')) {
    throw createValidationError(
      [...path, 'default'],
      `"${name}" is a ${isSecret(input) ? 'secret' : 'file'}, so it has no default`,
    );
  }
  if (origin !== undefined) validateOrigin(origin, [...path, 'origin']);
  const patternError = pattern && getPatternError(pattern);
  if (patternError) throw createValidationError([...path, 'pattern'], patternError);
  if (prefixOf !== undefined && (prefixOf === name || !inputs.has(prefixOf))) {
    throw createValidationError([...path, 'prefixOf'], `there is no other input "${prefixOf}"`);
  }
}

/** Calls `callback` for each reference under `node`: an array item that has `input` or `output`, and no `type`. */
function forEachReference(
  node: object,
  path: PropertyKey[],
  callback: (kind: 'input' | 'output', name: string) => void,
): void {
  for (const [key, child] of Array.isArray(node) ? node.entries() : Object.entries(node)) {
    if (typeof child !== 'object' || child === null) continue;
    path.push(key);
    if (typeof key === 'number' && !('type' in child) && ('input' in child || 'output' in child)) {
      callback('input' in child ? 'input' : 'output', child.input ?? child.output);
    } else forEachReference(child, path, callback);
    path.pop();
  }
}

function validateReferences(capability: Capability): void {
  const inputs = indexByName(capability.inputs, 'inputs');
  const outputs = indexByName(capability.outputs, 'outputs');
  const assignedOutputs = new Set<string>();

  function validateUsages(node: object | Text | undefined, path: PropertyKey[]): void {
    if (typeof node !== 'object') return;
    forEachReference(node, path, (kind, name) => {
      if (!(kind === 'input' ? inputs : outputs).has(name))
        throw createValidationError(path, `there is no ${kind} "${name}"`);
      if (kind === 'output' && !assignedOutputs.has(name))
        throw createValidationError(path, `output "${name}" is used before a step reads it`);
    });
  }

  for (const [index, input] of capability.inputs.entries()) validateInputDeclaration(input, inputs, ['inputs', index]);
  for (const [index, origin] of capability.origins.entries()) validateOrigin(origin, ['origins', index]);
  validateUsages(capability.startUrl, ['startUrl']);
  if (capability.startUrl !== undefined) validateUrl(capability.startUrl, inputs, ['startUrl']);

  const nodeIds = new Set<string>();
  capability.steps.forEach(({ id, before, actions, after }, step) => {
    if (nodeIds.has(id)) throw createValidationError(['steps', step, 'id'], `two steps have the id "${id}"`);
    nodeIds.add(id);
    validateUsages(before, ['steps', step, 'before']);
    actions.forEach((action, index) => {
      const path = ['steps', step, 'actions', index];
      if ('output' in action) {
        if (!outputs.has(action.output))
          throw createValidationError([...path, 'output'], `there is no output "${action.output}"`);
        assignedOutputs.add(action.output);
      }
      validateUsages(action, path);
      if ('url' in action) validateUrl(action.url, inputs, [...path, 'url']);
      if ('input' in action && inputs.get(action.input)?.type !== 'file') {
        throw createValidationError([...path, 'input'], `there is no file input "${action.input}"`);
      }
    });
    validateUsages(after, ['steps', step, 'after']);
  });
  validateUsages(capability.checks, ['checks']);
  validateUsages(capability.outcomes, ['outcomes']);
}

/** Returns a validated copy of `data`. Throws a UsageError with the path and the cause of the first error. */
export function validateCapability(data: unknown): Capability {
  if (!isObject(data))
    throw new UsageError('This is not a Rote capability, which is a JSON object.', 'INVALID_CAPABILITY');
  validateVersion(data);
  assertSizeLimits(data);
  const { $schema: _editorHint, ...fields } = migrateCapability(data);
  // Parse each step separately, so that a file with an error in every step produces one issue, not thousands.
  const capability = parseWithSchema(capabilitySchema, Array.isArray(data.steps) ? { ...fields, steps: [] } : fields);
  capability.steps = (fields.steps as unknown[]).map((step, index) =>
    parseWithSchema(stepSchema, step, ['steps', index]),
  );
  validateReferences(capability);
  return capability;
}
