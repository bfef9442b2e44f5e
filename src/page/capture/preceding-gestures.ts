/** Tracks the scrolls and hovers before an action. They are recorded only if the target depended on them. */
import type { PreActions } from '../../record/observation.ts';
import { isWithin } from '../locate/shadow.ts';
import { findRequiredHovers, type PointerVisit, readHoverRules } from './hover.ts';
import type { DocumentRecorder } from './recorder.ts';

const MAX_VISIT_COUNT = 60;

export type GetPrecedingGestures = (target: Element, isPointerAction?: boolean) => PreActions;

export function isOnScrollbar(event: MouseEvent, element: Element): boolean {
  if (!element.clientWidth || element.matches('select,input')) return false;
  const isRoot = element === document.documentElement;
  const [x, y] = isRoot ? [event.clientX, event.clientY] : [event.offsetX, event.offsetY];
  return (
    (x >= element.clientWidth && element.scrollHeight > element.clientHeight) ||
    (y >= element.clientHeight && element.scrollWidth > element.clientWidth)
  );
}

export function trackPrecedingGestures(recorder: DocumentRecorder): GetPrecedingGestures {
  const { mutations } = recorder;
  let visits: PointerVisit[] = [];
  let scrollStartTimes = new Map<Element, number>();
  let isUserScroll = false;
  recorder.onAction(() => {
    visits = [];
    scrollStartTimes = new Map();
    isUserScroll = false;
  });
  let pointerPosition = '';
  recorder.on('pointermove', ({ screenX, screenY }) => {
    pointerPosition = `${screenX} ${screenY}`;
  });
  recorder.on('pointerover', ({ screenX, screenY }, element) => {
    readHoverRules();
    recorder.observeShadowRoots(element);
    // `pointerover` also fires when content moves under a stationary pointer.
    if (pointerPosition === `${screenX} ${screenY}`) return;
    visits = [...visits.slice(-MAX_VISIT_COUNT), { element, timestamp: performance.now() }];
  });
  for (const type of ['wheel', 'touchmove'] as const) {
    recorder.on(type, () => {
      isUserScroll = true;
    });
  }
  recorder.on('pointerdown', (event, element) => {
    isUserScroll ||= isOnScrollbar(event, element);
  });
  recorder.on('scroll', (_, element) => {
    if (!scrollStartTimes.has(element)) scrollStartTimes.set(element, performance.now());
  });

  function findRequiredScroll(target: Element): PreActions['scroll'] {
    for (const [element, scrollStartedAt] of isUserScroll ? scrollStartTimes : []) {
      const isRoot = element === document.documentElement;
      const scroller = isRoot ? (document.scrollingElement ?? element) : element;
      const wasAddedByScroll = mutations.getAddedTime(target) > scrollStartedAt && isWithin(target, element);
      // Terms that must be read to their end before a button is enabled.
      const wasEnabledByScroll =
        mutations.getModifiedTime(target) > scrollStartedAt &&
        scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 4;
      if (wasAddedByScroll || wasEnabledByScroll)
        return {
          subject: isRoot ? undefined : recorder.describeSubject(element, 'read'),
          x: Math.round(scroller.scrollLeft),
          y: Math.round(scroller.scrollTop),
        };
    }
  }

  return (target, isPointerAction = false) => {
    const scroll = findRequiredScroll(target);
    const hovers = isPointerAction && !scroll ? findRequiredHovers(target, visits, mutations, recorder.lastTarget) : [];
    return { scroll, hovers: hovers.map((element) => recorder.describeSubject(element)) };
  };
}
