/** Finds credentials in a text by their shape, their syntax or the caption before them. */
import { normalizeForMatching } from '../util/text-matching.ts';
import { detectSecretKind, isSecretParameterName, TOKEN_PATH_WORDS, toSpacedWords } from './secrets.ts';

export interface Credential {
  token: string;
  /** False if only its randomness suggests a credential, so that it may also be a record's id. */
  certain: boolean;
}

const MIN_RANDOM_TOKEN_LENGTH = 20;
const MIN_RANDOM_CHARACTER_COUNT = 16;
/** A run is a word, an acronym or a number. Random base 62 averages 2 characters a run, and prose more than 4. */
const MAX_MEAN_RUN_LENGTH = 3.4;
const MAX_VOWEL_FRACTION = 0.25;
const MAX_CAPTION_LENGTH = 60;

const RUN_PATTERN = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** A run of printable ASCII, without the punctuation that may surround a value in a sentence. */
const TOKEN_PATTERN = /[\w!#$%&*+@^~](?:[\w!#$%&*+@^~./=?-]*[\w#$%&*+@^~=-])?/g;
const BASE64_TOKEN_PATTERN = /[\w+-][\w+/.-]{18,}[\w+-]=*/g;
/** A UUID, a ULID, a MongoDB object id or a Git commit hash. */
const STANDARD_ID_PATTERN =
  /^(?:[a-z]+[_-])?(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|0[\da-hjkmnp-tv-z]{25}|[\da-f]{24}|[\da-f]{40})$/i;
/** The prefixes by which issuers mark their keys, and the start of a JSON Web Token. */
const KEY_PREFIX_PATTERN =
  /^(?:[sr]k[_-]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|whsec_|npm_|A[KS]IA|AIza|eyJ[\w-]+\.)/;
/** Each captures a credential: URL user information, a header's value, the token of a webhook or a sign-in link, a private key. */
const SYNTAX_PATTERNS = [
  /:\/\/[^\s/?#:@]*:([^\s/?#]+)@/g,
  /:\/\/([\w-]{20,})@/g,
  /\b[Bb]earer ((?=[\w+/=.~-]+[\dA-Z_=])[\w+/=.~-]{6,})/g,
  /\bBasic ((?=[a-zA-Z\d+/]+[\dA-Z=])(?=\S*[a-z])(?:[a-zA-Z\d+/]{4})+[a-zA-Z\d+/=]{4})(?![\w=-])/g,
  /\bauthorization"?: *"?(?:(?:basic|bearer|token|api-?key) +)?(?!basic |bearer )((?=\S*[\d=_])[^\s"']{6,})/gi,
  /\bcookie"?: *"?[\w.-]+=([^\s"';]{6,})/gi,
  new RegExp(`://\\S{0,100}?(?:hook|/(?:${TOKEN_PATH_WORDS}))\\S{0,100}?/((?=[\\w-]*[\\dA-Z])\\w{20}[\\w-]*)`, 'g'),
  /\bcurl\b.{0,300}? (?:-u|--user) *["']?[^\s:]+:([^\s"']+)/g,
  /PRIVATE KEY-----\s*([\w+/=]+)/g,
];
/** `name=value` in a URL or a connection string, `X-Name: value` in a header, or `"name": "value"` in JSON. */
const ASSIGNMENT_PATTERN =
  /(?<![\w-])(?:([\w-]{1,40})=|(\w{1,20}-[\w-]{1,30}): *|"([\w-]{1,40})": *")([^\s&;"'#]{4,})/g;
/** A placeholder, a digest, a mask or a flag where a credential could stand. */
const PLACEHOLDER_PATTERN = /^(?:[<{$%[~].*[>}%\]~]|\$[A-Z_]+|~[\da-f]{8}|[*•x.\u2800-\u28ff]+|true|false|null|none)$/i;
/** A command or a phrase that has a record as its object: "Reset password", "Password for". */
const NON_CAPTION_PATTERN = /\b(?:change|reset|forgot|revoke|delete|remove)\b| (?:for|of|by|für|von|pour|de|para)$/i;

function getMeanRunLength(text: string): number {
  const runs = text.match(RUN_PATTERN) ?? [];
  return runs.join('').length / runs.length;
}

/** True if `token` is long and has the statistics of generated text, not those of words and numbers. */
export function isRandomToken(token: string): boolean {
  if (token.length < MIN_RANDOM_TOKEN_LENGTH) return false;
  const segments = token.match(/[a-z\d]{4,}/gi) ?? [];
  const isUnpronounceable = (segment: string): boolean =>
    /^[a-z]{20,}$/i.test(segment.replace(/\d/g, '')) &&
    (segment.match(/[aeiouy]/gi)?.length ?? 0) <= MAX_VOWEL_FRACTION * segment.length;
  const hasShortRuns = (text: string): boolean =>
    text.replaceAll(' ', '').length >= MIN_RANDOM_CHARACTER_COUNT && getMeanRunLength(text) <= MAX_MEAN_RUN_LENGTH;
  const hasScatteredDigits = (segment: string): boolean =>
    segment.length >= MIN_RANDOM_TOKEN_LENGTH && /(?:\d[a-z]+){2}\d/i.test(segment);
  return (
    [segments.join(' '), ...segments].some(hasShortRuns) ||
    segments.some((segment) => isUnpronounceable(segment) || hasScatteredDigits(segment))
  );
}

/** True if `textBefore` ends in a caption that names a secret, or in `fieldCaption`, which may be in any language. */
export function endsWithSecretCaption(textBefore: string, fieldCaption = ''): boolean {
  const tail = textBefore.slice(-MAX_CAPTION_LENGTH).replace(/[\s"'“„«「(]+$/, '');
  const hasColon = /[:：=][\s|]*$/.test(tail);
  const clause =
    tail
      .replace(/[\s|:：=]+$/, '')
      .split(/[|:：。]|[.!?] /)
      .at(-1) ?? '';
  const words = toSpacedWords(clause).trim();
  const normalizedField = normalizeForMatching(toSpacedWords(fieldCaption));
  if (!hasColon && NON_CAPTION_PATTERN.test(words)) return false;
  const caption = hasColon ? words : words.split(' ').slice(-4).join(' ');
  return (
    detectSecretKind(caption) !== undefined ||
    (normalizedField.length > 1 && normalizeForMatching(caption).includes(normalizedField)) ||
    (normalizedField.length > 1 && normalizeForMatching(words).endsWith(normalizedField))
  );
}

/** `isDelimited`: a colon or a cell boundary separates `token` from its caption, so a weaker shape is enough. */
function isPasswordLike(token: string, isDelimited: boolean): boolean {
  if (/^\d+$/.test(token)) return isDelimited && token.length >= 4;
  if (token.length < 8 || !/[a-z]/i.test(token) || /@.*\.|^\d{4}-\d\d-/.test(token)) return false;
  const hasDigit = /\d/.test(token);
  if (getMeanRunLength(token) <= 2.5 || /[!#$%&*^]/.test(token) || (hasDigit && token.length >= 20)) return true;
  return isDelimited && ((hasDigit && /[a-z]/.test(token) && /[A-Z]/.test(token)) || /^(?:[a-z]+-){3,}/i.test(token));
}

function findBySyntax(text: string): string[] {
  const assigned = text
    .matchAll(ASSIGNMENT_PATTERN)
    .filter(([, parameter, header, jsonKey, value = '']) => {
      const name = parameter ?? header ?? jsonKey ?? '';
      // `author=ann` and `key=name` are ordinary, although a recorded URL treats both as secrets.
      return detectSecretKind(name) || (isSecretParameterName(name) && isPasswordLike(value, true));
    })
    .map((match) => match[4]);
  const captured = SYNTAX_PATTERNS.flatMap((pattern) => Array.from(text.matchAll(pattern), (match) => match[1]));
  return [...captured, ...assigned].filter((token): token is string => !PLACEHOLDER_PATTERN.test(token ?? '*'));
}

/** The credentials in `text`. `captions` are the adjacent texts, each of which may be the caption of its first token. */
export function findCredentials(text: string, captions: string[] = []): Credential[] {
  const certainTokens = findBySyntax(text);
  for (const { 0: token, index } of text.matchAll(TOKEN_PATTERN)) {
    const textBefore = text.slice(Math.max(0, index - MAX_CAPTION_LENGTH), index);
    if (!isPasswordLike(token, !index || /[:：|]\s*$/.test(textBefore)) || PLACEHOLDER_PATTERN.test(token)) continue;
    if ((index ? [textBefore] : captions).some((caption) => endsWithSecretCaption(caption))) certainTokens.push(token);
  }
  const randomTokens = (text.match(BASE64_TOKEN_PATTERN) ?? []).filter(
    (token) => isRandomToken(token) && !STANDARD_ID_PATTERN.test(token) && !certainTokens.includes(token),
  );
  return [
    ...certainTokens.map((token) => ({ token, certain: true })),
    ...randomTokens.map((token) => ({ token, certain: KEY_PREFIX_PATTERN.test(token) })),
  ];
}

/** The credentials in a value that was typed into a plain field. A random token alone may be an id, and is not one. */
export const findTypedCredentials = (value: string): string[] => [
  ...findBySyntax(value),
  ...(value.match(BASE64_TOKEN_PATTERN) ?? []).filter(
    (token) => KEY_PREFIX_PATTERN.test(token) && isRandomToken(token),
  ),
];

/** True if typing more characters after `value` may make its last word part of a credential. */
export function mayBecomeCredential(value: string): boolean {
  const tail = value.slice(-300);
  const [, name = '', lastWord = ''] = /(?:([\w-]{1,40})"?[=:] *"?)?([\w.+/-]*)$/.exec(tail) ?? [];
  return (
    /:\/\/(?:[^\s/]*:[^\s/]+|[\w-]{8,})$|\b(?:bearer|basic) \S+$|(?:hook|token)\S*\/\w+$/i.test(tail) ||
    KEY_PREFIX_PATTERN.test(lastWord) ||
    isSecretParameterName(name)
  );
}
