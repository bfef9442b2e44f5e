/** The kind of data that changed. `observations` refers to the active recording; `batches` includes batch rows. */
export type StoreTopic =
  'capabilities' | 'runs' | 'recording' | 'observations' | 'batches' | 'settings' | 'background-error';

export interface StoreChange {
  topic: StoreTopic;
  /** The id of the capability, run or batch, if only one changed. */
  id?: string;
}

// Only the extension's own pages and worker share this origin, so no site and no content script can listen.
const CHANNEL_NAME = 'rote:changes';
const outgoing = new BroadcastChannel(CHANNEL_NAME);

export function broadcastChange(topic: StoreTopic, id?: string): void {
  outgoing.postMessage({ topic, id } satisfies StoreChange);
}

/** Calls `listener` for each committed change from any UI page or the worker. Returns an unsubscribe function. */
export function onStoreChange(listener: (change: StoreChange) => void): () => void {
  const incoming = new BroadcastChannel(CHANNEL_NAME);
  incoming.onmessage = ({ data }: MessageEvent<StoreChange>): void => listener(data);
  return () => incoming.close();
}
