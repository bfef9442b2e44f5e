import { TIMEOUTS_MS, type Timer } from '../../replay/wait-policy.ts';
import { getAncestorChain } from '../dom-utils.ts';
import type { MutationTracker } from '../mutation-tracker.ts';
import { getTimerSnapshot, waitForAnimationFrames } from './timers.ts';

const LAYOUT_PROPERTY_PATTERN =
  /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height)|padding|flex|grid)/i;

const FRAME_MS = 20;

function getAnimatedProperties(effect: KeyframeEffect): string[] {
  return effect.getKeyframes().flatMap((frame) => Object.keys(frame));
}

/** True if `element` is being animated. Waits for animation frames only if something may be moving. */
export async function isMoving(element: Element, mutations: MutationTracker): Promise<boolean> {
  const chain = getAncestorChain(element);
  const roots = new Set(chain.map((ancestor) => ancestor.getRootNode() as Document | ShadowRoot));
  let mayBeMoving = performance.now() - mutations.lastStyleMutationAt < 50 && getTimerSnapshot().animating;
  for (const { effect, playState } of [...roots].flatMap((root) => root.getAnimations())) {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement)
      continue;
    // An infinite animation, or one longer than 5 s, is decorative.
    if (Number(effect.getComputedTiming().endTime) > 5000) continue;
    const properties = getAnimatedProperties(effect);
    const affectsLayout = properties.some((name) => LAYOUT_PROPERTY_PATTERN.test(name));
    if (effect.target !== element && chain.includes(effect.target) && (affectsLayout || properties.includes('opacity')))
      return true;
    mayBeMoving ||= affectsLayout;
  }
  if (!mayBeMoving) return false;
  const serializeBounds = (): string => JSON.stringify(element.getBoundingClientRect());
  const initialBounds = serializeBounds();
  await waitForAnimationFrames(2);
  return serializeBounds() !== initialBounds;
}

/** The short running animations that started after `time`, each represented as a timer. */
export function getAnimationTimersSince(time: number): Timer[] {
  return document.getAnimations().flatMap(({ effect, playState, startTime }) => {
    const ms = Number(effect?.getComputedTiming().endTime);
    // `startTime` is that of a frame, which may have begun just before the action.
    const isNew = Number(startTime ?? time) > time - FRAME_MS;
    return playState === 'running' && isNew && ms <= TIMEOUTS_MS.longTimer ? { ms, typing: false } : [];
  });
}
