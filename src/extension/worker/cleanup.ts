import { getBatch } from '../store/batches.ts';
import { deleteExpiredData } from '../store/expiry.ts';
import { getRun, putRun } from '../store/runs.ts';
import { deleteSecrets, listSecretOwnerIds } from './secrets.ts';

/** How long a failed run's secrets are kept, so that it can be resumed without re-entering them. */
const SECRETS_TTL_MS = 30 * 60_000;

/** Deletes expired data and secrets. Runs at worker startup, so that cleanup itself never wakes the worker. */
export async function runCleanup(): Promise<void> {
  await deleteExpiredData();
  for (const id of await listSecretOwnerIds()) {
    const [run, batch] = await Promise.all([getRun(id), getBatch(id)]);
    const inUse = run?.status === 'running' || run?.status === 'paused' || (batch && batch.status !== 'done');
    if (inUse || Date.now() - (run?.startedAt ?? batch?.updatedAt ?? 0) < SECRETS_TTL_MS) continue;
    await deleteSecrets(id);
    if (run) await putRun({ ...run, secretsLost: true });
  }
}
