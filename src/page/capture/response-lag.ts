/** Detects the page's first response to an action, and whether it came after the action's own events. */

import { findEditableField } from '../locate/fields.ts';
import { isTextMutation } from '../mutation-tracker.ts';
import type { DocumentRecorder } from './recorder.ts';

/** A change this soon after the pointer enters another element is attributed to that hover. */
const HOVER_MS = 100;
const MAX_TRACKED_MUTATIONS = 50;
const TOOLTIP_SELECTOR = '[role=tooltip],[class*=tooltip i],[data-tippy-root]';

const isTooltip = ({ target, addedNodes, removedNodes }: MutationRecord): boolean =>
  [target, addedNodes[0], removedNodes[0]].some((node) => node instanceof Element && node.closest(TOOLTIP_SELECTOR));

export function captureResponseLag(recorder: DocumentRecorder, maxDelayMs: number): void {
  /** Nodes that have changed independently of any action, such as a clock. */
  const backgroundNodes = new WeakSet<Node>();
  let isAwaitingResponse = false;
  let isDispatchingInput = false;
  let hoveredAt = 0;

  recorder.onAction(() => {
    isAwaitingResponse = true;
  });
  for (const type of ['pointerdown', 'pointerup', 'keydown', 'keyup', 'input'] as const) {
    recorder.on(
      type,
      () => {
        isDispatchingInput = true;
        void scheduler.postTask(() => (isDispatchingInput = false), { priority: 'user-blocking' });
      },
      true,
    );
  }
  recorder.on('pointerover', () => {
    hoveredAt = performance.now();
  });
  recorder.mutations.subscribe((records) => {
    if (document.readyState === 'loading') return;
    const now = performance.now();
    isAwaitingResponse &&= now - recorder.lastActionAt < maxDelayMs;
    if (!isAwaitingResponse) {
      for (const { target } of records.slice(0, MAX_TRACKED_MUTATIONS)) backgroundNodes.add(target);
      return;
    }
    const isHovering = !isDispatchingInput && hoveredAt > recorder.lastActionAt && now - hoveredAt < HOVER_MS;
    const isResponse = (record: MutationRecord): boolean =>
      isTextMutation(record) && (isDispatchingInput || !backgroundNodes.has(record.target)) && !isTooltip(record);
    const response = isHovering ? undefined : records.find(isResponse);
    if (!response) return;
    isAwaitingResponse = false;
    // Replay observes only the document and the shadow root of its target.
    const roots = [document, recorder.lastTarget?.getRootNode()];
    const worded =
      isDispatchingInput && !findEditableField(recorder.lastTarget) && roots.includes(response.target.getRootNode());
    if (worded || !isDispatchingInput) recorder.report({ type: 'changed', lagged: !isDispatchingInput, worded });
  });
}
