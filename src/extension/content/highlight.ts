import type { ElementQuery, LocatePurpose } from '../../capability/query.ts';
import { findElement } from '../../page/locate/find.ts';
import type { ContentScriptApi } from '../messages/content-script-api.ts';
import { showElementOutline } from './overlay.ts';

const HIGHLIGHT_DURATION_MS = 2000;

let currentController: AbortController | undefined;

export function highlight(query: ElementQuery, purpose: LocatePurpose): ReturnType<ContentScriptApi['highlight']> {
  currentController?.abort();
  const match = findElement(query, { purpose, heal: true });
  if (match.status !== 'found') return match.status;
  const controller = new AbortController();
  currentController = controller;
  match.element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  showElementOutline(controller.signal)(match.element);
  setTimeout(() => controller.abort(), HIGHLIGHT_DURATION_MS);
  return 'found';
}
