/** A page as a flat list of its controls and texts. Discovery shows it to the model. */

/** The page code stops at this many items in a document. */
export const MAX_OUTLINE_ITEM_COUNT = 5000;

export interface OutlineItem {
  /** A role, or `text`, `clickable`, `file` or `frame`. */
  role: string;
  text: string;
  /** The number of ancestor rows, tables, dialogs and frames. */
  depth: number;
  /** A field's content. Never a secret field's. */
  value?: string;
  secret?: boolean;
  states?: string[];
  options?: string[];
  /** Where a link or a form's button leads. */
  href?: string;
  /** The name of the button that Enter presses in this field's form. */
  submits?: string;
}
