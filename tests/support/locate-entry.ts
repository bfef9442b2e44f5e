import { findEnclosingControl } from '../../src/page/locate/control.ts';
import { describeElement } from '../../src/page/locate/describe.ts';
import { buildShortlist, findElement } from '../../src/page/locate/find.ts';
import { getAllElements, setClosedRootSource } from '../../src/page/locate/shadow.ts';
import { isVisible } from '../../src/page/locate/visible.ts';
import { buildXPath, resolveXPath } from '../../src/page/locate/xpath.ts';

/** Returns the element that a fixture marks as expected. Rote does not read the `it` attribute. */
const getMarkedElement = () => getAllElements().find((element) => element.hasAttribute('it')) as Element;

const api = {
  findEnclosingControl,
  describeElement,
  findElement,
  buildShortlist,
  getAllElements,
  setClosedRootSource,
  isVisible,
  resolveXPath,
  buildXPath,
  getMarkedElement,
};
declare global {
  var locate: typeof api;
}
globalThis.locate = api;
