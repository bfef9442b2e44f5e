/**
 * On a full disk the browser closes the database, even for reads, so a finished run would stay `running` in the store.
 * Failed writes are queued here and retried every RETRY_MS until space is available.
 */
import { formatError, isStorageFull, setBackgroundError } from '../store/background-error.ts';
import { startKeepAlive } from './activity.ts';
import { runExclusive } from './queue.ts';

const RETRY_MS = 1000;

const failedWrites: (() => Promise<unknown>)[] = [];

/** Must be called inside `runExclusive`. Throws if storage is still full. */
export async function flushFailedWrites(): Promise<void> {
  for (let [write] = failedWrites; write; [write] = failedWrites) {
    await write().catch((error: unknown) =>
      isStorageFull(error) ? Promise.reject(error) : setBackgroundError(formatError(error)),
    );
    failedWrites.shift();
  }
}

export function enqueueFailedWrite(write: () => Promise<unknown>): void {
  if (failedWrites.push(write) > 1) return;
  const stopKeepAlive = startKeepAlive();
  const scheduleRetry = (): void =>
    void setTimeout(() => runExclusive(flushFailedWrites).then(stopKeepAlive, scheduleRetry), RETRY_MS);
  scheduleRetry();
}
