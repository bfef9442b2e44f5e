import { z } from 'zod';
import type { ChatRequest } from '../model/client.ts';
import type { ToolCall } from '../model/reply.ts';

const refSchema = z.int().min(1).describe('The number in brackets in the latest outline');
const intentSchema = z.string().max(200).optional().describe('The same words on consecutive calls make them one step');
const inputNameSchema = z
  .string()
  .optional()
  .describe('The name of the input that gives the value. Prefer this to text');
const textSchema = z.string().max(10_000).optional().describe('A fixed value, the same in every run');
const modifiers = z
  .array(z.enum(['ControlOrMeta', 'Shift']))
  .max(2)
  .optional()
  .describe('Keys to hold. ControlOrMeta is Ctrl or Cmd');
const shortTextSchema = z.string().trim().min(1).max(300);

const TOOLS = {
  click: z
    .object({
      ref: refSchema,
      double: z.boolean().optional(),
      modifiers,
      confirm: z.boolean().optional().describe('Accept the confirmation dialog that an earlier try of this click met'),
      intent: intentSchema,
    })
    .describe('Click an element'),
  fill: z
    .object({ ref: refSchema, input: inputNameSchema, text: textSchema, intent: intentSchema })
    .describe("Replace a field's content. It needs no click first"),
  select: z
    .object({ ref: refSchema, input: inputNameSchema, text: textSchema, intent: intentSchema })
    .describe('Choose by label in a list that shows options=[…]'),
  toggle: z
    .object({ ref: refSchema, input: inputNameSchema, checked: z.boolean().optional(), intent: intentSchema })
    .describe('Set a checkbox, radio button or switch, from a yes/no input or to a fixed state'),
  press: z
    .object({
      ref: refSchema,
      key: z.enum(['Enter', 'Tab', 'Escape', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight']),
      modifiers,
      intent: intentSchema,
    })
    .describe('Press a key in an element'),
  hover: z.object({ ref: refSchema, intent: intentSchema }).describe('Hover over an element to reveal others'),
  upload: z
    .object({ ref: refSchema, input: z.string(), intent: intentSchema })
    .describe('Attach a file input to a file field'),
  scroll: z
    .object({ ref: refSchema.optional(), screens: z.number().min(-10).max(10), intent: intentSchema })
    .describe('Scroll the page or an element, only to make it load more'),
  goto: z.object({ url: z.string().max(2000), intent: intentSchema }).describe('Open an address on an allowed origin'),
  back: z.object({ intent: intentSchema }).describe('Go back one page'),
  look: z
    .object({ find: shortTextSchema.optional(), from: refSchema.optional() })
    .describe('See the page again: all of it, the lines around some words, or the lines from a ref on'),
  read: z
    .object({
      ref: refSchema,
      name: shortTextSchema.describe('Such as savingsBalance'),
      type: z.enum(['text', 'number', 'money', 'table']),
    })
    .describe('Read an element as a named output of the task'),
  finish: z
    .object({
      name: shortTextSchema.describe('A short name for the task, with no input values'),
      checks: z
        .array(
          z.object({
            kind: z
              .enum(['text', 'url'])
              .describe('text: the page, or the element `ref`, shows it. url: the address holds it'),
            text: shortTextSchema,
            ref: refSchema.optional(),
          }),
        )
        .min(1)
        .max(10),
    })
    .describe('Say that the goal is met. The checks are tested on the page now, and in every later run'),
  give_up: z.object({ reason: z.string().max(1000) }).describe('Say why the goal cannot be met'),
};

export type ToolName = keyof typeof TOOLS;
export type ParsedToolCall = { [Name in ToolName]: { tool: Name } & z.infer<(typeof TOOLS)[Name]> }[ToolName];
export type ToolCallOf<Name extends ToolName> = Extract<ParsedToolCall, { tool: Name }>;

/** A rejected or failed tool call. The message is sent to the model, which may try something else. */
export class ToolCallError extends Error {}

export function getToolDefinitions(): NonNullable<ChatRequest['tools']> {
  return Object.entries(TOOLS).map(([name, schema]) => {
    const { $schema: _, description, ...parameters } = z.toJSONSchema(schema);
    return { type: 'function', function: { name, description, parameters } };
  });
}

export function parseToolCall({ name, arguments: data }: ToolCall): ParsedToolCall {
  if (!Object.hasOwn(TOOLS, name))
    throw new ToolCallError(`There is no such tool. Use ${Object.keys(TOOLS).join(', ')}.`);
  if (data === undefined) throw new ToolCallError('The arguments are not JSON.');
  const parsed = TOOLS[name as ToolName].safeParse(data);
  if (!parsed.success) throw new ToolCallError(z.prettifyError(parsed.error));
  return { ...parsed.data, tool: name } as ParsedToolCall;
}
