const sortKeys = (_key: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** True if `a` and `b` are the same JSON data. Key order and `undefined` properties are ignored. */
export const isEqualJson = (a: unknown, b: unknown): boolean =>
  JSON.stringify(a, sortKeys) === JSON.stringify(b, sortKeys);

/** A copy of the JSON data with `map` applied to each string value. */
export const mapJsonStrings = <T>(data: T, map: (text: string) => string): T =>
  JSON.parse(JSON.stringify(data), (_key, value) => (typeof value === 'string' ? map(value) : value));
