import { z } from 'zod';
import { parseWithSchema } from '../../capability/parse-schema.ts';
import type { Capability } from '../../capability/schema.ts';
import { cachedActionSchema, importCachedActions } from './action-cache.ts';

const fileSchema = z.object({ status: z.string().nullish(), steps: z.array(cachedActionSchema) });

export function importHyperAgent(data: unknown): Capability {
  const { status, steps } = parseWithSchema(fileSchema, data);
  return importCachedActions(steps, (status ?? 'completed') === 'completed');
}
