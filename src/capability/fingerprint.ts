import { z } from 'zod';
import { MAX_ROW_FIELD_COUNT } from '../util/row-selectors.ts';

/**
 * Describes an element and its context. The page reports plain strings; a capability stores texts that may refer
 * to inputs. It never includes a field's value or an editable element's own text.
 */
export function createFingerprintSchema<T extends z.ZodType>(textSchema: T) {
  const shortString = z.string().max(200);
  const derived = z.strictObject({
    /** `#id` (or test id) or the landmark tag of the nearest ancestor that has one. */
    container: textSchema.optional(),
    /** The markup of the icon of a control that has no text. */
    icon: textSchema.optional(),
    /** For a day in a calendar: the title of its month. */
    calendarMonth: textSchema.optional(),
    /** Text outside `row` that distinguishes it from rows with the same text, such as a pinned column's. */
    rowLabel: textSchema.optional(),
    /** Present if the row is identified by the values of its fields, because its text is absent or not unique. */
    rowFields: z
      .strictObject({
        /** For each field: a digest of its value, the input that has that value, or '' if it is to be ignored. */
        values: z.array(textSchema).max(MAX_ROW_FIELD_COUNT),
        /** Describes the target's row. It is ignored in a look-alike. */
        key: z
          .strictObject({
            /** The indexes in `values` that identified the row. */
            indexes: z.array(z.int().min(0)).max(MAX_ROW_FIELD_COUNT),
            /** `user`: one of them was edited during the recording. `target`: one of them is the element itself. */
            source: z.enum(['page', 'target', 'user']),
            /** The row had siblings with the same text. */
            inList: z.boolean(),
            /** The number of steps in the row's XPath, which is a prefix of the element's. */
            depth: z.int().min(1).optional(),
          })
          .optional(),
      })
      .optional(),
    /** The verb in an untitled dialog's question, such as `delete`. */
    dialogVerb: textSchema.optional(),
    /** The message of a dialog that has no heading. */
    dialogText: textSchema.optional(),
    /** The element is in a search landmark, so its form commits nothing. This is no part of its identity. */
    inSearch: z.literal(true).optional(),
    /** An exported test must open the root before it can reach the element. */
    inClosedShadowRoot: z.literal(true).optional(),
  });
  const traits = {
    tag: shortString,
    role: shortString.optional(),
    /** An input's or a button's type. */
    type: shortString.optional(),
    /** The accessible name. */
    name: textSchema.optional(),
    /** The visible text, where it differs from the name. */
    text: textSchema.optional(),
    /** The caption beside a control or a value, where it differs from the name. */
    label: textSchema.optional(),
    /** The text of the table row, list item or card that holds the element. */
    row: textSchema.optional(),
    /** The heading or name of the section, form or dialog that holds the element. */
    section: textSchema.optional(),
    /** DOM attributes that identify the element. */
    attributes: z.record(shortString, textSchema).optional(),
    /** Facts computed from the element's markup and surroundings. */
    derived: derived.optional(),
    neighbours: z.array(textSchema).max(16).optional(),
    /** x, y, width and height in the document, in CSS pixels. */
    box: z.array(z.number()).length(4).optional(),
  };
  return z.strictObject({
    ...traits,
    /** Other elements of the recorded page that resembled this one. */
    lookAlikes: z.array(z.strictObject(traits)).max(16).optional(),
  });
}

const fingerprintSchema = createFingerprintSchema(z.string().max(2000));
export type Fingerprint = z.infer<typeof fingerprintSchema>;

/** One element of one document, as the page describes it. */
export const elementDescriptionSchema = z.strictObject({ xpath: z.string().max(8000), fingerprint: fingerprintSchema });
export type ElementDescription = z.infer<typeof elementDescriptionSchema>;
