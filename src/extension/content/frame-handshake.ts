import type { ElementQuery } from '../../capability/query.ts';
import { describeElement } from '../../page/locate/describe.ts';
import { findElement } from '../../page/locate/find.ts';
import { getAllElements } from '../../page/locate/shadow.ts';
import type { ContentScriptApi } from '../messages/content-script-api.ts';
import { createLifetimeController, interceptEvents } from './lifetime.ts';
import { sendReport } from './report.ts';

let controller: AbortController | undefined;

const getContentWindow = (element: Element): Window | null | undefined => (element as HTMLIFrameElement).contentWindow;

function onMessage(event: MessageEvent): void {
  const token: unknown = event.data?.roteHandshakeToken;
  if (typeof token !== 'string' || !event.isTrusted) return;
  event.stopImmediatePropagation();
  const ownerElement = getAllElements().find((element) => event.source && getContentWindow(element) === event.source);
  void sendReport({ type: 'frame-handshake', token, frame: ownerElement && describeElement(ownerElement) });
}

export function setHandshakeListening(enabled: boolean): void {
  controller?.abort();
  if (!enabled) return;
  controller = createLifetimeController();
  interceptEvents(['message'], onMessage, controller.signal);
}

export function sendHandshakeToParent(token: string): void {
  parent.postMessage({ roteHandshakeToken: token }, '*');
}

export function sendHandshakeToChild(
  frame: ElementQuery,
  token: string,
): ReturnType<ContentScriptApi['sendHandshakeToChild']> {
  const match = findElement(frame, { purpose: 'act', heal: true });
  if (match.status !== 'found') return match.status;
  match.element.scrollIntoView({ block: 'nearest' });
  getContentWindow(match.element)?.postMessage({ roteHandshakeToken: token }, '*');
  return 'found';
}
