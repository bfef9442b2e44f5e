import { describe, expect, test } from 'vitest';
import { isSameValue, mayHoldValue } from '../../src/evidence/field-values.ts';
import { listRequestFields } from '../../src/evidence/request-fields.ts';
import { buildResponseShape, findErrorReason } from '../../src/evidence/response-shape.ts';
import { buildResponseSignature, judgeResponse } from '../../src/evidence/response-signature.ts';
import { findFieldMismatch } from '../../src/evidence/write-guard.ts';

const toFields = (values) => Object.entries(values).map(([path, value]) => ({ path, value: String(value) }));

describe('request fields', () => {
  const listBodyFields = (contentType, body) => listRequestFields({ url: 'http://site/', contentType, body }).slice(1);

  test('path segments and query parameters are decoded', () => {
    expect(listRequestFields({ url: 'http://site/users/Ann%20Lee?tag=a+b', contentType: '', body: '' })).toEqual(
      toFields({ 'path.1': 'users', 'path.2': 'Ann Lee', 'query.tag': 'a b' }),
    );
  });

  test.for([
    ['application/json', '{"lines":[{"sku":"A-1"}],"note":null}', { 'body.lines.*.sku': 'A-1', 'body.note': '' }],
    ['text/plain', '{"id":12345678901234567891}', { 'body.id': '12345678901234567891' }],
    ['text/plain', '{"ann@example.test":{"10064":1}}', { 'body.*.*': '1' }],
    ['application/x-www-form-urlencoded', 'lines%5B0%5D%5Bsku%5D=A+1', { 'body.lines.*.sku': 'A 1' }],
    ['application/x-www-form-urlencoded', 'data=%7B%22name%22%3A%22Ann%22%7D', { 'body.data.name': 'Ann' }],
    ['text/plain', 'Ann Lee', { body: 'Ann Lee' }],
    [
      'multipart/form-data; boundary=X',
      '--X\r\nContent-Disposition: form-data; name="note"\r\n\r\na\r\n\r\nb\r\n--X\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\ncontent\r\n--X--\r\n',
      { 'body.note': 'a\r\n\r\nb' },
    ],
  ] as const)('%s: %s', ([contentType, body, expected]) => {
    expect(listBodyFields(contentType, body)).toEqual(toFields(expected));
  });
});

describe('field values', () => {
  test.for([
    ['ann lee', ' Ann  Lee '],
    ['1250', '1,250.00'],
    ['1250.5', '1.250,50'],
    ['30.00', '30'],
    ['5550100123', '(555) 010-0123'],
    ['cafe-noir', 'Café Noir'],
    ['2027-03-04', '04/03/2027'],
    ['2027-03-04T00:00:00.000Z', '2027-03-04'],
    ['<p>Tom &amp; Jerry</p>', 'Tom & Jerry'],
  ])('%s is the value %s', ([actual, expected]) => {
    expect([isSameValue(actual, expected), mayHoldValue(actual, expected)]).toEqual([true, true]);
  });

  test.for([
    ['2027-06-03T23:00:00.000Z', '2027-06-04'],
    ['mueller-and-sons', 'Müller & Sons'],
    ['+491715550100', '0171 5550100'],
    ['03/04/2027', '3/4/2027'],
    ['M\ufffdller', 'Müller'],
    ['Ann Lee', 'Ann'],
  ])('%s may hold %s', ([actual, expected]) => {
    expect(mayHoldValue(actual, expected)).toBe(true);
  });

  test.for([
    ['10151', '10150'],
    ['user10', 'user1'],
    ['1250', '12.50'],
    ['300', '30'],
    ['', 'Ann'],
    ['gemini', 'Müller'],
    ['2027-03-09T00:00:00Z', '2027-03-04'],
    ['bob@example.test', 'ann@example.test'],
  ])('%s does not hold %s', ([actual, expected]) => {
    expect([isSameValue(actual, expected), mayHoldValue(actual, expected)]).toEqual([false, false]);
  });
});

describe('write guard', () => {
  const findMismatch = (paths, recordedValue, value, actual, overrides = {}) =>
    findFieldMismatch(
      paths.map((path) => ({
        path,
        value,
        recordedValue,
        alternatives: [],
        isInOtherWrite: false,
        isSecret: false,
        ...overrides,
      })),
      toFields(actual),
    );

  test('a stale key is a mismatch, even beside a field that follows the input', () => {
    expect(findMismatch(['path.2', 'body.search'], '10064', '10150', { 'path.2': 10064, 'body.search': 10150 })).toBe(
      'its path segment 2 held "10064", and this run\'s value is "10150"',
    );
  });

  test('a short number is a coincidence only if the input is sent elsewhere', () => {
    expect(
      findMismatch(['body.amount', 'query.limit'], '100', '250', { 'body.amount': 250, 'query.limit': 100 }),
    ).toBeUndefined();
    expect(findMismatch(['query.limit'], '100', '250', { 'body.cents': 25000, 'query.limit': 100 })).toBeUndefined();
    expect(
      findMismatch(['query.limit'], '100', '250', { 'query.limit': 100 }, { isInOtherWrite: true }),
    ).toBeUndefined();
    expect(
      findMismatch(['body.amount', 'query.limit'], '100', '250', { 'body.amount': 100, 'query.limit': 100 }),
    ).toMatch(/amount/);
  });

  test('a choice is a mismatch only if the field holds another label', () => {
    const labels = ['Red', 'Green', 'Dark blue'];
    expect(findMismatch(['body.colour'], 'Red', 'Dark blue', { 'body.colour': 'navy' }, { labels })).toBeUndefined();
    expect(findMismatch(['body.colour'], 'Red', 'Dark blue', { 'body.colour': 'green' }, { labels })).toMatch(
      /"green"/,
    );
  });

  test('the values of a secret field are not quoted', () => {
    expect(findMismatch(['body.key'], undefined, 'abcdef12', { 'body.key': 'abcde' }, { isSecret: true })).not.toMatch(
      /abc/,
    );
  });
});

