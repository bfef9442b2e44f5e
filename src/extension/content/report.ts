import type { ContentScriptReport } from '../messages/reports.ts';

const MAX_ATTEMPTS = 4;
const RETRY_MS = 100;

/** Sends `message` to the worker, retrying if it terminates first. Resolves to its reply, or undefined if none. */
export async function sendReport(message: ContentScriptReport): Promise<boolean | undefined> {
  for (let attempt = 1; attempt <= MAX_ATTEMPTS && chrome.runtime?.id; attempt++) {
    try {
      return Boolean(await chrome.runtime.sendMessage(message));
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS * attempt));
    }
  }
  return undefined;
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export const createRandomId = (): string => crypto.getRandomValues(new BigUint64Array(1)).join('');
