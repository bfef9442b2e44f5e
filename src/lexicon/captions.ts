/** The words of field captions, field names, link texts and table labels. */

/** Words that are left out of a name that is derived from a caption. */
export const CAPTION_STOP_WORD_PATTERN = /^(the|a|an|this|your|please)$/;

/** The verb that starts a caption such as "Enter your name". */
export const PROMPT_VERB_PATTERN = /^(enter|type|choose|select|leave)$/;

/** The caption of a field that repeats another: "Confirm password". */
export const CONFIRMATION_CAPTION_PATTERN = /confirm|repeat|again|re-?(type|enter)|verify/i;

/** A link that only leads to a form or a record, whatever its noun: "New transfer", "View order". */
export const NAVIGATION_LINK_PATTERN = /^(new|view|open|show|see|back|go to)\b/i;

/** The caption of a search field. */
export const SEARCH_CAPTION_PATTERN = /search|find|filter|look ?up/i;

/** The `name` attribute of a search field. */
export const SEARCH_FIELD_NAME_PATTERN = /^(?:q|s|query|search)$/;

/** The first cell of a table's totals row. */
export const TOTAL_LABEL_PATTERN = /^(grand |sub-?)?totals?( [\p{L} ]+:|:)?$|^(sum|summe|gesamt|totaal|totale):?$/iu;

/** A `name` attribute that does not describe its field. */
export const GENERIC_FIELD_NAME_PATTERN = /^(val|value|text|input|field|data)$/;
