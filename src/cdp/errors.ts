/** Thrown by Rote's own code when the document or the session that a command needs no longer exists. */
export class GoneError extends Error {}

/**
 * CDP reports almost every failure with the code -32000, and Playwright drops the code, so only the message identifies
 * an error. `tests/browser/cdp-errors.test.ts` checks the common ones against the installed browser.
 */
const GONE_MESSAGE_PATTERNS = [
  // An execution context, or an object or a promise in it.
  /Cannot find (context with specified id|default execution context)|Execution context was destroyed/,
  /Could not find object with given id|Promise was collected|Inspected target navigated or closed/,
  // A node.
  /No node (with given id found|found for given backend id)|Could not find node with given id/,
  /Node with given id does not belong to the document/,
  // A frame, or the page while it moves to another process.
  /No frame (for|with) given id found|Frame with the given id (was not found|does not belong to the target)/,
  /Not attached to an active page|Render process gone/,
  // A dialog that the page or the user has closed.
  /No dialog is showing/,
  // A session or a tab.
  /Session with given id not found|No target with given id|Target crashed/,
  // The same, as Playwright reports it.
  /Target page, context or browser has been closed|Target closed|session closed|object with guid/i,
  // The same, as `chrome.debugger` reports it. Chrome detaches from a tab that shows a URL closed to extensions.
  /Detached while handling command|Debugger is not attached|No tab with given id/,
  /Cannot access (a chrome\S* URL|contents of)|Cannot attach to this target/,
];

/** Whether `error` means that the context, node, frame, dialog, session or tab of a command no longer exists. */
export const isGoneError = (error: unknown): boolean =>
  error instanceof GoneError ||
  (error instanceof Error && GONE_MESSAGE_PATTERNS.some((pattern) => pattern.test(error.message)));

/**
 * Resolves to undefined if `command` rejects with an error that passes `isGoneError`, or whose message matches
 * `commandPattern`. Any other rejection is passed on, so a caller that does not await the result must catch it.
 */
export function ignoreGoneErrors<T>(command: Promise<T>, commandPattern?: RegExp): Promise<T | undefined> {
  return command.catch((error: unknown) => {
    if (isGoneError(error) || commandPattern?.test(String(error))) return undefined;
    throw error;
  });
}
