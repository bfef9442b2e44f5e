/** Records the document's URL, the cause of each navigation, and its frames. */
import { maskUrl } from '../../capability/url-secrets.ts';
import type { ObservationOf } from '../../record/observation.ts';
import { describeElement } from '../locate/describe.ts';
import { getAllElements, getDeepActiveElement } from '../locate/shadow.ts';
import { type DocumentRecorder, getFrameIndex } from './recorder.ts';

type NavigationCause = ObservationOf<'arrived'>['cause'];

const MAX_FRAME_COUNT = 50;
const isFrame = (element: Element | null): element is HTMLIFrameElement => Boolean(element?.matches('iframe,frame'));

function getHistoryDirection(
  from: NavigationHistoryEntry | null | undefined,
  to: { index: number } | null | undefined,
): NavigationCause {
  if (!from || !to || from.index < 0 || to.index < 0) return 'history';
  return to.index < from.index ? 'back' : 'forward';
}

function getLoadCause(): NavigationCause {
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (timing?.type === 'back_forward') return getHistoryDirection(navigation.activation?.from, navigation.currentEntry);
  return timing?.type === 'reload' ? 'reload' : document.referrer ? 'page' : 'address';
}

export function captureNavigation(recorder: DocumentRecorder): void {
  const { signal, first } = recorder.options;
  function reportNavigation(cause: NavigationCause): void {
    // Only a URL that replay will open needs its query string, which may contain any form data.
    const needsFullUrl = window === top && (cause === 'start' || cause === 'address');
    const url = location.protocol.startsWith('http')
      ? maskUrl(
          needsFullUrl ? location.href : location.origin + location.pathname + location.hash.replace(/[?=].*/, ''),
        )
      : 'about:blank';
    recorder.report({ type: 'arrived', url, cause: window === top || cause === 'start' ? cause : 'page' });
  }
  reportNavigation(first ? 'start' : getLoadCause());
  recorder.on(
    'pageshow',
    ({ persisted }) =>
      persisted && reportNavigation(getHistoryDirection(navigation.activation?.from, navigation.currentEntry)),
  );

  let sameDocumentCause: NavigationCause = 'page';
  function onNavigate(event: NavigateEvent): void {
    if (!event.isTrusted) return;
    recorder.flush();
    const { userInitiated, navigationType, destination, hashChange, sourceElement } = event;
    const isFromBrowserUi =
      userInitiated &&
      (navigationType === 'traverse' ||
        (hashChange && !sourceElement && performance.now() - recorder.lastActionAt > 500));
    sameDocumentCause = !isFromBrowserUi
      ? 'page'
      : navigationType === 'traverse'
        ? getHistoryDirection(navigation.currentEntry, destination)
        : 'address';
    if (!isFromBrowserUi && !destination.sameDocument && event.downloadRequest === null)
      recorder.report({ type: 'leaving' });
  }
  navigation.addEventListener('navigate', onNavigate, { signal });
  navigation.addEventListener(
    'currententrychange',
    ({ isTrusted, navigationType }) => isTrusted && navigationType && reportNavigation(sameDocumentCause),
    { signal },
  );

  // A cross-site frame cannot access its own element, so the parent describes each frame when it is used.
  function reportFrames(frames: (Element | null)[]): void {
    const descriptions = frames
      .filter(isFrame)
      .slice(0, MAX_FRAME_COUNT)
      .map((frame) => ({
        index: getFrameIndex(window, frame.contentWindow),
        description: describeElement(frame, 'act'),
      }));
    if (descriptions.length) recorder.report({ type: 'frames', frames: descriptions });
  }
  const reportAllFrames = (): void =>
    reportFrames(first ? getAllElements() : [...document.querySelectorAll('iframe,frame')]);
  reportAllFrames();
  recorder.on('DOMContentLoaded', reportAllFrames);
  document.addEventListener('load', ({ target }) => target instanceof Element && reportFrames([target]), {
    capture: true,
    signal,
  });
  recorder.on('pointerover', (_, element) => reportFrames([element]));
  recorder.on('blur', ({ target }) => {
    if (target !== window) return;
    recorder.flush();
    reportFrames([getDeepActiveElement()]);
    setTimeout(() => signal.aborted || reportFrames([getDeepActiveElement()]));
  });
}
