import stringify from 'json-stringify-pretty-compact';
import { expect, test } from 'vitest';
import { z } from 'zod';
import * as schema from '../../../src/capability/schema.ts';

test('the published JSON Schema is current (`npm run schema` rewrites it)', async () => {
  const metadata = z.registry<{ id: string }>();
  for (const [name, part] of Object.entries(schema)) {
    if (part instanceof z.ZodType) metadata.add(part, { id: name.replace('Schema', '') });
  }
  metadata.add(schema.locatorSchema.shape.fingerprint.unwrap(), { id: 'fingerprint' });
  metadata.add(schema.actionSchema.options[0].shape.effects.unwrap(), { id: 'effects' });
  const file = schema.capabilitySchema.extend({ $schema: z.string().optional() });
  const json = { title: 'Rote capability', ...z.toJSONSchema(file, { metadata }) };
  await expect(`${stringify(json, { maxLength: 120 })}\n`).toMatchFileSnapshot('../../../docs/capability.schema.json');
});
