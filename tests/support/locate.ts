import { afterAll } from 'vitest';
import { bindDescription, buildElementQuery } from '../../src/capability/bind.ts';
import type { ElementQuery, LocatePurpose } from '../../src/capability/query.ts';
import { launchTestBrowser } from './browser.ts';
import source from './locate-entry.ts?source';

/** Opens a page with the locator code loaded. Fixtures mark the expected element with the attribute `it`. */
export async function launchLocatorFixture() {
  const browser = await launchTestBrowser();
  afterAll(() => browser.close());
  const page = await browser.newPage();
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '<!doctype html>' }));
  await page.goto('http://localhost/');
  await page.evaluate(source);

  const setHtml = (html: string) => page.evaluate((markup) => document.body.setHTMLUnsafe(markup), html);
  async function describeMarked(html: string, purpose: LocatePurpose = 'act') {
    await setHtml(html);
    return page.evaluate((pagePurpose) => locate.describeElement(locate.getMarkedElement(), pagePurpose), purpose);
  }
  /** Returns `cache`, `local`, `ambiguous`, `missing`, or `WRONG` if an unmarked element is found. */
  async function locateMarked(html: string, query: ElementQuery, purpose: LocatePurpose = 'act') {
    await setHtml(html);
    const [strict, healing] = await page.evaluate(
      ([pageQuery, pagePurpose]) =>
        [false, true].map((heal) => {
          const result = locate.findElement(pageQuery, { purpose: pagePurpose, heal });
          if (result.status !== 'found') return result.status;
          return result.element === locate.getMarkedElement() ? result.by : `WRONG ${result.element.outerHTML}`;
        }),
      [query, purpose] as const,
    );
    return strict === 'missing' || strict === 'ambiguous' ? healing : strict;
  }
  /** Describes the marked element in `before` and locates it in `after`. `input` is `[recorded, current]`. */
  async function relocateMarked(
    before: string,
    after: string,
    options: { purpose?: LocatePurpose; input?: string[] } = {},
  ) {
    const [recorded, current] = (options.input ?? []).map((value) => ({ inputs: { value }, outputs: {} }));
    const emptyValues = { inputs: {}, outputs: {} };
    const locator = bindDescription(await describeMarked(before, options.purpose), recorded ?? emptyValues);
    const query = { ...buildElementQuery(locator, current ?? emptyValues), newValues: options.input?.slice(1) };
    return locateMarked(after, query, options.purpose);
  }
  return { page, setHtml, describeMarked, locateMarked, relocateMarked };
}
