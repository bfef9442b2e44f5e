import type { ElementTraits } from '../capability/query.ts';
import { QUESTION_FILLER_PATTERN } from '../lexicon/synonyms.ts';
import { containsWords } from '../util/text-matching.ts';
import { ENTITY_WORD } from './entity-keys.ts';
import type { ExpectedElement } from './expected-element.ts';
import { areNamesEquivalent, compareNames } from './name-comparison.ts';

const normalizeQuestion = (text: string): string => text.replace(QUESTION_FILLER_PATTERN, '').replace(/\d[\d.,]*/g, '');

/**
 * True if `candidate` is in a dialog whose message is not the recorded one. Numbers may differ. So may a name, if the
 * run has new values and the page behind the dialog shows that name.
 */
export function asksOtherQuestion({ traits, newValues, page }: ExpectedElement, candidate: ElementTraits): boolean {
  const [expectedFacts = {}, actualFacts = {}] = [traits.derived, candidate.derived];
  if (expectedFacts.dialogVerb && actualFacts.dialogVerb && expectedFacts.dialogVerb !== actualFacts.dialogVerb)
    return true;
  if (!expectedFacts.dialogText || !actualFacts.dialogText) return false;
  const [expected, actual] = [normalizeQuestion(expectedFacts.dialogText), normalizeQuestion(actualFacts.dialogText)];
  if (areNamesEquivalent(compareNames(expected, actual))) return false;
  const newNames = (actual.match(ENTITY_WORD) ?? []).filter((word) => !containsWords(expected, word));
  if (!newValues.length || !newNames.length || !newNames.every(page.showsBehindDialog)) return true;
  const omitNames = (text: string, other: string): string =>
    text.replace(ENTITY_WORD, (word) => (containsWords(other, word) ? word : ''));
  return !areNamesEquivalent(compareNames(omitNames(expected, actual), omitNames(actual, expected)));
}
