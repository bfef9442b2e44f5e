/** Reduces a write's fields to their paths before it is stored. Only a plain input value is named, by its digest. */
import { isSameValue } from '../evidence/field-values.ts';
import type { RequestField } from '../evidence/request-fields.ts';
import { computeDigest } from '../util/digest.ts';
import type { Observation, ObservationOf, StoredField } from './observation.ts';

const MAX_KNOWN_VALUE_COUNT = 100;
const MAX_FIELD_COUNT = 2000;
const MAX_STORED_FIELD_COUNT = 200;
/** A shorter value equals an unrelated field too often. */
const DISTINCTIVE_VALUE = /\S.+\S|[^ -~]{2}/s;

export class WriteRedactor {
  /** The plain values that the user entered, by text entry or element. Other observations store them already. */
  readonly #values = new Map<string, string>();

  /** Takes an observation whose secrets have been removed. */
  noteValue(observation: Observation): void {
    if (observation.type === 'text') this.#setValue(observation.entry, observation.value);
    if (observation.type === 'select') this.#setValue(`${observation.at}`, observation.value);
    if (observation.type === 'press' && observation.option) {
      const { name, text } = observation.subject.description.fingerprint;
      this.#setValue(`${observation.at}`, name ?? text);
    }
  }

  /** `redactText` masks the recording's secrets. */
  redact(
    { sentFields = [], response, ...write }: ObservationOf<'write'>,
    redactText: (text: string) => string,
  ): ObservationOf<'write'> {
    const lowerCaseValues = new Set(this.#values.values().map((value) => value.toLowerCase()));
    // An object may be keyed by a value.
    const isStorable = (path: string): boolean =>
      redactText(path) === path &&
      !path.split('.').some((key, index) => index && lowerCaseValues.has(key.toLowerCase()));
    const { redirect, shape } = response;
    const fields = this.#buildStoredFields(sentFields.slice(0, MAX_FIELD_COUNT));
    return {
      ...write,
      path: redactText(write.path),
      fields: fields.filter(({ path }) => isStorable(path)),
      response: {
        ...response,
        ...(redirect && {
          redirect: redirect
            .split('/')
            .map((segment) => (redactText(segment) === segment ? segment : '*'))
            .join('/'),
        }),
        ...(shape && { shape: Object.fromEntries(Object.entries(shape).filter(([path]) => isStorable(path))) }),
      },
    };
  }

  #setValue(key: string, value: string | undefined): void {
    this.#values.delete(key);
    if (value && DISTINCTIVE_VALUE.test(value)) this.#values.set(key, value);
    if (this.#values.size > MAX_KNOWN_VALUE_COUNT) this.#values.delete(this.#values.keys().next().value ?? '');
  }

  #buildStoredFields(sentFields: RequestField[]): StoredField[] {
    const knownValues = [...new Set(this.#values.values())];
    const fields = Map.groupBy(sentFields, ({ path }) => path)
      .entries()
      .map(([path, group]) => {
        const matches = knownValues.filter((known) => group.some(({ value }) => isSameValue(value, known)));
        return { path, digests: matches.map(computeDigest) };
      });
    return [...fields].sort((a, b) => b.digests.length - a.digests.length).slice(0, MAX_STORED_FIELD_COUNT);
  }
}
