/** Which `<option>` of a `<select>` a text names. One option's label may be another option's value. */
import { collapseWhitespace } from '../util/text-matching.ts';
import { getActionTraits } from './action-traits.ts';
import type { Action, Capability, OptionMatch, Text } from './schema.ts';
import { getReferences } from './text.ts';

export interface SelectOption {
  label: string;
  value: string;
}

/** Returns the action's `by`, or its default: `label`, except in an imported action. */
export function getOptionMatch(
  action: Pick<Action, 'type'> & { value: Text; by?: OptionMatch },
  { id, inputs }: Pick<Capability, 'id' | 'inputs'>,
): OptionMatch {
  const { by, value } = action;
  if (by || !id.startsWith('imported-')) return by ?? 'label';
  const { importedOptionMatch = 'label' } = getActionTraits(action);
  if (importedOptionMatch !== 'labelOrValue') return importedOptionMatch;
  // Only the recorder writes `suggestions`, so this action was recorded into the imported capability.
  const isRecorded = getReferences(value).some(
    (reference) => 'input' in reference && inputs.find(({ name }) => name === reference.input)?.suggestions,
  );
  return isRecorded ? 'label' : 'labelOrValue';
}

function filterByField<Option extends SelectOption>(
  options: Option[],
  field: keyof SelectOption,
  text: string,
): Option[] {
  const expected = collapseWhitespace(text);
  const exactMatches = options.filter((option) => collapseWhitespace(option[field]) === expected);
  if (exactMatches.length) return exactMatches;
  return options.filter((option) => collapseWhitespace(option[field]).toLowerCase() === expected.toLowerCase());
}

/** Returns the options that `text` names. If they have different values, `text` is ambiguous. */
export function matchOptions<Option extends SelectOption>(options: Option[], text: string, by: OptionMatch): Option[] {
  const labelMatches = filterByField(options, 'label', text);
  const valueMatches = filterByField(options, 'value', text);
  if (by === 'labelOrValue') return [...labelMatches, ...valueMatches];
  const [matches, fallbackMatches] = by === 'label' ? [labelMatches, valueMatches] : [valueMatches, labelMatches];
  if (matches.length) return matches;
  // With the values 0, 1 and the labels 1, 2, the text "2" by value is missing and must not be read as a label.
  const values = new Set(options.map(({ value }) => value));
  const labelsOverlapValues = options.some(({ label, value }) => label && label !== value && values.has(label));
  return labelsOverlapValues ? [] : fallbackMatches;
}

/** Whether `matches`, a result of `matchOptions`, is unambiguous and selected. */
export function isSelected(matches: (SelectOption & { selected: boolean })[]): boolean {
  const selectedOption = matches.find(({ selected }) => selected);
  return selectedOption !== undefined && matches.every(({ value }) => value === selectedOption.value);
}
