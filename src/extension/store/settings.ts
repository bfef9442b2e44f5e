import { broadcastChange } from './changes.ts';
import { getDatabase } from './database.ts';
import type { Settings } from './records.ts';

export const DEFAULT_SETTINGS: Settings = { model: {}, timeout: 10_000, staleAfterDays: 60, keepDays: 30 };

export async function getSettings(): Promise<Settings> {
  return { ...DEFAULT_SETTINGS, ...(await (await getDatabase()).get('settings', 'settings')) };
}

export async function saveSettings(changes: Partial<Settings>): Promise<void> {
  const tx = (await getDatabase()).transaction('settings', 'readwrite');
  await Promise.all([tx.store.put({ ...(await tx.store.get('settings')), ...changes }, 'settings'), tx.done]);
  broadcastChange('settings');
}
