import type { PageNotice } from '../messages/content-script-api.ts';
import type { ReportOf } from '../messages/reports.ts';
import { createCard } from './card.ts';
import { createLifetimeController } from './lifetime.ts';
import { sendReport } from './report.ts';

let currentController: AbortController | undefined;

/** Shows the user what a paused run needs. Removes the current notice if `notice` is null. */
export function showNotice(notice: PageNotice | null): void {
  currentController?.abort();
  if (!notice) return;
  const controller = createLifetimeController();
  currentController = controller;
  const createButtonHandler = (button: ReportOf<'notice'>['button']) => (): void => {
    controller.abort();
    void sendReport({ type: 'notice', button });
  };
  const buttons = (['stop', 'resume', 'point'] as const).filter((button) => notice.buttons[button]);
  const actions = Object.fromEntries(buttons.map((button) => [notice.buttons[button], createButtonHandler(button)]));
  createCard('notice', actions, controller.signal).show(notice.title, notice.message);
  // The worker shows it again if the page comes back from the back-forward cache while it still applies.
  addEventListener('pagehide', () => controller.abort(), { signal: controller.signal });
}
