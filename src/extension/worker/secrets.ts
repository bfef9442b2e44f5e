import browser from 'webextension-polyfill';

/** The secrets of a run or batch. Kept in `storage.session`, which is in memory and hidden from content scripts. */
export interface StoredSecrets {
  shared: Record<string, string>;
  /** For a batch: the secrets of each row. */
  rows?: Record<string, string>[];
}

const getStorageKey = (ownerId: string): string => `secrets:${ownerId}`;

export async function getSecrets(ownerId: string): Promise<StoredSecrets | undefined> {
  return (await browser.storage.session.get(getStorageKey(ownerId)))[getStorageKey(ownerId)] as
    | StoredSecrets
    | undefined;
}

export const saveSecrets = (ownerId: string, secrets: StoredSecrets): Promise<void> =>
  browser.storage.session.set({ [getStorageKey(ownerId)]: secrets });

export const deleteSecrets = (ownerId: string): Promise<void> => browser.storage.session.remove(getStorageKey(ownerId));

/** Lists the ids of the runs and batches that have stored secrets. */
export async function listSecretOwnerIds(): Promise<string[]> {
  const keys = Object.keys(await browser.storage.session.get(null));
  return keys.filter((key) => key.startsWith(getStorageKey(''))).map((key) => key.slice(getStorageKey('').length));
}
