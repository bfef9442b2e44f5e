/**
 * Removes secrets from page text. Every recorded observation and every stored fingerprint passes through
 * `redactPageTexts`. A token becomes a mask, or a digest where it may identify the element: see `match/redacted-text.ts`.
 */
import {
  type Credential,
  endsWithSecretCaption,
  findCredentials,
  findTypedCredentials,
  isRandomToken,
} from '../lexicon/credentials.ts';
import { COMMON_PASSWORD_PATTERN, detectSecretKind } from '../lexicon/secrets.ts';
import { computeDigest, hashText } from '../util/digest.ts';
import { CELL_SEPARATOR } from '../util/text-matching.ts';
import { getSecretVariants, mapPageTexts, SECRET_MASK } from './masks.ts';

/** Enough to recognize a secret in a text. */
export interface SecretDigest {
  length: number;
  hash: number;
  /** A short or stock password, such as "admin". It is redacted only where a caption shows that it is the password. */
  common?: boolean;
  /** Only the credential inside the secret, such as the password in a database URL. */
  partial?: boolean;
}

export interface KnownSecret extends SecretDigest {
  mask: string;
  /** The caption of the field that it was typed into. */
  caption?: string;
}

export interface RedactionContext {
  secrets?: KnownSecret[];
  /** True if `token` is known to be no secret, for example because it is a plain input's value. */
  isOrdinary?(token: string): boolean;
  /** True if `token` will differ in the next run, so that it identifies nothing. */
  isGenerated?(token: string): boolean;
  /** The common secrets that the page is known to show, by hash. Those that are found with a caption are added. */
  shownHashes?: Set<number>;
  /** Receives each credential that was found by its shape, with its replacement: a mask, a digest or itself. */
  onCredential?(credential: Credential, replacement: string): void;
}

interface PageText {
  text: string;
  key: string;
  isLookAlike: boolean;
  /** The object that holds it: a fingerprint, or a line of a snapshot. */
  parent: { label?: unknown; area?: unknown; role?: unknown };
  /** The adjacent texts that may be its caption. */
  captions: string[];
}

/** The keys of visible text. The others hold markup or URLs, which have their own sanitizers. */
const PROSE_KEY = /^(?:name|text|label|row|section|neighbours|caption|title|alt|placeholder|rowLabel)$/;
const IDENTITY_KEY = /^(?:name|text|label|row|rowLabel)$/;
const INSIDE_WORD = /[\p{L}\p{N}]{2}/uy;
/** Two other rows with a token like the target's make a column of ids. */
const MIN_PEER_COUNT = 2;

const MAX_PART_COUNT = 3;
export const MAX_DIGEST_COUNT = 4 * (1 + MAX_PART_COUNT);

/** The credentials inside `secret`, which a page may show without the rest. */
export const getSecretParts = (secret: string): string[] =>
  [...new Set(findTypedCredentials(secret))].filter((part) => part !== secret.trim()).slice(0, MAX_PART_COUNT);

export const getSecretDigests = (secret: string): SecretDigest[] =>
  [secret, ...getSecretParts(secret)].flatMap((value) =>
    getSecretVariants(value)
      .filter(Boolean)
      .map((variant) => ({
        length: variant.length,
        hash: hashText(variant),
        ...(COMMON_PASSWORD_PATTERN.test(value.trim()) && { common: true }),
        ...(value !== secret && { partial: true }),
      })),
  );

/** `mask` replaces the whole secret. A part cannot be bound to the secret's input, so it gets `SECRET_MASK`. */
export const toKnownSecrets = (digests: SecretDigest[], mask: string, caption?: string): KnownSecret[] =>
  digests.map((digest) => ({ ...digest, mask: digest.partial ? SECRET_MASK : mask, caption }));

function splitsWord(text: string, index: number): boolean {
  INSIDE_WORD.lastIndex = index - 1;
  // Scripts without word separators run straight into a Latin secret.
  return index > 0 && INSIDE_WORD.test(text) && text.charCodeAt(index - 1) < 0xe00 === text.charCodeAt(index) < 0xe00;
}

/** The start index of each whole-word occurrence of the secret in `text`. */
function findOccurrences(text: string, { length, hash }: SecretDigest): number[] {
  const indexes: number[] = [];
  for (let start = 0; start + length <= text.length; start++) {
    if (splitsWord(text, start) || splitsWord(text, start + length)) continue;
    if (hashText(text.slice(start, start + length)) !== hash) continue;
    indexes.push(start);
    start += length - 1;
  }
  return indexes;
}

function listPageTexts(data: unknown): PageText[] {
  const texts: Omit<PageText, 'captions'>[] = [];
  mapPageTexts(data, (text, path, parent) => {
    texts.push({ text, key: path.at(-1) ?? '', isLookAlike: path.includes('lookAlikes'), parent });
    return text;
  });
  return texts.map((entry, index) => {
    const [previous, next] = [texts[index - 1], texts[index + 1]];
    // Neighbours are listed outward from the element, so a caption may be on either side. Lines are in page order.
    const adjacent =
      entry.key === 'neighbours' ? [previous, next] : [previous?.key === entry.key ? previous : undefined];
    const { label } = entry.parent;
    const isLabelled = typeof label === 'string' && (entry.key === 'name' || entry.key === 'text');
    return { ...entry, captions: [...adjacent.flatMap((other) => other?.text ?? []), ...(isLabelled ? [label] : [])] };
  });
}

