import type { JSX } from 'preact';
import { getRun, getScreenshot } from '../../store/runs.ts';
import { DescriptionList } from '../controls/description-list.tsx';
import { NotFoundScreen, Screen } from '../controls/screen.tsx';
import { Section } from '../controls/section.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { LiveRun } from '../run/live-run.tsx';
import { RunResultView } from '../run/run-result.tsx';
import { StepList } from '../run/step-list.tsx';
import { describeUsage, formatDateTime } from '../state/format.ts';
import type { Route } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';

/** Shows one run's result, screenshot, steps and inputs. */
export function RunScreen({ id }: { id: string }): JSX.Element | null {
  const run = useStoreQuery(() => getRun(id), ['runs']);
  const screenshot = useStoreQuery(() => getScreenshot(id), [], [run?.status]);
  const [steps, moreButton] = usePaged(run?.steps ?? [], 150);
  if (!run) return <NotFoundScreen itemName="run" loading={run === null} />;
  const isActive = run.status === 'running' || run.status === 'paused';
  const back: Route = run.batch
    ? { screen: 'batch', id: run.batch.id }
    : { screen: 'capability', id: run.capabilityId, tab: 'History' };
  return (
    <Screen title={run.capabilityName} back={back}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it. */}
      <section class="content stack" aria-label="Evidence" tabIndex={0}>
        {isActive && <LiveRun run={run} />}
        <div role="status" class="result">
          {!isActive && <RunResultView run={run} />}
        </div>
        {screenshot && run.status !== 'success' && (
          <img class="card evidence" src={screenshot} alt="The page when the run stopped" />
        )}
        <Section title="Step by step">
          <div class="card padded">
            <StepList steps={steps} run={run} />
          </div>
          {moreButton}
        </Section>
        <Section title="This run">
          <div class="card padded">
            <DescriptionList
              items={[
                ['Started', formatDateTime(run.startedAt)],
                ['Model calls', describeUsage([run.usage])],
                ['Healing', run.settings.strict && 'Off (strict)'],
                ['Site', run.settings.baseUrl],
                ...Object.entries(run.inputs),
                ...run.secretNames.map((name) => [name, 'A secret, not saved'] as const),
              ]}
            />
          </div>
        </Section>
      </section>
    </Screen>
  );
}
