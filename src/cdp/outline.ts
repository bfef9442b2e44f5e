import type { OutlineEntry } from '../replay/tab.ts';
import type { TabDriver } from './driver.ts';
import { createElementHandle, enterFrame, type FrameContext, resolveFrameContext } from './locate.ts';

const MAX_FRAME_COUNT = 30;

/** The tab's controls and texts in reading order, with each frame's content nested below the frame. */
export async function buildTabOutline(driver: TabDriver): Promise<OutlineEntry[]> {
  const entries: OutlineEntry[] = [];
  let frameCount = 0;
  async function appendFrame(frameContext: FrameContext | { status: string }, depth: number): Promise<void> {
    if ('status' in frameContext) return;
    await driver.world.openClosedRoots(frameContext.context);
    for (const { id, origin, ...item } of (await driver.world.call(frameContext.context, 'buildOutline')) ?? []) {
      entries.push({ ...item, depth: depth + item.depth, handle: createElementHandle(frameContext, { id, origin }) });
      if (item.role === 'frame' && frameCount++ < MAX_FRAME_COUNT)
        await appendFrame(await enterFrame(driver, frameContext, id), depth + item.depth + 1);
    }
  }
  await appendFrame(await resolveFrameContext(driver, { frames: [], element: { xpath: '', keys: [] } }, false), 0);
  return entries;
}
