import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesMessage, toMessageTemplate } from '../../src/evidence/message-matching.ts';

const knownLines = [
  { text: 'Grace Hopper', area: 'heading', position: 1 },
  { text: 'Rejected', area: 'list', position: 2 },
] as const;
const matches = (recorded: string, actual: string) =>
  matchesMessage(toMessageTemplate(recorded), actual, { knownLines, distinguishesZero: true });

test.for([
  ['Saved on 4 March 2027 at 9:15 AM', 'Saved on 17 April 2027 at 10:02 PM'],
  ['Gespeichert am Montag, 4. Januar', 'Gespeichert am Freitag, 12. Februar'],
  ['Order TR-1001 placed.', 'Order TR-20417 placed!'],
  ['1 project updated.', '12 projects updated.'],
  ['1 entry added', '2 entries added'],
  ['3 imported, 0 failed', '7 imported, 0 failed'],
  ['The group "Editors" was added.', 'The group “Night shift” was added.'],
  ['Invoice sent to Ada Lovelace', 'Invoice sent to Grace Hopper'],
  ['订单 1001 已保存', '订单 2002 已保存'],
])('"%s" is confirmed by "%s"', ([recorded, actual]) => {
  expect(matches(recorded!, actual!)).toBe(true);
});

test.for([
  ['Projekt gespeichert.', 'Projekt nicht gespeichert.'],
  ['Zapisano projekt', 'Nie zapisano projektu'],
  ['Payment 12 accepted', 'Payment 12 reversed'],
  ['Status: Approved', 'Status: Rejected'],
  ['1 project updated.', '0 projects updated.'],
  ['3 imported, 0 failed', '1 imported, 2 failed'],
  ['Invoice sent to Ada Lovelace', 'Invoice sent to Someone Else'],
  ['订单已保存', '订单未保存'],
  ['Saved', 'Queued'],
  ['2 kayıt silindi', '2 kayıt silinmedi'],
  ['Order 5 paid', 'Order 5 paused'],
])('"%s" is not confirmed by "%s"', ([recorded, actual]) => {
  expect(matches(recorded!, actual!)).toBe(false);
});

test('a message matches its own template, and never with a word inserted', async () => {
  const word = fc.stringMatching(/^[a-zäøłж]{4,9}$/);
  await fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 8 }), word, fc.nat(), (words, extra, index) => {
      const message = words.join(' ');
      return matches(message, message) && !matches(message, words.toSpliced(index % 9, 0, extra).join(' '));
    }),
    { seed: 15 },
  );
});
