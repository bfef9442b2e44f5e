import type { Locator, Page } from 'playwright-core';
import { waitUntil } from './extension.ts';

/** Returns the overlay's text and button positions. Its shadow root is closed, so only CDP can read it. */
export async function readOverlay(page: Page) {
  const session = await page.context().newCDPSession(page);
  // `DOM.getDocument` fails while the page is navigating.
  const { root } = await session.send('DOM.getDocument', { depth: -1, pierce: true }).catch(() => ({ root: {} }));
  const flatten = (node: any): any[] => [
    node,
    ...[...(node.shadowRoots ?? []), ...(node.children ?? [])].flatMap(flatten),
  ];
  const nodes = flatten(root)
    .filter((node) => node.localName === 'rote-overlay')
    .flatMap(flatten);
  const buttons = new Map<string, [number, number]>();
  for (const { localName, nodeId, children } of nodes) {
    const box = localName === 'button' && (await session.send('DOM.getBoxModel', { nodeId }).catch(() => undefined));
    if (box) buttons.set(children[0].nodeValue, [box.model.content[0]! + 4, box.model.content[1]! + 4]);
  }
  await session.detach();
  return { text: nodes.map((node) => node.nodeValue).join(' '), buttons };
}

export const waitForOverlayText = (page: Page, text: string) =>
  waitUntil(async () => (await readOverlay(page)).text.includes(text), `"${text}" in the page`);

export async function clickOverlayButton(page: Page, label: string) {
  await page.mouse.click(...(await waitUntil(async () => (await readOverlay(page)).buttons.get(label), label)));
}

/** Clicks at the coordinates of `element`, bypassing Playwright's actionability and hit-target checks. */
export async function clickAtElement(element: Locator) {
  const box = (await element.boundingBox())!;
  await element.page().mouse.click(box.x + 8, box.y + box.height / 2);
}
