import { readFile, stat } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import type { CallToolResult } from '@modelcontextprotocol/server';
import mime from 'mime';
import type { Download } from '../../capability/checkpoint.ts';

const MAX_EMBEDDED_BYTES = 5_000_000;

/** A resource for each saved download: its content up to `MAX_EMBEDDED_BYTES` in all, and a link beyond that. */
export async function buildDownloadResources(downloads: Download[]): Promise<CallToolResult['content']> {
  const resources: CallToolResult['content'] = [];
  let remainingBytes = MAX_EMBEDDED_BYTES;
  for (const { name, path } of downloads) {
    if (!path) continue;
    const file = { uri: pathToFileURL(path).href, mimeType: mime.getType(name) ?? 'application/octet-stream' };
    // The task has already run, so a read error must not make the call fail.
    const content = await stat(path)
      .then(({ size }) => (size <= remainingBytes ? readFile(path) : undefined))
      .catch(() => undefined);
    remainingBytes -= content?.length ?? 0;
    resources.push(
      content
        ? { type: 'resource', resource: { ...file, blob: content.toString('base64') } }
        : { type: 'resource_link', name, ...file },
    );
  }
  return resources;
}
