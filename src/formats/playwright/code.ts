/** Source builders. All capability text is escaped by these, so that it cannot inject code. */

/** Characters that end a line, or hide or reorder the surrounding code in an editor. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\ufeff]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escapeUnprintable = (text: string): string =>
  text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export function toStringLiteral(text: string): string {
  const quoteCharacter = text.includes("'") && !text.includes('"') ? '"' : "'";
  return (
    quoteCharacter +
    escapeUnprintable(text.replaceAll('\\', '\\\\').replaceAll(quoteCharacter, `\\${quoteCharacter}`)) +
    quoteCharacter
  );
}

/** Escapes `text` for use inside a template literal. */
export const escapeTemplateText = (text: string): string => escapeUnprintable(text.replace(/[\\`]|\$(?=\{)/g, '\\$&'));

/** `prefix` prevents user-supplied `text` from being parsed as a compiler directive. */
export const buildLineComment = (prefix: string, text: string): string => `// ${prefix} ${escapeUnprintable(text)}`;

const isPlainPropertyName = (name: string): boolean => /^[a-z]\w*$/i.test(name);
export const buildPropertyKey = (name: string): string => (isPlainPropertyName(name) ? name : toStringLiteral(name));
export const buildMemberAccess = (owner: string, name: string): string =>
  isPlainPropertyName(name) ? `${owner}.${name}` : `${owner}[${toStringLiteral(name)}]`;

/** Builds an object literal from the `fields` that are not undefined or false. Returns '' if there are none. */
export function buildObjectLiteral(fields: Record<string, string | number | undefined | false>): string {
  const definedFields = Object.entries(fields).filter(([, code]) => code !== undefined && code !== false);
  return definedFields.length ? `{ ${definedFields.map(([name, code]) => `${name}: ${code}`).join(', ')} }` : '';
}

export const buildCall = (callee: string, ...args: string[]): string => `${callee}(${args.filter(Boolean).join(', ')})`;
export const indentLines = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

export const toCssString = (text: string): string =>
  `"${text.replace(/["\\]/g, '\\$&').replace(/\p{Cc}/gu, (character) => `\\${character.charCodeAt(0).toString(16)} `)}"`;
