import type { Protocol } from 'devtools-protocol';
import type { ModifierKey } from '../capability/modifiers.ts';
import type { Point } from '../capability/schema.ts';
import type { Command } from '../replay/tab.ts';
import type { TabDriver } from './driver.ts';
import { ignoreGoneErrors } from './errors.ts';
import type { Session } from './host.ts';
import { toModifierBits, withModifiersHeld } from './keyboard.ts';

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
/** Sortable lists and canvases track the pointer's path, and some sample it only periodically. */
const DRAG_SETTINGS = { moves: 14, dwellFrames: 6, firstStepPx: 6 };

type ClickOptions = Pick<Extract<Command, { type: 'click' }>, 'button' | 'count'> & { modifiers?: ModifierKey[] };

export const moveMouse = (session: Session, point: Point): Promise<unknown> =>
  session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });

/** Awaiting a move costs a frame, so the events are sent together and the input guard verifies their target. */
export async function clickMouse(
  session: Session,
  point: Point,
  { button = 'left', count = 1, modifiers = [] }: ClickOptions,
): Promise<void> {
  const event = { ...point, button, modifiers: toModifierBits(modifiers) };
  const sendClicks = (): Promise<unknown>[] =>
    Array.from({ length: count }, (_, index) => [
      session.send('Input.dispatchMouseEvent', {
        ...event,
        type: 'mousePressed',
        buttons: BUTTON_BITS[button],
        clickCount: index + 1,
        force: 0.5,
      }),
      session.send('Input.dispatchMouseEvent', { ...event, type: 'mouseReleased', buttons: 0, clickCount: index + 1 }),
    ]).flat();
  await Promise.all(withModifiersHeld(session, modifiers, () => [moveMouse(session, point), ...sendClicks()]));
}

/** Handles both pointer-event drags and native drag and drop. The kind is known only once the pointer moves. */
export async function dragMouse(
  driver: TabDriver,
  session: Session,
  from: Point,
  getDestination: () => Promise<Point | undefined>,
  waitForFrame: () => Promise<unknown>,
): Promise<boolean> {
  const sendMouseEvent = (type: 'mousePressed' | 'mouseMoved' | 'mouseReleased', point: Point): Promise<unknown> =>
    session.send('Input.dispatchMouseEvent', {
      type,
      ...point,
      button: 'left',
      buttons: type === 'mouseReleased' ? 0 : 1,
      clickCount: type === 'mouseMoved' ? 0 : 1,
      force: 0.5,
    });
  let dragData: Protocol.Input.DragData | undefined;
  let hasEntered = false;
  async function movePointer(point: Point): Promise<void> {
    if (dragData) {
      await session.send('Input.dispatchDragEvent', {
        type: hasEntered ? 'dragOver' : 'dragEnter',
        ...point,
        data: dragData,
      });
      hasEntered = true;
    } else await sendMouseEvent('mouseMoved', point);
    await waitForFrame();
  }
  driver.onDrag = (intercepted) => {
    dragData = intercepted;
  };
  await session.send('Input.setInterceptDrags', { enabled: true });
  try {
    await moveMouse(session, from);
    await sendMouseEvent('mousePressed', from);
    const to = await getDestination();
    if (!to) {
      await sendMouseEvent('mouseReleased', from);
      return false;
    }
    const firstFraction = Math.min(
      1 / DRAG_SETTINGS.moves,
      DRAG_SETTINGS.firstStepPx / Math.hypot(to.x - from.x, to.y - from.y),
    );
    const fractions = [
      firstFraction,
      ...Array.from({ length: DRAG_SETTINGS.moves + DRAG_SETTINGS.dwellFrames }, (_, index) =>
        Math.min(1, (index + 1) / DRAG_SETTINGS.moves),
      ),
    ];
    for (const fraction of fractions)
      await movePointer({ x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction });
    if (dragData) await session.send('Input.dispatchDragEvent', { type: 'drop', ...to, data: dragData });
    else await sendMouseEvent('mouseReleased', to);
    return true;
  } finally {
    driver.onDrag = undefined;
    await ignoreGoneErrors(session.send('Input.setInterceptDrags', { enabled: false }));
  }
}
