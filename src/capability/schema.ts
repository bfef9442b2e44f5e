import { z } from 'zod';
import { NOTATIONS } from '../util/notation.ts';
import { createFingerprintSchema } from './fingerprint.ts';

export const FORMAT_VERSION = 2;

export const LIMITS = {
  fileBytes: 50_000_000,
  steps: 20_000,
  actionsPerStep: 200,
  inputs: 5000,
  frameDepth: 16,
  textLength: 1_000_000,
} as const;

/** A write that comes later than this after an action is not one that the action postponed. */
export const MAX_WRITE_DELAY_MS = 60_000;

const shortString = z.string().max(2000);
const nameSchema = z
  .string()
  .max(80)
  .regex(/^\p{L}[\p{L}\p{M}\p{N}_]*$/u, 'A name is a letter followed by letters, digits or underscores');
const literalSchema = z.string().max(LIMITS.textLength);
const transformSchema = z.enum(['url', 'query', 'lower', 'upper', 'slug']).optional();
/** Present if the page formats the value as a number or a date. Replay then compares by value, in this notation. */
const notationSchema = z.enum(NOTATIONS).optional();

const referenceSchema = z.union([
  z.strictObject({ input: nameSchema, as: transformSchema, notation: notationSchema }),
  z.strictObject({ output: nameSchema, as: transformSchema, notation: notationSchema }),
]);

/** Literal text, or a list of literal parts and references. Nothing inside a string is ever interpreted. */
export const textSchema = z.union([literalSchema, z.array(z.union([literalSchema, referenceSchema])).max(200)]);

const locatorShape = {
  /** Absolute, lower case and fully indexed, with `//` where it enters a shadow root. Empty if unknown. */
  xpath: z.string().max(8000),
  /** Absent in an imported step until its first successful run: the step is unverified. */
  fingerprint: createFingerprintSchema(textSchema).optional(),
  /** An imported step's other selectors, in Chrome Recorder's notation. Each is a chain from ancestor to target. */
  selectors: z.array(z.array(shortString).max(16)).max(16).optional(),
  /** An imported step's description of the element. */
  hint: shortString.optional(),
};

/** Finds one element in one document. */
export const locatorSchema = z.strictObject(locatorShape);

/** The target is in a row that the recording added to a list, so a run uses the row that it has added itself. */
const addedRowSchema = z.strictObject({
  /** The `listSnapshot` of the action before which the list lacked the row. */
  since: z.int().min(1),
  /** The list has gained `count` rows since then, and the target's is the one at `index` among them. */
  count: z.int().min(1),
  index: z.int().min(0),
  /** The number of XPath steps from the row to the target. */
  depth: z.int().min(0),
  /** A write request preceded the row. Otherwise the action may only have revealed it. */
  written: z.boolean().optional(),
});

export const targetSchema = z.strictObject({
  /** The frame elements that lead to the document, outermost first. */
  frames: z.array(locatorSchema).max(LIMITS.frameDepth).optional(),
  /** For an imported step that knows its frame only by number: a flat depth-first index, or child indexes. */
  frameIndex: z.union([z.int().min(0), z.array(z.int().min(0)).max(LIMITS.frameDepth)]).optional(),
  ...locatorShape,
  addedRow: addedRowSchema.optional(),
});

/** Whether a text names an option of a `<select>` by its label or by its `value` attribute: see `matchOptions`. */
const optionMatchSchema = z.enum(['label', 'value', 'labelOrValue']);

export const checkSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('visible'), target: targetSchema }),
  z.strictObject({ kind: z.literal('absent'), target: targetSchema }),
  /** The target, or the page if there is none, contains `text` as whole words. `not` negates the check. */
  z.strictObject({
    kind: z.literal('text'),
    target: targetSchema.optional(),
    text: textSchema,
    not: z.boolean().optional(),
  }),
  z.strictObject({
    kind: z.literal('value'),
    target: targetSchema,
    value: textSchema,
    by: optionMatchSchema.optional(),
  }),
  /** The tab's URL contains `url`. */
  z.strictObject({ kind: z.literal('url'), url: textSchema }),
]);

/** The kind of element that holds a text. `list` is a row of a table or list; `field` is a value that the page filled in. */
export const pageAreaSchema = z.enum(['heading', 'dialog', 'alert', 'message', 'list', 'control', 'field', 'text']);

/** Where the page showed a value in the recording. */
const valueLocationSchema = z.strictObject({
  value: textSchema,
  area: z.enum([...pageAreaSchema.options, 'url']),
  /** The words before the value, or the line above it, in lower case. In a list: a status in the value's row. */
  caption: textSchema.optional(),
  /** A hash of the element's XPath. */
  position: z.int().optional(),
});