describe('response signature', () => {
  const createResponse = (json, status = 200) => ({
    status,
    final: { status, isHtml: false },
    body: JSON.stringify(json),
  });
  const write = { path: '/api', isDocument: false, fields: toFields({ 'body.name': 'Mercury', 'body.public': false }) };
  const findRefusal = (recorded, actual, status?) =>
    judgeResponse([buildResponseSignature(createResponse(recorded))], write, createResponse(actual, status)).refusal;

  test('a shape holds booleans and identifier-like keys of two levels, and no values', () => {
    const body = {
      ok: true,
      user: { name: 'Ann', roles: [], address: { city: 'Oslo' } },
      'ann@example.test': 1,
      10064: 1,
    };
    expect(buildResponseShape(JSON.stringify(body))).toEqual({
      $: 'object',
      '$.ok': true,
      '$.user': 'object',
      '$.user.name': 'value',
      '$.user.roles': 'empty',
      '$.user.address': 'object',
    });
  });

  test.for([
    [{ ok: true }, { ok: false }, /"ok" is false/],
    [true, false, /the response is false/],
    [{ gespeichert: true, text: 'Fertig' }, { gespeichert: false, text: 'Name ist vergeben' }, /Name ist vergeben/],
    [{ ok: true, name: 'Gemini', id: 4 }, { ok: false, name: 'Mercury', why: 'Too long' }, /Too long/],
    [{ data: { id: 1 } }, { data: null, errors: [{ message: 'Name is taken', path: ['add'] }] }, /: "Name is taken"$/],
    [{ data: { add: { id: 1 } } }, { data: { add: null }, errors: [{ message: 'No access' }] }, /No access/],
    [{ dane: { id: 1 } }, { bledy: [{ opis: 'Nazwa jest zajęta' }] }, /Nazwa jest zajęta/],
    [
      { data: { add: { item: { id: 1 }, userErrors: [] } } },
      { data: { add: { item: null, userErrors: [{ message: 'Too short' }] } } },
      /Too short/,
    ],
    [{ id: 1, errors: [] }, { id: 1, errors: ['Locked by Ann'] }, /Locked by Ann/],
    [{ id: 1 }, { error: 'quota_exceeded' }, /quota_exceeded/],
    [[{ result: { data: 1 } }], [{ error: { message: 'Not allowed' } }], /Not allowed/],
  ] as const)('%j, and now %j, is a refusal', ([recorded, actual, expected]) => {
    expect(findRefusal(recorded, actual)).toMatch(expected);
  });

  test.for([
    [
      { id: 1, name: 'Gemini', active: true },
      { id: 2, name: 'Mercury', active: false },
    ],
    [
      { id: 1, public: true },
      { id: 2, public: false },
    ],
    [
      { ok: true, created: true },
      { ok: true, created: false },
    ],
    [
      { status: 'ok', item: { id: 1, first: true } },
      { status: 'ok', item: { id: 2, first: false } },
    ],
    [{ data: { id: 1 } }, { result: { id: 2, name: 'Mercury', state: 'In review' } }],
    [{ data: { id: 1 } }, { message: 'Project created' }],
    [{ data: { id: 1 } }, { items: [{ name: 'Mercury' }, { name: 'Apollo program' }] }],
    [{ ok: true }, { success: true }],
    [
      { id: 1, warnings: [], tags: [] },
      { id: 2, warnings: ['Due soon'], tags: ['new'] },
    ],
    [
      { ok: true, next: { id: 1 } },
      { ok: true, next: null, message: 'All done' },
    ],
    [
      { name: 'Gemini', owner: { id: 1 }, note: null },
      { name: 'Mercury', owner: null, note: 'No owner yet' },
    ],
    [
      { data: { add: { id: 1, owner: { id: 1 } } } },
      { data: { add: { id: 2, owner: null } }, errors: [{ message: 'Owner is hidden' }] },
    ],
  ] as const)('%j, and now %j, is no refusal', ([recorded, actual]) => {
    expect(findRefusal(recorded, actual)).toBeUndefined();
  });

  test('status 201 is no refusal, whatever the flags', () => {
    expect(findRefusal({ id: 1, approved: true }, { id: 2, approved: false }, 201)).toBeUndefined();
  });

  test('an error response is quoted unless it is markup or long', () => {
    expect(
      ['{"name":["is taken"]}', 'Zu lang', '<h1>Bad request</h1>', 'word '.repeat(100)].map(findErrorReason),
    ).toEqual(['is taken', 'Zu lang', undefined, undefined]);
  });
});
