/** Hit testing: finds a clickable point on an element, or what obstructs it. */
import type { Point } from '../../capability/schema.ts';
import { getAncestorChain } from '../dom-utils.ts';
import { findEnclosingControl } from '../locate/control.ts';
import { getDeepElementFromPoint, isWithin, OVERLAY_TAG } from '../locate/shadow.ts';
import { waitForAnimationFrames } from './timers.ts';

/** Fractions of the box: the centre first, then points that a badge or a sticky bar is less likely to cover. */
const CLICK_POSITIONS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.1],
  [0.96, 0.9],
] as const;
const CONTROL_SELECTOR = 'a[href],button,input,select,textarea,[role=button],[role=link],[role=checkbox]';

let pendingScroll: Promise<void> | undefined;

const isInViewport = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;

function recordScroll(): void {
  // `scroll` fires in the next animation frame, and the browser updates cross-site frame positions one frame later.
  const promise = waitForAnimationFrames(window.length ? 2 : 1).then(() => {
    if (pendingScroll === promise) pendingScroll = undefined;
  });
  pendingScroll = promise;
}

/** Pending until the page has received the `scroll` event, which may close a menu or change the layout. */
export const getPendingScroll = (): Promise<void> | undefined => pendingScroll;

export function scrollElementIntoView(element: Element, block: ScrollLogicalPosition = 'center'): void {
  const before = element.getBoundingClientRect();
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  const after = element.getBoundingClientRect();
  if (before.x !== after.x || before.y !== after.y) recordScroll();
}

export function scrollPointIntoView(element: Element, getPoint: () => Point): void {
  if (isInViewport(getPoint())) return;
  scrollElementIntoView(element);
  const { x, y } = getPoint();
  if (isInViewport({ x, y })) return;
  scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
  recordScroll();
}

export function getViewportPoint(element: Element, offset?: Point | null): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + (offset?.x ?? width / 2), y: y + (offset?.y ?? height / 2) };
}

function getCandidatePoints(element: Element): Point[] {
  const boxes = [...element.getClientRects()].slice(0, 3).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? [{ left, top, width, height }] : [];
  });
  return boxes.flatMap((box) =>
    CLICK_POSITIONS.map(([x, y]) => ({ x: box.left + box.width * x, y: box.top + box.height * y })),
  );
}

/** True if a click on `hit` activates `element`, and not a nested control such as a row's Delete button. */
export function isHitOnElement(hit: Element | null | undefined, element: Element): boolean {
  if (!hit) return false;
  const chain = getAncestorChain(hit);
  const depth = chain.indexOf(element);
  if (depth < 0)
    return (
      chain.some((ancestor) => ancestor instanceof HTMLLabelElement && ancestor.control === element) &&
      !hit.closest('a[href],button')
    );
  const innerControl = chain.slice(0, depth).find((ancestor) => ancestor.matches(CONTROL_SELECTOR));
  if (
    !innerControl ||
    findEnclosingControl(innerControl) === element ||
    innerControl.getRootNode() !== element.getRootNode()
  )
    return true;
  return (
    (element instanceof HTMLLabelElement && element.control === innerControl) ||
    (innerControl.textContent.trim() === element.textContent.trim() &&
      element.querySelectorAll(CONTROL_SELECTOR).length === 1)
  );
}

/** Why no point of an element can be hit. */
export interface Obstruction {
  obstacle: string;
  isCovered?: boolean;
}

const getObstruction = (hit: Element | null | undefined): Obstruction =>
  hit ? { obstacle: `covered by ${describeCoveringElement(hit)}`, isCovered: true } : { obstacle: 'out of view' };

function describeCoveringElement(hit: Element): string {
  if (hit.localName === OVERLAY_TAG) return "Rote's bar";
  const dialog = getAncestorChain(hit).find((ancestor) => ancestor.matches('dialog,[role=dialog],[role=alertdialog]'));
  const obstruction = dialog ?? hit;
  const text = (
    obstruction.ariaLabel ??
    obstruction.querySelector('h1,h2,h3')?.textContent ??
    (obstruction.closest('[contenteditable],textarea') ? '' : obstruction.textContent)
  )
    .replace(/\s+/g, ' ')
    .trim();
  const name = text && text.length <= 60 ? `"${text}"` : '';
  if (dialog) return `${name ? `the ${name}` : 'a'} dialog`;
  return name || `another element (${hit.localName}${hit.id ? `#${hit.id}` : ''})`;
}

/** Returns a point that passes `acceptsHit`, scrolling if necessary, or else the obstruction. */
export function findClickablePoint(
  surface: Element,
  acceptsHit: (hit: Element | null | undefined) => boolean,
  offset?: Point,
): Point | Obstruction {
  const findAcceptedPoint = (): Point | undefined => {
    const points = offset
      ? [getViewportPoint(surface, offset)]
      : [surface, ...[...surface.children].slice(0, 3)].flatMap(getCandidatePoints);
    return points.find(({ x, y }) => acceptsHit(getDeepElementFromPoint(x, y)));
  };
  scrollPointIntoView(surface, () =>
    offset ? getViewportPoint(surface, offset) : (getCandidatePoints(surface)[0] ?? getViewportPoint(surface)),
  );
  for (const block of [undefined, 'center', 'end', 'start'] as const) {
    if (block) scrollElementIntoView(surface, block);
    const point = findAcceptedPoint();
    if (point) return point;
  }
  scrollElementIntoView(surface);
  const { x, y } = getViewportPoint(surface, offset);
  return getObstruction(getDeepElementFromPoint(x, y));
}

/** The scaling, rotation and skew between an element's own pixels and the viewport's. */
function getCumulativeTransform(element: Element): DOMMatrix {
  let matrix = new DOMMatrix();
  for (const ancestor of getAncestorChain(element)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(ancestor);
    const transforms = [
      rotate !== 'none' && !rotate.includes(' ') && `rotate(${rotate})`,
      scale !== 'none' && `scale(${scale.split(' ').slice(0, 2)})`,
      `scale(${zoom})`,
      transform !== 'none' && transform,
    ];
    matrix = new DOMMatrix(transforms.filter(Boolean).join(' ')).multiply(matrix);
  }
  return matrix;
}

export function mapPointFromFrame(frame: HTMLElement, framePoint: Point): { point: Point } & Partial<Obstruction> {
  const mapPoint = (): Point => {
    const { paddingLeft, paddingTop } = getComputedStyle(frame);
    const x = framePoint.x + frame.clientLeft + Number.parseFloat(paddingLeft) - frame.offsetWidth / 2;
    const y = framePoint.y + frame.clientTop + Number.parseFloat(paddingTop) - frame.offsetHeight / 2;
    // An affine transform maps the box's centre to the centre of its bounding rectangle.
    const [{ a, b, c, d }, centre] = [getCumulativeTransform(frame), getViewportPoint(frame)];
    return { x: centre.x + a * x + c * y, y: centre.y + b * x + d * y };
  };
  scrollPointIntoView(frame, mapPoint);
  const hitTest = ({ x, y }: Point): Element | null | undefined => getDeepElementFromPoint(x, y);
  if (!isWithin(hitTest(mapPoint()), frame)) scrollElementIntoView(frame);
  const point = mapPoint();
  return isWithin(hitTest(point), frame) ? { point } : { point, ...getObstruction(hitTest(point)) };
}
