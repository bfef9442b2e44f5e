import type { Need } from '../../replay/errors.ts';
import type { PageNotice } from '../messages/content-script-api.ts';
import type { StoredRun } from '../store/records.ts';
import { callContentScript, injectContentScript } from './page-call.ts';

const RESUME_BUTTONS = { stop: 'Stop', resume: 'Resume' };
const OPEN_POPUP_ADVICE = 'Open Rote in the toolbar to answer.';

/** A page could clickjack its notice, so `approval` and `unsure` can be answered only in the extension's own pages. */
const NOTICES: Record<Need, Omit<PageNotice, 'message'> & { advice?: string }> = {
  paused: { title: 'Rote is paused', buttons: RESUME_BUTTONS },
  approval: { title: 'Rote needs your approval', buttons: { stop: 'Stop' }, advice: OPEN_POPUP_ADVICE },
  unsure: { title: 'Rote cannot tell if this step happened', buttons: { stop: 'Stop' }, advice: OPEN_POPUP_ADVICE },
  code: { title: 'Rote needs a one-time code', buttons: RESUME_BUTTONS },
  captcha: { title: 'Rote needs you to solve a CAPTCHA', buttons: RESUME_BUTTONS },
  login: { title: 'Rote needs you to sign in', buttons: RESUME_BUTTONS },
  target: { title: 'Rote cannot find an element', buttons: { ...RESUME_BUTTONS, point: 'Point at it' } },
  interrupted: { title: 'Rote was interrupted', buttons: RESUME_BUTTONS },
  failure: { title: 'Rote has stopped', buttons: { stop: 'Dismiss', resume: 'Resume' } },
};

export const hasNoticeButton = (run: StoredRun, button: keyof PageNotice['buttons']): boolean =>
  Boolean(run.need && NOTICES[run.need].buttons[button]);

/** Returns the ids of the run's tab and of the tabs that it opened. */
export const getRunTabIds = ({ tabId, checkpoint }: StoredRun): number[] =>
  tabId === undefined ? [] : [...new Set([tabId, ...(checkpoint?.tabs ?? []).map(Number).filter(Boolean)])];

export async function showRunNotice(run: StoredRun, tabIds: number[] = getRunTabIds(run)): Promise<void> {
  if (!run.need || !run.checkpoint) return;
  const { title, buttons, advice = '' } = NOTICES[run.need];
  const showInTab = async (tabId: number): Promise<void> => {
    await injectContentScript({ tabId });
    await callContentScript({ tabId }, 'showNotice', { title, buttons, message: `${run.message} ${advice}`.trim() });
  };
  await Promise.allSettled(tabIds.map(showInTab));
}

export async function hideRunNotice(run: StoredRun): Promise<void> {
  await Promise.all(getRunTabIds(run).map((tabId) => callContentScript({ tabId }, 'showNotice', null)));
}
