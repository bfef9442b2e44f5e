/** Builds a file name that is valid on every file system. */
export const toDownloadFileName = (name: string, extension: string): string =>
  `${(name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['capability']).join('-').slice(0, 60)}${extension}`;

const REVOKE_DELAY_MS = 60_000;

export function downloadTextFile(name: string, text: string): void {
  // With a specific MIME type, the browser would append that type's extension to `name`.
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_DELAY_MS);
}
