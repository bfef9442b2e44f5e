import { expect, test } from 'vitest';
import { assignNodeIds } from '../../../src/capability/node-ids.ts';
import { findFormCommits } from '../../../src/replay/form-submissions.ts';

const FORM = '/html[1]/body[1]/form[1]';
const navigation = { path: '/result' };
const fill = (input: string, fingerprint = {}) => ({
  type: 'fill',
  target: { xpath: `${FORM}/${input}[1]`, fingerprint: { tag: 'input', role: 'textbox', ...fingerprint } },
  value: [{ input }],
});
const click = (fingerprint: object, effects?: object, parent = '/html[1]/body[1]') => ({
  type: 'click',
  target: { xpath: `${parent}/button[1]`, fingerprint: { tag: 'button', role: 'button', ...fingerprint } },
  effects,
});
const submit = (effects: object = { navigation }, fingerprint = {}) =>
  click({ type: 'submit', ...fingerprint }, effects, FORM);
const openRow = (input: string) =>
  click({ role: 'link', row: [{ input }], attributes: { href: '/a' } }, { navigation });
const scripted = (fingerprint = {}) => click(fingerprint, { requests: [{ method: 'GET', path: '/credit' }] });
const write = (input: string) =>
  click({}, { requests: [{ method: 'POST', path: '/save', fields: [{ path: `body.${input}`, value: [{ input }] }] }] });
const inputs = [
  { name: 'id', default: 'Grace' },
  { name: 'amount', default: '$25.00' },
];
const showUrl = (input: string) => ({ ...click({}), shows: [{ area: 'url', value: [{ input }] }] });

test.each([
  ['one value', [fill('amount'), submit()], [1]],
  ['no value', [submit()], [0]],
  ['Enter in a field', [fill('amount'), { type: 'press', key: 'Enter', effects: { navigation } }], [1]],
  ['a script', [fill('amount'), scripted()], [1]],
  ['a script after another request', [fill('amount'), scripted(), scripted()], [1, 2]],
  ['a button that echoes the value', [fill('amount'), scripted({ name: [{ input: 'amount' }] })], [1]],
  ['a submit input with no visible effect', [fill('amount'), submit({}, { tag: 'input' })], [1]],
  ['a search field and a value', [fill('id', { role: 'searchbox' }), fill('amount'), submit()], [2]],
  ['a key and a value', [fill('id'), fill('amount'), submit(), openRow('id')], [2]],
  ['a key that is confirmed', [fill('id'), submit({ navigation, confirmation: 'Granted' }), openRow('id')], [1]],
  ['a value in a later heading', [fill('amount'), submit(), click({ section: [{ input: 'amount' }] })], [1]],
  ['a value in the query', [fill('amount'), submit(), showUrl('amount')], [1]],
  [
    "a row's form in a filtered list",
    [fill('id', { role: 'searchbox' }), submit(undefined, { row: [{ input: 'id' }] })],
    [1],
  ],
  ['an amount that a later write repeats', [fill('amount'), submit(), write('amount')], [1]],
  ['a key that a later write carries', [fill('id'), submit(), write('id')], []],
  ['a search field', [fill('id', { role: 'searchbox' }), submit()], []],
  ['a search landmark', [fill('first'), fill('last'), submit(undefined, { derived: { inSearch: true } })], []],
  ['a key that selects a row', [fill('id'), submit(), openRow('id')], []],
  ['a key in the path', [fill('id'), submit({ navigation: { path: '/members/*' } }), showUrl('id')], []],
  ['a button in a filtered row', [fill('id'), scripted({ row: [{ input: 'id' }] })], []],
  ['a button that sends nothing', [fill('amount'), submit({})], []],
  ['a link', [fill('amount'), click({ attributes: { href: '/next' } }, { navigation }), scripted()], []],
])('the commits of %s', (_, actions, expected) => {
  const commits = findFormCommits({ steps: assignNodeIds([{ actions }]), inputs });
  expect(actions.flatMap((action, index) => (commits.has(action) ? index : []))).toEqual(expected);
});
