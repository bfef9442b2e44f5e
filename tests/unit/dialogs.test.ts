import { expect, test } from 'vitest';
import { bindTextAndNumbers } from '../../src/capability/bind.ts';
import { formatText } from '../../src/capability/text.ts';
import { matchesDialog } from '../../src/replay/dialogs.ts';
import { DIALOG_CASES, DIALOG_VALUES } from '../support/dialogs.ts';

const values = { inputs: DIALOG_VALUES, outputs: {} };

test.each(DIALOG_CASES)('the %s %j matches %j: %s', (type, message, actualMessage, isMatch) => {
  expect(matchesDialog({ type, message, accept: true }, { type, message: actualMessage }, values)).toBe(isMatch);
});

test('a dialog of another type does not match', () => {
  const recorded = { type: 'alert', message: 'Sure?', accept: true } as const;
  expect(matchesDialog(recorded, { type: 'confirm', message: 'Sure?' }, values)).toBe(false);
});

test.each([
  ['Order 2 of item 25?', '2', 'Order {value} of item 25?'],
  ['Send €30.00?', '30', 'Send €{value}?'],
  ['Envoyer 1\u202f250,50 € ?', '1250.5', 'Envoyer {value} € ?'],
  ['删除5个文件？', '5', '删除{value}个文件？'],
  ['Send $30.50?', '30', 'Send $30.50?'],
  ['Call agent 7?', '007', 'Call agent 7?'],
])('%j recorded with %j is stored as %j', (message, value, expected) => {
  expect(formatText(bindTextAndNumbers(message, { inputs: { value }, outputs: {} }))).toBe(expected);
});
