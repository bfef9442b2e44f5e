import type { Capability } from '../../../capability/schema.ts';
import { validateCapability } from '../../../capability/validate.ts';
import { updateCapability } from '../../store/capabilities.ts';
import { listActiveRuns } from '../../store/runs.ts';
import { showToast } from '../state/toast.ts';

type CapabilityChange = (capability: Capability) => Capability;

/** Applies and saves `change`; throws if the result is invalid. The previous version is kept as a revision. */
export async function editCapability(id: string, change: CapabilityChange): Promise<void> {
  await updateCapability(id, (current) => validateCapability(change(current)));
}

/** Throws if the capability has an active run: it could not resume after its steps had changed. */
export async function assertNoActiveRun(id: string): Promise<void> {
  if ((await listActiveRuns()).some((run) => run.capabilityId === id))
    throw new Error('Let the run finish, or stop it, before you change the steps.');
}

export async function editSteps(id: string, change: CapabilityChange): Promise<void> {
  await assertNoActiveRun(id);
  await editCapability(id, change);
}

/** Applies a destructive `change`, then shows `message` in a toast with an Undo button. */
export async function editWithUndo(id: string, message: string, change: CapabilityChange): Promise<void> {
  let [before, after]: (Capability | undefined)[] = [];
  await editSteps(id, (current) => {
    before = current;
    after = validateCapability(change(current));
    return after;
  });
  const restore: CapabilityChange = (current) => {
    if (before && JSON.stringify(current) === JSON.stringify(after)) return before;
    throw new Error('It has been changed again since. Go back to an earlier revision under History.');
  };
  showToast(message, { undo: () => editSteps(id, restore) });
}