const flag = z.boolean().optional();

/** How a commit changed the page in the recording. In a text, `#` stands for a number other than 0. */
const signatureSchema = z.strictObject({
  /** The inputs that appeared and stayed. */
  shows: z.array(valueLocationSchema).max(50).optional(),
  /** The status texts that appeared and stayed. */
  texts: z.array(textSchema).max(16).optional(),
  /** The alerts and messages that appeared. Any other alert is a failure. */
  messages: z.array(textSchema).max(16).optional(),
  resetsForm: flag,
  removesRow: flag,
  /** A list lost rows and gained none. This is required even if the page confirms. */
  shortensList: flag,
  /** A message had two equal counts, as in "3 of 3". */
  completesCount: flag,
  /** A message had a full name that the page did not otherwise show, so another name may take its place. */
  variesName: flag,
  /** The commit ended on a result page, so an alert on that page is about the commit. */
  opensResult: flag,
  closesDialog: flag,
  /** These three happened in the recording, so they are no sign of failure. */
  opensDialog: flag,
  marksInvalid: flag,
  asksPassword: flag,
  /** No other text appeared. */
  silent: flag,
});

const dialogSchema = z.strictObject({
  type: z.enum(['alert', 'confirm', 'prompt', 'beforeunload']),
  message: textSchema,
  accept: z.boolean(),
  answer: textSchema.optional(),
});

/** The kind of value at each JSON path of a response, such as `$.data.id`. `empty`: null, 0, or of length 0. */
const responseShapeSchema = z.record(shortString, z.union([z.boolean(), z.enum(['object', 'list', 'value', 'empty'])]));

/** How the server answered a write. Apart from booleans, it holds no value of the response. */
const responseSignatureSchema = z.strictObject({
  /** 2 for a status from 200 to 299, 3 for a redirect. */
  statusClass: z.int().min(1).max(3),
  /** The path at which the redirects ended, with `*` for variable segments. */
  redirect: shortString.optional(),
  shape: responseShapeSchema.optional(),
  /** How many such responses the action received, if more than one. */
  count: z.int().min(2).optional(),
});

/** A field that carried an input. `path` is like `path.2`, `query.member` or `body.lines.*.sku`. */
const guardedFieldSchema = z.strictObject({ path: shortString, value: textSchema });

const recordedRequestSchema = z.strictObject({
  method: shortString,
  path: shortString,
  late: z.boolean().optional(),
  /** For a late write that the page may have postponed: how long after the action it came. */
  delayMs: z.int().min(0).max(MAX_WRITE_DELAY_MS).optional(),
  /** For a write: a run does not send it if one of these fields holds another value. */
  fields: z.array(guardedFieldSchema).max(100).optional(),
  /** For a write: a run fails if its response contradicts these. */
  responses: z.array(responseSignatureSchema).max(8).optional(),
});

/** The effects observed after an action during recording. Replay waits for them and verifies them. */
const effectsSchema = z.strictObject({
  /**
   * The action's frame or tab navigated to `path`, with `*` for variable segments. `stays`: the path did not change.
   * `admitted`: the new page had no password field, so one at replay means that the action was rejected.
   */
  navigation: z
    .strictObject({ path: shortString, stays: z.boolean().optional(), admitted: z.boolean().optional() })
    .optional(),
  /** The part of the new URL that contained an input's value. Used to propose a success check. */
  address: textSchema.optional(),
  /** Successful requests. `late`: the action did not start the request directly. */
  requests: z.array(recordedRequestSchema).max(40).optional(),
  /** The message that confirmed the action, with `#` for each number in it. */
  confirmation: textSchema.optional(),
  /** Error-like messages that also appeared during recording, and so do not indicate a failure. */
  warnings: z.array(textSchema).max(16).optional(),
  /** The page kept changing long after the action. */
  delayed: z.boolean().optional(),
  /** The page text first changed after the action's own events had been dispatched. */
  lagged: z.boolean().optional(),
  /** A text change was the only evidence that the page handled this click (the last action, or a repeated click). */
  answered: z.boolean().optional(),
  dialogs: z.array(dialogSchema).max(16).optional(),
  signature: signatureSchema.optional(),
  opensTab: z.boolean().optional(),
  download: z.boolean().optional(),
});

/** CSS pixels from the top left corner of the target's box. */
export const pointSchema = z.strictObject({ x: z.number(), y: z.number() });
/**
 * `ControlOrMeta` is Meta on macOS and Control elsewhere. `ControlLeft` and `MetaLeft` are those keys on every platform.
 * `Control` and `Meta` were pressed on an unknown platform: see `toPortableModifiers`.
 */
