import { getParentOrHost, getShadowRoot, OVERLAY_TAG } from './shadow.ts';

interface XPathStep {
  tag: string;
  index: number;
  entersShadow: boolean;
}

const getTagName = (element: Element): string => element.localName.toLowerCase();

/** Absolute, lower case and fully indexed, with `//` where it enters a shadow root. */
export function buildXPath(element: Element): string {
  let path = '';
  for (let current: Element | null = element; current; current = getParentOrHost(current)) {
    const tag = current.localName;
    let index = 1;
    for (let sibling = current.previousElementSibling; sibling; sibling = sibling.previousElementSibling) {
      if (sibling.localName === tag) index++;
    }
    path = `${current.parentNode instanceof ShadowRoot ? '//' : '/'}${getTagName(current)}[${index}]${path}`;
  }
  return path;
}

/** Parses a simple absolute path into steps. Returns undefined for any other XPath. */
function parseXPath(xpath: string): XPathStep[] | undefined {
  const steps: XPathStep[] = [];
  let length = 0;
  for (const [match, slashes, tag = '', index] of xpath.matchAll(/(\/\/?)([^/[\]()@*\s]+)(?:\[(\d+)\])?/gy)) {
    steps.push({ tag: tag.toLowerCase(), index: Number(index ?? 1), entersShadow: slashes === '//' });
    length += match.length;
  }
  return length === xpath.length && steps[0]?.entersShadow === false ? steps : undefined;
}

/** Up to `limit` children of `parent` that have the step's tag. */
function findMatchingChildren(parent: ParentNode, { tag, entersShadow }: XPathStep, limit: number): Element[] {
  const scope = entersShadow && parent instanceof Element ? getShadowRoot(parent) : parent;
  const children: Element[] = [];
  if (tag === OVERLAY_TAG) return children;
  for (let child = scope?.firstElementChild; child && children.length < limit; child = child.nextElementSibling) {
    if (child.localName === tag || (child instanceof SVGElement && getTagName(child) === tag)) children.push(child);
  }
  return children;
}

export function resolveXPath(xpath: string): Element | null {
  const steps = parseXPath(xpath);
  if (!steps) return evaluateXPath(xpath, document)[0] ?? null;
  let current: ParentNode | undefined = document;
  for (const step of steps) current = current && findMatchingChildren(current, step, step.index)[step.index - 1];
  return current instanceof Element ? current : null;
}

/** The elements at the same path without its indexes: the same control in every row of a list. */
export function queryIgnoringIndexes(xpath: string): Element[] {
  const steps = parseXPath(xpath);
  if (!steps) return [];
  let level: ParentNode[] = [document];
  for (const step of steps)
    level = level.flatMap((parent) => findMatchingChildren(parent, step, Number.POSITIVE_INFINITY));
  return level as Element[];
}

/** Evaluates an arbitrary XPath. A malformed one, which an import may contain, matches nothing. */
export function evaluateXPath(xpath: string, scope: Node): Element[] {
  if (!xpath) return [];
  try {
    const result = document.evaluate(xpath, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index)).filter(
      (node): node is Element => node instanceof Element && !node.closest(OVERLAY_TAG),
    );
  } catch {
    return [];
  }
}