/** Masks a common secret after its caption. Once the page is known to show it, also masks it where it is a whole cell. */
function findCommonOccurrences(texts: PageText[], secret: KnownSecret, shownHashes: Set<number>): number[][] {
  const isCaption = (text: string): boolean => endsWithSecretCaption(text, secret.caption);
  const occurrences = texts.map(({ text }) => findOccurrences(text, secret));
  const captioned = texts.map(({ text, captions }, index) =>
    (occurrences[index] ?? []).filter((start) => (start ? isCaption(text.slice(0, start)) : captions.some(isCaption))),
  );
  const isColumnHeader = ({ text, parent }: PageText): boolean => parent.area === 'list' && isCaption(text);
  if (
    captioned.some(({ length }) => length) ||
    (occurrences.some(({ length }) => length) && texts.some(isColumnHeader))
  )
    shownHashes.add(secret.hash);
  return texts.map(({ text, key }, index) => {
    if (captioned[index]?.length || !shownHashes.has(secret.hash) || key === 'name') return captioned[index] ?? [];
    // A neighbour's cells are joined by spaces, and its caption may be cut off.
    return (occurrences[index] ?? []).filter(
      (start) =>
        key === 'neighbours' ||
        ((!start || text.slice(0, start).endsWith(CELL_SEPARATOR)) &&
          /^(?:$| \|)/.test(text.slice(start + secret.length))),
    );
  });
}

function maskSecret(texts: PageText[], secret: KnownSecret, shownHashes: Set<number>): void {
  const occurrences = secret.common
    ? findCommonOccurrences(texts, secret, shownHashes)
    : texts.map(({ text }) => findOccurrences(text, secret));
  for (const [index, entry] of texts.entries())
    for (const start of occurrences[index]?.toReversed() ?? [])
      entry.text = entry.text.slice(0, start) + secret.mask + entry.text.slice(start + secret.length);
}

function chooseReplacement(
  { token, certain }: Credential,
  tokens: string[],
  texts: PageText[],
  { isOrdinary, isGenerated }: RedactionContext,
): string {
  if (isOrdinary?.(token)) return token;
  const identityTexts = texts.filter(({ key }) => IDENTITY_KEY.test(key));
  const holders = identityTexts.filter(({ text }) => text.includes(token));
  const isPeer = (other: string): boolean => other !== token && Math.abs(other.length - token.length) <= 2;
  const peers = tokens.filter((other) => isPeer(other) && identityTexts.some(({ text }) => text.includes(other)));
  const isInList = texts.some(({ isLookAlike }) => isLookAlike) && peers.length >= MIN_PEER_COUNT;
  // Without the token, its element could not be told from a look-alike.
  const isOnlyDifference = holders.some((holder) =>
    peers.some((peer) =>
      identityTexts.some(
        ({ text, isLookAlike }) =>
          isLookAlike !== holder.isLookAlike && text === holder.text.replaceAll(token, () => peer),
      ),
    ),
  );
  const identifiesElement = isOnlyDifference || isInList;
  const isTransient = isGenerated?.(token) ?? false;
  // The digest of a short password could be reversed by trying every password.
  if (!identifiesElement && (isTransient || !isRandomToken(token))) return SECRET_MASK;
  const isInSecretSection = texts.some(({ key, text }) => key === 'section' && detectSecretKind(text));
  const isLinkText = holders.some(({ key, parent }) => key === 'name' && parent.role === 'link');
  return (identifiesElement || isLinkText) && !certain && !isTransient && !isInSecretSection
    ? token
    : computeDigest(token);
}

function replaceCredentials(texts: PageText[], context: RedactionContext): void {
  const credentials = new Map<string, Credential>();
  for (const { text, key, captions } of texts)
    for (const credential of PROSE_KEY.test(key) ? findCredentials(text, captions) : [])
      if (!credentials.get(credential.token)?.certain) credentials.set(credential.token, credential);
  const tokens = [...credentials.keys()];
  const replacements = [...credentials.values()]
    .sort((a, b) => b.token.length - a.token.length)
    .map((credential) => [credential, chooseReplacement(credential, tokens, texts, context)] as const);
  for (const [credential, replacement] of replacements) {
    context.onCredential?.(credential, replacement);
    if (replacement === credential.token) continue;
    const pattern = new RegExp(`(?<![a-zA-Z\\d])${RegExp.escape(credential.token)}(?![a-zA-Z\\d])`, 'g');
    for (const entry of texts) entry.text = entry.text.replace(pattern, replacement);
  }
}

/** A copy of `data` whose page texts hold none of `context.secrets`, and no credential that `findCredentials` finds. */
export function redactPageTexts<Data>(data: Data, context: RedactionContext = {}): Data {
  const { secrets = [], shownHashes = new Set<number>() } = context;
  const texts = listPageTexts(data);
  for (const secret of secrets.toSorted((a, b) => b.length - a.length)) maskSecret(texts, secret, shownHashes);
  replaceCredentials(texts, context);
  let index = 0;
  return mapPageTexts(data, () => texts[index++]?.text ?? '');
}
