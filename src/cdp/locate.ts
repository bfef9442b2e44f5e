/** Locates a target through its frames, and maps a point in it to the session that receives its input. */

import type { LocatePurpose } from '../capability/query.ts';
import type { Point } from '../capability/schema.ts';
import type { PageLocatedElement, PageLocateResult } from '../page/page-api.ts';
import type {
  ActionabilityOptions,
  Handle,
  LocateRequest,
  LocateResult,
  TargetDescription,
  TargetQuery,
} from '../replay/tab.ts';
import type { TabDriver } from './driver.ts';
import { ignoreGoneErrors } from './errors.ts';
import type { Frame } from './frames.ts';
import type { ExecutionContext } from './isolated-world.ts';

interface ElementRef {
  context: ExecutionContext;
  id: number;
}

/** A frame, its execution context, and the frame elements that lead to it, outermost first. */
export interface FrameContext {
  frame: Frame;
  context: ExecutionContext;
  frameElements: ElementRef[];
  healed: boolean;
}

export interface ElementHandle
  extends Handle,
    ElementRef,
    Pick<PageLocatedElement, 'checked' | 'isSelected' | 'entry' | 'length'> {
  frameContext: FrameContext;
  actionability: ActionabilityOptions;
  /** In the coordinates of the document's session. */
  point?: Point;
}

type LocateFailure = Exclude<LocateResult, { status: 'found' }>;

const MISSING: LocateFailure = { status: 'missing' };
const PRESENT: ActionabilityOptions = { use: 'present' };
/** About one round trip. */
const PREFETCH_MAX_AGE_MS = 5;
const frameIds = new WeakMap<ExecutionContext, Map<number, string>>();

async function createFrameContext(
  driver: TabDriver,
  frame: Frame | undefined,
  frameElements: ElementRef[],
  healed: boolean,
): Promise<FrameContext | LocateFailure> {
  const context = frame && (await driver.ensureContext(frame));
  return frame && context ? { frame, context, frameElements, healed } : MISSING;
}

export async function enterFrame(
  driver: TabDriver,
  { context, frameElements, healed }: FrameContext,
  id: number,
  by: PageLocatedElement['by'] = 'cache',
): Promise<FrameContext | LocateFailure> {
  const frameIdsByElement = frameIds.get(context) ?? new Map<number, string>();
  frameIds.set(context, frameIdsByElement);
  const frame =
    driver.frames.get(frameIdsByElement.get(id)) ??
    driver.frames.get((await driver.world.callForNode(context, 'getElement', id))?.frameId);
  if (frame) frameIdsByElement.set(id, frame.id);
  return createFrameContext(driver, frame, [...frameElements, { context, id }], healed || by === 'local');
}

async function getContextForFrame(driver: TabDriver, frame: Frame | undefined): Promise<FrameContext | LocateFailure> {
  if (!frame?.parentId) return createFrameContext(driver, frame, [], false);
  const parent = await getContextForFrame(driver, driver.frames.get(frame.parentId));
  if ('status' in parent) return parent;
  const owner = await ignoreGoneErrors(parent.context.session.send('DOM.getFrameOwner', { frameId: frame.id }));
  const id = owner && (await driver.world.callWithNode(parent.context, 'registerElement', owner.backendNodeId));
  return typeof id === 'number' ? enterFrame(driver, parent, id) : MISSING;
}

/** Opens closed shadow roots before a healing lookup, or retries after opening them if a shadow path was not found. */
async function locateInContext(
  driver: TabDriver,
  context: ExecutionContext,
  ...args: [TargetQuery['element'], ActionabilityOptions, { purpose: LocatePurpose; heal: boolean }]
): Promise<PageLocateResult> {
  const [query, , { heal }] = args;
  const mayBeClosed = heal || query.xpath.includes('//', 1);
  if (heal) await driver.world.openClosedRoots(context);
  const result = (await driver.world.call(context, 'locateElement', ...args)) ?? MISSING;
  if (result.status === 'found' || heal || !mayBeClosed || !(await driver.world.openClosedRoots(context)))
    return result;
  return (await driver.world.call(context, 'locateElement', ...args)) ?? MISSING;
}

export async function resolveFrameContext(
  driver: TabDriver,
  { frames, frameIndex }: TargetQuery,
  heal: boolean,
): Promise<FrameContext | LocateFailure> {
  if (frameIndex !== undefined && !frames.length) {
    const getChildFrame = (frame: Frame | undefined, index: number): Frame | undefined =>
      frame && driver.frames.getChildren(frame)[index];
    return getContextForFrame(
      driver,
      Array.isArray(frameIndex)
        ? frameIndex.reduce(getChildFrame, driver.frames.main)
        : driver.frames.listAll()[frameIndex],
    );
  }
  let frameContext = await createFrameContext(driver, driver.frames.main, [], false);
  for (const query of frames) {
    if ('status' in frameContext) break;
    const owner = await locateInContext(driver, frameContext.context, query, PRESENT, { purpose: 'act', heal });
    frameContext = owner.status === 'found' ? await enterFrame(driver, frameContext, owner.id, owner.by) : owner;
  }
  return frameContext;
}

