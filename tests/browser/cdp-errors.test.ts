import { expect, onTestFinished, test } from 'vitest';
import { isGoneError } from '../../src/cdp/errors.ts';
import { closePage, launchTestBrowser } from '../support/browser.ts';

test("the browser's errors for a removed frame and a closed tab count as gone, and an invalid command does not", async () => {
  const browser = await launchTestBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent('<iframe srcdoc="<p>Text"></iframe>');
  const session = await page.context().newCDPSession(page);
  const frameId = (await session.send('Page.getFrameTree')).frameTree.childFrames![0]!.frame.id;
  const { executionContextId: contextId } = await session.send('Page.createIsolatedWorld', { frameId });
  const objectId = (await session.send('Runtime.evaluate', { expression: 'document.body', contextId })).result
    .objectId!;
  const { backendNodeId } = (await session.send('DOM.describeNode', { objectId })).node;
  const getError = (command: Promise<unknown>) =>
    command.then(
      () => 'no error',
      (error) => error,
    );
  const evaluateForever = (id?: number) =>
    getError(
      session.send('Runtime.evaluate', {
        expression: 'new Promise((resolve) => { globalThis.resolve = resolve; })',
        awaitPromise: true,
        contextId: id,
      }),
    );

  const pendingInFrame = evaluateForever(contextId);
  await session.send('Runtime.evaluate', { expression: 'document.querySelector("iframe").remove()' });
  const errors = [
    await pendingInFrame,
    await getError(session.send('Runtime.evaluate', { expression: '1', contextId })),
    await getError(session.send('Page.createIsolatedWorld', { frameId })),
    await getError(session.send('DOM.getFrameOwner', { frameId })),
    await getError(session.send('DOM.describeNode', { objectId })),
    await getError(session.send('DOM.resolveNode', { backendNodeId })),
    await getError(session.send('Page.handleJavaScriptDialog', { accept: true })),
  ];
  await expect(session.send('Runtime.evaluate', {} as never)).rejects.toSatisfy((error) => !isGoneError(error));
  const pendingInPage = evaluateForever();
  await page.goto('data:text/html,Next');
  errors.push(await pendingInPage);
  await closePage(page);
  errors.push(await getError(session.send('Page.enable')));

  expect(errors.filter((error) => !isGoneError(error))).toEqual([]);
});
