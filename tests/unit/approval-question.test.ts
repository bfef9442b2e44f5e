import { expect, test } from 'vitest';
import { formatApprovalQuestion } from '../../src/node/cli/settings.ts';

const request = { nodeId: 's7', step: 6, title: 'Send', reason: 'it is marked', record: [], inputs: {} };

test('the question lists the record and each non-empty input on a line of its own', () => {
  const inputs = { amount: '30', memo: 'Rent\nMay', note: '' };
  expect(formatApprovalQuestion({ ...request, record: ['Member number: 10064'], inputs }).split('\n')).toEqual([
    '"Send" needs approval: it is marked',
    'The page shows:',
    '  Member number: 10064',
    'Inputs:',
    '  amount: 30',
    '  memo: Rent May',
  ]);
});

test('the question omits empty sections', () => {
  expect(formatApprovalQuestion(request)).toBe('"Send" needs approval: it is marked');
});
