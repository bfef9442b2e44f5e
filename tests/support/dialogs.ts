import type { Dialog, Text } from '../../src/capability/schema.ts';

export const DIALOG_VALUES = { name: 'Piet Smit', amount: '1250' };

/** The replay and the export must agree on each case, given `DIALOG_VALUES` as inputs. */
export const DIALOG_CASES: [type: Dialog['type'], recorded: Text, actual: string, isMatch: boolean][] = [
  ['confirm', 'Confirm: Save this record?', 'Confirm: Delete this record?', false],
  ['confirm', 'Wollen Sie den Entwurf löschen?', 'Wollen Sie den Kunden löschen?', false],
  ['confirm', 'Удалить запись?', 'Не удалить запись?', false],
  ['confirm', '削除しますか', '削除しますか（全件）', false],
  ['confirm', 'Supprimer «brouillon» ?', 'Supprimer «client» ?', false],
  ['confirm', 'Delete 2 messages?', 'Delete 2500 messages?', false],
  ['confirm', 'Delete # messages?', 'Delete 2,500 messages?', true],
  ['confirm', ['Delete ', { input: 'name' }, '?'], 'Delete  PIET SMIT?', true],
  ['confirm', ['Delete ', { input: 'name' }, '?'], 'Delete Piet Smith?', false],
  ['confirm', ['Pay $', { input: 'amount' }, '?'], 'Pay $1,250.00?', true],
  ['confirm', ['Pay $', { input: 'amount' }, '?'], 'Pay $12.50?', false],
  ['alert', 'Order 1041 was created.', 'Order 1042 was created.', true],
  ['alert', 'Auftrag 1041 angelegt.', 'Auftrag 1042 nicht angelegt.', false],
];
