/** The words of the instructions in imported files, such as "Type Ada into the name field". */

/** Words that name the action or the kind of element. */
export const INSTRUCTION_WORDS = `click press tap type fill enter select choose pick check uncheck tick hover double scroll drag drop
  button link field input box textbox checkbox radio dropdown menu option tab icon element text area label labeled
  labelled named called on in into to of for with from at that it is row form page beside`;

/** An instruction that identifies its element by position. */
export const POSITIONAL_HINT_PATTERN = /\b(?:first|second|third|last|top|\d+(?:st|nd|rd|th)|result|suggestion|any)\b/i;

/** An instruction whose element is a form field. */
export const FIELD_HINT_PATTERN = /\b(?:type|fill|enter|field|input|box|checkbox|dropdown)\b/i;

/** Returns the part of `hint` that describes the element, without the value to enter. */
export function extractTargetPhrase(hint: string): string {
  const match = /^\s*(?:type|enter|write|input|select|choose|fill)\s(?!in\s|into\s).*\s(?:into|in|from)\s(.+)$/i.exec(
    hint,
  );
  return match?.[1] ?? (/^\s*(?:fill|set)\s/i.test(hint) ? hint.replace(/\s(?:with|to)\s.*/i, '') : hint);
}

/** The words of an instruction that are no part of its field's caption. */
export const INSTRUCTION_STOP_WORD_PATTERN =
  /\b(enter|type|fill|input|choose|select|pick|set|write|the|a|an|in|into|on|to|for|from|with|as|out|field|box|textbox|menu|dropdown|option)\b/gi;
