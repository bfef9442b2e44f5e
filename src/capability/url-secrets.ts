import { isSecretParameterName, TOKEN_PATH_WORDS } from '../lexicon/secrets.ts';
import { generateUniqueName } from './names.ts';
import type { Input, Reference, Text } from './schema.ts';

/** Replaces a secret in a URL. */
const SECRET_PLACEHOLDER = '~secret~';
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
/** A long segment after one of these paths is an access token. Elsewhere it would be a document id. */
const SECRET_PATH = new RegExp(`(/(?:${TOKEN_PATH_WORDS})[\\w-]*/(?:[\\w-]{1,12}/)?)([\\w.~=-]{20,})`, 'gi');
/** The value of a switch, such as `mfa=1` or `showPassword=false`. */
const FLAG_VALUE = /^(?:[01]|true|false)$/;

const looksRandom = (value: string): boolean =>
  /^eyJ[\w-]+\.[\w-]+\./.test(value) ||
  (/^[\w.~%+=-]{32,}$/.test(value) && /\d/.test(value) && !UUID.test(value) && !/\+|%20/.test(value));

function isSecretParameter(name: string, value: string): boolean {
  return (
    (isSecretParameterName(name) && !FLAG_VALUE.test(value)) ||
    (name === 'code' && value.length >= 16) ||
    (looksRandom(value) && !/id$/i.test(name))
  );
}

/** Replaces the password, tokens and keys in `url` with placeholders, which `extractUrlSecrets` turns into inputs. */
export function maskUrl(url: string): string {
  return url
    .replace(/^([a-z]+:\/\/[^/?#:@]*:)[^/?#@]*@/i, `$1${SECRET_PLACEHOLDER}@`)
    .replace(SECRET_PATH, (match, path: string, value: string) =>
      /\d/.test(value) ? path + SECRET_PLACEHOLDER : match,
    )
    .replace(/([?&#;])([^?&#;=]+)=([^&#;]+)/g, (match, delimiter: string, name: string, value: string) =>
      isSecretParameter(name, value) ? `${delimiter}${name}=${SECRET_PLACEHOLDER}` : match,
    );
}

/** Replaces each secret in `url` with a reference to a new secret input, whose name is not in `usedNames`. */
export function extractUrlSecrets(url: Text, usedNames: Iterable<string>): { url: Text; inputs: Input[] } {
  const names = new Set(usedNames);
  const inputs: Input[] = [];
  const parts = (typeof url === 'string' ? [url] : url).flatMap((part) => {
    if (typeof part !== 'string') return [part];
    const pieces = maskUrl(part).split(SECRET_PLACEHOLDER);
    return pieces.flatMap((piece, index): (string | Reference)[] => {
      if (index === pieces.length - 1) return piece ? [piece] : [];
      const name = generateUniqueName(/([^?&#;=]+)=$/.exec(piece)?.[1] ?? 'url token', names);
      names.add(name);
      inputs.push({ name, type: 'secret', secret: true });
      return [piece, { input: name, as: 'url' }];
    });
  });
  return { url: inputs.length ? parts : url, inputs };
}
