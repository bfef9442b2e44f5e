import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { vi } from 'vitest';

async function findFreePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Starts `command` as an HTTP server on a free loopback port, and waits until it responds. */
export async function startAppServer(directory: string, command: string, args: (port: number) => string[]) {
  const port = await findFreePort();
  const child = spawn(command, args(port), { cwd: directory, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const url = `http://127.0.0.1:${port}/`;
  const close = async () => {
    child.kill();
    await exited;
  };
  try {
    await vi.waitFor(async () => (await fetch(url)).arrayBuffer(), { timeout: 60_000, interval: 100 });
  } catch (error) {
    await close();
    throw error;
  }
  return { url, close };
}
