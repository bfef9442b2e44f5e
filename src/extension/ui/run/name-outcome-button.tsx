import { Flag } from 'lucide';
import type { JSX } from 'preact';
import { Button } from '../controls/button.tsx';
import { isPopup } from '../state/route.ts';

/** Side panel only: picking an element in the page would close the popup and its dialog. */
export function NameOutcomeButton({ capabilityId }: { capabilityId: string }): JSX.Element | null {
  if (isPopup) return null;
  return (
    <Button
      icon={Flag}
      onPress={async () => (await import('../editing/check-dialog.tsx')).openOutcomeDialog(capabilityId)}
    >
      Name this outcome
    </Button>
  );
}
