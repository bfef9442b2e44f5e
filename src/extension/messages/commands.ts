import type { RunSettings } from '../store/records.ts';
import './jitless.ts';
import { z } from 'zod';
import type { ErrorReport } from '../../capability/errors.ts';
import { outputSchema, type Target, targetSchema } from '../../capability/schema.ts';

const idSchema = z.string().min(1).max(100);
const tabIdSchema = z.int();
const uploadSchema = z.object({ name: z.string(), mimeType: z.string(), base64: z.string() });
const stringRecordSchema = z.record(z.string(), z.string());
/** Values by input name. An omitted input uses its default; an omitted file input uses the recorded file. */
const inputsSchema = z.record(z.string(), z.union([z.string(), z.array(uploadSchema)]));

const runSettingsSchema = z.object({
  model: z.string().optional(),
  strict: z.boolean().optional(),
  baseUrl: z.string().optional(),
  start: z.enum(['here', 'fresh']).optional(),
  slowMs: z.number().min(0).max(60_000).optional(),
  stepByStep: z.boolean().optional(),
}) satisfies z.ZodType<RunSettings>;

function defineCommand<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

/** Commands that the popup, side panel and settings page can send to the worker. Web pages cannot send them. */
export const commandSchema = z.discriminatedUnion('type', [
  /** Starts recording. `name` defaults to the page title. With `into`, steps are inserted before `into.index`. */
  defineCommand('record', {
    tabId: tabIdSchema,
    name: z.string().min(1).max(300).optional(),
    into: z.object({ capabilityId: idSchema, afterNodeId: idSchema.optional() }).optional(),
  }),
  /** Saves the recording, or deletes it if `discard` is true. */
  defineCommand('stop-recording', { name: z.string().min(1).max(300).optional(), discard: z.boolean().optional() }),
  /** Like the recording bar's Check and Read buttons: starts the picker to add a step. Replies immediately. */
  defineCommand('record-check', { kind: z.enum(['visible', 'absent', 'text', 'value', 'url']) }),
  defineCommand('record-read', { name: z.string().max(80).optional(), as: outputSchema.shape.type.optional() }),

  /** Replies once `inputs` are validated and the run has started. Track it with `getRun` and the `runs` topic. */
  defineCommand('run', {
    capabilityId: idSchema,
    tabId: tabIdSchema,
    inputs: inputsSchema,
    settings: runSettingsSchema.optional(),
  }),
  /** Pauses before the next step and returns control of the tab to the user. */
  defineCommand('pause', { runId: idSchema }),
  /**
   * Resumes a paused or failed run, and its batch if any. `answer` depends on the run's `need`: `approve` for
   * `approval`; `skip` (the action happened) or `retry` (it did not) for `unsure`; otherwise omit it, and Rote checks
   * the page. `secrets` holds a one-time code or lost secrets. `settings` override the run's, e.g. `stepByStep`.
   */
  defineCommand('resume', {
    runId: idSchema,
    answer: z.enum(['approve', 'skip', 'retry']).optional(),
    secrets: stringRecordSchema.optional(),
    settings: runSettingsSchema.optional(),
  }),
  /** For the need `target`: the user picks the element, then the run resumes. Replies immediately. */
  defineCommand('point-and-resume', { runId: idSchema }),
  /** Stops a running or paused run immediately, and pauses its batch if any. */
  defineCommand('stop-run', { runId: idSchema }),

  /**
   * Lets the user pick an element in any frame. Replies with the element, or null if cancelled. For the side panel
   * only: a click in the page closes the popup. `purpose`: `act` for a step, `read` for a check, output or outcome.
   */
  defineCommand('point', { tabId: tabIdSchema, purpose: z.enum(['act', 'read']), prompt: z.string().max(300) }),
  defineCommand('cancel-pointing', { tabId: tabIdSchema }),
  /** Briefly outlines `target`. `inputs` supplies the values of any inputs that it references. */
  defineCommand('highlight', {
    tabId: tabIdSchema,
    target: targetSchema,
    inputs: stringRecordSchema.optional(),
    purpose: z.enum(['act', 'read']).optional(),
  }),

  /** `rows` come from `planBatch`. `inputs` apply to every row. Replies once all are valid and the first starts. */
  defineCommand('start-batch', {
    capabilityId: idSchema,
    tabId: tabIdSchema,
    /** The file name, or a label such as "Pasted cells". */
    source: z.string().max(300),
    rows: z
      .array(z.object({ number: z.int(), inputs: stringRecordSchema, secrets: stringRecordSchema.optional() }))
      .min(1),
    inputs: inputsSchema.optional(),
    settings: runSettingsSchema.optional(),
  }),
  /** Pauses after the current row finishes. */
  defineCommand('pause-batch', { batchId: idSchema }),
  /** Runs the remaining rows. `secrets` is required if the batch has `secretsLost`. */
  defineCommand('resume-batch', { batchId: idSchema, tabId: tabIdSchema, secrets: stringRecordSchema.optional() }),
  /** Marks `failed` or `review` rows as `pending` (run again) or `success`. The batch must not be running. */
  defineCommand('mark-rows', {
    batchId: idSchema,
    indexes: z.array(z.int().min(0)),
    as: z.enum(['pending', 'success']),
  }),
]);

export type WorkerCommand = z.infer<typeof commandSchema>;
export type WorkerCommandOf<Type extends WorkerCommand['type']> = Extract<WorkerCommand, { type: Type }>;

export type ProvidedInputs = z.infer<typeof inputsSchema>;

/** The element that the user picked. */
export interface PickResult {
  target: Target;
  /** Its visible text. */
  text: string;
  /** The field's value. Undefined for non-field elements and secret fields. */
  value?: string;
  /** The suggested output type. */
  as: z.infer<typeof outputSchema>['type'];
  /** The tab's URL. */
  url: string;
}

interface Replies {
  /** `capabilityId` is undefined if the recording was discarded or had no steps. */
  'stop-recording': { capabilityId?: string };
  run: { runId: string };
  point: PickResult | null;
  highlight: { status: 'found' | 'ambiguous' | 'missing' };
  'start-batch': { batchId: string };
}

export type CommandReply<Type extends WorkerCommand['type']> = Type extends keyof Replies ? Replies[Type] : unknown;
export type ReplyEnvelope<Value> = { value: Value } | { error: string; code: ErrorReport['code'] | 'STORAGE_FULL' };
