/** Records each action's effects as the recorder does, so that replay can wait for them and verify them. */
import { getActionTraits } from '../capability/action-traits.ts';
import type { Action, Effects } from '../capability/schema.ts';
import type { Values } from '../capability/text.ts';
import { isErrorText } from '../match/status-messages.ts';
import { bindDialogMessage, buildExpectedEffects } from '../record/expected-effects.ts';
import type { ObservedEffects, ObservedRequest, OpenDialog, Tab } from '../replay/tab.ts';
import { getUrlPath, isWrite } from '../util/url-patterns.ts';

export interface EffectMonitor {
  /** Whether the next action may accept a confirmation. */
  confirms: boolean;
  /** The dialogs that were accepted since the latest action began. */
  dialogs: OpenDialog[];
  /** The effects observed since the latest action. */
  after?: ObservedEffects;
  downloaded: boolean;
}

/** Wraps `tab` to record effects in `monitor`. Accepts non-error alerts, at which a replay would stop. */
export function createMonitoredTab(tab: Tab, monitor: EffectMonitor): Tab {
  return {
    ...tab,
    sendCommand(command) {
      Object.assign(monitor, { dialogs: [], after: undefined, downloaded: false });
      return tab.sendCommand(command, (dialog) => {
        const shouldAccept =
          dialog.type === 'alert' ? !isErrorText(dialog.message) : monitor.confirms && dialog.type !== 'prompt';
        if (!shouldAccept) return undefined;
        monitor.dialogs.push(dialog);
        return { accept: true };
      });
    },
    async settle(options) {
      // There is no recording yet that could tell analytics from the task's own writes.
      monitor.after = await tab.settle({ ...options, isIgnored: undefined });
      monitor.downloaded ||= monitor.after.downloads.length > 0;
      return monitor.after;
    },
  };
}

export const isFailedWrite = (request: ObservedRequest): boolean => isWrite(request) && (request.status ?? 0) >= 400;

/** `initialEffects` were observed when the action was verified. `monitor` holds the final effects. */
export function buildMonitoredEffects(
  action: Action,
  monitor: EffectMonitor,
  initialEffects: ObservedEffects,
  delayed: boolean,
  values: Values,
): Effects | undefined {
  const { urls: frameUrls, loaded, requests, messages, openedTab } = monitor.after ?? initialEffects;
  const navigatedFrame =
    frameUrls.find(({ before, now }) => getUrlPath(before) !== getUrlPath(now)) ?? (loaded ? frameUrls[0] : undefined);
  const { entersText = false, confirmable = false } = getActionTraits(action);
  const effects = buildExpectedEffects(
    {
      navigation: navigatedFrame && { from: navigatedFrame.before, to: navigatedFrame.now },
      requests: requests.flatMap((request, index) => {
        const { method, path, status = 400 } = request;
        const isRelevant = status < 400 && (isWrite(request) || !request.document);
        return isRelevant ? { method, path, late: index >= initialEffects.requests.length } : [];
      }),
      messages: messages.map((message) => ({
        ...message,
        soon: initialEffects.messages.some(({ text }) => text === message.text),
      })),
      dialogs: monitor.dialogs.map(({ type, message }) => ({
        type,
        message: bindDialogMessage(type, message, values),
        accept: true,
      })),
      delayed,
      opensTab: openedTab,
      download: monitor.downloaded,
    },
    // The success checks cover what a recording keeps only for its last action.
    { values, isTyping: entersText, isConfirmable: confirmable, isLastAction: false },
  );
  return Object.keys(effects).length ? effects : undefined;
}
