import { printParseErrorCode, visit } from 'jsonc-parser';
import { getErrorMessage, UsageError } from '../capability/errors.ts';
import { MAX_JSON_DEPTH, MAX_JSON_VALUE_COUNT } from '../capability/parse-schema.ts';
import { LIMITS } from '../capability/schema.ts';

export const createFileTooLargeError = (): UsageError =>
  new UsageError(`The file is larger than ${LIMITS.fileBytes / 1e6} MB.`, 'INVALID_CAPABILITY');

/** `JSON.parse` has no limits, so the nesting depth and the value count are checked on `text` first. */
function assertJsonLimits(text: string): void {
  let depth = 0;
  let valueCount = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[' || character === ',') {
      if (character !== ',' && ++depth > MAX_JSON_DEPTH) {
        throw new UsageError(`The file is nested more than ${MAX_JSON_DEPTH} levels deep.`, 'INVALID_CAPABILITY');
      }
      if (++valueCount > MAX_JSON_VALUE_COUNT)
        throw new UsageError(`The file holds more than ${MAX_JSON_VALUE_COUNT} values.`, 'INVALID_CAPABILITY');
    }
  }
}

/** Throws with the line and column of the syntax error. V8's message often lacks them, and quotes the content. */
function throwSyntaxError(text: string): void {
  visit(
    text,
    {
      onError(code, offset, _length, line, column) {
        const errorName = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const cause = offset >= text.trimEnd().length ? 'the file ends too soon' : errorName.toLowerCase();
        throw new UsageError(
          `Not valid JSON at line ${line + 1}, column ${column + 1}: ${cause}.`,
          'INVALID_CAPABILITY',
        );
      },
    },
    { disallowComments: true },
  );
}

export function parseJsonWithLimits(fileContent: string): unknown {
  if (typeof fileContent !== 'string') throw new UsageError('Expected the text of a JSON file.', 'INVALID_CAPABILITY');
  if (fileContent.length > LIMITS.fileBytes) throw createFileTooLargeError();
  const text = fileContent.replace(/^\uFEFF/, '');
  if (!text.trim()) throw new UsageError('The file is empty.', 'INVALID_CAPABILITY');
  assertJsonLimits(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    throwSyntaxError(text);
    throw new UsageError(`Not valid JSON: ${getErrorMessage(error)}`, 'INVALID_CAPABILITY');
  }
}
