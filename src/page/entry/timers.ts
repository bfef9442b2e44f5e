/**
 * Runs in the page's main world during a run, and tracks the timers and other async work that an action starts.
 * It communicates with the replay script by events on `window`; forging them only changes how long Rote waits.
 */

import { trackAsyncResponses } from '../async-tracking/async-responses.ts';
import { DeferralLogger } from '../async-tracking/deferral-log.ts';
import { createMethodWrapper } from '../async-tracking/method-wrapper.ts';
import { trackSchedulers } from '../async-tracking/schedulers.ts';
import { TaskTracker } from '../async-tracking/task-tracker.ts';
import { DEFERRAL_LOG_EVENT, TIMER_COMMAND_EVENT, type TimerCommand } from '../async-tracking/timer-messages.ts';

dispatchEvent(new CustomEvent(TIMER_COMMAND_EVENT, { detail: 'stop' satisfies TimerCommand }));

const controller = new AbortController();
const { signal } = controller;
const tracker = new TaskTracker(signal);
const wrap = createMethodWrapper(signal);
const untrackedSetTimeout = setTimeout.bind(window);
const deferralLogger = new DeferralLogger(wrap);

// A dialog's `close` event is dispatched only in the next frame.
addEventListener('beforetoggle', () => requestAnimationFrame(() => {}), { capture: true, signal });

function onCommand(event: Event): void {
  const command = (event as CustomEvent<TimerCommand>).detail;
  if (command === 'state') tracker.publishSnapshot();
  else if (command === 'stop') controller.abort();
  else if (command === 'log')
    dispatchEvent(new CustomEvent(DEFERRAL_LOG_EVENT, { detail: JSON.stringify(deferralLogger.getLog()) }));
  else {
    if (command !== 'acting-in-frame') tracker.beginAction(command === 'typing');
    deferralLogger.beginAction();
  }
}
addEventListener(TIMER_COMMAND_EVENT, onCommand, { signal });

trackSchedulers(tracker, wrap, untrackedSetTimeout);
// Last, because it throws if the page has replaced `Worker` or `WebSocket`.
trackAsyncResponses(tracker, wrap, untrackedSetTimeout);
