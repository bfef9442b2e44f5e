import { z } from 'zod';
import { elementDescriptionSchema as description } from '../capability/fingerprint.ts';
import { listSnapshotSchema } from '../capability/list-snapshot.ts';
import { MAX_DIGEST_COUNT, type SecretDigest } from '../capability/redaction.ts';
import {
  LIMITS,
  modifiersSchema,
  outputSchema,
  pageAreaSchema,
  pointSchema,
  type ResponseSignature,
  stateIndicatorSchema,
} from '../capability/schema.ts';
import type { RequestField } from '../evidence/request-fields.ts';
import { RECORDING_LIMITS, type Snapshot } from '../evidence/snapshot.ts';

const shortString = z.string().max(2000);
const longString = z.string().max(LIMITS.textLength);
const optionalBoolean = z.boolean().optional();

const snapshotSchema: z.ZodType<Snapshot> = z.object({
  lines: z
    .array(z.object({ text: shortString, area: pageAreaSchema, position: z.int(), row: z.int().optional() }))
    .max(RECORDING_LIMITS.lineCount),
  invalidFields: z.array(z.object({ label: shortString, text: shortString })).max(20),
  dialogCount: z.int(),
  filledFieldCount: z.int(),
  rowCount: z.int(),
  hasPasswordField: z.boolean(),
});

/** The lists around an element, or with `isComplete` all of its document. `ancestors` has element ids, innermost first. */
const listsSchema = listSnapshotSchema
  .extend({ ancestors: z.array(z.int()).max(20), isComplete: z.boolean() })
  .optional();

/** An element that the user acted on. */
const observedElementSchema = z.object({
  /** Stable for the lifetime of the element's document. */
  id: shortString,
  description,
  /** When the element appeared, in milliseconds since the epoch. It may display any value entered before then. */
  since: z.number(),
  /** When entries beside it were last removed, as a filter removes them. */
  filteredAt: z.number().optional(),
  lists: listsSchema,
});

/** The scroll and hovers that revealed the element. */
const preActionsSchema = z.object({
  scroll: z.object({ subject: observedElementSchema.optional(), x: z.number(), y: z.number() }).optional(),
  hovers: z.array(observedElementSchema).max(8).optional(),
});

const secretDigestSchema = z.object({
  length: z.int().positive(),
  hash: z.int(),
  common: optionalBoolean,
  partial: optionalBoolean,
});

function defineObservation<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    /** Milliseconds since the epoch. Observations are reduced in this order. */
    at: z.number(),
    /** The document's index in each ancestor's `window.frames`, outermost first. */
    frame: z.array(z.int()).max(LIMITS.frameDepth),
    origin: shortString,
    ...shape,
  });
}

