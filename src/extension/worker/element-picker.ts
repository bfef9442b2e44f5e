import browser from 'webextension-polyfill';
import { buildElementQuery } from '../../capability/bind.ts';
import type { ElementDescription } from '../../capability/fingerprint.ts';
import { maskUrl } from '../../capability/url-secrets.ts';
import { withTimeout } from '../../util/async.ts';
import type { CommandReply, PickResult, WorkerCommandOf } from '../messages/commands.ts';
import type { PickRequest } from '../messages/content-script-api.ts';
import type { PickedElement, ReportOf } from '../messages/reports.ts';
import { assertTabAvailable, withKeepAlive } from './activity.ts';
import { callContentScript, injectContentScript } from './page-call.ts';
import { requireTab, requireWebPage } from './tabs.ts';

type FramePick = { picked: PickedElement; frameId: number } | undefined;
type Handshake = { frameId: number; frame?: ElementDescription };

const HANDSHAKE_TIMEOUT_MS = 2000;

/** Resolvers of pending picks by tab id, and of pending handshakes by token. */
const pendingPicks = new Map<number, (pick: FramePick) => void>();
const pendingHandshakes = new Map<string, (handshake: Handshake) => void>();

export function onPicked({ picked }: ReportOf<'picked'>, tabId: number, frameId: number): void {
  const resolvePick = pendingPicks.get(tabId);
  // No resolver means that the worker restarted during the pick, and the other frames' pickers are still active.
  if (resolvePick) resolvePick(picked ? { picked, frameId } : undefined);
  else void callContentScript({ tabId, allFrames: true }, 'stopPicker');
}

export function onHandshake({ token, frame }: ReportOf<'frame-handshake'>, frameId: number): void {
  pendingHandshakes.get(token)?.({ frameId, frame });
}

export function cancelTabPicker(tabId: number): void {
  onPicked({ type: 'picked', picked: null }, tabId, 0);
}

/** Has one frame post a token with `sendToken`, and returns the report of the frame that received it. */
async function performHandshake(
  tabId: number,
  sendToken: (token: string) => Promise<boolean>,
): Promise<Handshake | undefined> {
  const token = crypto.randomUUID();
  const received = new Promise<Handshake>((resolve) => pendingHandshakes.set(token, resolve));
  await callContentScript({ tabId, allFrames: true }, 'setHandshakeListening', true);
  const handshake = (await sendToken(token))
    ? await withTimeout(received, HANDSHAKE_TIMEOUT_MS, () => undefined)
    : undefined;
  pendingHandshakes.delete(token);
  await callContentScript({ tabId, allFrames: true }, 'setHandshakeListening', false);
  return handshake;
}

/** Describes the owner elements of `frameId` and its ancestor frames, outermost first. */
async function describeFrameOwners(tabId: number, frameId: number): Promise<ElementDescription[]> {
  if (frameId === 0) return [];
  const handshake = await performHandshake(tabId, (token) =>
    callContentScript({ tabId, frameIds: [frameId] }, 'sendHandshakeToParent', token).then(() => true),
  );
  if (!handshake?.frame) throw new Error('The frame that holds this element could not be identified. Try again.');
  return [...(await describeFrameOwners(tabId, handshake.frameId)), handshake.frame];
}

/** Waits for the user to pick an element in any frame. Returns null on cancel, navigation or tab close. */
export async function pickElementInTab(tabId: number, request: PickRequest): Promise<PickResult | null> {
  assertTabAvailable(tabId, 'paused', 'recording');
  await requireWebPage(tabId);
  pendingPicks.get(tabId)?.(undefined);
  const { promise: pickPromise, resolve: resolvePick } = Promise.withResolvers<FramePick>();
  pendingPicks.set(tabId, resolvePick);
  const onClosed = (id: number): void => void (id === tabId && resolvePick(undefined));
  const onNavigated = (event: { tabId: number; frameId: number }): void =>
    void (event.frameId || onClosed(event.tabId));
  browser.tabs.onRemoved.addListener(onClosed);
  browser.webNavigation.onCommitted.addListener(onNavigated);
  try {
    await injectContentScript({ tabId, allFrames: true });
    await callContentScript({ tabId, allFrames: true }, 'startPicker', request);
    const pick = await withKeepAlive(pickPromise);
    if (!pick) return null;
    const { description, ...details } = pick.picked;
    const frames = request.record ? [] : await describeFrameOwners(tabId, pick.frameId);
    const url = maskUrl((await requireTab(tabId)).url ?? '');
    return { ...details, url, target: { ...(frames.length > 0 && { frames }), ...description } };
  } finally {
    browser.tabs.onRemoved.removeListener(onClosed);
    browser.webNavigation.onCommitted.removeListener(onNavigated);
    if (pendingPicks.get(tabId) === resolvePick) {
      pendingPicks.delete(tabId);
      await callContentScript({ tabId, allFrames: true }, 'stopPicker');
    }
  }
}

export async function highlightInTab(command: WorkerCommandOf<'highlight'>): Promise<CommandReply<'highlight'>> {
  const { tabId, target, inputs = {}, purpose = 'act' } = command;
  // Highlighting scrolls the page, which would move a run's target away from the mouse position.
  assertTabAvailable(tabId, 'paused', 'recording');
  await requireWebPage(tabId);
  await injectContentScript({ tabId, allFrames: true });
  const values = { inputs, outputs: {} };
  let frameId = 0;
  for (const frame of target.frames ?? []) {
    const handshake = await performHandshake(tabId, async (token) => {
      const [status] = await callContentScript(
        { tabId, frameIds: [frameId] },
        'sendHandshakeToChild',
        buildElementQuery(frame, values),
        token,
      );
      return status === 'found';
    });
    if (!handshake) return { status: 'missing' };
    frameId = handshake.frameId;
  }
  const [status = 'missing'] = await callContentScript(
    { tabId, frameIds: [frameId] },
    'highlight',
    buildElementQuery(target, values),
    purpose,
  );
  return { status };
}
