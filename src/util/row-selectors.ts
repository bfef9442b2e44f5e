/** CSS selectors that the page code and the exported helpers share. */

export const ROW_SELECTOR = 'tr,li,article,[role=row],[role=listitem],[role=article]';

/** A row's fields are indexed in this order: native fields, custom fields, then checkboxes and radio buttons. */
export const ROW_FIELD_SELECTORS: string[] = [
  'input:not([type=hidden],[type=checkbox],[type=radio],[type=button],[type=submit],[type=reset],[type=image],[type=file]),select,textarea',
  ':is([role=combobox],[role=textbox],[aria-valuenow],[contenteditable=""],[contenteditable=true]):not(input,select,textarea)',
  '[type=checkbox],[type=radio],[aria-checked]',
];

/** A fingerprint describes this many of a row's fields at most. */
export const MAX_ROW_FIELD_COUNT = 16;
