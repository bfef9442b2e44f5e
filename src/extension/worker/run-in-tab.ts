import type { Checkpoint } from '../../capability/checkpoint.ts';
import { findCurrentAction } from '../../capability/checkpoint.ts';
import type { Capability } from '../../capability/schema.ts';
import { getActionTargets } from '../../capability/walk.ts';
import { openTab } from '../../cdp/cdp-tab.ts';
import type { Host } from '../../cdp/host.ts';
import { runCapability } from '../../replay/run.ts';
import type { RunOptions, RunResult } from '../../replay/run-types.ts';
import { ActionMonitor } from './action-monitor.ts';
import { isForeignFrameError } from './debugger-host.ts';
import { createExclusiveHost, type ExclusiveHostListener } from './exclusive-host.ts';
import { ForeignFrameHider } from './foreign-frames.ts';
import { leaveBrowserPage, requireTab } from './tabs.ts';

/** The maximum number of debugger attach attempts at one action before the run pauses for the user. */
const MAX_ATTACH_ATTEMPTS = 4;
const USER_NAVIGATION_MESSAGE =
  'The tab was reloaded or taken to another page, so Rote paused. Go back to the task, then resume.';
const FOREIGN_FRAME_NOTE =
  "Another extension's frame, such as a password manager's menu, was hidden for the run, because the browser detaches Rote from a tab that shows one.";
const FOREIGN_FRAME_MESSAGE =
  "Another extension shows a frame in this page, and the browser keeps Rote out while it does. Close that extension's menu, or turn it off for this site.";

interface AttemptResult {
  /** Undefined if the debugger could not attach. */
  result?: RunResult;
  /** The tabs where the browser detached the debugger or refused to attach it. */
  detachedTabIds: number[];
}

async function attemptRun(
  tabId: number,
  capability: Capability,
  options: RunOptions,
  monitor: ActionMonitor,
): Promise<AttemptResult> {
  const otherTabIds = (options.resume?.checkpoint.tabs ?? []).map(Number).filter((id) => id !== tabId);
  const detachedTabIds: number[] = [];
  let userNavigated = false;
  let currentCheckpoint: Checkpoint | undefined;
  const listener: ExclusiveHostListener = {
    mayNavigate(): boolean {
      const action = currentCheckpoint && findCurrentAction(capability, currentCheckpoint);
      // An imported action has no fingerprint and no recorded effects, so it may navigate.
      return (
        !action ||
        Boolean(action.effects?.navigation) ||
        getActionTargets(action).some(({ fingerprint }) => !fingerprint)
      );
    },
    onSession: (session) => monitor.watch(session),
    onLost(reason, id): void {
      if (reason === 'detached') detachedTabIds.push(id);
      userNavigated ||= reason === 'user-navigation';
    },
  };
  const createHost = (id: number): Host => createExclusiveHost(id, listener);
  const tab = await openTab(createHost(tabId), otherTabIds.map(createHost)).catch((error: unknown) => {
    if (!isForeignFrameError(error) && !detachedTabIds.length) throw error;
  });
  if (!tab) return { detachedTabIds: [tabId, ...otherTabIds] };
  const onProgress: RunOptions['onProgress'] = (checkpoint, durable) => {
    currentCheckpoint = checkpoint;
    if (durable) monitor.reset();
    return options.onProgress?.(checkpoint, durable);
  };
  const result = await runCapability(tab, capability, { ...options, onProgress }).finally(() => tab.close());
  if (result.need !== 'interrupted') return { result, detachedTabIds: [] };
  return userNavigated
    ? { result: { ...result, message: USER_NAVIGATION_MESSAGE }, detachedTabIds: [] }
    : { result, detachedTabIds };
}

/**
 * Runs `capability` in the tab and detaches afterwards. If the browser detaches the debugger, reattaches and resumes
 * from the checkpoint. Throws only if the run could not start or the tab was closed.
 */
export async function runInTab(
  tabId: number,
  capability: Capability,
  options: RunOptions,
  addNote: (message: string) => void,
): Promise<RunResult> {
  const foreignFrames = new ForeignFrameHider(() => addNote(FOREIGN_FRAME_NOTE));
  const monitor = new ActionMonitor();
  let { resume } = options;
  let lastResult: RunResult | undefined;
  let lastPosition = '';
  if (!resume && capability.startUrl !== undefined) await leaveBrowserPage(tabId);
  try {
    for (let attemptCount = 1; attemptCount <= MAX_ATTACH_ATTEMPTS; attemptCount++) {
      const { result, detachedTabIds } = await attemptRun(tabId, capability, { ...options, resume }, monitor);
      const checkpoint = result?.checkpoint;
      if (result && !detachedTabIds.length) return result;
      if (checkpoint) {
        const position = JSON.stringify(checkpoint.stack);
        if (position !== lastPosition) attemptCount = 1;
        [lastResult, lastPosition, resume] = [result, position, { checkpoint, delivered: monitor.delivered }];
      }
      await requireTab(tabId);
      await Promise.all(detachedTabIds.map((id) => foreignFrames.hide(id)));
      // Back off: the browser process registers the frame's removal asynchronously.
      await new Promise((resolve) => setTimeout(resolve, 50 * attemptCount ** 2));
    }
    if (!lastResult) throw new Error(FOREIGN_FRAME_MESSAGE);
    return { ...lastResult, message: FOREIGN_FRAME_MESSAGE };
  } finally {
    await foreignFrames.release();
  }
}
