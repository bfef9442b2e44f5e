import { UsageError } from '../capability/errors.ts';

/** Decodes `bytes` as UTF-8. `advice` is appended to the error message if they are in another encoding. */
export function decodeUtf8(bytes: Uint8Array, advice: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`The file is not UTF-8 text. ${advice}`, 'FILE_ERROR');
  }
}
