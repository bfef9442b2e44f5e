/** A real volume that can be filled. CDP's quota override does not apply to an extension with `unlimitedStorage`. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findBrowser } from '../../../src/node/find-browser.ts';
import { type Extension, waitUntil } from '../../support/extension.ts';

const VOLUME_SIZE_MB = 8;
const UNSHARE = 'unshare --map-root-user --mount';
const MOUNT = `mount -t tmpfs -o size=${VOLUME_SIZE_MB}m tmpfs`;

export const canMount = spawnSync(`${UNSHARE} ${MOUNT} "${tmpdir()}"`, { shell: true }).status === 0;

/** Creates a browser launcher that mounts IndexedDB on a small private tmpfs, which is unmounted on exit. */
export function createSmallDiskLauncher() {
  const directory = mkdtempSync(path.join(tmpdir(), 'rote-launcher-'));
  const executablePath = path.join(directory, 'browser');
  const script = `#!/bin/sh
for arg; do case $arg in --user-data-dir=*) volume=\${arg#*=}/Default/IndexedDB;; esac; done
mkdir -p "$volume"
exec ${UNSHARE} sh -c '${MOUNT} "$0" && exec "$@"' "$volume" "${findBrowser()}" "$@"`;
  writeFileSync(executablePath, script, { mode: 0o755 });
  return { executablePath, remove: () => rmSync(directory, { recursive: true }) };
}

/** Fills the free space in the database's last block, so that the next write fails. */
export async function fillLastBlock(extension: Extension) {
  const isWriteRejected = () => extension.putRecord('files', 'x'.repeat(8192), 'slack').then(() => false, Boolean);
  // Chromium never ends the transaction if the worker hits the full disk while this connection is opening.
  await waitUntil(() => Promise.race([isWriteRejected(), sleep(1000)]), 'a write to be refused');
}

/** Fills the volume. Returns a function that frees the space. */
export async function fillDisk(extension: Extension) {
  const fillerPath = `/proc/${await extension.getPid()}/root${extension.profile}/Default/IndexedDB/ballast`;
  try {
    writeFileSync(fillerPath, Buffer.alloc(VOLUME_SIZE_MB << 20));
  } catch (error: any) {
    if (error.code !== 'ENOSPC') throw error;
  }
  return () => rmSync(fillerPath, { force: true });
}
