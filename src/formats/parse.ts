import { UsageError } from '../capability/errors.ts';
import { assertSizeLimits, isObject } from '../capability/parse-schema.ts';
import type { Capability } from '../capability/schema.ts';
import { validateCapability } from '../capability/validate.ts';
import { importActionCache } from './import/action-cache.ts';
import { importHyperAgent } from './import/hyperagent.ts';
import { importRecorderFlow } from './import/recorder.ts';
import { importStagehand } from './import/stagehand.ts';
import { parseJsonWithLimits } from './parse-json.ts';

type Importer = (data: Record<string, unknown>) => Capability;

function detectImporter(data: Record<string, unknown>): [name: string, Importer] | undefined {
  if ('instruction' in data && ('steps' in data || 'actions' in data)) return ['Stagehand entry', importStagehand];
  if ('actions' in data) return ['action cache', importActionCache];
  if (!('steps' in data)) return undefined;
  const [first] = Array.isArray(data.steps) ? data.steps : [];
  if ('taskId' in data || (isObject(first) && 'actionType' in first)) return ['HyperAgent cache', importHyperAgent];
  return 'title' in data || (isObject(first) && 'type' in first) ? ['Recorder flow', importRecorderFlow] : undefined;
}

function withErrorPrefix<Result>(prefix: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${prefix} ${error.message}`, error.code) : error;
  }
}

function parseEntry(json: unknown): Capability {
  const data = isObject(json) && 'cacheKey' in json ? json.entry : json;
  if (isObject(data) && 'format' in data) return validateCapability(data);
  const [name, importer] = (isObject(data) && detectImporter(data)) || [];
  if (!importer || !isObject(data)) {
    throw new UsageError(
      'This is neither a Rote capability (it lacks "format": "rote") nor an action cache, a HyperAgent or Stagehand cache, or a Chrome Recorder flow.',
      'INVALID_CAPABILITY',
    );
  }
  assertSizeLimits(data);
  return withErrorPrefix(`This ${name} cannot be imported.`, () => importer(data));
}

/** Parses a file that holds one capability or a list. Throws a UsageError unless all of them are valid. */
export function parseCapabilities(text: string): Capability[] {
  const data = parseJsonWithLimits(text);
  if (!Array.isArray(data)) return [parseEntry(data)];
  if (!data.length) throw new UsageError('The file holds an empty list.', 'INVALID_CAPABILITY');
  return data.map((entry, index) =>
    withErrorPrefix(`Capability ${index + 1} of ${data.length}:`, () => parseEntry(entry)),
  );
}

/** Parses Rote's JSON, or another tool's file. Throws a UsageError with the path and the cause of the error. */
export function parseCapability(text: string): Capability {
  const [first, ...others] = parseCapabilities(text);
  if (first && !others.length) return first;
  throw new UsageError(`The file holds ${others.length + 1} capabilities, where one is expected.`, 'INVALID_ARGUMENT');
}
