import recordSource from '../page/entry/record.ts?source';
import type { RecordMessage } from '../page/page-api.ts';
import { type PageObservation, pageObservationSchema } from '../record/observation.ts';
import { withTimeout } from '../util/async.ts';
import type { Session } from './host.ts';
import { IsolatedWorld } from './isolated-world.ts';
import { runObserverTask } from './observation-errors.ts';

const STOP_TIMEOUT_MS = 2000;

/** Injects the recorder into every document of a tab over CDP, for a host that has no content scripts. */
export function observePages(emit: (observation: PageObservation) => void): {
  add(session: Session): Promise<void>;
  stop(): Promise<void>;
} {
  const world = new IsolatedWorld('roteRecord', recordSource, (text, context) => {
    const message: RecordMessage = JSON.parse(text);
    if (message === 'open-closed-roots')
      return void runObserverTask(world.openClosedRoots(context), 'a closed shadow root', emit);
    const parsed = pageObservationSchema.safeParse(message);
    const { at, frame, origin } = message;
    emit(
      parsed.data ?? {
        type: 'unrecordable',
        at,
        frame,
        origin,
        message: `Something was too large to record (${message.type}).`,
      },
    );
  });
  return {
    async add(session) {
      await world.addSession(session);
      await Promise.all(
        world.getContexts().flatMap((context) => (context.session === session ? world.openClosedRoots(context) : [])),
      );
    },
    async stop() {
      await withTimeout(
        Promise.allSettled(world.getContexts().map((context) => world.call(context, 'stop'))),
        STOP_TIMEOUT_MS,
        () => {},
      );
    },
  };
}
