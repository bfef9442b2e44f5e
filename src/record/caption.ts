import type { Fingerprint } from '../capability/fingerprint.ts';
import { humanizeFieldName } from '../capability/names.ts';

const MIN_CAPTION_LENGTH = 3;

/** Returns a caption for the element. `opener` is the name of the command that revealed it, such as "New folder". */
export function getFingerprintCaption({ name, label, section, attributes = {} }: Fingerprint, opener?: string): string {
  const fallbacks = [attributes.placeholder, humanizeFieldName(attributes.name), opener, section, attributes.id];
  return (
    name ??
    label ??
    fallbacks.find((fallback) => fallback && fallback.length >= MIN_CAPTION_LENGTH) ??
    attributes.name ??
    ''
  );
}
