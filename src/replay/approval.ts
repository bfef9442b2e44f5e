import { isSecret } from '../capability/inputs.ts';
import { RunStoppedError } from './errors.ts';
import { describeRecord } from './record-identity.ts';
import { getPosition, type Run, redactText } from './run-state.ts';

/** Returns if the user approves the step in progress, and stops the run otherwise. `title` defaults to the step's. */
export async function requireApproval(run: Run, reason: string, title?: string): Promise<void> {
  const { approve } = run.options;
  const { step, stepIndex = 0 } = getPosition(run) ?? {};
  if (step && step.id === run.approvedNodeId) return;
  const request = {
    nodeId: step?.id ?? '',
    step: stepIndex,
    title: title ?? run.checkpoint.steps[stepIndex]?.title ?? '',
    reason,
    record: (await describeRecord(run, step?.actions ?? [])).map((line) => redactText(run, line)),
    inputs: Object.fromEntries(
      run.capability.inputs.flatMap((input) =>
        isSecret(input) ? [] : [[input.name, run.values.inputs[input.name] ?? '']],
      ),
    ),
  };
  run.approval = request;
  if (approve && (await run.deadline.exclude(() => approve(request)))) return;
  throw new RunStoppedError(
    'APPROVAL_REQUIRED',
    approve ? `it was not approved (${reason}).` : `it needs a person's approval, because ${reason}.`,
  );
}
