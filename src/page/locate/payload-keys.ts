/** Finds a target on a receipt that shows a written value in another form than it was entered in, or not at all. */
import type { Fingerprint } from '../../capability/fingerprint.ts';
import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { showsValue } from '../../util/value-matching.ts';
import { addContextTraits, readOwnTraits } from './traits.ts';
import { buildXPath, queryIgnoringIndexes } from './xpath.ts';

/** `query` without its payload keys, and without the texts that held nothing but those. */
export function omitPayloadKeys(query: ElementQuery & { fingerprint: Fingerprint }): ElementQuery {
  const keys = query.keys.filter(({ recordedPayload }) => recordedPayload === undefined);
  const fingerprint = { ...query.fingerprint };
  for (const { field } of query.keys) if (!keys.some((key) => key.field === field)) delete fingerprint[field];
  return { ...query, fingerprint, keys };
}

/**
 * True if nothing needs the payload to identify `element`: the page has no second one like it, and it is not the
 * recording's own receipt, which would show a recorded value in place of this run's.
 */
export function isSoleReceiptElement(element: Element, { keys }: ElementQuery, purpose: LocatePurpose): boolean {
  const readTraits = (other: Element): Fingerprint => addContextTraits(other, readOwnTraits(other, purpose), purpose);
  const traits = readTraits(element);
  const isTwin = (other: Element): boolean => {
    const { name, text, label } = readTraits(other);
    return name === traits.name && text === traits.text && (purpose === 'act' || label === traits.label);
  };
  const isStale = keys.some(({ field, value, recordedPayload = '' }) => {
    const text = traits[field] ?? '';
    return value !== '' && showsValue(text, recordedPayload) && !showsValue(text, value);
  });
  return !isStale && !queryIgnoringIndexes(buildXPath(element)).some((other) => other !== element && isTwin(other));
}
