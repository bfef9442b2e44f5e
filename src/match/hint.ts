import type { ElementTraits } from '../capability/query.ts';
import {
  extractTargetPhrase,
  FIELD_HINT_PATTERN,
  INSTRUCTION_WORDS,
  POSITIONAL_HINT_PATTERN,
} from '../lexicon/instructions.ts';
import { compareNames, extractTerms, isDestructiveName } from './name-comparison.ts';
import { getDisplayName, isCommand, isFieldLike } from './scoring.ts';

/** Terms that name the action or the kind of element, and so do not identify a specific element. */
const INSTRUCTION_TERMS = new Set(extractTerms(INSTRUCTION_WORDS));

export interface HintScore {
  /** 0 if the hint describes another element; 1 or more if it contains the element's whole name. Higher is better. */
  fit: number;
  /** True if the element and its context match every distinctive term of the hint. */
  complete: boolean;
}

/** Scores how well an imported step's `hint` describes `candidate`. Returns undefined if the hint is inconclusive. */
export function scoreHint(hint: string, candidate: ElementTraits): HintScore | undefined {
  const name = getDisplayName(candidate) ?? '';
  const hintTerms = extractTerms(extractTargetPhrase(hint));
  const distinctiveTerms = hintTerms.filter((term) => !INSTRUCTION_TERMS.has(term));
  if (!/\p{L}/u.test(name) || !distinctiveTerms.length) return undefined;
  const nameTerms = extractTerms(name);
  const matchedTerms = nameTerms.filter((term) => hintTerms.includes(term));
  const contextTerms = extractTerms(`${candidate.row ?? ''} ${candidate.label ?? ''} ${candidate.section ?? ''}`);
  const remainingTerms = distinctiveTerms.filter((term) => !nameTerms.includes(term));
  const contextMatchCount = remainingTerms.filter((term) => contextTerms.includes(term)).length;
  const hasDistinctiveMatch = matchedTerms.some((term) => distinctiveTerms.includes(term));
  if (hasDistinctiveMatch && matchedTerms.length === nameTerms.length) {
    const fit =
      matchedTerms.length +
      contextMatchCount / 2 +
      (isFieldLike(candidate) === FIELD_HINT_PATTERN.test(hint) ? 0.25 : 0);
    return { fit, complete: contextMatchCount === remainingTerms.length };
  }
  const createPartialScore = (fit: number): HintScore => ({ fit, complete: false });
  if (hasDistinctiveMatch) {
    // Any word of a command that the hint lacks may negate it or change its scope.
    const isOpposed =
      isCommand(candidate) ||
      (nameTerms.length <= 4 &&
        compareNames([...matchedTerms, ...remainingTerms].join(' '), nameTerms.join(' ')).relation === 'opposed');
    return createPartialScore(isOpposed ? 0 : matchedTerms.length / (nameTerms.length + 1));
  }
  const { id = '', name: fieldName = '', placeholder = '', title = '' } = candidate.attributes ?? {};
  const markupTerms = extractTerms(
    `${id} ${fieldName} ${placeholder} ${title} ${candidate.type ?? ''} ${candidate.text ?? ''}`,
  );
  if (!isDestructiveName(name) && distinctiveTerms.some((term) => markupTerms.includes(term)))
    return createPartialScore(0.25);
  return POSITIONAL_HINT_PATTERN.test(hint) && !isDestructiveName(name) ? undefined : createPartialScore(0);
}
