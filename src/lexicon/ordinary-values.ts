/**
 * Evidence that a value is not a secret, for sources that are secret by default. The word list is an allowlist:
 * a caption that it lacks leaves the value secret.
 */

import { detectSecretKind, isCardNumber, toSpacedWords } from '../lexicon/secrets.ts';
import { findTypedCredentials } from './credentials.ts';

const ORDINARY_NOUNS = [
  'name|(file|user|nick|sur)name|title|label|tag|caption|subject|description|comment|note|reason|message|text|category',
  'folder|file|path|list|project|group|task|item|colou?r|status|search|url|link|quantity|qty|amount|price|count|size',
  'width|height|date|time|year|e ?mail|address|street|city|town|state|country|company|customer|(tele)?phone|postcode',
  'zip|(zip|postal) code|(order|invoice|ticket|page|line|phone|tracking) (number|no|id)|reference',
  '\\p{L}*name|titel|bezeichnung|beschreibung|kommentar|notiz|grund|begründung|menge|anzahl|betrag|datum|adresse|stadt|ort',
  '\\p{L}*(naam|namn|navn)|nimi|nazwa|název|nom|prénom|titre|libellé|commentaire|motif|quantité|montant|ville',
  'nombre|título|descripción|comentario|motivo|cantidad|fecha|dirección|ciudad|nome|descrição|quantidade|cidade',
  'titolo|descrizione|quantità|città|имя|название|описание|комментарий|причин[ау]|количество|город|이름|제목|수량',
].join('|');
/** Scripts without word separators. */
const ORDINARY_SUFFIXES =
  '名称|名稱|名字|姓名|名前|(文件夹?|ファイル|フォルダー?)名|标题|標題|タイトル|备注|コメント|理由|原因|数量|數量|地址|住所|城市';
const ORDINARY_ENDING = new RegExp(`((^| )(${ORDINARY_NOUNS})s?|${ORDINARY_SUFFIXES})( \\d+)?$`, 'iu');
/** What follows these words only qualifies the requested value: "Reason for rejection". */
const QUALIFIER = / (for|of|to|in|on|für|des|der|van|voor|pour|du|de|del|della|do|da|para|per|для) .*|を.*/iu;
const INSTRUCTION = /^(rename|how many)\b/i;

/** Whether the head noun of the last sentence of `caption` is a known non-secret: "Folder name", not "Key for folder". */
export function isOrdinaryCaption(caption: string | null | undefined): boolean {
  const sentences = (caption ?? '').replace(/\(.*?\)|".*?"|“.*?”/g, ' ').split(/[.?!:](?:\s|$)|[\n。]/);
  const words = toSpacedWords(sentences.findLast((sentence) => /\p{L}/u.test(sentence)) ?? '').trim();
  return INSTRUCTION.test(words) || ORDINARY_ENDING.test(words.replace(QUALIFIER, ''));
}

/** A `prompt()` has no input type, so `answer` is secret unless `message` names an ordinary value or contains `answer`. */
export function isSecretAnswer(message: string, answer: string): boolean {
  if (detectSecretKind(message) || isCardNumber(answer) || findTypedCredentials(answer).length) return true;
  const isInMessage = message.split(/[\s"'“”„«»]+|[.,:?!](?:\s|$)/).includes(answer);
  return answer !== '' && !isInMessage && !isOrdinaryCaption(message);
}
