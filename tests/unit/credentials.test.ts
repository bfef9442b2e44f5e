import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { getSecretDigests, redactPageTexts, toKnownSecrets } from '../../src/capability/redaction.ts';
import { findCredentials, findTypedCredentials, mayBecomeCredential } from '../../src/lexicon/credentials.ts';
import { compareRows } from '../../src/match/context-similarity.ts';

const KEY = 'Zp4WmTn8BvCx1LsKdJf7HgQaYeUr';
const OTHER_KEY = 'Qh2XvNt9RbLm5WzKpJd3FsGcYaEu';

describe('keys that a page shows', () => {
  const DIGITS = '0123456789';
  const LOWER = 'abcdefghijklmnopqrstuvwxyz';
  test.each([
    ['base 62', DIGITS + LOWER + LOWER.toUpperCase(), 24],
    ['base 64', `${DIGITS + LOWER + LOWER.toUpperCase()}+/`, 40],
    ['URL-safe base 64', `${DIGITS + LOWER + LOWER.toUpperCase()}-_`, 43],
    ['hexadecimal', `${DIGITS}abcdef`, 32],
    ['base 36', DIGITS + LOWER, 32],
    ['base 32', `${LOWER.toUpperCase()}234567`, 32],
  ])('at least 95 in 100 %s keys are found by shape alone', (_, alphabet, length) => {
    const keys = Array.from({ length: 300 }, (_, seed) =>
      Array.from(
        createHash('sha512').update(`${seed}`).digest().subarray(0, length),
        (byte) => alphabet[byte % alphabet.length],
      ).join(''),
    );
    const foundCount = keys.filter((key) => findCredentials(`Eochair ${key}`).length).length;
    expect(foundCount / keys.length).toBeGreaterThanOrEqual(0.95);
  });

  test.each([
    'INV-2027-000123456789',
    '550e8400-e29b-41d4-a716-446655440000',
    '507f1f77bcf86cd799439011',
    '01ARZ3NDEKTSV4RRFFQ69G5FAV',
    'da39a3ee5e6b4b0d3255bfef95601890afd80709',
    'DE89370400440532013000',
    'IMG_20270304_101500.jpeg',
    'Geschwindigkeitsbeschränkung AbstractSingletonProxyFactoryBean',
    'https://example.test/reports/2027/quarterly-summary.pdf',
    'Reset password | user117',
    'Password changed: 2027-03-04',
    'Delete API key prod-2027?',
    'Password: ********',
  ])('%s holds no credential', (text) => expect(findCredentials(text)).toEqual([]));

  test.each([
    ['Temporary password: Tiger4Lamp', 'Tiger4Lamp'],
    ['Ihr Passwort lautet x7Kq2mZp.', 'x7Kq2mZp'],
    ['PIN | 482913 | Print', '482913'],
    ['初期パスワード：k3!vR8qa', 'k3!vR8qa'],
    ['API key: 550e8400-e29b-41d4-a716-446655440000', '550e8400'],
    ['Connect to postgres://app:horse@db.example/shop', 'horse'],
  ])('%s loses its credential, also in a text that lacks the caption', (row, credential) => {
    const neighbour = findCredentials(row)[0].token;
    expect(JSON.stringify(redactPageTexts({ row, neighbours: [neighbour] }))).not.toContain(credential);
  });

  test('an id that alone tells a row from its look-alike stays, unless the list is one of keys', () => {
    const fingerprint = { row: `${KEY} | Delete`, lookAlikes: [{ row: `${OTHER_KEY} | Delete` }] };
    expect(redactPageTexts(fingerprint)).toEqual(fingerprint);
    const redacted = redactPageTexts({ ...fingerprint, section: 'API keys', neighbours: [KEY, 'API keys'] });
    expect(JSON.stringify(redacted)).not.toMatch(new RegExp(`${KEY}|${OTHER_KEY}`));
    expect(redactPageTexts(redacted)).toEqual(redacted);
  });

  test('a digest still identifies its row, and a mask fits any generated key', () => {
    const { row } = redactPageTexts({ row: `${KEY} | Delete` });
    expect(row).not.toContain(KEY);
    expect([compareRows(row, `${KEY} | Delete`), compareRows(row, `${OTHER_KEY} | Delete`)]).toEqual(['same', 'other']);
    const generated = redactPageTexts({ row: `Eochair: ${KEY} | Copy` }, { isGenerated: () => true });
    expect(compareRows(generated.row, `Eochair: ${OTHER_KEY} | Copy`)).toBe('same');
  });
});

describe('credentials in a plain field', () => {
  test.each([
    ['postgres://app:Tr0ub4dor@db.example/shop', 'Tr0ub4dor'],
    ['redis://:hunter@cache.example', 'hunter'],
    [`https://${KEY}@git.example/repo.git`, KEY],
    ['https://api.example/v1?api_key=abcdef&page=2', 'abcdef'],
    [`https://hooks.example/services/T0/B0/${KEY}`, KEY],
    ['Server=db;User Id=app;Password=hunter;', 'hunter'],
    ['Authorization: Bearer abc.def1', 'abc.def1'],
    ['Basic YXBwOmh1bnRlcg==', 'YXBwOmh1bnRlcg=='],
    ['X-Api-Key: abcdef', 'abcdef'],
    ['Cookie: sid=abcdef12', 'abcdef12'],
    ['{"client_secret": "abcdef"}', 'abcdef'],
    [`sk_test_${KEY}`, `sk_test_${KEY}`],
  ])('%s is a secret, and no reported prefix holds the start of its credential', (value, credential) => {
    expect(findTypedCredentials(value)).toContain(credential);
    const prefixes = Array.from(value, (_, index) => value.slice(0, index + 1));
    const reported = prefixes.filter((prefix) => !mayBecomeCredential(prefix) && !findTypedCredentials(prefix).length);
    expect(reported.filter((prefix) => prefix.includes(credential.slice(0, 8)))).toEqual([]);
  });

  test.each([
    'http://localhost:3000/orders?author=ann&key=name',
    'ssh://git@git.example/repo.git',
    'postgres://app:$PASSWORD@db.example',
    'Basic Information',
    'Basic understanding.',
    'Bearer bonds',
    'Authorization: pending',
    'Cookie: chocolate',
    'Content-Type: application/json',
    KEY,
  ])('%s is an ordinary value', (value) => expect(findTypedCredentials(value)).toEqual([]));
});

describe('a short or stock password', () => {
  const redactRow = (row: string, password: string) =>
    redactPageTexts({ row }, { secrets: toKnownSecrets(getSecretDigests(password), '•••', 'Facal-faire') }).row;

  test.each([
    ['Role | admin | Password | admin', 'admin', 'Role | admin | Password | •••'],
    ['Facal-faire: 123', '123', 'Facal-faire: •••'],
    ['Your password is welcome', 'welcome', 'Your password is •••'],
    ['密码是test', 'test', '密码是•••'],
  ])('is masked after its caption in %s', (row, password, expected) => expect(redactRow(row, password)).toBe(expected));

  test.each(['admin | Change password', 'Reset password | admin', 'Password for admin', 'Site admin'])(
    'stays in %s',
    (row) => expect(redactRow(row, 'admin')).toBe(row),
  );
});
