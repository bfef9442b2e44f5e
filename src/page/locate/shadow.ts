/** The tag of Rote's in-page UI. Its content is never used as a target, as text or as a sibling. */
export const OVERLAY_TAG = 'rote-overlay';

/** The only tags, other than custom elements, that can host a shadow root. */
const SHADOW_HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

type ClosedRootSource = (element: Element) => ShadowRoot | null | undefined;
let getClosedRoot: ClosedRootSource | undefined;

/** Sets how this execution world accesses closed shadow roots. */
export function setClosedRootSource(source: ClosedRootSource): void {
  getClosedRoot = source;
}

export function getShadowRoot(element: Element): ShadowRoot | null {
  if (element.shadowRoot || !getClosedRoot) return element.shadowRoot;
  const tag = element.localName;
  const canHost = SHADOW_HOST_TAGS.has(tag) || (tag.includes('-') && tag !== OVERLAY_TAG);
  return (canHost && getClosedRoot(element)) || null;
}

/** The parent element, or the host for a child of a shadow root. Ignores slots. */
export function getParentOrHost(node: Node): Element | null {
  const parent = node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : node.parentElement;
}

/** The parent in the composed tree, along which events propagate. */
export function getComposedParent(element: Element): Element | null {
  return element.assignedSlot ?? getParentOrHost(element);
}

export function isWithin(element: Element | null | undefined, ancestor: Element): boolean {
  for (let current = element; current; current = getComposedParent(current)) if (current === ancestor) return true;
  return false;
}

export function isInClosedRoot(element: Element): boolean {
  const root = element.getRootNode();
  return root instanceof ShadowRoot && (root.mode === 'closed' || isInClosedRoot(root.host));
}

export function getDeepElementFromPoint(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = getShadowRoot(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || !isWithin(inner, element)) break;
    element = inner;
  }
  return element;
}

export function getDeepActiveElement(): Element | null {
  let element = document.activeElement;
  while (element) {
    const inner = getShadowRoot(element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/** Every element under the root, shadow trees included, in document order. */
export function getAllElements(root: ParentNode = document): Element[] {
  const result: Element[] = [];
  const collectShadowTree = (element: Element): void => {
    const shadow = getShadowRoot(element);
    if (shadow) collectDescendants(shadow);
  };
  const collectDescendants = (parent: ParentNode): void => {
    const elements = parent.querySelectorAll('*');
    let overlay: Element | undefined;
    for (let index = 0; index < elements.length; index++) {
      const element = elements[index] as Element;
      if (element.localName === OVERLAY_TAG) overlay = element;
      if (overlay?.contains(element)) continue;
      result.push(element);
      collectShadowTree(element);
    }
  };
  if (root instanceof Element) collectShadowTree(root);
  collectDescendants(root);
  return result;
}
