import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { Download } from '../capability/checkpoint.ts';
import type { TabLossReason } from '../replay/tab.ts';

export type CdpCommands = ProtocolMapping.Commands;
export type CdpEvents = ProtocolMapping.Events;

/** One CDP session: a tab's own, or that of a cross-site frame inside it. */
export interface Session {
  /** Commands reach the browser in the order of the calls, whether or not earlier ones were awaited. */
  send<Method extends keyof CdpCommands>(
    method: Method,
    params?: CdpCommands[Method]['paramsType'][0],
  ): Promise<CdpCommands[Method]['returnType']>;
  on<Event extends keyof CdpEvents>(event: Event, listener: (params: CdpEvents[Event][0]) => void): void;
}

export interface HostListener {
  /** A cross-site frame at any depth has a session of its own. Also called for those that exist already. */
  frameSession(session: Session): void;
  /** The tab opened another, by a link or a script. */
  opened(host: Host): void;
  /** A download began. The promise settles when it ends. */
  download(finished: Promise<Download>): void;
  onLost(reason: TabLossReason): void;
}

/** One browser tab, as provided by the extension or Playwright: its CDP sessions and lifecycle. */
export interface Host {
  /** Stable for the tab's lifetime, and the same in every `Host` object for that tab. */
  readonly id: string;
  /** Attaches, and resolves to the tab's own session after `listener` has been notified of existing frames. */
  attach(listener: HostListener): Promise<Session>;
  /** Ends every session and listener of this tab. Never throws. */
  detach(): Promise<void>;
}
