import type { JSX } from 'preact';
import type { Capability, Check } from '../../../capability/schema.ts';
import { openDialog } from '../controls/dialog.tsx';
import { Section } from '../controls/section.tsx';
import { CheckDialog, openOutcomeDialog } from '../editing/check-dialog.tsx';
import { editCapability, editWithUndo } from '../editing/edit.ts';
import { CheckList } from './check-list.tsx';

export function ChecksTab({ capability }: { capability: Capability }): JSX.Element {
  const { id, checks, outcomes } = capability;
  const addCheck = (check: Check): Promise<void> =>
    editCapability(id, (current) => ({ ...current, checks: [...current.checks, check] }));
  const createRemoveHandler = (list: 'checks' | 'outcomes', index: number) => (): Promise<void> =>
    editWithUndo(id, 'Removed.', (current) => ({ ...current, [list]: current[list].toSpliced(index, 1) }));
  const openCheckDialog = (): void =>
    openDialog(<CheckDialog title="Add a success check" capability={capability} onAdd={addCheck} />);
  return (
    <>
      <Section
        title="Success checks"
        description="What the page must show after the last step, such as the member that was asked for. Without one, a run can only say that its steps ran."
        add={{ label: 'Add a success check', onPress: openCheckDialog }}
      >
        <CheckList
          capability={capability}
          items={checks.map((check, index) => ({ check, onRemove: createRemoveHandler('checks', index) }))}
        />
      </Section>
      <Section
        title="Outcomes"
        description="Answers that you expect now and then, such as “No member found”. One ends the run at once, with its code, and is not a failure."
        add={{ label: 'Add an outcome', onPress: () => openOutcomeDialog(id) }}
      >
        <CheckList
          capability={capability}
          items={outcomes.map(({ code, when }, index) => ({
            check: when,
            lead: code,
            onRemove: createRemoveHandler('outcomes', index),
          }))}
        />
      </Section>
    </>
  );
}
