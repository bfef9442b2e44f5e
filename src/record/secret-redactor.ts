/**
 * A document masks the secrets typed into it. Other documents, such as an order review page, may display them too,
 * so it also reports a digest of each secret: enough to recognize it, and never persisted.
 */

import { getEntryMask, SECRET_MASK } from '../capability/masks.ts';
import {
  getSecretDigests,
  type KnownSecret,
  type RedactionContext,
  redactPageTexts,
  type SecretDigest,
  toKnownSecrets,
} from '../capability/redaction.ts';
import { findCredentials } from '../lexicon/credentials.ts';
import { hashText } from '../util/digest.ts';
import { isWrite } from '../util/url-patterns.ts';
import type { Observation, ObservationOf } from './observation.ts';
import { WriteRedactor } from './write-redactor.ts';

/** What a recording knows about the values that it has seen. It holds hashes, and no value. */
export interface RedactorState {
  /** By text entry id. */
  secrets: Record<string, KnownSecret[]>;
  /** The hashes of each plain value and of the tokens in it, by the id of its text entry or its element. */
  plainHashes: Record<string, number[]>;
  /** Tokens that are ids, because a URL or a list showed them. */
  idHashes: number[];
  /** Tokens that an action generated. */
  generatedHashes: number[];
  /** Tokens that a page showed as a credential. */
  credentialHashes: number[];
}

/** The latest press or key, and what has followed it. */
interface LatestAction {
  at: number;
  followsSecret: boolean;
  hasWrite: boolean;
  hasLoad: boolean;
}

const listTokenHashes = (text: string): number[] => findCredentials(text).map(({ token }) => hashText(token));

function addHashes(list: number[], hashes: number[]): void {
  list.push(...new Set(hashes).difference(new Set(list)));
}

/** Redacts secrets from each observation of a recording before it is stored. */
export class SecretRedactor {
  readonly state: RedactorState;
  /** The common secrets that the current page shows. */
  readonly #shownHashes = new Set<number>();
  readonly #writeRedactor = new WriteRedactor();
  #latestAction: LatestAction | undefined;
  #hasUnsentSecret = false;

  constructor(
    state: RedactorState = { secrets: {}, plainHashes: {}, idHashes: [], generatedHashes: [], credentialHashes: [] },
  ) {
    this.state = state;
  }

  redact(observation: Observation): Observation {
    if (observation.type === 'write') return this.#writeRedactor.redact(observation, (path) => this.#redactPath(path));
    const redacted = this.#redactObservation(observation);
    this.#writeRedactor.noteValue(redacted);
    this.#trackAction(redacted);
    return redacted;
  }

  #redactObservation(observation: Observation): Observation {
    if (observation.type === 'request') return { ...observation, path: this.#redactPath(observation.path) };
    if (observation.type === 'dialog') return this.#redactDialog(observation);
    if (observation.type === 'arrived') {
      this.#shownHashes.clear();
      for (const segment of observation.url.split(/[/?&#=]/)) addHashes(this.state.idHashes, listTokenHashes(segment));
    }
    if (observation.type === 'select')
      this.state.plainHashes[observation.subject.id] = listTokenHashes(observation.value);
    // A check must compare the text that the user picked, so only a certain credential is removed from it.
    if (observation.type === 'check')
      addHashes(
        this.state.idHashes,
        findCredentials(observation.text ?? '').flatMap(({ token, certain }) => (certain ? [] : hashText(token))),
      );
    const registered = observation.type === 'text' ? this.#registerEntry(observation) : observation;
    return redactPageTexts(registered, this.#createContext(observation));
  }

  #redactPath(path: string): string {
    const secrets = this.#listSecrets().map((secret) => ({ ...secret, mask: encodeURI(secret.mask) }));
    return redactPageTexts({ url: path }, { secrets }).url;
  }

  #listSecrets(): KnownSecret[] {
    return Object.values(this.state.secrets).flat();
  }

  #isPlain(hash: number): boolean {
    return Object.values(this.state.plainHashes).some((hashes) => hashes.includes(hash));
  }

  /** True if the latest action made what `observation` shows, as opposed to loading a record that already existed. */
  #isResultOfAction(observation: Observation): boolean {
    const action = this.#latestAction;
    if (!action) return false;
    if (observation.type === 'dialog') return action.hasWrite;
    const subject = 'subject' in observation ? observation.subject : undefined;
    return (subject?.since ?? 0) > action.at && (action.hasWrite ? !action.followsSecret : !action.hasLoad);
  }

