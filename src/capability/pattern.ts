import { RE2JS } from 're2js';
import { getErrorMessage } from './errors.ts';

// A pattern may come from an untrusted file. RE2 matches in linear time; RegExp can backtrack indefinitely.
const compilePattern = (pattern: string): RE2JS => RE2JS.compile(RE2JS.translateRegExp(pattern));

/** Returns the reason why `pattern` does not compile, or undefined if it is valid. */
export function getPatternError(pattern: string): string | undefined {
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    if (/\(\?<?[=!]|\\[1-9k]/.test(pattern)) return 'a pattern cannot use look-ahead, look-behind or back-references';
    return `not a usable regular expression (${getErrorMessage(error).replace('error parsing regexp: ', '')})`;
  }
}

/** True if `pattern` matches the whole of `value`. */
export const matchesInputPattern = (pattern: string, value: string): boolean => compilePattern(pattern).matches(value);
