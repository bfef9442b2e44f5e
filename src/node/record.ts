import { randomUUID } from 'node:crypto';
import { UsageError } from '../capability/errors.ts';
import type { Capability } from '../capability/schema.ts';
import { observeBrowser } from '../cdp/observe-browser.ts';
import { observePages } from '../cdp/observe-pages.ts';
import type { Observation, PageObservation } from '../record/observation.ts';
import { buildRecordedCapability } from '../record/recording.ts';
import { SecretRedactor } from '../record/secret-redactor.ts';
import { createPlaywrightHost } from './playwright-host.ts';
import type { PlaywrightPage } from './playwright-page.ts';

export interface RecordOptions {
  /** By default the page's title. */
  name?: string;
  /** Called immediately for anything that cannot be recorded. The capability's `notes` list these too. */
  onWarning?(message: string): void;
}

export interface Recording {
  /** Ends the recording. It may be called after the page or the browser has closed. */
  stop(): Promise<Capability>;
}

/** A remote browser's clock may differ. Observations arrive in order, so they are stamped with their arrival time. */
function toLocalClock(observation: PageObservation): PageObservation {
  const timestamp = Date.now();
  const shiftTimestamp = (key: string, value: unknown): unknown =>
    key === 'since' && typeof value === 'number' ? value + timestamp - observation.at : value;
  return { ...JSON.parse(JSON.stringify(observation), shiftTimestamp), at: timestamp };
}

/** Records the actions of a user, a script or an agent in `page` and the tabs that it opens. */
export async function record(page: PlaywrightPage, options: RecordOptions = {}): Promise<Recording> {
  if (page.isClosed()) throw new UsageError('The page is closed.', 'PAGE_UNAVAILABLE');
  const name = (options.name || (await page.title()) || 'Untitled').slice(0, 300);
  const observations: Observation[] = [];
  const redactor = new SecretRedactor();
  const pageObservers = new Map<string, ReturnType<typeof observePages>>();
  function emit(observation: Observation): void {
    observations.push(redactor.redact(observation));
    if (observation.type === 'unrecordable') options.onWarning?.(observation.message);
  }
  const browserObserver = await observeBrowser(createPlaywrightHost(page, { claimDialogs: false }), {
    emit,
    session(session, { id }) {
      const observer =
        pageObservers.get(id) ?? observePages((observation) => emit({ ...toLocalClock(observation), tab: id }));
      pageObservers.set(id, observer);
      return observer.add(session);
    },
  });
  let stopPromise: Promise<Capability> | undefined;
  async function stop(): Promise<Capability> {
    await Promise.all([...pageObservers.values()].map((observer) => observer.stop()));
    await browserObserver.stop();
    return JSON.parse(JSON.stringify(buildRecordedCapability(observations, { id: randomUUID(), name })));
  }
  return { stop: () => (stopPromise ??= stop()) };
}
