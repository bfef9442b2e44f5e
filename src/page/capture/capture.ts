import { describeElement } from '../locate/describe.ts';
import { captureControls } from './controls.ts';
import { captureEffects } from './effects.ts';
import { captureNavigation } from './navigation.ts';
import { capturePointer } from './pointer.ts';
import { trackPrecedingGestures } from './preceding-gestures.ts';
import { type CaptureOptions, DocumentRecorder, type ObservationReport } from './recorder.ts';
import { captureSnapshots } from './snapshots.ts';
import { captureTyping } from './typing.ts';

export interface Capture {
  /** Reports buffered observations, such as the latest keystrokes. */
  flush(): void;
  report(report: ObservationReport): void;
}

/** Records the user's actions in this document until `options.signal` aborts. */
export function startCapture(options: CaptureOptions): Capture {
  const recorder = new DocumentRecorder(options);
  const getPrecedingGestures = trackPrecedingGestures(recorder);
  captureNavigation(recorder);
  // Before the gestures, so that a snapshot precedes the key press that it belongs to.
  captureSnapshots(recorder);
  captureTyping(recorder, getPrecedingGestures);
  capturePointer(recorder, getPrecedingGestures);
  captureControls(recorder);
  captureEffects(recorder);
  recorder.on('pagehide', () => recorder.flush());
  // The first `describeElement` call in a document is slow, so warm it up before the user's first click.
  requestIdleCallback(() => describeElement(document.querySelector('a,button,input') ?? document.documentElement));
  return {
    flush: () => recorder.flush(),
    report(report) {
      recorder.flush();
      recorder.report(report);
    },
  };
}
