import { EventEmitter } from 'node:events';
import type { Host, HostListener, Session } from '../../../src/cdp/host.ts';

/** A CDP session of one empty frame. A command rejects if `errors` has a message for its method. */
export function createFakeSession(frame: { id: string; parentId?: string }, errors: Record<string, string> = {}) {
  const events = new EventEmitter();
  const replies: Record<string, unknown> = {
    'Page.getFrameTree': { frameTree: { frame: { ...frame, url: 'https://app.test/' } } },
    'Page.createIsolatedWorld': { executionContextId: 1 },
    'Runtime.evaluate': { result: {} },
  };
  const session = {
    on: events.on.bind(events),
    async send(method: string) {
      if (errors[method]) throw new Error(errors[method]);
      return replies[method] ?? {};
    },
  } as Session;
  return Object.assign(session, { errors, emit: events.emit.bind(events) });
}

export function createFakeHost() {
  const host = {
    id: 'tab',
    session: createFakeSession({ id: 'main' }),
    listener: undefined as unknown as HostListener,
    async attach(listener: HostListener) {
      host.listener = listener;
      return host.session;
    },
    async detach() {},
  };
  return host satisfies Host;
}
