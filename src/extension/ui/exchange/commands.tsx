/** Export, share and import commands. Their modules are large and rarely used, so each is imported on demand. */
import { getCapability } from '../../store/capabilities.ts';
import { openDialog } from '../controls/dialog.tsx';
import { showToast } from '../state/toast.ts';
import { downloadTextFile, toDownloadFileName } from './download.ts';

export async function exportToPlaywright(id: string): Promise<void> {
  await import('../../messages/jitless.ts');
  const [{ toPlaywright }, capability] = await Promise.all([
    import('../../../formats/playwright/export.ts'),
    getCapability(id),
  ]);
  if (!capability) return;
  const name = toDownloadFileName(capability.name, '.spec.ts');
  downloadTextFile(name, toPlaywright(capability));
  showToast(`Saved ${name} to your downloads.`);
}

export async function openShareDialog(ids: string[]): Promise<void> {
  const [{ ShareDialog }, capabilities] = await Promise.all([
    import('./share-dialog.tsx'),
    Promise.all(ids.map(getCapability)),
  ]);
  openDialog(<ShareDialog capabilities={capabilities.filter((capability) => capability !== undefined)} />);
}

export async function openImportDialog(): Promise<void> {
  const { ImportDialog } = await import('./import-dialog.tsx');
  openDialog(<ImportDialog />);
}
