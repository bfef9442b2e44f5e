/** Takes a snapshot of a document's lists. Any small block may be an entry, so a list needs no particular markup. */
import type { ListRow, ListSnapshot } from '../../capability/list-snapshot.ts';
import { hashText } from '../../util/digest.ts';
import { ROW_SELECTOR } from '../../util/row-selectors.ts';
import { getParentOrHost, getShadowRoot, OVERLAY_TAG } from './shadow.ts';

const MAX_ROW_TEXT_LENGTH = 2000;
const MIN_LEADING_TEXT_LENGTH = 3;
const MAX_ROW_DEPTH = 10;
const SKIPPED_TAGS = new Set(['script', 'style', 'template', 'svg', 'nav', OVERLAY_TAG]);

const elementIds = new WeakMap<Element, number>();
/** Starts at random, so that the ids of two documents differ. */
let nextElementId = Math.floor(Math.random() * 2 ** 30);

function getElementId(element: Element): number {
  const id = elementIds.get(element) ?? nextElementId++;
  elementIds.set(element, id);
  return id;
}

/** Equal for the rows of one list. It holds no index, since a new banner shifts those, and no class of the row itself. */
function getListKey(row: Element, path: string): number {
  const { id = '', classList } = row.parentElement ?? {};
  const cells = row.localName === 'tr' ? `${row.firstElementChild?.localName} ${row.childElementCount}` : '';
  return hashText(`${path} ${/\d/.test(id) ? '' : id} ${classList?.[0]} ${cells}`);
}

/** Undefined if the document has more than `maxNodeCount` nodes. */
export function takeListSnapshot(maxNodeCount: number = Infinity): ListSnapshot | undefined {
  const rows: ListRow[] = [];
  let nodeCount = 0;
  /** Returns the texts in `element`, or undefined if they are too long for a row. */
  function visit(element: Element, path: string, isInTableRow: boolean): string[] | undefined {
    let texts: string[] | undefined = [];
    let length = 0;
    const isTableRow = element.localName === 'tr';
    const shadowRoot = getShadowRoot(element);
    for (const parent of shadowRoot ? [shadowRoot, element] : [element]) {
      for (let node = parent.firstChild; node && nodeCount++ < maxNodeCount; node = node.nextSibling) {
        let nodeTexts: string[] | undefined = [];
        if (node instanceof Text) nodeTexts = node.data.trim() ? [node.data.trim()] : [];
        else if (node instanceof Element && !SKIPPED_TAGS.has(node.localName) && node.localName !== 'select')
          nodeTexts = visit(node, `${path}/${node.localName}`, isInTableRow || isTableRow);
        length += nodeTexts?.reduce((sum, text) => sum + text.length, 0) ?? Infinity;
        if (length > MAX_ROW_TEXT_LENGTH) texts = undefined;
        texts?.push(...(nodeTexts ?? []));
      }
    }
    const isBlock = element.firstElementChild !== null || shadowRoot || element.localName === 'a';
    if (texts?.length && ((isBlock && !isInTableRow) || element.matches(ROW_SELECTOR))) {
      const leadingText = texts.find((text) => text.length >= MIN_LEADING_TEXT_LENGTH) ?? '';
      rows.push([getListKey(element, path), getElementId(element), hashText(texts.join('\n')), hashText(leadingText)]);
    }
    return texts;
  }
  if (document.body) visit(document.body, '', false);
  const page = hashText(location.pathname + location.hash.replace(/\?.*/, ''));
  return nodeCount > maxNodeCount ? undefined : { page, rows };
}

/** The ids of `element` and its nearest ancestors, innermost first. 0 for one that no snapshot has listed. */
export function getAncestorIds(element: Element): number[] {
  const ids: number[] = [];
  for (let node: Element | null = element; node && ids.length < MAX_ROW_DEPTH; node = getParentOrHost(node))
    ids.push(elementIds.get(node) ?? 0);
  return ids;
}
