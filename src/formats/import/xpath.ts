import type { Locator } from '../../capability/schema.ts';

const PLAIN_STEP = /^[\w:.-]+(\[\d+\])?$/;

/** Converts `xpath` to lower case with every index. Returns undefined unless it is a plain absolute path. */
export function normalizeXPath(xpath: string): string | undefined {
  const [prefix, ...steps] = xpath
    .trim()
    .replace(/\/text\(\)(\[\d+\])?$/, '')
    .toLowerCase()
    .split('/');
  const isPlainPath =
    prefix === '' && /^html\b/.test(steps[0] ?? '') && steps.every((step) => !step || PLAIN_STEP.test(step));
  return isPlainPath ? steps.map((step) => `/${step}${!step || step.endsWith(']') ? '' : '[1]'}`).join('') : undefined;
}

export function createXPathLocator(xpath: string): Locator {
  const normalized = normalizeXPath(xpath);
  return normalized ? { xpath: normalized } : { xpath: '', selectors: [[`xpath/${xpath}`]] };
}
