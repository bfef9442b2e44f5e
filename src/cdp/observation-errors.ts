import { getErrorMessage } from '../capability/errors.ts';
import type { ObservationOf } from '../record/observation.ts';
import { ignoreGoneErrors } from './errors.ts';

/** Never rejects: a failure of `task`, unless its page is gone, becomes a note on the recording. */
export async function runObserverTask(
  task: Promise<unknown>,
  subject: string,
  emit: (observation: Omit<ObservationOf<'unrecordable'>, 'tab'>) => void,
): Promise<void> {
  await ignoreGoneErrors(task).catch((error: unknown) => {
    const cause = getErrorMessage(error).replace(/\n.*/s, '').slice(0, 200);
    const message = `Actions in ${subject} may be missing from the recording: ${cause}`;
    emit({ type: 'unrecordable', at: Date.now(), frame: [], origin: '', message });
  });
}
