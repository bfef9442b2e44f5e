/** The words of commands that are hard to undo. */
import { ACTION_SYNONYMS } from './synonyms.ts';

/** Canonical terms of `ACTION_SYNONYMS`. A name that gains or loses one of them is a different command. */
export const DESTRUCTIVE_TERMS = new Set(
  'delete, cancel, reject, approve, ok, pay, buy, refund, disable, log out'.split(', '),
);

/** Words that suggest a commit, but that a renamed control may gain or lose: "Order" to "Submit order". */
const COMMIT_WORDS =
  `payment order checkout transfer withdraw donate subscribe send submit post publish revoke terminate
  zahlen senden löschen kaufen payer envoyer supprimer pagar enviar eliminar borrar`.split(/\s+/);
/** Scripts without word separators. */
const UNSPACED_COMMIT_WORDS = '支付 付款 发送 删除 送信 削除 购买 購入'.split(' ');

const DESTRUCTIVE_WORDS = ACTION_SYNONYMS.map((line) => line.split(', '))
  .filter(([term = '']) => DESTRUCTIVE_TERMS.has(term))
  .flat();
const DANGEROUS_WORD_PATTERN = new RegExp(
  `\\b(?:${[...DESTRUCTIVE_WORDS, ...COMMIT_WORDS].join('|')})\\b|${UNSPACED_COMMIT_WORDS.join('|')}`,
  'i',
);

/** True if `text` contains a synonym of one of `DESTRUCTIVE_TERMS`, or another word that suggests a commit. */
export const hasDangerousWord = (text: string): boolean => DANGEROUS_WORD_PATTERN.test(text);
