/** The recorder for a host that reaches pages over CDP. */

import { startCapture } from '../capture/capture.ts';
import { createClosedRootApi, mayHaveClosedRoot } from '../closed-roots.ts';
import type { RecordMessage, WorldApi } from '../page-api.ts';

const world = globalThis as { rote?: WorldApi; roteRecord?: (message: string) => void };
world.rote?.stop();

const send = (message: RecordMessage): void => world.roteRecord?.(JSON.stringify(message));
const controller = new AbortController();
const capture = startCapture({
  emit: send,
  signal: controller.signal,
  first: document.readyState !== 'loading',
  scripted: true,
});

let priorityElements: Element[] = [];
for (const type of ['pointerover', 'focusin']) {
  const onHoverOrFocus = (event: Event): void => {
    const [element] = event.composedPath();
    if (!(element instanceof Element) || !mayHaveClosedRoot(element)) return;
    priorityElements = [element];
    send('open-closed-roots');
  };
  addEventListener(type, onHoverOrFocus, { capture: true, signal: controller.signal });
}
addEventListener('load', () => send('open-closed-roots'), { signal: controller.signal });

world.rote = {
  ...createClosedRootApi(() => priorityElements),
  stop() {
    capture.flush();
    controller.abort();
    world.rote = undefined;
  },
};
