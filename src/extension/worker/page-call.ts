import browser from 'webextension-polyfill';
import { withTimeout } from '../../util/async.ts';
import contentScript from '../content/main.ts?iife';
import type { ContentScriptApi } from '../messages/content-script-api.ts';

/** A tab's top frame, one of its frames, or all of them. */
export interface FrameTarget {
  tabId: number;
  frameIds?: number[];
  allFrames?: true;
}

type MethodResult<Method extends keyof ContentScriptApi> = Awaited<ReturnType<ContentScriptApi[Method]>>;

/** A frame that is showing a dialog, or has not started loading, never responds. */
const SCRIPT_TIMEOUT_MS = 3000;

/** Injects the content script into the `target` frames. It does nothing until one of its methods is called. */
export async function injectContentScript(target: FrameTarget): Promise<void> {
  await withTimeout(
    browser.scripting.executeScript({ target, files: [contentScript], injectImmediately: true }),
    SCRIPT_TIMEOUT_MS,
    () => undefined,
  );
}

/** Calls `method` in each injected `target` frame and returns the results. Closed tabs and frames return none. */
export async function callContentScript<Method extends keyof ContentScriptApi>(
  target: FrameTarget,
  method: Method,
  ...args: Parameters<ContentScriptApi[Method]>
): Promise<MethodResult<Method>[]> {
  // Arguments are passed as JSON, because Chrome drops nulls from them.
  const func = (name: keyof ContentScriptApi, json: string): unknown =>
    (globalThis.rote?.[name] as ((...methodArgs: unknown[]) => unknown) | undefined)?.(...JSON.parse(json));
  const injection = { target, func, args: [method, JSON.stringify(args)], injectImmediately: true };
  const results = await withTimeout(
    browser.scripting.executeScript(injection),
    SCRIPT_TIMEOUT_MS,
    () => undefined,
  ).catch(() => undefined);
  return results?.flatMap(({ result }) => (result ?? []) as MethodResult<Method>) ?? [];
}
