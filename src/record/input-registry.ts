/** Holds a recording's inputs, and replaces later occurrences of their values with references. */

import type { BindingFilter } from '../capability/bind.ts';
import { bindDescription, bindText, bindTextAndNumbers, bindUrl } from '../capability/bind.ts';
import { getEntryMask, normalizeMasks, SECRET_MASK } from '../capability/masks.ts';
import { generateUniqueName } from '../capability/names.ts';
import type { Input, Locator, Text } from '../capability/schema.ts';
import { getReferenceName, type Values } from '../capability/text.ts';
import { extractUrlSecrets } from '../capability/url-secrets.ts';
import type { ObservedElement } from './observation.ts';
import { isAnswerToShortValue, isShownByAllEntries, type ValueSighting } from './value-use.ts';

/** Only this many of the most recent values are searched for in later text. */
const MAX_TRACKED_VALUE_COUNT = 60;
const MIN_DISTINCTIVE_LENGTH = 3;
const FIELD_ROLES = /^(textbox|searchbox|combobox|spinbutton|slider|listbox)$/;

export class InputRegistry {
  readonly inputs: Input[] = [];
  readonly #names = new Set<string>();
  readonly #enteredValues: { name: string; value: string; timestamp: number }[] = [];

  add(caption: string, input: Omit<Input, 'name'>, timestamp: number): Input {
    const label = caption.replace(/[\s:*]+$/, '').slice(0, 200);
    const added = {
      name: generateUniqueName(
        label,
        this.#names,
        input.type === 'secret' || input.type === 'file' ? input.type : 'value',
      ),
      ...input,
      ...(label && { label }),
    };
    this.#names.add(added.name);
    this.inputs.push(added);
    if (input.default) this.#enteredValues.push({ name: added.name, value: input.default, timestamp });
    return added;
  }

  /** Binds later occurrences of the mask for `entry` to the secret `input`. */
  trackSecret(input: Input, entry: string, timestamp: number): void {
    if (!this.#enteredValues.some(({ name }) => name === input.name))
      this.#enteredValues.push({ name: input.name, value: getEntryMask(entry), timestamp });
  }

  get values(): Values {
    return {
      inputs: Object.fromEntries(
        this.#enteredValues.slice(-MAX_TRACKED_VALUE_COUNT).map(({ name, value }) => [name, value]),
      ),
      outputs: {},
    };
  }

  get plainValues(): string[] {
    return this.#enteredValues.slice(-MAX_TRACKED_VALUE_COUNT).map(({ value }) => value);
  }

  bindText(text: string): Text {
    return bindText(text, this.values);
  }

  /** For a check, which compares numbers and dates by value. */
  bindCheckedText(text: string): Text {
    return bindTextAndNumbers(text, this.values, MIN_DISTINCTIVE_LENGTH);
  }

  bindUrl(url: string): Text {
    const extracted = extractUrlSecrets(bindUrl(url, this.values), this.#names);
    for (const input of extracted.inputs) this.#names.add(input.name);
    this.inputs.push(...extracted.inputs);
    return extracted.url;
  }

  /** `isListOption`: the element is a list option, so its text is expected to contain values. */
  bindLocator(
    { description, since, filteredAt = 0 }: Pick<ObservedElement, 'description' | 'since' | 'filteredAt'>,
    isListOption = false,
  ): Locator {
    const { role = '', tag, row } = description.fingerprint;
    const recent = this.#enteredValues.slice(-MAX_TRACKED_VALUE_COUNT);
    const shouldBind: BindingFilter = (field, text, reference, isLoose) => {
      const entered = recent.findLast(({ name }) => name === getReferenceName(reference));
      if (!entered) return false;
      const { value } = entered;
      if (normalizeMasks(value) === SECRET_MASK) return true;
      const appearedAfterEntry = since > entered.timestamp;
      const isLatest = entered === recent.at(-1);
      const getSighting = (): ValueSighting => {
        const caption = this.inputs.findLast(({ name }) => name === entered.name)?.label ?? '';
        const isResponse = Math.max(since, filteredAt) > entered.timestamp;
        return { value, caption, isLatest, isResponse, fingerprint: description.fingerprint, field, text };
      };
      // Short values match by coincidence: a quantity of 1 is unrelated to the link to page 1.
      if (value.length < MIN_DISTINCTIVE_LENGTH && (isLoose || /^[ -~]*$/.test(value))) {
        const isLatestAnswer = isLoose
          ? isListOption && appearedAfterEntry && field !== 'section'
          : isListOption || (appearedAfterEntry && value.length > 1 && row !== undefined);
        return (isLatest && isLatestAnswer) || (!FIELD_ROLES.test(role) && isAnswerToShortValue(getSighting()));
      }
      if (isLoose)
        return (field === 'row' || isListOption || appearedAfterEntry) && !isShownByAllEntries(getSighting());
      if (field === 'row' || field === 'neighbours' || isListOption) return true;
      if (field === 'attributes' || field === 'derived' || field === 'section') return appearedAfterEntry;
      const isExactMatch = text.toLowerCase() === value.toLowerCase();
      if (FIELD_ROLES.test(role) || field === 'label')
        return appearedAfterEntry && text.includes(value) && !isExactMatch;
      if (role === 'button' || tag === 'button')
        return row === undefined ? appearedAfterEntry && text.includes(value) : text.includes(value) && !isExactMatch;
      return isExactMatch || row !== undefined || (appearedAfterEntry && (text.includes(value) || isLatest));
    };
    return bindDescription(description, this.values, { shouldBind });
  }
}
