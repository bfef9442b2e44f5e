import type { ObservationOf } from '../record/observation.ts';

/** Above this total size, files are not stored and must be supplied for each run. */
const MAX_STORED_BYTES = 20_000_000;

function readAsBase64(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve((reader.result as string | null)?.replace(/^[^,]*,?/, ''));
    reader.readAsDataURL(file);
  });
}

export function readFiles(files: File[], includeContent: boolean): Promise<ObservationOf<'upload'>['files']> {
  const isWithinLimit = files.reduce((bytes, { size }) => bytes + size, 0) <= MAX_STORED_BYTES;
  return Promise.all(
    files.map(async (file) => ({
      name: file.name,
      mimeType: file.type,
      base64: includeContent && isWithinLimit ? await readAsBase64(file) : undefined,
    })),
  );
}
