import { setClosedRootSource } from '../../page/locate/shadow.ts';
import { hideForeignFrames, restoreForeignFrames } from './foreign-frames.ts';
import { sendHandshakeToChild, sendHandshakeToParent, setHandshakeListening } from './frame-handshake.ts';
import { highlight } from './highlight.ts';
import { showNotice } from './notice.ts';
import { startPicker, stopPicker } from './picker.ts';
import { showRecordingBar, startRecorder, startRecorderIfRestored, stopRecorder } from './recorder.ts';

// `openOrClosedShadowRoot` is slow, and a built-in element with children rarely hosts a closed shadow root.
const canHostClosedRoot = (element: Element): element is HTMLElement =>
  element instanceof HTMLElement && (!element.firstChild || element.localName.includes('-'));
setClosedRootSource((element) => (canHostClosedRoot(element) ? chrome.dom.openOrClosedShadowRoot(element) : null));

// The script may be injected many times. The first copy keeps its state, and none does anything until it is called.
globalThis.rote ??= {
  startRecorder,
  startRecorderIfRestored,
  stopRecorder,
  showRecordingBar,
  startPicker,
  stopPicker,
  setHandshakeListening,
  sendHandshakeToParent,
  sendHandshakeToChild,
  highlight,
  showNotice,
  hideForeignFrames,
  restoreForeignFrames,
};
