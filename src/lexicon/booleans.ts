/** The spellings of yes and no in an input value or a table cell. */

export const TRUE_PATTERN = /^(y|yes|true|1|on|x|checked|✓|✔|ja|oui|s[ií]|wahr|vrai)$/i;

export const FALSE_PATTERN = /^(|n|no|false|0|off|unchecked|nein|non|falsch|faux)$/i;
