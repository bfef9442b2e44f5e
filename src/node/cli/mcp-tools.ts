/** Builds the MCP tool definition for a capability. */

import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { toErrorReport } from '../../capability/errors.ts';
import { isSecret } from '../../capability/inputs.ts';
import type { Capability, Input, Output } from '../../capability/schema.ts';
import { getStepTitle } from '../../capability/titles.ts';

const MAX_DESCRIBED_STEPS = 12;

/** A file comes as content. A path would let the caller send any of the server's files to a site. */
const filesSchema = z.array(z.strictObject({ name: z.string(), mimeType: z.string(), base64: z.base64() })).min(1);

const downloadSchema = z.object({ name: z.string(), path: z.string().optional().describe("On the server's machine") });

function buildValueSchema({ type, options }: Input): z.ZodType {
  if (type === 'number') return z.number();
  if (type === 'boolean') return z.boolean();
  if (type === 'date') return z.iso.date();
  if (type === 'file') return filesSchema;
  return options?.length ? z.enum(options) : z.string();
}

function buildArgumentSchema(input: Input): z.ZodType {
  const { label, pattern, suggestions, prefixOf, required } = input;
  const isOptional = prefixOf !== undefined || (input.default !== undefined && !required);
  const descriptionParts = [
    label,
    pattern && `Must match ${pattern}`,
    suggestions?.length && `Such as: ${suggestions.slice(0, 20).join(', ')}`,
    isOptional && (prefixOf ? `Left out, it follows ${prefixOf}` : `Left out, it is ${JSON.stringify(input.default)}`),
  ].filter(Boolean);
  const schema = descriptionParts.length
    ? buildValueSchema(input).describe(descriptionParts.join('. '))
    : buildValueSchema(input);
  return isOptional ? schema.optional() : schema;
}

/** Secrets are not among the arguments, and an unknown argument is an error. */
export function buildToolInputSchema({ inputs }: Capability): z.ZodObject {
  return z.strictObject(
    Object.fromEntries(
      inputs.filter((input) => !isSecret(input)).map((input) => [input.name, buildArgumentSchema(input)]),
    ),
  );
}

function buildOutputSchema({ type }: Output): z.ZodType {
  if (type === 'table') return z.array(z.record(z.string(), z.string()));
  return type === 'text' ? z.string() : z.number();
}

export function buildToolResultSchema({ outputs }: Capability): z.ZodObject {
  return z.object({
    status: z.enum(['success', 'outcome', 'failed']),
    code: z.string().optional().describe('Why it failed, such as TARGET_NOT_FOUND or INVALID_INPUT'),
    message: z.string(),
    commit: z
      .enum(['refused', 'unknown'])
      .optional()
      .describe('Whether the site refused the failed step, or may have saved it'),
    outcome: z.string().optional(),
    outputs: z.object(Object.fromEntries(outputs.map((output) => [output.name, buildOutputSchema(output).optional()]))),
    proven: z.boolean().describe('A success check held on the page'),
    submitted: z
      .boolean()
      .optional()
      .describe('The failed run may have changed something. Do not repeat the call: check the result in the app'),
    downloads: z.array(downloadSchema).describe('Each file is also in the content, as a resource'),
    modelCalls: z.int(),
  });
}

export function describeTool({ name, description, origins, steps, outcomes }: Capability): string {
  const ellipsis = steps.length > MAX_DESCRIBED_STEPS ? '; …' : '';
  return [
    description ?? name,
    origins.length && `Site: ${origins.join(', ')}`,
    `Steps: ${steps.slice(0, MAX_DESCRIBED_STEPS).map(getStepTitle).join('; ')}${ellipsis}`,
    outcomes.length && `Possible outcomes: ${outcomes.map(({ code }) => code).join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Derives a tool name from `title` that every client accepts and that is not in `usedNames`. */
export function generateToolName(title: string, usedNames: { has(name: string): boolean }): string {
  const stem =
    title
      .toLowerCase()
      .match(/[a-z0-9_]+/g)
      ?.join('-')
      .slice(0, 56) ?? 'capability';
  let name = stem;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${stem}-${suffix}`;
  return name;
}

/** Sets `isError` only for the status `failed`. An outcome is a normal result. */
export function createToolResult(
  result: { status: string } & Record<string, unknown>,
  attachments: CallToolResult['content'] = [],
): CallToolResult {
  const text = JSON.stringify(result);
  return {
    content: [{ type: 'text', text }, ...attachments],
    structuredContent: JSON.parse(text),
    isError: result.status === 'failed',
  };
}

/** The result of a call that threw. It has the required fields of `buildToolResultSchema`, which clients validate. */
export const createToolError = (error: unknown): CallToolResult =>
  createToolResult({ status: 'failed', ...toErrorReport(error), outputs: {}, proven: false, modelCalls: 0 });
