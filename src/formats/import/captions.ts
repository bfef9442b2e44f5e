/** Other tools' files do not store a field's type, so it is inferred from their descriptions and selectors. */
import { findTypedCredentials } from '../../lexicon/credentials.ts';
import { INSTRUCTION_STOP_WORD_PATTERN } from '../../lexicon/instructions.ts';
import {
  detectSecretKind,
  isCardNumber,
  isSecretDescription,
  type SecretKind,
  toSpacedWords,
} from '../../lexicon/secrets.ts';

export function detectImportedSecretKind(context: string, value: string): SecretKind | undefined {
  return (
    detectSecretKind(context) ??
    (isSecretDescription(context) || isCardNumber(value) || findTypedCredentials(value).length ? 'secret' : undefined)
  );
}

/** Replaces each whole-word, case-insensitive occurrence of `value` in `sentence`. */
export function replaceValue(sentence: string, value: string, replacement: string): string {
  if (!value || !sentence.toLowerCase().includes(value.toLowerCase())) return sentence;
  return sentence.replace(new RegExp(`(?<!\\w)${RegExp.escape(value)}(?!\\w)`, 'gi'), () => replacement);
}

/** Extracts the field's caption: "customer name" from "Type Ada into the customer name field". */
export const extractCaption = (sentence: string, value: string): string =>
  toSpacedWords(replaceValue(sentence, value, ' ')).replace(INSTRUCTION_STOP_WORD_PATTERN, ' ');