  #createContext(observation: Observation): RedactionContext {
    const { state } = this;
    const isResult = this.#isResultOfAction(observation);
    // No token in a message or a snapshot selects an element, but one in a question says what is being confirmed.
    const identifiesRecord =
      observation.type === 'dialog'
        ? observation.kind !== 'alert'
        : observation.type !== 'notice' && observation.type !== 'snapshot';
    return {
      secrets: this.#listSecrets(),
      shownHashes: this.#shownHashes,
      isOrdinary: (token) =>
        this.#isPlain(hashText(token)) || (identifiesRecord && state.idHashes.includes(hashText(token))),
      isGenerated: (token) => isResult || !identifiesRecord || state.generatedHashes.includes(hashText(token)),
      onCredential: ({ token, certain }, replacement) => {
        const hash = hashText(token);
        if (replacement === token) addHashes(state.idHashes, [hash]);
        else if (certain) addHashes(state.credentialHashes, [hash]);
        if (replacement === SECRET_MASK && isResult) addHashes(state.generatedHashes, [hash]);
      },
    };
  }

  #trackAction(observation: Observation): void {
    const action = this.#latestAction;
    if (observation.type === 'text' && observation.value === undefined) this.#hasUnsentSecret = true;
    if (observation.type === 'press' || observation.type === 'key') {
      const followsSecret = this.#hasUnsentSecret;
      this.#latestAction = { at: observation.at, followsSecret, hasWrite: false, hasLoad: false };
    } else if (action && observation.type === 'request' && isWrite(observation)) {
      action.hasWrite = true;
      this.#hasUnsentSecret = false;
    } else if (action && (observation.type === 'request' || observation.type === 'arrived')) action.hasLoad = true;
  }

  #redactDialog({ traces: digests, ...dialog }: ObservationOf<'dialog'>): ObservationOf<'dialog'> {
    const { text: message } = redactPageTexts({ text: dialog.message }, this.#createContext(dialog));
    if (digests && dialog.entry) this.#addSecret(dialog.entry, digests, dialog.message);
    const { answer = '' } = dialog;
    const containsSecret = redactPageTexts({ url: answer }, { secrets: this.#listSecrets() }).url !== answer;
    if (!containsSecret) this.state.plainHashes[`prompt:${dialog.at}`] = listTokenHashes(answer);
    return { ...dialog, message, ...(containsSecret && { secret: true, answer: undefined }) };
  }

  /** A password that equals the user name is not redacted, because the user name is stored anyway. */
  #addSecret(entry: string, digests: SecretDigest[], caption: string | undefined): void {
    const secretDigests = digests.filter(({ hash }) => !this.#isPlain(hash));
    this.state.secrets[entry] = toKnownSecrets(secretDigests, getEntryMask(entry), caption);
  }

  #registerEntry({ traces: digests, value, ...observation }: ObservationOf<'text'>): ObservationOf<'text'> {
    const { entry, subject } = observation;
    const { secrets, plainHashes, credentialHashes } = this.state;
    const { name, label } = subject.description.fingerprint;
    delete plainHashes[entry];
    if (digests) this.#addSecret(entry, digests, name ?? label);
    if (value === undefined) return observation;
    const hash = hashText(value.trim());
    const twin = Object.keys(secrets).find((id) =>
      secrets[id]?.some((digest) => digest.hash === hash && !digest.common),
    );
    // A secret that is typed again into a plain field is still a secret, and so is a credential that a page showed.
    if (twin && !secrets[twin]?.some((digest) => digest.hash === hash && digest.partial))
      return { ...observation, kind: 'secret', twin };
    if (twin || credentialHashes.includes(hash)) {
      this.#addSecret(entry, getSecretDigests(value), name ?? label);
      return { ...observation, kind: 'secret' };
    }
    plainHashes[entry] = [hash, ...listTokenHashes(value)];
    return { ...observation, value };
  }
}
