import { Check, LoaderCircle, Pause, SkipForward, X } from 'lucide';
import type { JSX } from 'preact';
import type { StepResult } from '../../../capability/checkpoint.ts';
import type { ResolvedBy } from '../../../capability/heals.ts';
import type { StoredRun } from '../../store/records.ts';
import { Icon } from '../controls/icon.tsx';
import { Chip } from '../controls/notice.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { formatCount, formatDuration } from '../state/format.ts';

type StepState = StepResult['status'] | 'running' | 'paused';

const STATE_ICONS = {
  success: [Check, 'good', 'Done'],
  failed: [X, 'bad', 'Failed'],
  skipped: [SkipForward, 'plain', 'Skipped'],
  running: [LoaderCircle, 'info spin', 'Under way'],
  paused: [Pause, 'warn', 'Waiting'],
} as const;

export const RESOLVED_BY_LABELS: Record<ResolvedBy, string> = {
  cache: 'Found as recorded',
  local: 'Healed locally',
  model: 'Healed by the model',
  person: 'Pointed at by you',
};

export function getStepState(run: StoredRun, index: number): StepState | undefined {
  return index === run.step && (run.status === 'running' || run.status === 'paused')
    ? run.status
    : run.steps[index]?.status;
}

/** Shows the step's number while it is pending, and a status icon otherwise. */
export function StepStatusIcon({ index, state = 'pending' }: { index: number; state?: StepState }): JSX.Element {
  if (state === 'pending') return <span class="mark plain">{index + 1}</span>;
  const [icon, tone, label] = STATE_ICONS[state];
  return (
    <span class={`mark ${tone}`}>
      <Icon icon={icon} size={12} label={`Step ${index + 1}: ${label}`} />
    </span>
  );
}

function StepDetails({ step }: { step: Partial<StepResult> }): JSX.Element {
  const { resolvedBy, status, actionsDone, note } = step;
  return (
    <>
      {resolvedBy === 'cache' && <p class="muted">{RESOLVED_BY_LABELS.cache}</p>}
      {resolvedBy && resolvedBy !== 'cache' && (
        <p>
          <Chip tone="info">{RESOLVED_BY_LABELS[resolvedBy]}</Chip>
        </p>
      )}
      {status === 'failed' && actionsDone ? (
        <p class="muted">Its first {formatCount(actionsDone, 'action')} happened.</p>
      ) : null}
      {note && <p class="muted">{note}</p>}
    </>
  );
}

interface Props {
  steps: (Partial<StepResult> & { title: string })[];
  run?: StoredRun;
  /** The index of `steps[0]` in the capability. */
  startIndex?: number;
}

/** Renders one line for each step, with its result details if it has run. */
export function StepList({ steps, run, startIndex = 0 }: Props): JSX.Element {
  return (
    <ol class="steps" aria-label="Steps">
      {steps.map((step, index) => (
        <li key={startIndex + index} class="row top">
          <StepStatusIcon index={startIndex + index} state={run && getStepState(run, startIndex + index)} />
          <div class="grow">
            <TemplateText text={step.title} />
            <StepDetails step={step} />
          </div>
          {step.status && step.status !== 'pending' && (
            <span class="muted figure">{formatDuration(step.durationMs ?? 0)}</span>
          )}
        </li>
      ))}
    </ol>
  );
}
