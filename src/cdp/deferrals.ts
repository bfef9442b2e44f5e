/** Collects one tab's deferrals and writes, on the host's clock. */
import type { PendingWork } from '../replay/tab.ts';
import type { Deferral } from '../replay/wait-policy.ts';
import type { TabDriver } from './driver.ts';
import { isNavigating } from './frames.ts';
import type { ElementHandle } from './locate.ts';
import { moveMouse } from './mouse.ts';
import { toObservedRequest } from './settle.ts';

async function listFrameDeferrals(driver: TabDriver, frameId: string, target?: ElementHandle): Promise<Deferral[]> {
  const frame = driver.frames.get(frameId);
  const context = frame && !isNavigating(frame) && driver.world.findContext(frameId);
  if (!context) return [];
  // Taken before the call, so that a write which an action started never seems to precede that action.
  const now = Date.now();
  const deferrals = await driver.world.call(context, 'listDeferrals', target?.context === context ? target.id : null);
  return (deferrals ?? []).map(({ startedAt, shownAt, dueTimes, actionDueTimes, ...rest }) => ({
    ...rest,
    startedAt: now + startedAt,
    shownAt: now + shownAt,
    dueTimes: dueTimes.map((time) => now + time),
    actionDueTimes: actionDueTimes.map((time) => now + time),
  }));
}

/** An app's shell may show the undo message, and send the write, for an action in one of its frames. */
export async function announceChildFrameAction({ frames, world }: TabDriver, handle: ElementHandle): Promise<void> {
  const context = handle.frameContext.frame !== frames.main && world.findContext(frames.main.id);
  if (context) await world.call(context, 'beginChildFrameAction');
}

/** Also moves the pointer off a message whose timer it has paused. */
export async function inspectPendingWork(driver: TabDriver, target?: ElementHandle): Promise<PendingWork> {
  // `timers` has an entry for each frame that has been acted on.
  const frameIds = driver.lossReason ? [] : [...new Set([driver.frames.main.id, ...driver.timers.keys()])];
  const deferrals = (await Promise.all(frameIds.map((id) => listFrameDeferrals(driver, id, target)))).flat();
  if (deferrals.some(({ isPaused }) => isPaused)) await moveMouse(driver.frames.main.session, { x: 0, y: 0 });
  const writes = driver.sentWrites.map((write) => {
    const request = toObservedRequest(driver, write);
    return { ...request, done: request.done && !driver.writes.isPending(write), startedAt: write.startedAt };
  });
  return { deferrals, writes };
}
