import * as fc from 'fast-check';
import { parseSync } from 'vite';
import { expect, test } from 'vitest';
import { parseCapability } from '../../../src/formats/parse.ts';
import { exportPlaywrightTest, toPlaywright } from '../../../src/formats/playwright/export.ts';
import { ScriptContext } from '../../../src/formats/playwright/script.ts';
import { buildCapability, STORED_V1 } from '../../support/capabilities.ts';

const specialCharacters = fc.constantFrom(
  "'",
  '"',
  '`',
  '\\',
  '$',
  '{',
  '}',
  '*/',
  '\n',
  '\r',
  '\u2028',
  '\ud800',
  '\0',
  '\u202e',
  'a',
  ' ',
);
const textArbitrary = fc.oneof(fc.string({ unit: specialCharacters }), fc.string({ unit: 'binary' }));

test('the generated expression for any text evaluates to that text', async () => {
  const script = new ScriptContext(buildCapability([], { inputs: [{ name: 'größe', type: 'text' }] }));
  await fc.assert(
    fc.property(fc.array(fc.oneof(textArbitrary, fc.constant({ input: 'größe' }))), (text) => {
      const value = new Function('inputs', `return ${script.buildTextExpression(text)}`)({ größe: 'XL' });
      expect(value).toBe(text.map((part) => (typeof part === 'string' ? part : 'XL')).join(''));
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test('no text in a capability can inject code', async () => {
  const textKeyPattern =
    /^(name|label|row|section|title|description|text|url|default|hint|xpath|tag|role|path|method|message|confirmation|key|href|data-testid|\d+)$/;
  const names = new Set(['inputs', 'outputs'].flatMap((list) => JSON.parse(STORED_V1)[list].map(({ name }) => name)));
  await fc.assert(
    fc.property(textArbitrary, textArbitrary, (before, after) => {
      const capability = JSON.parse(STORED_V1, (key, value) =>
        typeof value === 'string' && textKeyPattern.test(key) && !names.has(value)
          ? `${before};PLANTED();${after}`
          : value,
      );
      const { program, errors } = parseSync('exported.ts', toPlaywright(capability));
      expect(errors).toEqual([]);
      expect(JSON.stringify(program)).not.toContain('"name":"PLANTED"');
    }),
    { seed: 6, numRuns: 150 },
  );
});

test('the export imports only Playwright, never sleeps or skips, and reads secrets from the environment', () => {
  const source = toPlaywright(parseCapability(STORED_V1));
  expect(source.match(/^import .* from (.*);$/gm)).toEqual([expect.stringContaining("'@playwright/test'")]);
  expect(source).not.toMatch(/waitForTimeout|\bsetTimeout\(\(|test\.(skip|fixme)/);
  expect(source).toContain("key: readEnv('ROTE_SECRET_KEY')");
});

test('unsupported actions are listed in a header comment', () => {
  const { source, problems } = exportPlaywrightTest(buildCapability([{ type: 'history', go: 'back', tab: 2 }]));
  expect(problems).toEqual(['Step 1: it acts in a tab that no earlier step opens.']);
  expect(source).toContain(`// NOT EXPORTED, so this test fails. ${problems[0]}`);
});
