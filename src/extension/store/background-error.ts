import browser from 'webextension-polyfill';
import { broadcastChange } from './changes.ts';

/**
 * Returns the last error that had no command to reply to, such as full storage or an interrupted recording. The UI
 * shows it until dismissed. It is kept in `storage.session`, because IndexedDB may be what failed.
 */
export async function getBackgroundError(): Promise<string | undefined> {
  return (await browser.storage.session.get('backgroundError')).backgroundError as string | undefined;
}

/** Clears the error if `message` is undefined. */
export async function setBackgroundError(message?: string): Promise<void> {
  await (message
    ? browser.storage.session.set({ backgroundError: message })
    : browser.storage.session.remove('backgroundError'));
  broadcastChange('background-error');
}

/** The first write to a full disk fails with FILE_ERROR_NO_SPACE; later writes fail with QuotaExceededError. */
export const isStorageFull = (error: unknown): boolean =>
  error instanceof Error && (error.name === 'QuotaExceededError' || error.message.includes('FILE_ERROR_NO_SPACE'));

/** Converts a thrown value to a user-facing message. */
export function formatError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return isStorageFull(error) ? 'Storage is full. Free some disk space, then try again.' : error.message;
}
