import { Check, Crosshair, Hand, Play, Square, StepForward } from 'lucide';
import { Fragment, type JSX } from 'preact';
import { useId, useLayoutEffect, useState } from 'preact/hooks';
import type { Need } from '../../../replay/errors.ts';
import type { WorkerCommandOf } from '../../messages/commands.ts';
import { sendCommand } from '../../messages/send.ts';
import { getCapability } from '../../store/capabilities.ts';
import type { StoredRun } from '../../store/records.ts';
import { Button } from '../controls/button.tsx';
import { Form } from '../controls/form.tsx';
import { Notice } from '../controls/notice.tsx';
import { isPopup } from '../state/route.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { ApprovalDetails } from './approval-details.tsx';
import { NameOutcomeButton } from './name-outcome-button.tsx';
import { SecretFields } from './secret-fields.tsx';

const TITLES: Record<Need, string> = {
  paused: 'Paused. The tab is yours',
  approval: 'Approval needed',
  code: 'One-time code needed',
  captcha: 'The page asks for a person',
  login: 'Sign in, then resume',
  target: 'Show Rote the element',
  unsure: 'Did this step happen?',
  interrupted: 'Interrupted',
  failure: 'This step needs you',
};

/** Shows what a paused run needs from the user, with the buttons to continue it. */
export function PausedRunForm({ run }: { run: StoredRun }): JSX.Element {
  const { id: runId, need = 'paused' } = run;
  const formId = useId();
  const [enteredSecrets, setEnteredSecrets] = useState<Record<string, string>>({});
  const capability = useStoreQuery(() => getCapability(run.capabilityId), [], [run.capabilityId]);
  const oneTimeInputs = need === 'code' ? (capability?.inputs.filter((input) => input.oneTime) ?? []) : [];
  const requiredSecretNames = [
    ...new Set([...(run.secretsLost ? run.secretNames : []), ...oneTimeInputs.map(({ name }) => name)]),
  ];
  const isStepByStep = need === 'paused' && run.settings.stepByStep;
  // The button unmounts while its step runs. Refocus it so that Enter runs the next step.
  useLayoutEffect(() => {
    const nextButton = document.querySelector<HTMLElement>(`button[form="${formId}"]`);
    if (isStepByStep && nextButton?.closest('section')?.matches(':focus-within')) nextButton.focus();
  }, []);

  function resume(extra: Pick<WorkerCommandOf<'resume'>, 'answer' | 'settings'> = {}): Promise<unknown> {
    const secrets = Object.fromEntries(Object.entries(enteredSecrets).filter(([, value]) => value));
    return sendCommand({ type: 'resume', runId, secrets, ...extra });
  }

  async function pickTarget(): Promise<void> {
    await sendCommand({ type: 'point-and-resume', runId });
    if (isPopup) window.close();
  }

  function renderChoices(): JSX.Element {
    if (need === 'approval') {
      return (
        <Button kind="primary" icon={Check} onPress={() => resume({ answer: 'approve' })}>
          Approve
        </Button>
      );
    }
    if (need === 'unsure') {
      return (
        <>
          <Button onPress={() => resume({ answer: 'retry' })}>No, do it</Button>
          <Button onPress={() => resume({ answer: 'skip' })}>Yes, go on</Button>
        </>
      );
    }
    return (
      <>
        {isStepByStep && <Button onPress={() => resume({ settings: { stepByStep: false } })}>Finish</Button>}
        {(need === 'target' || need === 'failure') && <NameOutcomeButton capabilityId={run.capabilityId} />}
        <Button
          kind={need === 'target' ? undefined : 'primary'}
          icon={isStepByStep ? StepForward : Play}
          formId={formId}
        >
          {isStepByStep ? 'Next step' : 'Resume'}
        </Button>
        {need === 'target' && (
          <Button kind="primary" icon={Crosshair} onPress={pickTarget}>
            Point at it
          </Button>
        )}
      </>
    );
  }

  const actions = (
    <>
      <Button icon={Square} onPress={() => sendCommand({ type: 'stop-run', runId })}>
        Stop
      </Button>
      {/* Keyed, so that the button with the focus cannot turn into the answer to another question. */}
      <Fragment key={need}>{run.tabId !== undefined && renderChoices()}</Fragment>
    </>
  );
  return (
    // Enter in a secret field must not answer an `approval` or `unsure` prompt that the user has not read.
    <Form id={formId} onSubmit={() => need !== 'approval' && need !== 'unsure' && resume()} actions={actions}>
      <Notice tone={need === 'paused' ? 'info' : 'warn'} icon={Hand} title={TITLES[need]} alert>
        <p>{run.message}</p>
      </Notice>
      {need === 'approval' && run.approval && <ApprovalDetails approval={run.approval} inputs={capability?.inputs} />}
      <SecretFields names={requiredSecretNames} values={enteredSecrets} onChange={setEnteredSecrets} />
    </Form>
  );
}