export const modifiersSchema = z
  .array(z.enum(['Alt', 'Shift', 'ControlOrMeta', 'ControlLeft', 'MetaLeft', 'Control', 'Meta']))
  .max(4);

/** CSS selectors that a switch with no ARIA state matches when it is on, and when it is off. */
export const stateIndicatorSchema = z.strictObject({ on: z.string().max(2000), off: z.string().max(2000) });
export type StateIndicator = z.infer<typeof stateIndicatorSchema>;

function defineAction<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({
    type: z.literal(type),
    /** A human-readable description. If absent, `describeAction` generates one. */
    description: shortString.optional(),
    /** 0 or absent: the tab that the run started in. n: the nth tab opened during the run. */
    tab: z.int().min(0).max(1000).optional(),
    ...shape,
    /** Where the page showed inputs just before this commit or read. A run requires its own values there. */
    shows: z.array(valueLocationSchema).max(50).optional(),
    /** The run notes the page's lists under this id before the action: see a target's `addedRow`. */
    listSnapshot: z.int().min(1).optional(),
    effects: effectsSchema.optional(),
  });
}

export const actionSchema = z.discriminatedUnion('type', [
  defineAction('click', {
    target: targetSchema,
    button: z.enum(['left', 'middle', 'right']).optional(),
    count: z.int().min(1).max(3).optional(),
    modifiers: modifiersSchema.optional(),
    /** Present only if the position inside the target matters, as on a canvas. */
    point: pointSchema.optional(),
    /** A CSS selector that the target matched only after the click. While it matches, a click might undo that state. */
    blockedState: z.string().max(2000).optional(),
  }),
  defineAction('hover', { target: targetSchema }),
  defineAction('drag', {
    target: targetSchema,
    point: pointSchema.optional(),
    to: targetSchema,
    toPoint: pointSchema.optional(),
  }),
  /** Replaces a field's content. `keys`: the field needs a real key press for every character. */
  defineAction('fill', {
    target: targetSchema,
    value: textSchema,
    keys: z.boolean().optional(),
    by: optionMatchSchema.optional(),
  }),
  /** Types at the caret, or with `append` at the end. Without a target, into whatever has the focus. */
  defineAction('type', { target: targetSchema.optional(), value: textSchema, append: z.boolean().optional() }),
  /** `key` is a `KeyboardEvent.key`. */
  defineAction('press', {
    target: targetSchema.optional(),
    key: z.string().min(1).max(40),
    modifiers: modifiersSchema.optional(),
  }),
  /** Picks from a `<select>` by label, unless `by` says otherwise. A multi-select takes its labels separated by commas. */
  defineAction('select', { target: targetSchema, value: textSchema, by: optionMatchSchema.optional() }),
  /** Sets the state of a checkbox, radio button or switch. A text in `checked` refers to a boolean input. */
  defineAction('toggle', {
    target: targetSchema,
    checked: z.union([z.boolean(), textSchema]),
    indicator: stateIndicatorSchema.optional(),
  }),
  /** Sets a file input's files. Without a target, uses the file chooser that the previous action opened. */
  defineAction('upload', { target: targetSchema.optional(), input: nameSchema }),
  /** Scrolls the target or the page: to a position in pixels, to a percentage, or by a number of screens. */
  defineAction('scroll', {
    target: targetSchema.optional(),
    x: z.number().optional(),
    y: z.number(),
    unit: z.enum(['pixels', 'percent', 'screens']).optional(),
  }),
  defineAction('goto', { url: textSchema }),
  defineAction('history', { go: z.enum(['back', 'forward', 'reload']) }),
  /** Imported only: waits until the page is idle, for at most `ms`. */
  defineAction('wait', { ms: z.number().min(0).max(600_000) }),
  defineAction('check', { check: checkSchema }),
  defineAction('read', { target: targetSchema, output: nameSchema }),
]);

/** Declared by hand, because the inferred type is too large for `tsc` to write into a declaration file. */
export interface Step {
  id: string;
  kind: 'step';
  title?: string;
  optional?: boolean;
  approval?: boolean;
  before?: Check[];
  actions: Action[];
  after?: Check[];
}

