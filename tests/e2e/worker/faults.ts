import { type Extension, waitUntil } from '../../support/extension.ts';

async function getWorker(extension: Extension) {
  await extension.send({ type: 'cancel-pointing', tabId: -1 });
  return waitUntil(() =>
    extension.context.serviceWorkers().findLast((worker) => worker.url().startsWith(extension.origin)),
  );
}

/** Simulates Cancel in the debugger infobar, which headless Chromium lacks. See also real-window.test.ts. */
export async function dismissDebugger(extension: Extension, tabId: number) {
  await (await getWorker(extension)).evaluate(async (id) => {
    const detached = chrome.debugger.detach({ tabId: id });
    (chrome.debugger.onDetach as any).dispatch({ tabId: id }, 'canceled_by_user');
    await detached;
  }, tabId);
}

/** Simulates a full disk: the worker's transactions throw `QuotaExceededError`. Returns a restore function. */
export async function mockQuotaExceeded(extension: Extension) {
  const worker = await getWorker(extension);
  await worker.evaluate(() => {
    const { transaction } = IDBDatabase.prototype;
    Object.assign(globalThis, { free: () => Object.assign(IDBDatabase.prototype, { transaction }) && true });
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  return () => worker.evaluate('free()');
}

/** Reloads the extension, as an update does. */
export async function reloadExtension(extension: Extension) {
  // Outside developer mode, an unpacked extension that reloads stays disabled.
  const settings = await extension.openPage('chrome://extensions');
  await settings.evaluate(() => (chrome as any).developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }));
  await settings.close();
  const page = await extension.getExtensionPage();
  const restarted = extension.context.waitForEvent('serviceworker');
  await Promise.all([page.waitForEvent('close'), page.evaluate(() => chrome.runtime.reload()).catch(() => {})]);
  await restarted;
}
