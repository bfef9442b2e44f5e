/** The redactor's hashes are in `storage.session`: it outlives the worker and is hidden from content scripts. */

import browser from 'webextension-polyfill';
import { SECRET_MASK } from '../../capability/masks.ts';
import { getSecretDigests, redactPageTexts, toKnownSecrets } from '../../capability/redaction.ts';
import type { Observation } from '../../record/observation.ts';
import { type RedactorState, SecretRedactor } from '../../record/secret-redactor.ts';
import type { PickResult } from '../messages/commands.ts';
import { getSecrets, listSecretOwnerIds } from './secrets.ts';

let redactorPromise: Promise<SecretRedactor> | undefined;

export async function redactObservation(observation: Observation): Promise<Observation> {
  redactorPromise ??= browser.storage.session
    .get('secretDigests')
    .then(({ secretDigests }) => new SecretRedactor(secretDigests as RedactorState | undefined));
  const redactor = await redactorPromise;
  const stateBefore = JSON.stringify(redactor.state);
  const redacted = redactor.redact(observation);
  if (JSON.stringify(redactor.state) !== stateBefore)
    void browser.storage.session.set({ secretDigests: redactor.state });
  return redacted;
}

export function resetSecretRedactor(): Promise<void> {
  redactorPromise = undefined;
  return browser.storage.session.remove('secretDigests');
}

/** Redacts an element that was picked for the editor. The page may still show a secret of a failed or paused run. */
export async function redactPickResult(picked: PickResult | null): Promise<PickResult | null> {
  if (!picked) return null;
  const stored = await Promise.all((await listSecretOwnerIds()).map(getSecrets));
  const values = stored.flatMap((entry) => [entry?.shared ?? {}, ...(entry?.rows ?? [])].flatMap(Object.values));
  const secrets = [...new Set<string>(values)].flatMap((value) => toKnownSecrets(getSecretDigests(value), SECRET_MASK));
  // Credentials are left to `bindDescription`, which knows the input values, and to the user, who edits a check's text.
  const redact = <Data>(data: Data): Data => redactPageTexts(data, { secrets, isOrdinary: () => true });
  return { ...redact(picked), value: picked.value && redact({ text: picked.value }).text };
}