export const stepSchema: z.ZodType<Step> = z.strictObject({
  /** Unique in the capability, and unchanged by edits. */
  id: z.string().regex(/^[\w-]{1,40}$/, 'An id is 1 to 40 letters, digits, underscores or hyphens'),
  kind: z.literal('step'),
  /** A user-defined title. If absent, `getStepTitle` generates one from the actions. */
  title: shortString.optional(),
  /** Skipped if its first target is absent once the page is idle. */
  optional: z.boolean().optional(),
  /** true: always ask first. false: never, even when the model chose the target. */
  approval: z.boolean().optional(),
  before: z.array(checkSchema).max(50).optional(),
  actions: z.array(actionSchema).min(1).max(LIMITS.actionsPerStep),
  after: z.array(checkSchema).max(50).optional(),
});

export const inputSchema = z.strictObject({
  name: nameSchema,
  type: z.enum(['text', 'number', 'date', 'choice', 'boolean', 'file', 'secret']),
  /** The field's caption in the page. */
  label: shortString.optional(),
  default: literalSchema.optional(),
  secret: z.boolean().optional(),
  /** A secret that differs on every run, such as a one-time code. Without a value, the run pauses for the user. */
  oneTime: z.boolean().optional(),
  /** The only origin into which a secret is typed. */
  origin: shortString.optional(),
  /** May not be empty. */
  required: z.boolean().optional(),
  /** A regular expression that the whole value must match. */
  pattern: z.string().max(500).optional(),
  /** For a choice: the only values allowed. */
  options: z.array(shortString).max(5000).optional(),
  /** For a choice: what the page offered when it was recorded. Other values are allowed. */
  suggestions: z.array(shortString).max(200).optional(),
  /** Names the input that this search text looks up in a list. If omitted from a run, it is derived from that input. */
  prefixOf: nameSchema.optional(),
});

export const outputSchema = z.strictObject({ name: nameSchema, type: z.enum(['text', 'number', 'money', 'table']) });

export const outcomeSchema = z.strictObject({
  code: z
    .string()
    .max(80)
    .regex(/^[A-Z][A-Z0-9_]*$/, 'A code is written like MEMBER_NOT_FOUND'),
  when: checkSchema,
});

export const usageSchema = z.strictObject({
  calls: z.int().min(0),
  inputTokens: z.int().min(0),
  outputTokens: z.int().min(0),
});

export const capabilitySchema = z.strictObject({
  format: z.literal('rote'),
  version: z.literal(FORMAT_VERSION),
  id: z.string().min(1).max(100),
  name: z.string().min(1).max(300),
  description: shortString.optional(),
  /** If absent, the run starts on the current page. */
  startUrl: textSchema.optional(),
  /** The origins that a run may act on. If empty, only the origin that it starts on. */
  origins: z.array(shortString).max(200),
  /** The model that heals this capability, unless the run names another. */
  model: shortString.optional(),
  discovery: z.strictObject({ goal: literalSchema, model: shortString, usage: usageSchema }).optional(),
  inputs: z.array(inputSchema).max(LIMITS.inputs),
  outputs: z.array(outputSchema).max(LIMITS.inputs),
  steps: z.array(stepSchema).max(LIMITS.steps),
  /** Success checks, which must hold after the last step. */
  checks: z.array(checkSchema).max(200),
  outcomes: z.array(outcomeSchema).max(200),
  /** What could not be recorded or imported, each as a sentence. */
  notes: z.array(shortString).max(LIMITS.steps).optional(),
});

export type Reference = z.infer<typeof referenceSchema>;
export type Text = z.infer<typeof textSchema>;
export type Locator = z.infer<typeof locatorSchema>;
export type StoredFingerprint = NonNullable<Locator['fingerprint']>;
export type Target = z.infer<typeof targetSchema>;
export type AddedRow = z.infer<typeof addedRowSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Dialog = z.infer<typeof dialogSchema>;
export type ValueLocation = z.infer<typeof valueLocationSchema>;
export type Signature = z.infer<typeof signatureSchema>;
export type Effects = z.infer<typeof effectsSchema>;
export type RecordedRequest = z.infer<typeof recordedRequestSchema>;
export type GuardedField = z.infer<typeof guardedFieldSchema>;
export type ResponseSignature = z.infer<typeof responseSignatureSchema>;
export type ResponseShape = z.infer<typeof responseShapeSchema>;
export type Point = z.infer<typeof pointSchema>;
export type Modifier = z.infer<typeof modifiersSchema>[number];
export type OptionMatch = z.infer<typeof optionMatchSchema>;
export type Action = z.infer<typeof actionSchema>;
export type ActionOf<Type extends Action['type']> = Extract<Action, { type: Type }>;
export type Input = z.infer<typeof inputSchema>;
export type Output = z.infer<typeof outputSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type Capability = z.infer<typeof capabilitySchema>;
export type PageArea = z.infer<typeof pageAreaSchema>;
