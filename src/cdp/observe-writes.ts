/** Reports the fields and the response of each write during a recording. */
import type { RequestField } from '../evidence/request-fields.ts';
import { buildResponseSignature } from '../evidence/response-signature.ts';
import type { BrowserObservation } from '../record/observation.ts';
import { buildPathPattern } from '../util/url-patterns.ts';
import type { Session } from './host.ts';
import { fetchRequestFields, type TrackedWrite, watchWrites } from './writes.ts';

const hasSucceeded = ({ response }: TrackedWrite): boolean => (response?.status ?? 400) < 400;

export function observeWrites(session: Session, emit: (observation: BrowserObservation) => void): void {
  const sentFields = new WeakMap<TrackedWrite, Promise<RequestField[]>>();
  watchWrites(session, {
    onStart: (write) => sentFields.set(write, fetchRequestFields(session, write)),
    needsBody: hasSucceeded,
    async onResponse(write) {
      if (!write.response || !hasSucceeded(write)) return;
      emit({
        type: 'write',
        id: write.id,
        // Add 1 ms, as for a `request` observation.
        at: write.startedAt + 1,
        method: write.method,
        path: buildPathPattern(write.path),
        response: buildResponseSignature(write.response),
        sentFields: await sentFields.get(write),
      });
    },
  });
}
