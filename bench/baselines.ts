import { createRunner, PuppeteerRunnerExtension, parse } from '@puppeteer/replay';
import type { Page } from 'playwright-core';
import type { Browser } from 'puppeteer-core';
import { VIEWPORT, waitForIdle } from './hosts.ts';
import { measureMs } from './statistics.ts';
import type { Operation } from './tasks.ts';

const buildResponseCheck = (urlPart: string) =>
  `performance.getEntriesByType('resource').some(({ name }) => name.includes('${urlPart}'))`;

/** Executes `operations`. With `pauseMs`, simulates the user during a recording. */
export async function runWithPlaywright(page: Page, operations: Operation[], pauseMs = 0) {
  for (const operation of operations) {
    const element = (operation.frame ? page.frameLocator(operation.frame) : page).locator(operation.css);
    if (operation.do === 'fill') await element.fill(operation.value);
    else if (operation.do === 'select') await element.selectOption(operation.value);
    else await element[operation.do]();
    if (operation.responseUrlPart) await page.waitForFunction(buildResponseCheck(operation.responseUrlPart));
    if (pauseMs) await waitForIdle(pauseMs);
  }
}

export async function runWithPuppeteerReplay(browser: Browser, url: string, operations: Operation[]) {
  const steps = operations.flatMap((operation): object[] => {
    const target = {
      selectors: [operation.css],
      ...(operation.frame && { frame: [0] }),
      ...(operation.navigates && { assertedEvents: [{ type: 'navigation' }] }),
    };
    if ('value' in operation) return [{ type: 'change', value: operation.value, ...target }];
    return [
      operation.do === 'waitFor'
        ? { type: 'waitForElement', ...target }
        : { type: 'click', offsetX: 6, offsetY: 6, ...target },
      ...(operation.responseUrlPart
        ? [{ type: 'waitForExpression', expression: buildResponseCheck(operation.responseUrlPart) }]
        : []),
    ];
  });
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  await page.setViewport(VIEWPORT);
  await page.goto(url);
  await waitForIdle();
  const runner = await createRunner(
    parse({ title: 'Benchmark', steps }),
    new PuppeteerRunnerExtension(browser as never, page as never),
  );
  const ms = await measureMs(() => runner.run());
  await context.close();
  return ms;
}

/** The lower bound for any tool: three mouse events per click, at precomputed points and with no checks. */
export async function runWithRawEvents(page: Page, operations: Operation[]) {
  const session = await page.context().newCDPSession(page);
  const points = [];
  for (const { css } of operations) {
    const { x, y } = (await page.locator(css).boundingBox())!;
    points.push({ x: x + 6, y: y + 6 });
  }
  const startTime = performance.now();
  for (const point of points) {
    await Promise.all([
      session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }),
      ...(['mousePressed', 'mouseReleased'] as const).map((type) =>
        session.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 }),
      ),
    ]);
  }
  return performance.now() - startTime;
}
