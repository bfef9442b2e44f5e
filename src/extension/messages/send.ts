import browser from 'webextension-polyfill';
import { onStoreChange } from '../store/changes.ts';
import { getRecording } from '../store/recordings.ts';
import { listActiveRuns } from '../store/runs.ts';
import type { CommandReply, ReplyEnvelope, WorkerCommand } from './commands.ts';

/** Sends `command` to the worker. If the worker rejects it, throws an Error with its message and `code`. */
export async function sendCommand<SentCommand extends WorkerCommand>(
  command: SentCommand,
): Promise<CommandReply<SentCommand['type']>> {
  const envelope: ReplyEnvelope<CommandReply<SentCommand['type']>> = await browser.runtime.sendMessage(command);
  if ('error' in envelope) throw Object.assign(new Error(envelope.error), { code: envelope.code });
  return envelope.value;
}

/**
 * Call once on page load. Starts the worker, and restarts it if it terminates during a recording or a run. On startup
 * the worker repairs stale `running` records in the store, so the page shows the actual state.
 */
export function watchWorker(): void {
  let connected = false;
  const connect = (): void => {
    if (connected) return;
    connected = true;
    browser.runtime.connect().onDisconnect.addListener(async () => {
      connected = false;
      if ((await getRecording()) || (await listActiveRuns()).some((run) => run.status === 'running')) connect();
    });
  };
  connect();
  onStoreChange(({ topic }) => (topic === 'runs' || topic === 'recording') && connect());
}