/** Input sent through a frame's own session bypasses a parent's modal, so every ancestor is hit-tested. */
export async function mapPointToSession(
  driver: TabDriver,
  { context, frameElements }: FrameContext,
  start: Point,
): Promise<{ point: Point; obstacle?: string; isCovered?: boolean }> {
  let [point, sessionPoint, isSameSession] = [start, start, true];
  for (const owner of frameElements.toReversed()) {
    const mapped = await driver.world.call(owner.context, 'mapPointFromFrame', owner.id, point);
    if (!mapped) return { point, obstacle: 'in a frame that has gone' };
    if (mapped.obstacle) return { ...mapped, point };
    point = mapped.point;
    isSameSession &&= owner.context.session === context.session;
    if (isSameSession) sessionPoint = point;
  }
  return { point: sessionPoint };
}

export function createElementHandle(
  frameContext: FrameContext,
  { id, origin }: Pick<PageLocatedElement, 'id' | 'origin'>,
  actionability: ActionabilityOptions = PRESENT,
): ElementHandle {
  return { origin, context: frameContext.context, id, frameContext, actionability };
}

async function toLocateResult(
  driver: TabDriver,
  frameContext: FrameContext,
  pageResult: PageLocateResult | undefined,
  actionability: ActionabilityOptions,
): Promise<LocateResult> {
  if (pageResult?.status !== 'found') return pageResult ?? MISSING;
  const { checked, isSelected, entry, length, isNew, wasJustPressed } = pageResult;
  const mapped = pageResult.point && (await mapPointToSession(driver, frameContext, pageResult.point));
  if (pageResult.obstacle === 'hidden' && mapped && !mapped.obstacle) {
    await frameContext.context.session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...mapped.point });
  }
  const handle: ElementHandle = {
    ...createElementHandle(frameContext, pageResult, actionability),
    checked,
    isSelected,
    entry,
    length,
    point: mapped?.point,
  };
  return {
    status: 'found',
    by: frameContext.healed ? 'local' : pageResult.by,
    handle,
    isNew,
    wasJustPressed,
    hasUnchangedText: pageResult.hasUnchangedText && frameContext.frame.id === driver.actionState.frameId,
    obstacle: pageResult.obstacle ?? mapped?.obstacle,
    rejected: pageResult.rejected,
    isCovered: pageResult.isCovered ?? mapped?.isCovered,
  };
}

/** The result prefetched with the previous action, if it is for `request` and nothing has happened since. */
function takePrefetchedResult(
  { actionState }: TabDriver,
  { frame, context }: FrameContext,
  request: LocateRequest,
): PageLocateResult | undefined {
  const { prefetched, nextRequest, requests } = actionState;
  actionState.prefetched = undefined;
  const isFresh =
    prefetched?.context === context &&
    performance.now() - prefetched.timestamp < PREFETCH_MAX_AGE_MS &&
    !requests.length &&
    !frame.navigation;
  return isFresh && prefetched.result.status === 'found' && JSON.stringify(nextRequest) === JSON.stringify(request)
    ? prefetched.result
    : undefined;
}

export async function locateElement(
  driver: TabDriver,
  query: TargetQuery,
  actionability: ActionabilityOptions,
  options: { purpose: LocatePurpose; heal: boolean },
): Promise<LocateResult> {
  const frameContext = await resolveFrameContext(driver, query, options.heal);
  if ('status' in frameContext) return frameContext;
  const prefetched = options.heal
    ? undefined
    : takePrefetchedResult(driver, frameContext, { query, actionability, purpose: options.purpose });
  return toLocateResult(
    driver,
    frameContext,
    prefetched ?? (await locateInContext(driver, frameContext.context, query.element, actionability, options)),
    actionability,
  );
}

async function getFocusedFrameContext(driver: TabDriver): Promise<FrameContext | LocateFailure> {
  let frameContext = await createFrameContext(driver, driver.frames.main, [], false);
  while (!('status' in frameContext)) {
    const id = await driver.world.call(frameContext.context, 'getFocusedFrame');
    if (id === undefined) break;
    frameContext = await enterFrame(driver, frameContext, id);
  }
  return frameContext;
}

export async function prepareElement(
  driver: TabDriver,
  handle: ElementHandle | undefined,
  actionability: ActionabilityOptions,
): Promise<LocateResult> {
  const frameContext = handle?.frameContext ?? (await getFocusedFrameContext(driver));
  return 'status' in frameContext
    ? frameContext
    : toLocateResult(
        driver,
        frameContext,
        await driver.world.call(frameContext.context, 'prepareElement', handle?.id ?? null, actionability),
        actionability,
      );
}

export async function describeHandle(
  driver: TabDriver,
  { context, id, frameContext }: ElementHandle,
  purpose: LocatePurpose,
): Promise<TargetDescription | undefined> {
  const [element, ...frames] = await Promise.all([
    driver.world.call(context, 'describeElement', id, purpose),
    ...frameContext.frameElements.map((owner) => driver.world.call(owner.context, 'describeElement', owner.id, 'act')),
  ]);
  return element && frames.every((frame) => frame !== undefined) ? { ...element, frames } : undefined;
}
