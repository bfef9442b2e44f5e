import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UsageError } from '../../../src/capability/errors.ts';
import { parseInputValue } from '../../../src/capability/inputs.ts';
import { serialize } from '../../../src/capability/serialize.ts';
import { parseCapabilities, parseCapability } from '../../../src/formats/parse.ts';
import { toPlaywright } from '../../../src/formats/playwright/export.ts';
import { recordedValues, summarize, withoutValues } from '../../../src/formats/share.ts';
import { STORED_V1 } from '../../support/capabilities.ts';
import { matchError } from '../../support/errors.ts';
import { IMPORT_FORMATS } from '../../support/import-formats.ts';

function modifyStoredFile(mutate) {
  const data = JSON.parse(STORED_V1);
  mutate(data);
  return JSON.stringify(data);
}

function setJsonField(text, path, value) {
  const data = JSON.parse(text);
  path.slice(0, -1).reduce((node, key) => node[key], data)[path.at(-1)] = value;
  return JSON.stringify(data);
}

describe('a stored file of version 1', () => {
  test('opens whole, with an id for each step', () => {
    const stored = JSON.parse(STORED_V1);
    const steps = stored.steps.map((step, index) => ({ id: `s${index + 1}`, kind: 'step', ...step }));
    const capability = parseCapability(STORED_V1);
    expect(capability).toEqual({ ...stored, version: 2, steps });
    expect(parseCapability(serialize(capability))).toEqual(capability);
  });

  test('serializes to the same text regardless of field order', () => {
    const reversed = JSON.parse(STORED_V1, (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    expect(serialize(reversed)).toBe(STORED_V1);
  });

  test('parses with a byte order mark, CRLF line endings or a $schema', () => {
    const expected = parseCapability(STORED_V1);
    expect(parseCapability(`\uFEFF${STORED_V1.replaceAll('\n', '\r\n')}`)).toEqual(expected);
    expect(parseCapability(setJsonField(STORED_V1, ['$schema'], 'capability.schema.json'))).toEqual(expected);
  });

  test('can be an element of an array', () => {
    const capability = parseCapability(STORED_V1);
    expect(parseCapabilities(serialize([capability, capability]))).toEqual([capability, capability]);
    expect(() => parseCapability(serialize([capability, capability]))).toThrow(matchError('INVALID_ARGUMENT', '2'));
    expect(() => parseCapabilities(JSON.stringify([capability, { ...capability, name: 5 }]))).toThrow(
      matchError('INVALID_CAPABILITY', 'Capability 2 of 2: name:'),
    );
  });
});

describe('an invalid file is rejected with the location and the reason', () => {
  test.each([
    ['version', 3, 'format version 3, and this Rote reads up to version 2'],
    ['steps.1.id', 's1', 'two steps have the id "s1"'],
    ['name', undefined, 'name: missing'],
    ['baseURL', 'https://model.example', 'unknown field "baseURL"'],
    ['steps.2.actions.0.type', 'eval', 'steps[2].actions[0].type (step 3): "eval" is unknown'],
    ['steps.2.actions.0.value', 7, 'steps[2].actions[0].value (step 3): a number does not belong here'],
    ['steps.2.actions.0.value.0.input', 'sise', 'steps[2].actions[0].value[0] (step 3): there is no input "sise"'],
    ['steps.2.actions.0.value', [{ output: 'total' }], 'output "total" is used before a step reads it'],
    ['steps.3.actions.2.input', 'customer', 'there is no file input "customer"'],
    ['steps.7.actions.0.output', 'nothing', 'there is no output "nothing"'],
    ['checks.2.text', [{ input: 'toString' }], 'checks[2].text[0]: there is no input "toString"'],
    ['inputs.1.name', 'customer', 'inputs[1].name: two inputs are named "customer"'],
    ['inputs.1.name', '__proto__', 'inputs[1].name: a name is a letter'],
    ['inputs.1.prefixOf', 'search', 'there is no other input "search"'],
    ['inputs.7.default', 'hunter2', '"key" is a secret, so it has no default'],
    ['inputs.0.pattern', '[', 'inputs[0].pattern: not a usable regular expression'],
    ['inputs.0.pattern', '(?=a)a', 'cannot use look-ahead'],
    ['origins.0', 'https://shop.example/path', 'origins[0]: "https://shop.example/path" is not a web origin'],
    ['origins.0', 'file://', 'is not a web origin'],
  ])('%s set to %j', (path, value, message) => {
    expect(() => parseCapability(setJsonField(STORED_V1, path.split('.'), value))).toThrow(message);
  });

  test.each(
    [
      'javascript:alert(1)',
      ' JavaScript:alert(1)',
      'file:///notes.txt',
      'chrome://settings',
      'data:text/html,hi',
      'view-source:https://shop.example',
      '//shop.example',
      ['java', 'script:alert(1)'],
      ['', { input: 'customer' }],
      [{ input: 'customer' }],
    ].map((url) => [url]),
  )('the URL %j', (url) => {
    expect(() => parseCapability(setJsonField(STORED_V1, ['startUrl'], url))).toThrow(
      matchError('INVALID_CAPABILITY', /^startUrl: /),
    );
    expect(() => parseCapability(setJsonField(STORED_V1, ['steps', 8, 'actions', 0, 'url'], url))).toThrow(
      matchError('INVALID_CAPABILITY', '(step 9)'),
    );
  });

  test.each([
    ['', 'The file is empty'],
    ['{\n  "format": "rote",\n  "version": 1 2\n}', 'line 3, column 16'],
    ['{"format": "rote",', 'the file ends too soon'],
    ['{"name": "a package"}', 'neither a Rote capability'],
    ['null', 'neither a Rote capability'],
    ['[]', 'empty list'],
  ])('the text %j', (text, message) => {
    expect(() => parseCapability(text)).toThrow(message);
  });

  test('a file that exceeds a limit', () => {
    expect(() => parseCapability('['.repeat(1e6))).toThrow(matchError('INVALID_CAPABILITY', '40 levels'));
    expect(() => parseCapability(' '.repeat(51e6))).toThrow(matchError('INVALID_CAPABILITY', '50 MB'));
    expect(() => parseCapability(`[${'0,'.repeat(4e6)}0]`)).toThrow(matchError('INVALID_CAPABILITY', '3000000 values'));
    const oversized = modifyStoredFile((data) => Object.assign(data, { steps: Array(20_001).fill({}) }));
    expect(() => parseCapability(oversized)).toThrow(matchError('INVALID_CAPABILITY', /^steps: 20001.*20000/));
  });
});

test('a pattern with catastrophic backtracking does not hang', () => {
  const [input] = parseCapability(setJsonField(STORED_V1, ['inputs', 0, 'pattern'], '(a+)+b')).inputs;
  expect(parseInputValue(input, 'a'.repeat(200))).toHaveProperty('error');
  expect(parseInputValue(input, 'aab')).toEqual({ value: 'aab' });
});

describe('sharing', () => {
  const capability = parseCapability(STORED_V1);

  test('lists the recorded values, and can remove every occurrence of them', () => {
    expect(recordedValues(capability)[0]).toEqual({ name: 'customer', label: 'Customer', value: 'Noor Vale' });
    const withoutDefaults = parseCapability(serialize(withoutValues(capability)));
    expect(recordedValues(withoutDefaults)).toEqual([]);
    expect(serialize(withoutDefaults)).not.toMatch(/Noo|2027-03-04/);
    expect(recordedValues(withoutValues(capability, ['customer']))).toHaveLength(5);
    expect(capability).toEqual(parseCapability(STORED_V1));
  });

  test('never writes a secret’s value', () => {
    expect(serialize(JSON.parse(setJsonField(STORED_V1, ['inputs', 7, 'default'], 'hunter2')))).toBe(STORED_V1);
  });

  test('the summary lists every site, including one missing from origins', () => {
    const text = setJsonField(STORED_V1, ['steps', 8, 'actions', 0, 'url'], 'https://shop.example@other.example/x');
    expect(summarize(parseCapability(text))).toMatchObject({
      sites: ['https://shop.example', 'https://pay.example', 'https://other.example'],
      secrets: [{ name: 'key' }, { name: 'code', origin: 'https://pay.example' }],
      uploads: true,
      downloads: true,
      unverified: 2,
    });
  });
});

describe('fuzzing', () => {
  const files = [
    STORED_V1,
    ...Object.values(IMPORT_FORMATS).map((buildFile) => JSON.stringify(buildFile('https://inn.example/'))),
  ];
  const listPaths = (node, path = []) =>
    typeof node === 'object' && node
      ? Object.entries(node).flatMap(([key, child]) => [[...path, key], ...listPaths(child, [...path, key])])
      : [];
  const edgeCaseArbitrary = fc.constantFrom(
    undefined,
    '__proto__',
    'constructor',
    '%a%',
    '<<a>>',
    '\ud800',
    'xpath=//',
    'aria/',
    -1,
    1e300,
    [[]],
  );

  function expectValidOrUsageError(text) {
    let capability: ReturnType<typeof parseCapability>;
    try {
      capability = parseCapability(text);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return;
    }
    expect(serialize(parseCapability(serialize(capability)))).toBe(serialize(capability));
    expect(parseCapability(serialize(withoutValues(capability))).steps).toHaveLength(
      summarize(capability).steps.length,
    );
    expect(toPlaywright(capability)).toContain('await page.goto(');
  }

  test.each(files.map((text, index) => [index, text]))('any value in any field of file %i', async (_, text) => {
    const paths = fc.constantFrom(...listPaths(JSON.parse(text)));
    const values = fc.oneof(edgeCaseArbitrary, fc.jsonValue({ maxDepth: 2 }), fc.string({ unit: 'binary' }));
    await fc.assert(
      fc.property(paths, values, (path, value) => expectValidOrUsageError(setJsonField(text, path, value))),
      { seed: 6, numRuns: 400 },
    );
  });

  test('any corruption of the text', async () => {
    await fc.assert(
      fc.property(
        fc.constantFrom(...files),
        fc.nat(),
        fc.nat(30),
        fc.string(),
        (text, offset, deleteCount, inserted) => {
          const index = offset % text.length;
          expectValidOrUsageError(text.slice(0, index) + inserted + text.slice(index + deleteCount));
        },
      ),
      { seed: 6, numRuns: 600 },
    );
  });
});
