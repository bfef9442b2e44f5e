import { LoaderCircle, Pause, Square } from 'lucide';
import type { JSX } from 'preact';
import { sendCommand } from '../../messages/send.ts';
import type { StoredRun } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Icon } from '../controls/icon.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { useLazyModule } from '../state/use-store-query.ts';
import { scrollIntoViewOnMount } from './scroll-on-mount.ts';

function LazyPausedRunForm({ run }: { run: StoredRun }): JSX.Element | null {
  const module = useLazyModule(() => import('./paused-run-form.tsx'));
  return module && <module.PausedRunForm run={run} />;
}

/** Shows an active run's progress or, if it is paused, what it needs from the user. */
export function LiveRun({ run }: { run: StoredRun }): JSX.Element {
  const { id: runId, capabilityName, steps, step, pausing } = run;
  const title = steps[step]?.title ?? (steps.length ? 'Checking the result' : 'Starting');
  return (
    <section ref={scrollIntoViewOnMount} class="card padded stack" aria-label={capabilityName}>
      <div class="stack tight">
        <div class="row">
          {run.status === 'running' && <Icon icon={LoaderCircle} class="spin info toned" />}
          <h2 class="grow clip">{capabilityName}</h2>
          <span class="muted figure">
            Step {Math.min(step + 1, steps.length)} of {steps.length}
          </span>
        </div>
        <progress aria-label="Steps done" value={step} max={steps.length || 1} />
      </div>
      {run.status === 'paused' ? (
        <LazyPausedRunForm run={run} />
      ) : (
        <div class="row wrap end">
          <p class="whole clip">
            <TemplateText text={title} />
          </p>
          <p class="grow muted">Pause to use the tab.</p>
          <Button icon={Pause} disabled={pausing} onPress={() => sendCommand({ type: 'pause', runId })}>
            {pausing ? 'Pausing' : 'Pause'}
          </Button>
          <Button icon={Square} onPress={() => sendCommand({ type: 'stop-run', runId })}>
            Stop
          </Button>
        </div>
      )}
    </section>
  );
}