/** What a page's recorder may report. Anything that comes from a page is validated against this. */
export const pageObservationSchema = z.discriminatedUnion('type', [
  /** A document loaded, or its URL changed. `cause` is `page` unless the user used the browser's own controls. */
  defineObservation('arrived', {
    url: longString,
    cause: z.enum(['start', 'page', 'address', 'reload', 'back', 'forward', 'history']),
  }),
  /** The page itself began a navigation. */
  defineObservation('leaving', {}),
  defineObservation('frames', { frames: z.array(z.object({ index: z.int(), description })).max(200) }),
  defineObservation('press', {
    subject: observedElementSchema,
    lead: preActionsSchema,
    button: z.enum(['left', 'middle', 'right']),
    modifiers: modifiersSchema,
    point: pointSchema,
    /** The position inside `subject` matters. */
    precise: optionalBoolean,
    /** The id of the field that the press focuses. */
    field: shortString.optional(),
    /** Present if `subject` is a list option. `caption` is the list's caption. */
    option: z.object({ caption: shortString.optional() }).optional(),
    /** The subject came into view after the previous action, in a menu or list. */
    popup: optionalBoolean,
  }),
  /** The latest press was the second or third of a multiple click. */
  defineObservation('repeat', { count: z.int() }),
  /** The latest press selected a list option. With `subject`, the latest Enter did, after arrow keys. */
  defineObservation('picked', { subject: observedElementSchema.optional() }),
  /** The latest press became a drag. */
  defineObservation('drag', { to: observedElementSchema, point: pointSchema }),
  /** The latest press was not an action: it selected text, hit a disabled control, or was released elsewhere. */
  defineObservation('retract', {}),
  defineObservation('key', {
    subject: observedElementSchema.optional(),
    key: z.string().min(1).max(40),
    modifiers: modifiersSchema,
  }),
  /** A field's content so far. Later ones of the same `entry` replace earlier ones. A secret has no value. */
  defineObservation('text', {
    subject: observedElementSchema,
    entry: shortString,
    mode: z.enum(['fill', 'caret', 'append', 'editor']),
    kind: z.enum(['text', 'number', 'date', 'secret', 'code']),
    value: longString.optional(),
    keys: optionalBoolean,
    lead: preActionsSchema,
    /** For a secret: the id of the earlier entry with the same value. */
    twin: shortString.optional(),
    /** For a secret: its digests. `SecretRedactor` removes them before the observation is stored. */
    traces: z.array(secretDigestSchema).max(MAX_DIGEST_COUNT).optional(),
    /** The latest key only edited the text. */
    absorbs: optionalBoolean,
    /** The field was empty, so this does not correct an earlier value. The page may have consumed that value. */
    anew: optionalBoolean,
  }),
  /** `anew`: the `<select>` had been reset since the earlier selection, as one that acts as a menu is. */
  defineObservation('select', {
    subject: observedElementSchema,
    value: longString,
    options: z.array(shortString).max(200),
    anew: optionalBoolean,
  }),
  /** The latest press or key did nothing but this. */
  defineObservation('toggle', { subject: observedElementSchema, checked: z.boolean() }),
  /** The page reverted the latest toggle, so it was only a press or a key. */
  defineObservation('untoggled', {}),
  /** The latest press set a toggle button's state to `on`. With `folds`, it expanded or collapsed a section. */
  defineObservation('switched', {
    folds: z.boolean(),
    on: z.boolean(),
    /** Present if the control has no ARIA state. */
    indicator: stateIndicatorSchema.optional(),
    /**
     * Why such a control is a switch: it is drawn as one (`track`), its click changed nothing else (`isolated`), or it
     * is an `option` of a multi-select.
     */
    evidence: z.enum(['track', 'isolated', 'option']).optional(),
  }),
  defineObservation('upload', {
    subject: observedElementSchema.optional(),
    /** `base64` is there only when the host asked to keep files. */
    files: z.array(z.object({ name: shortString, mimeType: shortString, base64: z.string().optional() })).max(200),
  }),
  /**
   * The page changed after the latest action. `delayed`: long after it. `lagged`: only after its events were
   * dispatched. `worded`: the text changed during their dispatch.
   */
  defineObservation('changed', { delayed: optionalBoolean, lagged: optionalBoolean, worded: optionalBoolean }),
  /** `admitted`: the document that the latest action loaded has no password field. The last observation wins. */
  defineObservation('landed', { admitted: z.boolean() }),
  defineObservation('notice', { text: shortString, tone: z.enum(['good', 'bad', 'plain']), live: optionalBoolean }),
  /** What the document shows: before each action, and as it settles afterwards. */
  defineObservation('snapshot', { snapshot: snapshotSchema }),
  /** The user picked an element to check. `text` is its text or value, or the URL. */
  defineObservation('check', {
    kind: z.enum(['visible', 'absent', 'text', 'value', 'url']),
    description: description.optional(),
    lists: listsSchema,
    text: longString.optional(),
  }),
  /** The user picked an element to read. */
  defineObservation('read', {
    description,
    lists: listsSchema,
    name: shortString.optional(),
    as: outputSchema.shape.type,
  }),
  /** Something happened that cannot be recorded. */
  defineObservation('unrecordable', { message: shortString }),
]);

export type ObservedElement = z.infer<typeof observedElementSchema>;
export type PreActions = z.infer<typeof preActionsSchema>;
export type PageObservation = z.infer<typeof pageObservationSchema>;

/** A field of a write, with the digests of the plain input values that it held. */
export interface StoredField {
  path: string;
  digests: string[];
}

/** What only the browser knows. It comes over CDP, so a page cannot forge it. */
export type BrowserObservation = { at: number } & (
  | {
      type: 'dialog';
      kind: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
      message: string;
      accept: boolean;
      answer?: string;
      secret?: boolean;
      /** For a secret answer: the id in its mask, and its traces, which `SecretRedactor` removes before storage. */
      entry?: string;
      traces?: SecretDigest[];
      closedAt: number;
    }
  /** `at` is the request's start time. It is reported once it has succeeded. */
  | { type: 'request'; method: string; path: string; ended: number }
  /** A write that succeeded. `SecretRedactor` replaces `sentFields` with `fields` before storage. */
  | {
      type: 'write';
      id: string;
      method: string;
      path: string;
      response: ResponseSignature;
      sentFields?: RequestField[];
      fields?: StoredField[];
    }
  /** The browser started loading a URL that the page did not request. */
  | { type: 'address'; url: string }
  /** The tab opened another. */
  | { type: 'opened'; child: string }
  | { type: 'download' }
);

/** `tab` is the host's id of the tab. */
export type Observation = (PageObservation | BrowserObservation) & { tab: string };
export type ObservationOf<Type extends Observation['type']> = Extract<Observation, { type: Type }>;
