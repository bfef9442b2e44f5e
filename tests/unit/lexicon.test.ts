import { expect, test } from 'vitest';
import { maskUrl } from '../../src/capability/url-secrets.ts';
import { hasDangerousWord } from '../../src/lexicon/dangerous-verbs.ts';
import { isSecretDescription, isSecretParameterName, isVolatileParameterName } from '../../src/lexicon/secrets.ts';
import { ACTION_SYNONYMS } from '../../src/lexicon/synonyms.ts';
import { isDestructiveName } from '../../src/match/name-comparison.ts';

test('every verb that the matcher treats as destructive is a dangerous word', () => {
  const destructiveVerbs = ACTION_SYNONYMS.flatMap((line) => line.split(', ')).filter(isDestructiveName);
  expect(destructiveVerbs).toContain('deactivate');
  expect(destructiveVerbs.filter((verb) => !hasDangerousWord(verb))).toEqual([]);
  expect(['Search', 'Next', 'Book list', 'Yesterday'].filter(hasDangerousWord)).toEqual([]);
});

test.each(['kennwort', 'cardNumber', 'pw', 'refresh_token', 'otp'])('%s names a secret in every source', (name) => {
  expect([isSecretDescription(name), isSecretParameterName(name), isVolatileParameterName(name)]).not.toContain(false);
  expect(maskUrl(`https://example.test/?${name}=4711`)).not.toContain('4711');
});

test('a URL parameter that is a flag is not a secret', () => {
  const url = 'https://example.test/?mfa=1&showPassword=false';
  expect(maskUrl(url)).toBe(url);
});
