import type { Session } from '../../cdp/host.ts';

/**
 * Tracks the latest action's delivery and requests across a debugger detach. A click that reveals a sign-in field also
 * opens a password manager, which always detaches the debugger, and the page may not show that the click happened.
 */
export class ActionMonitor {
  #wasDelivered = false;
  /** Non-GET requests that have not received a status below 400. */
  readonly #unconfirmedRequestIds = new Set<string>();

  watch(session: Session): void {
    // The in-page input guard calls its binding when the action's first event reaches the target element.
    session.on('Runtime.bindingCalled', () => {
      this.#wasDelivered = true;
    });
    session.on('Network.requestWillBeSent', ({ requestId, request, type }) => {
      if (request.method !== 'GET' && type !== 'Ping') this.#unconfirmedRequestIds.add(requestId);
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      if (response.status < 400) this.#unconfirmedRequestIds.delete(requestId);
    });
  }

  /** Call before each action that cannot be repeated. */
  reset(): void {
    this.#wasDelivered = false;
    this.#unconfirmedRequestIds.clear();
  }

  /** True if the latest action reached its element, and each write that it started succeeded. */
  get delivered(): boolean {
    return this.#wasDelivered && !this.#unconfirmedRequestIds.size;
  }
}
