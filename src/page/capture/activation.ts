import { findEnclosingControl } from '../locate/control.ts';
import { getEventModifiers } from './pointer.ts';
import type { DocumentRecorder } from './recorder.ts';

/** Calls `handler` when a plain click, Space or Enter on `control` begins, after it was reported as an action. */
export function onActivation(recorder: DocumentRecorder, handler: (control: Element, isKey: boolean) => void): void {
  for (const type of ['pointerdown', 'keydown'] as const)
    recorder.on(type, (event, element) => {
      const isKey = 'key' in event;
      if ((isKey ? event.key !== ' ' && event.key !== 'Enter' : event.button) || getEventModifiers(event).length)
        return;
      const control = findEnclosingControl(element);
      if (control === recorder.lastTarget) handler(control, isKey);
    });
}
