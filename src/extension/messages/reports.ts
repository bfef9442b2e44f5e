import './jitless.ts';
import { z } from 'zod';
import { elementDescriptionSchema } from '../../capability/fingerprint.ts';
import { outputSchema } from '../../capability/schema.ts';
import { pageObservationSchema } from '../../record/observation.ts';

const tokenSchema = z.string().max(100);
const shortTextSchema = z.string().max(2000);

const pickedSchema = z.object({
  description: elementDescriptionSchema,
  text: shortTextSchema,
  value: shortTextSchema.optional(),
  as: outputSchema.shape.type,
});

/**
 * Every message that a content script can send to the worker. A report is accepted only from a tab where Rote expects
 * it, and no reply contains a capability, a setting or a secret.
 */
export const reportSchema = z.discriminatedUnion('type', [
  /** A recorder has started. The reply is true if its tab is being recorded. */
  z.object({ type: z.literal('recorder-started') }),
  z.object({ type: z.literal('observed'), key: tokenSchema, observation: pageObservationSchema }),
  z.object({ type: z.literal('bar'), button: z.enum(['stop', 'check', 'read']) }),
  /** The user picked an element, or cancelled if `picked` is null. */
  z.object({ type: z.literal('picked'), picked: pickedSchema.nullable() }),
  /** This frame received a handshake `token`. If a child frame sent it, `frame` is that child's owner element. */
  z.object({ type: z.literal('frame-handshake'), token: tokenSchema, frame: elementDescriptionSchema.optional() }),
  /** Another extension's frame was hidden. */
  z.object({ type: z.literal('foreign-frame-hidden') }),
  z.object({ type: z.literal('notice'), button: z.enum(['resume', 'point', 'stop']) }),
]);

export type ContentScriptReport = z.infer<typeof reportSchema>;
export type ReportOf<Type extends ContentScriptReport['type']> = Extract<ContentScriptReport, { type: Type }>;
export type PickedElement = z.infer<typeof pickedSchema>;
